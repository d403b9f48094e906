package physics

import (
	"math"
	"slices"

	"github.com/racekit-go/racekit/internal/check"
	"github.com/racekit-go/racekit/internal/codec"
	"github.com/racekit-go/racekit/sim"
)

const (
	airDensity = 1.2 // kg/m³
	// Below stickSpeed, in m/s, slip means nothing: the tyres roll or stand still.
	stickSpeed = 0.4
)

// Car is a sprung body on four tyres, with an engine and a gearbox.
// It heaves, pitches and rolls over the ground, and can leave it over a crest.
type Car struct {
	config CarConfig
	spec   Spec
	mounts [4]mount
	engine engine
	tyre   Tyre

	lock                               float64 // the tangent of the steering angle
	perMass, perYaw, perPitch, perRoll float64 // reciprocals of the mass and the inertias
	// firmest is the force, in N for each m/s of slip, that would stop the slip in one step.
	firmest float64
	shelter float64 // from the air, in the next step only

	state carState
}

type carState struct {
	Body    Body
	Sprung  sprung
	Gearbox gearbox
	Wheels  [4]Wheel
	// Firmness is each tyre's, in N for each m/s of slip along the wheel.
	Firmness [4]float64
	// Paddles are those that were down in the last step.
	Paddles uint16 `since:"2"`
}

// NewCar returns a car that stands on level ground at the origin and faces along X.
func NewCar(config CarConfig) (*Car, error) {
	if err := config.Validate(); err != nil {
		return nil, err
	}
	config.Gears = slices.Clone(config.Gears)
	c := &Car{config: config, mounts: newMounts(&config), engine: newEngine(&config), tyre: config.Tyre}
	if curve, ok := config.Tyre.(TyreCurve); ok {
		prepared := curve.prepare()
		c.tyre = &prepared
	}
	steer := sim.Direction(config.SteerAngle)
	c.lock = steer.Y / steer.X
	if err := c.describe(); err != nil {
		return nil, err
	}

	var spread sim.Vec2 // m², of the wheels about the centre
	for _, m := range c.mounts {
		spread = spread.Add(sim.Vec2{X: float64(m.at.X * m.at.X), Y: float64(m.at.Y * m.at.Y)})
	}
	c.perMass, c.perYaw = 1/config.Mass, 1/c.spec.inertia()
	// The mass lies closer in than the wheels do, and more so across the car.
	c.perPitch, c.perRoll = 4/(0.85*config.Mass*spread.X), 4/(0.55*config.Mass*spread.Y)
	c.firmest = float64(min(config.Mass/4, c.spec.inertia()/(spread.X+spread.Y)) * sim.TickRate)
	c.Place(sim.Vec2{}, sim.Vec2{X: 1}, Tarmac())
	return c, nil
}

// Spec implements [Vehicle].
func (c *Car) Spec() Spec { return c.spec }

// Body implements [Vehicle].
func (c *Car) Body() *Body { return &c.state.Body }

// Wheels returns the front left, front right, rear left and rear right wheels.
func (c *Car) Wheels() [4]Wheel { return c.state.Wheels }

// Place implements [Vehicle].
func (c *Car) Place(pos, facing sim.Vec2, ground Ground) {
	patch := ground.Patch(pos)
	c.state = carState{
		Body:    Body{Pos: pos, Facing: facing.Unit()},
		Sprung:  sprung{Height: patch.Height + c.config.CentreHeight, Tilt: patch.Slope},
		Gearbox: gearbox{Gear: 1, RPM: float64(idleRevs * c.config.MaxRPM)},
	}
	for i, m := range c.mounts {
		c.state.Wheels[i].Load, c.state.Firmness[i] = m.rest, c.firmest
	}
}

// Gauges implements [Vehicle].
func (c *Car) Gauges() Gauges {
	s := &c.state
	tilt := s.Sprung.Tilt.Unrotate(s.Body.Facing)
	g := Gauges{
		Speed: s.Body.Speed(), RPM: s.Gearbox.RPM, Gear: s.Gearbox.Gear, Height: s.Sprung.Height,
		Pitch: sim.Atan2(tilt.X, 1), Roll: sim.Clamp(sim.Atan2(tilt.Y, 1), -maxRoll, maxRoll),
	}
	for _, w := range s.Wheels {
		if w.Load > 0 {
			g.WheelsDown++
		}
		g.Wheelspin = max(g.Wheelspin, w.Slip/slipReference(g.Speed))
	}
	return g
}

// effort is what the wheels do to the body in one step, in the body's frame.
type effort struct {
	load      float64  // N upwards
	downforce float64  // N
	lean      sim.Vec2 // N·m from the springs, raising the nose and the left side
	slope     sim.Vec2 // N from the ground pushing square to itself
	grip      sim.Vec2 // N from the tyres
	yaw       float64  // N·m
	hold      float64  // N that the tyres could give
	braking   float64  // N of that which the brakes and rolling resistance could use
	sunk      float64  // m by which a wheel is past the end of its travel
}

// Draft implements [Drafter].
func (c *Car) Draft(shelter float64) { c.shelter = sim.Clamp(shelter, 0, 1) }

// Step implements [Vehicle].
func (c *Car) Step(in Input, ground Ground) {
	b := &c.state.Body
	before := b.Vel.Unrotate(b.Facing)
	steer := float64(-stick(in.Steer) * c.lock)
	var demand demand
	c.drive(&demand, in, before.X)
	demand.handbrake = pedal(in.Handbrake)

	var e effort
	var patches [4]Patch
	c.suspend(&e, &patches, ground)
	c.rollWheels(&e, &demand, before, steer, &patches)
	e.downforce = float64(airDensity / 2 * c.config.LiftArea * before.X * max(before.X, 0))

	// Drag is taken implicitly, so that it can never reverse the car.
	perStep := float64(c.perMass * sim.Dt)
	drag := float64(airDensity / 2 * c.config.DragArea * before.Len() * perStep)
	drag = float64(drag * (1 - float64(c.config.Tow*c.shelter)))
	c.shelter = 0
	free := before.Scale(1/(1+drag)).AddScaled(e.slope, perStep)
	vel := free.AddScaled(e.grip, perStep)
	b.Spin += float64(e.yaw * c.perYaw * sim.Dt)
	if vel.Dot(vel) < stickSpeed*stickSpeed {
		vel = c.stick(vel, steer, &e)
	}
	if math.Abs(vel.Y)+math.Abs(b.Spin) < restingSpin {
		vel.Y, b.Spin = 0, 0
	}
	b.Vel = vel.Rotate(b.Facing)
	c.heave(&e, vel.Sub(free).Scale(c.config.Mass*sim.TickRate))
	b.Move()
}

// stick is static friction. It moves a crawling car as its wheels point, and holds a braked one quite still.
func (c *Car) stick(vel sim.Vec2, steer float64, e *effort) sim.Vec2 {
	b, perStep := &c.state.Body, float64(c.perMass*sim.Dt)
	vel.X = sim.Approach(vel.X, 0, float64(e.braking*perStep))
	spin, hold := vel.X*steer/c.config.wheelbase(), float64(e.hold*perStep)
	vel.Y = sim.Approach(vel.Y, float64(-spin*c.config.Rear.Offset), hold)
	b.Spin = sim.Approach(b.Spin, spin, float64(hold/c.config.Length))
	return vel
}

// AppendBinary implements [sim.Stateful].
func (c *Car) AppendBinary(b []byte) ([]byte, error) { return codec.Append(b, &c.state) }

// UnmarshalBinary implements [sim.Stateful].
func (c *Car) UnmarshalBinary(data []byte) error {
	return codec.Restore(data, &c.state, func(s *carState) error {
		motion := math.Abs(s.Sprung.Climb) + s.Sprung.Tilt.Len() + s.Sprung.TiltRate.Len()
		for _, w := range s.Wheels {
			motion += math.Abs(w.Slip)
		}
		return check.First("car",
			s.Body.Validate(),
			check.Range("Height", s.Sprung.Height, -maxCoordinate, maxCoordinate),
			check.Range("the motion of the body and wheels", motion, 0, 10*maxSpeed),
			check.That(slices.Min(s.Firmness[:]) >= 0, "a tyre's firmness is negative"),
			check.Range("Gear", s.Gearbox.Gear, reverseGear, len(c.config.Gears)),
			check.That(s.Gearbox.Gear != 0, "Gear is 0"),
		)
	})
}
