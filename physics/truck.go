package physics

import (
	"math"

	"github.com/racekit-go/racekit/internal/check"
	"github.com/racekit-go/racekit/internal/codec"
	"github.com/racekit-go/racekit/sim"
)

const (
	truckKind = "truck"

	steeringResponse = 12  // 1/s at which the spin follows the wheel
	coasting         = 4   // m/s² lost off the throttle
	overspeedDrag    = 25  // m/s² lost as soon as the truck is over its top speed,
	overspeedScrub   = 3   // and this many more for each m/s that it is over
	nitroThrust      = 3   // times the usual acceleration
	looseGroundDrag  = 4   // times the real rolling resistance, to suit arcade thrust
	handbrakeHold    = 0.4 // share of side grip, and of braking, on full handbrake
	// usableSlide is the tangent of the slip angle at which Spec.Grip is quoted.
	usableSlide = 0.25
)

// Truck is an arcade vehicle: a slab that turns as it is steered and scrubs off
// whatever speed is not along its nose.
type Truck struct {
	config TruckConfig
	spec   Spec
	// The reciprocals of settings that a step divides by.
	perTopSpeed, perTurnRadius float64
	state                      truckState
}

type truckState struct {
	Body      Body
	Height    float64
	Canisters int
	Boost     sim.Tick // of nitro left to burn
	Pressed   bool     // the nitro button, a tick ago
}

// NewTruck returns a truck that stands at the origin and faces along X.
func NewTruck(c TruckConfig) (*Truck, error) {
	if err := c.Validate(); err != nil {
		return nil, err
	}
	settings, err := codec.AppendShort(nil, &c)
	if err != nil {
		return nil, err
	}
	t := &Truck{
		config: c, perTopSpeed: 1 / c.TopSpeed, perTurnRadius: 1 / c.TurnRadius,
		state: truckState{Body: Body{Facing: sim.Vec2{X: 1}}, Canisters: c.Canisters},
		spec: Spec{
			Kind: truckKind, Settings: string(settings),
			Mass: c.Mass, Length: c.Length, Width: c.Width,
			TopSpeed: c.TopSpeed, Traction: c.Acceleration, Braking: c.Braking,
			Grip:       c.Bite + float64(c.Scrub*c.TopSpeed*usableSlide),
			Power:      float64(c.Mass * c.Acceleration * c.TopSpeed / 2),
			TurnRadius: c.TurnRadius, TurnRate: c.TurnRate,
		},
	}
	if c.Canisters > 0 {
		t.spec.BoostSpeed, t.spec.BoostTime = c.NitroSpeed, c.NitroTime
	}
	return t, nil
}

// Spec implements [Vehicle].
func (t *Truck) Spec() Spec { return t.spec }

// Body implements [Vehicle].
func (t *Truck) Body() *Body { return &t.state.Body }

// Place implements [Vehicle].
func (t *Truck) Place(pos, facing sim.Vec2, ground Ground) {
	t.state.Body = Body{Pos: pos, Facing: facing.Unit()}
	t.state.Height, t.state.Boost = ground.Patch(pos).Height, 0
}

// Gauges implements [Vehicle].
func (t *Truck) Gauges() Gauges {
	s := &t.state
	return Gauges{Speed: s.Body.Speed(), WheelsDown: 4, Canisters: s.Canisters, Boosting: s.Boost > 0, Height: s.Height}
}

// Step implements [Vehicle].
func (t *Truck) Step(in Input, ground Ground) {
	c, b := &t.config, &t.state.Body
	patch := ground.Patch(b.Pos)
	t.state.Height = patch.Height
	if in.Nitro || t.state.Pressed || t.state.Boost > 0 {
		t.burnNitro(in.Nitro)
	}

	vel := b.Vel.AddScaled(patch.Slope, -sim.Gravity*sim.Dt).Unrotate(b.Facing)
	vel.X = t.drive(vel.X, &in, float64(patch.Friction), float64(patch.Drag))
	hold := float64(patch.Friction) * sim.Lerp(1, handbrakeHold, pedal(in.Handbrake))
	vel.Y = sim.Approach(vel.Y, 0, float64((c.Bite+float64(c.Scrub*math.Abs(vel.Y)))*hold*sim.Dt))
	b.Vel = vel.Rotate(b.Facing)

	turn := sim.Clamp(float64(vel.X*t.perTurnRadius), -c.TurnRate, c.TurnRate)
	b.Spin = sim.Lerp(b.Spin, float64(-stick(in.Steer)*turn), steeringResponse*sim.Dt)
	if b.Spin < restingSpin && b.Spin > -restingSpin {
		b.Spin = 0
	}
	b.Move()
}

func (t *Truck) burnNitro(pressed bool) {
	s := &t.state
	if s.Boost > 0 {
		s.Boost--
	}
	if pressed && !s.Pressed && s.Boost == 0 && s.Canisters > 0 {
		s.Canisters--
		s.Boost = sim.Ticks(t.config.NitroTime)
	}
	s.Pressed = pressed
}

// drive returns the speed along the nose after one tick of engine, brakes and drag.
func (t *Truck) drive(speed float64, in *Input, friction, drag float64) float64 {
	c := &t.config
	throttle := stick(in.Throttle)
	thrust, limit := float64(throttle*c.Acceleration), c.TopSpeed
	switch {
	case t.state.Boost > 0:
		throttle = 1
		thrust = float64(nitroThrust * c.Acceleration)
		limit = c.NitroSpeed
	case speed < 0:
		limit = c.ReverseSpeed
	}

	resistance := float64(coasting*(1-math.Abs(throttle))) + float64(drag*(looseGroundDrag*sim.Gravity)) +
		float64(c.Braking*friction*(pedal(in.Brake)+float64(handbrakeHold*pedal(in.Handbrake))))
	excess := math.Abs(speed) - limit
	if excess > 0 {
		// A shove is not clamped away: it bleeds off, and the engine adds nothing.
		if speed*thrust > 0 {
			thrust = 0
		}
		speed = sim.Approach(speed, math.Copysign(limit, speed), float64((overspeedDrag+float64(overspeedScrub*excess))*sim.Dt))
	}
	ceiling := math.Abs(speed)
	fade := 1 - float64(0.5*sim.Clamp(float64(ceiling*t.perTopSpeed), 0, 1))
	speed = sim.Approach(speed+float64(thrust*fade*sim.Dt), 0, float64(resistance*sim.Dt))
	if excess < 0 {
		ceiling = limit
	}
	return sim.Clamp(speed, -ceiling, ceiling)
}

// AppendBinary implements [sim.Stateful].
func (t *Truck) AppendBinary(b []byte) ([]byte, error) { return codec.Append(b, &t.state) }

// UnmarshalBinary implements [sim.Stateful].
func (t *Truck) UnmarshalBinary(data []byte) error {
	return codec.Restore(data, &t.state, func(s *truckState) error {
		return check.First("truck",
			s.Body.Validate(),
			check.Range("Canisters", s.Canisters, 0, t.config.Canisters),
			check.Range("Boost", s.Boost, 0, sim.Ticks(t.config.NitroTime)),
		)
	})
}
