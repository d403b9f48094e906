package world

import (
	"cmp"
	"math"

	"github.com/racekit-go/racekit/internal/check"
	"github.com/racekit-go/racekit/internal/impact"
	"github.com/racekit-go/racekit/physics"
	"github.com/racekit-go/racekit/sim"
	"github.com/racekit-go/racekit/sim/mesh"
)

// wakeHeight is how far above or below a vehicle its slipstream is felt, in metres.
const wakeHeight = 3

// Space is a [Flat] in three dimensions: it steps solids over a mesh, and resolves their contacts with it and with
// each other. Its actors are numbered in the order that they were added. It keeps no state of its own between
// steps, so restoring its vehicles restores it. It is not safe for concurrent use.
type Space struct {
	mesh   *mesh.Mesh
	lo, hi sim.Vec3 // the mesh's bounds
	plan   Flat     // knows which actors are near each other, and in whose slipstream
	solids []*solidActor
	solver impact.Solver
}

// solidActor is what a Space knows of a vehicle beyond its plan view.
type solidActor struct {
	*Actor
	solid   physics.Solid
	chassis *physics.Chassis
	box     impact.Box
	footing impact.Footing
	// In the last step the hull touched something, and did so with its roof on the mesh.
	leaning, onRoof bool
}

// NewSpace returns a space with no vehicles.
func NewSpace(m *mesh.Mesh) (*Space, error) {
	if m == nil {
		return nil, check.First("physics", check.Invalid("the Mesh is nil"))
	}
	s := &Space{mesh: m}
	s.lo, s.hi = m.Bounds()
	s.plan.Apart = func(a, b int) bool {
		return math.Abs(s.solids[a].chassis.Height-s.solids[b].chassis.Height) > wakeHeight
	}
	return s, nil
}

// Add puts a vehicle in the space, where it is. It refuses one that is not a [physics.Solid].
// A Remote actor rolls on with no input, and touches only the mesh.
func (s *Space) Add(v physics.Vehicle) (*Actor, error) {
	if v == nil {
		return nil, check.First("physics", check.Invalid("the Vehicle is nil"))
	}
	spec := v.Spec()
	solid, ok := v.(physics.Solid)
	if !ok {
		return nil, check.First("physics", check.Invalid("a vehicle of kind %.64q is flat, and only a Solid such as a RigidCar can drive on a mesh", spec.Kind))
	}
	if solid.Chassis() == nil || v.Body() != &solid.Chassis().Body {
		return nil, check.First("physics", check.Invalid("a Solid's Body must be that of its Chassis"))
	}
	hull := solid.Hull()
	if err := cmp.Or(spec.Validate(), validateHull(hull, spec.Mass)); err != nil {
		return nil, err
	}
	actor, err := s.plan.Add(v, physics.Tarmac())
	if err != nil {
		return nil, err
	}
	a := &solidActor{
		Actor: actor, solid: solid, chassis: solid.Chassis(),
		box:     impact.NewBox(spec.Length, spec.Width, hull.Floor, hull.Roof, spec.Mass, hull.Inertia),
		footing: impact.Footing{Probe: s.mesh.Probe(), Grip: 1},
	}
	a.box.Number, a.radius = a.index, a.box.Reach()
	s.solids = append(s.solids, a)
	s.solver.Reserve(len(s.solids))
	return actor, nil
}

// actor returns nil for a number that no actor has.
func (s *Space) actor(number int) *solidActor {
	if number < 0 || number >= len(s.solids) {
		return nil
	}
	return s.solids[number]
}

// Grip multiplies the grip of the ground under an actor, for the next step only, by a share from 0 to 10.
func (s *Space) Grip(actor int, share float32) {
	if a := s.actor(actor); a != nil {
		a.footing.Grip = float32(sim.Clamp(float64(share), 0, 10))
	}
}

// Step advances every vehicle by one tick, and appends the contacts to hits: one for each pair of vehicles,
// and one for each vehicle that struck the mesh with anything but its wheels or its belly.
func (s *Space) Step(hits []physics.Hit) []physics.Hit {
	if s.plan.drafts {
		s.plan.draft()
	}
	for _, a := range s.solids {
		a.drive()
	}
	s.solver.Begin()
	for range impact.Rounds {
		s.meet()
		if s.solver.Idle() {
			break
		}
		s.solver.Solve()
	}
	s.solver.Separate()
	for _, a := range s.solids {
		a.box.Move(a.footing.Probe)
	}
	s.solver.Finish()
	for _, a := range s.solids {
		a.chassis.Set(a.box.Pose, a.box.Spin)
	}
	return s.report(hits)
}

func (a *solidActor) drive() {
	c, in := a.chassis, a.Input
	if a.Remote {
		in = physics.Input{}
	}
	if c.Body.Knock != (sim.Vec2{}) {
		shed(&c.Body)
	}
	impact.FollowFacing(&c.Rot, c.Body.Facing)
	a.forget()
	a.footing.Rays = 0
	a.solid.Drive(in, &a.footing)
	a.footing.Grip = 1
	pos, vel := c.Body.Pos, c.Body.Vel
	a.box.Set(sim.Vec3{X: pos.X, Y: pos.Y, Z: c.Height}, c.Rot, sim.Vec3{X: vel.X, Y: vel.Y, Z: c.Climb}, c.Spin())
}

func validateHull(h physics.Hull, mass float64) error {
	least, most := float64(mass*0.001), float64(mass*1000)
	return check.First("physics: Hull",
		check.Range("Floor", h.Floor, -10, 10),
		check.Range("Roof", h.Roof, h.Floor+0.25, h.Floor+10),
		check.Range("Inertia.X", h.Inertia.X, least, most),
		check.Range("Inertia.Y", h.Inertia.Y, least, most),
		check.Range("Inertia.Z", h.Inertia.Z, least, most),
	)
}
