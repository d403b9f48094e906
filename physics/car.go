package physics

import (
	"math"

	"github.com/racekit-go/racekit/internal/check"
	"github.com/racekit-go/racekit/internal/codec"
	"github.com/racekit-go/racekit/sim"
)

// Car is a sprung body on four tyres, with an engine and a gearbox.
// It heaves, pitches and rolls over the ground, and can leave it over a crest.
type Car struct {
	machine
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
	c := new(Car)
	if err := c.build(config, carKind); err != nil {
		return nil, err
	}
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
		Body:   Body{Pos: pos, Facing: facing.Unit()},
		Sprung: sprung{Height: patch.Height + c.config.CentreHeight, Tilt: patch.Slope},
	}
	c.rest(&c.state.Gearbox, &c.state.Wheels, &c.state.Firmness)
}

// Gauges implements [Vehicle].
func (c *Car) Gauges() (g Gauges) {
	s := &c.state
	tilt := s.Sprung.Tilt.Unrotate(s.Body.Facing)
	g.read(&s.Gearbox, &s.Wheels, s.Body.Speed())
	g.Height = s.Sprung.Height
	g.Pitch, g.Roll = sim.Atan2(tilt.X, 1), sim.Clamp(sim.Atan2(tilt.Y, 1), -maxRoll, maxRoll)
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
	sunk      float64  // m by which a wheel is past the end of its travel
}

// Draft implements [Drafter].
func (c *Car) Draft(shelter float64) { c.shelter = sim.Clamp(shelter, 0, 1) }

// Step implements [Vehicle].
func (c *Car) Step(in Input, ground Ground) {
	s := &c.state
	b := &s.Body
	before := b.Vel.Unrotate(b.Facing)
	steer := float64(-stick(in.Steer) * c.lock)
	var demand demand
	c.drive(&demand, &s.Gearbox, &s.Paddles, &s.Wheels, in, before.X)
	slowed := before.Scale(1 / (1 + c.takeDrag(before.Len())))

	var e effort
	var treads [4]tread
	c.suspend(&e, &treads, before, ground)
	c.aimWheels(&treads, &s.Wheels, steer)
	hold := c.spinWheels(&treads, &s.Wheels, &s.Firmness, &demand)
	c.pressTyres(&treads, &s.Wheels, &s.Firmness)
	for i := range treads {
		force := treads[i].force
		e.grip, e.yaw = e.grip.Add(force), e.yaw+c.mounts[i].at.Cross(force)
	}
	e.downforce = c.downforceAt(before.X)

	perStep := float64(c.perMass * sim.Dt)
	free := slowed.AddScaled(e.slope, perStep)
	vel := free.AddScaled(e.grip, perStep)
	b.Spin += float64(e.yaw * c.perInertia.Z * sim.Dt)
	if vel.Dot(vel) < stickSpeed*stickSpeed {
		vel, b.Spin = c.stick(vel, b.Spin, steer, hold)
	}
	if math.Abs(vel.Y)+math.Abs(b.Spin) < restingSpin {
		vel.Y, b.Spin = 0, 0
	}
	b.Vel = vel.Rotate(b.Facing)
	c.heave(&e, vel.Sub(free).Scale(c.config.Mass*sim.TickRate))
	b.Move()
}

func (c *Car) handling() handling {
	b := &c.state.Body
	return handling{&c.config, b.Vel.Unrotate(b.Facing), b.Spin, c.lock}
}

// AppendBinary implements [sim.Stateful].
func (c *Car) AppendBinary(b []byte) ([]byte, error) { return codec.Append(b, &c.state) }

// UnmarshalBinary implements [sim.Stateful].
func (c *Car) UnmarshalBinary(data []byte) error {
	return codec.Restore(data, &c.state, func(s *carState) error {
		motion := math.Abs(s.Sprung.Climb) + s.Sprung.Tilt.Len() + s.Sprung.TiltRate.Len()
		return check.First("car",
			s.Body.Validate(),
			check.Range("Height", s.Sprung.Height, -maxCoordinate, maxCoordinate),
			check.Range("the motion of the body", motion, 0, 10*maxSpeed),
			c.validateRunning(&s.Gearbox, &s.Wheels, &s.Firmness),
		)
	})
}
