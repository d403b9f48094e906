package world

import (
	"github.com/racekit-go/racekit/internal/check"
	"github.com/racekit-go/racekit/internal/impact"
	"github.com/racekit-go/racekit/physics"
	"github.com/racekit-go/racekit/sim"
)

// Flat steps vehicles and resolves their contacts. The zero Flat is empty and
// ready to use. It keeps no state of its own between steps, so restoring its
// vehicles restores it. It is not safe for concurrent use.
type Flat struct {
	// Apart, if set, is asked about two actors that are close in plan view. It
	// returns true when they cannot touch, as on and under a bridge.
	Apart func(a, b int) bool

	actors []*Actor
	sweep  []extent
	drafts bool // some vehicle feels a slipstream
}

// Actor is a vehicle's part in a [Flat]. Set its fields at any time between steps.
type Actor struct {
	Input physics.Input
	Ghost bool // others drive through it; walls still hold it
	// Remote marks a vehicle that is simulated elsewhere. It coasts, and touches only walls.
	Remote bool
	Bump   physics.Bump

	vehicle physics.Vehicle
	ground  physics.Ground
	body    *physics.Body
	index   int
	drafter physics.Drafter // or nil
	shelter float64

	half                sim.Vec2 // m from the centre to the nose and to the side
	radius              float64  // m from the centre to a corner
	perMass, perInertia float64
	from                sim.Vec2 // the position before this step
	reach               float64  // m from the position that the body swept in this step
}

// Add puts a vehicle in the world, where it is, on its own ground.
func (w *Flat) Add(v physics.Vehicle, ground physics.Ground) (*Actor, error) {
	if v == nil || ground == nil || v.Body() == nil {
		return nil, check.First("physics", check.Invalid("the Vehicle, its Body or its Ground is nil"))
	}
	spec := v.Spec()
	if err := spec.Validate(); err != nil {
		return nil, err
	}
	for _, other := range w.actors {
		if other.body == v.Body() {
			return nil, check.First("physics", check.Invalid("the Vehicle is already in the world"))
		}
	}
	half := sim.Vec2{X: spec.Length, Y: spec.Width}.Scale(0.5)
	a := &Actor{
		vehicle: v, ground: ground, body: v.Body(), index: len(w.actors),
		half: half, radius: half.Len(), perMass: 1 / spec.Mass, perInertia: 1 / impact.SlabInertia(spec.Length, spec.Width, spec.Mass),
	}
	if drafter, ok := v.(physics.Drafter); ok && spec.Tow > 0 {
		a.drafter, w.drafts = drafter, true
	}
	w.actors = append(w.actors, a)
	w.sweep = append(w.sweep, extent{actor: a})
	return a, nil
}

// Step advances every vehicle by one tick, and appends the contacts to hits.
func (w *Flat) Step(hits []physics.Hit) []physics.Hit {
	if w.drafts {
		w.draft()
	}
	for _, a := range w.actors {
		b := a.body
		a.from = b.Pos
		if a.Remote {
			b.Move()
			continue
		}
		if b.Knock != (sim.Vec2{}) {
			shed(b)
		}
		a.vehicle.Step(a.Input, a.ground)
	}
	hits = w.collide(hits)
	// Walls come last, so that no push from another car leaves a body inside one.
	for _, a := range w.actors {
		if clearance, normal := a.ground.Wall(a.body.Pos); clearance < a.radius+wallMargin {
			hits = a.meetWall(clearance, normal, hits)
		}
	}
	return hits
}
