package physics

import (
	"cmp"
	"time"

	"github.com/racekit-go/racekit/internal/check"
	"github.com/racekit-go/racekit/internal/impact"
	"github.com/racekit-go/racekit/sim"
)

// Drivetrain says which wheels the engine turns.
type Drivetrain uint8

// The kinds of drive.
const (
	RearDrive Drivetrain = iota
	FourWheelDrive
	FrontDrive
)

// Axle is a pair of wheels. Each rests halfway through its travel.
type Axle struct {
	Offset    float64 // m ahead of the centre of mass; negative at the rear
	Track     float64 // m between the wheels
	Travel    float64 // m
	Stiffness float64 // N/m, of each spring
	Damping   float64 // N·s/m, of each damper
	Grip      float64 // the tyres' peak friction on tarmac; under 1 slides

	// AntiRoll is the bar's stiffness: the N that it moves from one wheel to the other for each metre between their compressions.
	AntiRoll float64 `since:"3"`
	// Cornering is the tyres' side force on tarmac for each radian of a small slip angle, as a multiple
	// of their load. 0 leaves it to the Tyre at the front, and makes it 1.7 times that at the rear.
	Cornering float64 `since:"3"`
}

// CarConfig tunes a [Car] or a [RigidCar]. Start from a preset, such as [RacerCar].
type CarConfig struct {
	Mass          float64 // kg
	Length, Width float64 // m
	CentreHeight  float64 // m from the ground to the centre of mass
	DragArea      float64 // m², the frontal area times the drag coefficient

	Front, Rear Axle    // the front one steers
	WheelRadius float64 // m
	SteerAngle  float64 // rad, on full lock
	// Understeer is the share of their side grip that the front tyres give up, so
	// that an overdriven car runs wide and does not spin.
	Understeer float64

	Torque     float64 // N·m, at the engine's peak
	MaxRPM     float64
	Drivetrain Drivetrain
	Gears      []float64 // turns of the engine to one of the wheels, first gear first; reverse is as first
	ShiftAt    float64   // the share of MaxRPM at which the gearbox changes up
	ShiftTime  time.Duration

	Brakes   float64 // m/s² that the pedal asks for when fully down
	AntiLock bool    // the pedal locks no wheel; the handbrake still does

	Tyre Tyre `codec:"-"`

	// LiftArea, in m², is the frontal area times the coefficient of downforce, which the axles share as they do the weight.
	LiftArea float64 `since:"2"`
	// Tow is the share of its drag that the car loses right behind another.
	Tow float64 `since:"2"`
	// Paddles lets a driver change gear: see [ManualGears].
	Paddles bool `since:"2"`

	// BrakeBias is the front axle's share of the braking. 0 stands for 0.7.
	BrakeBias float64 `since:"3"`
	// Inertia is in kg·m², in roll, pitch and yaw. Any part that is 0 is worked out from the car's size.
	Inertia sim.Vec3 `since:"3"`
	// TorqueCurve is the engine's torque as shares of Torque, at even steps from 0 rpm to MaxRPM.
	// Without it the torque peaks at 58% of MaxRPM.
	TorqueCurve []float64 `since:"3"`

	// Height is the m from the ground to a RigidCar's roof. 0 works it out from the car's size.
	Height float64 `since:"3"`
	// NoAirControl leaves a flying RigidCar to tumble as it took off.
	NoAirControl bool `since:"3"`
}

const maxGears, maxTorquePoints = 10, 64

// Validate reports the first setting that is out of range.
func (c CarConfig) Validate() error {
	var tyre error
	if t, ok := c.Tyre.(interface{ Validate() error }); ok {
		tyre = t.Validate()
	}
	return cmp.Or(check.First("physics: CarConfig",
		check.Range("Mass", c.Mass, 100, 50_000),
		check.Range("Length", c.Length, 2, 7),
		check.Range("Width", c.Width, 1, 2.8),
		check.Range("CentreHeight", c.CentreHeight, 0.1, c.Width),
		check.Range("DragArea", c.DragArea, 0, 10),
		check.Range("LiftArea", c.LiftArea, 0, min(10, float64(c.Mass/150))),
		check.Range("Tow", c.Tow, 0, 0.8),
		check.Range("Front.Offset", c.Front.Offset, float64(c.Length/5), float64(c.Length/2)),
		check.Range("Rear.Offset", c.Rear.Offset, float64(-c.Length/2), float64(-c.Length/5)),
		c.Front.validate("Front.", &c), c.Rear.validate("Rear.", &c),
		check.Range("WheelRadius", c.WheelRadius, 0.1, 1),
		check.Range("SteerAngle", c.SteerAngle, 0.1, 0.8),
		check.Range("Understeer", c.Understeer, 0, 0.5),
		check.Range("Torque", c.Torque, 10, 5000),
		check.Range("MaxRPM", c.MaxRPM, 2000, 20_000),
		check.Range("Drivetrain", c.Drivetrain, RearDrive, FrontDrive),
		c.validateGears(),
		check.Range("ShiftAt", c.ShiftAt, 0.5, 0.98),
		check.Range("ShiftTime", c.ShiftTime, 0, 2*time.Second),
		check.Range("Brakes", c.Brakes, 1, 50),
		optional("BrakeBias", c.BrakeBias, 0.2, 0.95),
		c.validateInertia(), c.validateTorqueCurve(),
		optional("Height", c.Height, max(c.clearance()+0.3, c.CentreHeight), 5),
		check.That(c.Tyre != nil, "Tyre is nil"),
	), tyre)
}

// validate keeps the suspension within what one step a tick can follow: a ride of
// 0.5 to 3.5 Hz, which spans every real car.
func (a Axle) validate(name string, c *CarConfig) error {
	return cmp.Or(
		check.Range(name+"Track", a.Track, float64(0.7*c.Width), c.Width),
		check.Range(name+"Travel", a.Travel, 0.04, 1),
		check.Range(name+"Stiffness", a.Stiffness, float64(2.5*c.Mass), float64(120*c.Mass)),
		check.Range(name+"Damping", a.Damping, float64(0.5*c.Mass), float64(6*c.Mass)),
		check.Range(name+"Grip", a.Grip, 0.2, 3),
		check.Range(name+"AntiRoll", a.AntiRoll, 0, float64(60*c.Mass)),
		optional(name+"Cornering", a.Cornering, 2, 80),
	)
}

// optional checks a setting for which 0 stands for the usual value.
func optional(field string, value, lo, hi float64) error {
	if value == 0 {
		return nil
	}
	return check.Range(field, value, lo, hi)
}

// validateInertia keeps the body heavy enough, for where its wheels are, that one step a tick can follow it.
func (c *CarConfig) validateInertia() error {
	usual := c.usualInertia()
	lo, hi := usual.Scale(0.6), usual.Scale(4)
	return cmp.Or(
		optional("Inertia.X", c.Inertia.X, lo.X, hi.X),
		optional("Inertia.Y", c.Inertia.Y, lo.Y, hi.Y),
		optional("Inertia.Z", c.Inertia.Z, float64(usual.Z*0.4), hi.Z),
	)
}

func (c *CarConfig) validateTorqueCurve() error {
	if len(c.TorqueCurve) == 0 {
		return nil
	}
	err := check.Range("the number of points in TorqueCurve", len(c.TorqueCurve), 2, maxTorquePoints)
	for _, share := range c.TorqueCurve {
		err = cmp.Or(err, check.Range("a share of Torque in TorqueCurve", share, 0, 1))
	}
	return cmp.Or(err, check.That(torqueShare(c.TorqueCurve, launchRevs) > 0, "TorqueCurve has no torque at 35% of MaxRPM, to pull away with"))
}

func (c *CarConfig) validateGears() error {
	// No gear may reach the limiter at over 200 m/s.
	lowest, highest := max(1, float64(c.MaxRPM*radiansPerRPM*c.WheelRadius/200)), 50.0
	err := check.Range("the number of Gears", len(c.Gears), 1, maxGears)
	for _, ratio := range c.Gears {
		err = cmp.Or(err, check.Range("a ratio of Gears, which must fall,", ratio, lowest, highest))
		highest = ratio
	}
	return err
}

func (c *CarConfig) wheelbase() float64 { return c.Front.Offset - c.Rear.Offset }

// spread returns the sums of the squares of the wheels' distances ahead of the centre and beside it, in m².
func (c *CarConfig) spread() (sum sim.Vec2) {
	for _, axle := range [...]*Axle{&c.Front, &c.Front, &c.Rear, &c.Rear} {
		side := float64(axle.Track * 0.5)
		sum = sum.Add(sim.Vec2{X: float64(axle.Offset * axle.Offset), Y: float64(side * side)})
	}
	return sum
}

func (c *CarConfig) usualInertia() sim.Vec3 {
	spread := c.spread()
	// The mass lies closer in than the wheels do, and more so across the car.
	return sim.Vec3{X: float64(0.55 * c.Mass * spread.Y / 4), Y: float64(0.85 * c.Mass * spread.X / 4), Z: impact.SlabInertia(c.Length, c.Width, c.Mass)}
}

func (c *CarConfig) inertia() sim.Vec3 {
	usual := c.usualInertia()
	return sim.Vec3{X: cmp.Or(c.Inertia.X, usual.X), Y: cmp.Or(c.Inertia.Y, usual.Y), Z: cmp.Or(c.Inertia.Z, usual.Z)}
}

// clearance returns the m from the ground to a RigidCar's belly. That leaves room for the springs and their bump stops.
func (c *CarConfig) clearance() float64 {
	return max(float64(0.8*c.WheelRadius), float64(max(c.Front.Travel, c.Rear.Travel)/2)+0.12)
}
