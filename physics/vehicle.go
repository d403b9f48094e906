package physics

import (
	"time"

	"github.com/racekit-go/racekit/internal/check"
	"github.com/racekit-go/racekit/sim"
)

// Vehicle is anything that can be raced. Its saved state must include its Body.
type Vehicle interface {
	sim.Stateful
	// Spec describes the vehicle. It never changes.
	Spec() Spec
	// Body returns the same pointer every time. Contacts write through it between steps.
	Body() *Body
	// Place stands the vehicle still on the ground. It keeps its consumables.
	Place(pos, facing sim.Vec2, ground Ground)
	// Step advances the vehicle by one tick. It must not allocate.
	Step(in Input, ground Ground)
	// Gauges reads the instruments.
	Gauges() Gauges
}

// Spec is what contacts, drivers and referees need to know about a vehicle.
// Its limits are for level tarmac.
type Spec struct {
	// Kind and Settings identify the model, and are what a replay stores to build
	// it again. Vehicles that differ in behaviour must differ in one of them.
	Kind     string
	Settings string

	Mass          float64 // kg
	Length, Width float64 // m

	TopSpeed   float64       // m/s
	BoostSpeed float64       // m/s on nitro; 0 without any
	BoostTime  time.Duration // of one canister
	Grip       float64       // m/s² sideways
	Traction   float64       // m/s² forwards, at low speed
	Braking    float64       // m/s²
	Power      float64       // W at the wheels
	TurnRadius float64       // m, on full lock at low speed
	TurnRate   float64       // rad/s that full lock asks for at most; 0 for no such limit
	// Understeer, in s²/m², divides the curvature that the steering asks for by 1 + Understeer × speed².
	// It shrinks in proportion as Downforce adds grip.
	Understeer float64

	// Brakes is the m/s² that the pedal asks for when fully down, which may be more than the tyres give. 0 stands for Braking.
	Brakes float64
	// Drag, in 1/m, times speed² is the m/s² that clean air takes away.
	Drag float64
	// Downforce, in s²/m², multiplies Grip, Traction and Braking by 1 + Downforce × speed².
	Downforce float64
	// Tow is the share of its drag that a [Drafter] loses in full shelter.
	Tow float64
	// Steering, unless it is 0, is the m/s² sideways that full lock asks for at most, once Understeer
	// is allowed for. Downforce multiplies it as it does Grip.
	Steering float64
}

// Lock returns the curvature, in 1/m, that full lock asks for at a speed in m/s.
func (s *Spec) Lock(speed float64) float64 {
	if s.TurnRate > 0 && speed > s.TurnRate*s.TurnRadius {
		return s.TurnRate / speed
	}
	if square := float64(speed * speed); s.Steering > 0 {
		most := float64(s.Steering * (1 + float64((s.Understeer+s.Downforce)*square)))
		if most*s.TurnRadius < square {
			return most / square
		}
	}
	return 1 / s.TurnRadius
}

// Validate reports the first value that is out of range.
func (s *Spec) Validate() error {
	return check.First("physics: Spec",
		check.Range("Mass", s.Mass, 10, 100_000),
		check.Range("Length", s.Length, 1, 20),
		check.Range("Width", s.Width, 0.5, 5),
		check.Range("TopSpeed", s.TopSpeed, 0.1, maxSpeed),
		check.Range("BoostSpeed", s.BoostSpeed, 0, maxSpeed),
		check.Range("BoostTime", s.BoostTime, 0, time.Hour),
		check.Range("Grip", s.Grip, 1e-4, 1000),
		check.Range("Traction", s.Traction, 1e-4, 1000),
		check.Range("Braking", s.Braking, 1e-4, 1000),
		check.Range("Power", s.Power, 1, 1e10),
		check.Range("TurnRadius", s.TurnRadius, 0.5, 200),
		check.Range("TurnRate", s.TurnRate, 0, maxSpin),
		check.Range("Understeer", s.Understeer, 0, 10),
		check.Range("Brakes", s.Brakes, 0, 1000),
		check.Range("Drag", s.Drag, 0, 1),
		check.Range("Downforce", s.Downforce, 0, 1),
		check.Range("Tow", s.Tow, 0, 1),
		check.Range("Steering", s.Steering, 0, 10_000),
	)
}

// Gauges is what a dashboard and a renderer show of a vehicle, beyond its Body.
// A vehicle leaves at zero what it does not model.
type Gauges struct {
	Speed       float64 // m/s along the facing
	RPM         float64
	Gear        int     // -1 is reverse
	WheelsDown  int     // wheels on the ground
	Wheelspin   float64 // the greatest slip ratio of any wheel, or 0 when all are braking
	Canisters   int     // of nitro, still unused
	Boosting    bool    // nitro is burning
	Height      float64 // m, of the ground or of a sprung body's centre of mass
	Pitch, Roll float64 // rad; nose up and left side up are positive
}

// KMH returns the speed in km/h.
func (g Gauges) KMH() float64 { return float64(g.Speed * 3.6) }

// Drafter is a [Vehicle] that feels the slipstream of others, if its Spec has a Tow.
type Drafter interface {
	// Draft is called before each Step, with how deep the vehicle is in a wake: from 0 in clean air towards 1.
	Draft(shelter float64)
}
