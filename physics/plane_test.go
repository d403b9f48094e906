package physics_test

import (
	"github.com/racekit-go/racekit/physics"
	"github.com/racekit-go/racekit/sim"
)

// plane is endless even ground with no walls. Its height is the one at the origin.
type plane physics.Patch

func (g plane) Patch(p sim.Vec2) physics.Patch {
	g.Height += g.Slope.Dot(p)
	return physics.Patch(g)
}

func (plane) Wall(p sim.Vec2) (clearance float64, normal sim.Vec2) { return physics.Tarmac().Wall(p) }
