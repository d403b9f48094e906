package physics

import (
	"cmp"
	"math"

	"github.com/racekit-go/racekit/internal/check"
	"github.com/racekit-go/racekit/physics/internal/impact"
	"github.com/racekit-go/racekit/sim"
	"github.com/racekit-go/racekit/sim/mesh"
)

// wakeHeight is how far above or below a vehicle its slipstream is felt, in metres.
const wakeHeight = 3

// Space is a [World] in three dimensions: it steps solids over a mesh, and resolves their contacts with it and with
// each other. Its actors are numbered in the order that they were added. It keeps no state of its own between
// steps, so restoring its vehicles restores it. It is not safe for concurrent use.
type Space struct {
	mesh   *mesh.Mesh
	lo, hi sim.Vec3 // the mesh's bounds
	plan   World    // knows which actors are near each other, and in whose slipstream
	solids []*solidActor
	solver impact.Solver
}

// solidActor is what a Space knows of a vehicle beyond its plan view.
type solidActor struct {
	*Actor
	solid   Solid
	chassis *Chassis
	box     impact.Box
	footing footing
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

// Add puts a vehicle in the space, where it is. It refuses one that is not a [Solid].
// A Remote actor rolls on with no input, and touches only the mesh.
func (s *Space) Add(v Vehicle) (*Actor, error) {
	if v == nil {
		return nil, check.First("physics", check.Invalid("the Vehicle is nil"))
	}
	spec := v.Spec()
	solid, ok := v.(Solid)
	if !ok {
		return nil, check.First("physics", check.Invalid("a vehicle of kind %.64q is flat, and only a Solid such as a RigidCar can drive on a mesh", spec.Kind))
	}
	if solid.Chassis() == nil || v.Body() != &solid.Chassis().Body {
		return nil, check.First("physics", check.Invalid("a Solid's Body must be that of its Chassis"))
	}
	if err := cmp.Or(spec.Validate(), solid.Hull().validate(spec.Mass)); err != nil {
		return nil, err
	}
	actor, err := s.plan.Add(v, Tarmac())
	if err != nil {
		return nil, err
	}
	a := &solidActor{
		Actor: actor, solid: solid, chassis: solid.Chassis(),
		box: solid.Hull().box(&spec), footing: footing{probe: s.mesh.Probe(), grip: 1},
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
		a.footing.grip = float32(sim.Clamp(float64(share), 0, 10))
	}
}

// Step advances every vehicle by one tick, and appends the contacts to hits: one for each pair of vehicles,
// and one for each vehicle that struck the mesh with anything but its wheels or its belly.
func (s *Space) Step(hits []Hit) []Hit {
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
		a.box.Move(a.footing.probe)
	}
	s.solver.Finish()
	for _, a := range s.solids {
		a.chassis.put(a.box.Pos, a.box.Rot)
		a.chassis.setMotion(a.box.Vel, a.box.Spin)
	}
	return s.report(hits)
}

func (a *solidActor) drive() {
	c, in := a.chassis, a.Input
	if a.Remote {
		in = Input{}
	}
	if c.Body.Knock != (sim.Vec2{}) {
		c.Body.shed()
	}
	c.followFacing()
	a.forget()
	a.footing.rays = 0
	a.solid.Drive(in, Terrain{footing: &a.footing})
	a.footing.grip = 1
	a.box.Set(c.pos(), c.Rot, c.vel(), c.Spin())
}
