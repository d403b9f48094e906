package physics

import (
	"math"

	"github.com/racekit-go/racekit/internal/check"
	"github.com/racekit-go/racekit/internal/codec"
	"github.com/racekit-go/racekit/internal/impact"
	"github.com/racekit-go/racekit/sim"
)

// RigidCar is a [Solid] with the tyres, the engine and the settings of a [Car]. It is free to
// move and turn every way, so it jumps, rolls over, rides walls and takes loops.
type RigidCar struct {
	machine
	hull   Hull
	struts struts
	state  rigidState
}

type rigidState struct {
	Chassis Chassis
	Gearbox gearbox
	Wheels  [4]Wheel
	// Firmness is each tyre's, in N for each m/s of slip along the wheel.
	Firmness [4]float64
	// Paddles are those that were down in the last step.
	Paddles uint16
}

// NewRigidCar returns a car that stands on level ground at the origin and faces along X.
func NewRigidCar(config CarConfig) (*RigidCar, error) {
	c := new(RigidCar)
	if err := c.build(config, rigidCarKind); err != nil {
		return nil, err
	}
	roof := config.Height
	if roof == 0 {
		roof = max(config.clearance()+0.6, float64(0.65*config.Width), float64(1.6*config.CentreHeight))
	}
	c.hull = Hull{Floor: config.clearance() - config.CentreHeight, Roof: roof - config.CentreHeight, Inertia: config.inertia()}
	c.fitStruts()
	c.fitAntiLock()
	if err := c.describeRigid(); err != nil {
		return nil, err
	}
	c.Place(sim.Vec2{}, sim.Vec2{X: 1}, Tarmac())
	return c, nil
}

// Spec implements [Vehicle].
func (c *RigidCar) Spec() Spec { return c.spec }

// Body implements [Vehicle].
func (c *RigidCar) Body() *Body { return &c.state.Chassis.Body }

// Chassis implements [Solid].
func (c *RigidCar) Chassis() *Chassis { return &c.state.Chassis }

// Hull implements [Solid].
func (c *RigidCar) Hull() Hull { return c.hull }

// Wheels returns the front left, front right, rear left and rear right wheels.
func (c *RigidCar) Wheels() [4]Wheel { return c.state.Wheels }

// Draft implements [Drafter].
func (c *RigidCar) Draft(shelter float64) { c.shelter = sim.Clamp(shelter, 0, 1) }

// Place implements [Vehicle].
func (c *RigidCar) Place(pos, facing sim.Vec2, ground Ground) {
	s, patch := &c.state, ground.Patch(pos)
	facing = facing.Unit()
	forward := sim.Vec3{X: facing.X, Y: facing.Y, Z: patch.Slope.Dot(facing)}
	normal := patch.normal()
	*s = rigidState{}
	s.Chassis.put(sim.Vec3{X: pos.X, Y: pos.Y, Z: patch.Height + c.config.CentreHeight/normal.Z}, sim.Facing(forward, normal))
	c.rest(&s.Gearbox, &s.Wheels, &s.Firmness)
}

// Gauges implements [Vehicle]. Its Speed is along the nose, wherever that points.
func (c *RigidCar) Gauges() (g Gauges) {
	s := &c.state
	var frame impact.Frame
	frame.Set(s.Chassis.Rot)
	g.read(&s.Gearbox, &s.Wheels, frame.X.Dot(s.Chassis.vel()))
	g.Height = s.Chassis.Height
	g.Pitch, g.Roll = sim.Atan2(frame.X.Z, frame.X.Plan().Len()), sim.Atan2(frame.Y.Z, frame.Z.Z)
	return g
}

// Step implements [Vehicle].
func (c *RigidCar) Step(in Input, ground Ground) { StepSolid(c, in, ground) }

// motion is the car's during a step. Its velocity and spin are in the car's own frame.
type motion struct {
	frame     impact.Frame
	vel, spin sim.Vec3
}

func (m *motion) read(c *Chassis) {
	m.frame.Set(c.Rot)
	m.vel, m.spin = m.frame.In(c.vel()), m.frame.In(c.Spin())
}

// up returns the world's vertical in the car's frame.
func (m *motion) up() sim.Vec3 { return sim.Vec3{X: m.frame.X.Z, Y: m.frame.Y.Z, Z: m.frame.Z.Z} }

// Drive implements [Solid].
func (c *RigidCar) Drive(in Input, terrain Terrain) {
	s := &c.state
	var m motion
	m.read(&s.Chassis)
	var demand demand
	c.drive(&demand, &s.Gearbox, &s.Paddles, &s.Wheels, in, m.vel.X)
	steer := c.steer(stick(in.Steer), &m)
	slowed := m.vel.Scale(1/(1+c.takeDrag(m.vel.Len()))).AddScaled(m.up(), -sim.Gravity*sim.Dt)

	var feet [4]foot
	var treads [4]tread
	landed := c.suspend(&feet, &treads, &m, terrain)
	c.aimWheels(&treads, &s.Wheels, steer)
	if demand.brake+demand.overrun > 0 && c.config.AntiLock {
		easeRearBrakes(&treads)
	}
	hold := c.spinWheels(&treads, &s.Wheels, &s.Firmness, &demand)
	c.pressTyres(&treads, &s.Wheels, &s.Firmness)

	force, moment := sim.Vec3{Z: -c.downforceAt(m.vel.X)}, sim.Vec3{}
	for i := range feet {
		f := &feet[i]
		push := f.raise(treads[i].force, s.Wheels[i].Load)
		force, moment = force.Add(push), moment.Add(f.arm.Cross(push))
	}
	m.vel = slowed.AddScaled(force, c.perMass*sim.Dt)
	m.spin = m.spin.AddScaled(impact.Times(moment, c.perInertia), sim.Dt)
	switch {
	case !landed && !c.config.NoAirControl:
		m.fly(in)
	case landed && m.vel.Dot(m.vel) < stickSpeed*stickSpeed:
		c.crawl(&m, &feet, steer, hold)
	}
	s.Chassis.setMotion(m.frame.Out(m.vel), m.frame.Out(m.spin))
}

// crawl applies static friction, in the plane of the ground under the wheels.
func (c *RigidCar) crawl(m *motion, feet *[4]foot, steer float64, h hold) {
	var support sim.Vec3
	load, depth := 0.0, 0.0
	for i, w := range c.state.Wheels {
		support = support.AddScaled(feet[i].normal, w.Load)
		load, depth = load+w.Load, depth+float64(feet[i].arm.Z*w.Load)
	}
	if load == 0 {
		return
	}
	var ground foot
	ground.tilt(support.Unit())
	before, yaw := ground.flatten(m.vel), m.spin.Dot(ground.normal)
	after, newYaw := c.stick(before, yaw, steer, h)
	change := ground.raise(after.Sub(before), 0)
	moment := sim.Vec3{Z: depth * c.config.Mass / load}.Cross(change)
	m.vel, m.spin = m.vel.Add(change), m.spin.Add(impact.Times(moment, c.perInertia))
	m.spin = m.spin.AddScaled(ground.normal, newYaw-m.spin.Dot(ground.normal))
	if math.Sqrt(m.vel.Dot(m.vel)+m.spin.Dot(m.spin)) < restingSpin {
		m.vel, m.spin = sim.Vec3{}, sim.Vec3{}
	}
}

func (c *RigidCar) handling() handling {
	var m motion
	m.read(&c.state.Chassis)
	return handling{&c.config, m.vel.Plan(), m.spin.Z, c.lockAt(m.vel.X)}
}

// AppendBinary implements [sim.Stateful].
func (c *RigidCar) AppendBinary(b []byte) ([]byte, error) { return codec.Append(b, &c.state) }

// UnmarshalBinary implements [sim.Stateful].
func (c *RigidCar) UnmarshalBinary(data []byte) error {
	return codec.Restore(data, &c.state, func(s *rigidState) error {
		return check.First("rigid car", s.Chassis.Validate(), c.validateRunning(&s.Gearbox, &s.Wheels, &s.Firmness))
	})
}
