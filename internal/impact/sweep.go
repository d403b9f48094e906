package impact

import (
	"math"

	"github.com/racekit-go/racekit/sim"
)

// graze is the overlap, in metres, that a box is eased round rather than stopped by: the lip
// of a kerb, a panel that stands proud of a wall, or the corner of another car.
const graze = 0.12

// sweep is the separating-axis test between a box and an obstacle, over one step. It is in the box's own frame.
type sweep struct {
	half   sim.Vec3
	motion sim.Vec3 // m that the box moves past the obstacle
	swing  sim.Vec3 // m that turning may add along each axis

	entry, exit float64 // the shares of the step between which they overlap on every axis so far
	collides    bool    // the box will overlap the obstacle, and not merely come near

	// The best axis to part them on.
	rank   float64
	normal sim.Vec3 // from the obstacle to the box
	gap    float64  // m along it, before the step; negative if they overlap
}

// follow sets the sweep to a box's path past things that stand still.
func (s *sweep) follow(b *Box) {
	s.half = b.Half
	s.motion, s.swing = b.frame.In(b.Vel).Scale(sim.Dt), b.swing()
}

func (s *sweep) begin() {
	s.entry, s.exit = 0, math.MaxFloat64
	s.collides, s.rank = true, -math.MaxFloat64
}

// try takes a unit axis and the stretch of it that the obstacle covers, and reports whether the two may still meet.
// The normal of a face is preferred to any other axis.
func (s *sweep) try(axis sim.Vec3, lo, hi float64, ofFace bool) bool {
	if lo+hi > 0 {
		axis, hi = sim.Vec3{}.Sub(axis), -lo
	}
	size := abs(axis)
	before, slack := -hi-size.Dot(s.half), margin+size.Dot(s.swing)
	after := before + axis.Dot(s.motion)
	switch {
	case before > slack && after > slack:
		return false
	case after > slack:
		s.exit = min(s.exit, (slack-before)/(after-before))
	case before > 0 && after < 0:
		s.entry = max(s.entry, before/(before-after))
	case before > slack:
		s.entry = max(s.entry, (before-slack)/(before-after))
	}
	s.collides = s.collides && (before < 0 || after < 0)
	if rank := rankAxis(before, before-after, ofFace); rank > s.rank {
		s.rank = rank
		s.normal, s.gap = axis, before
	}
	return s.entry <= s.exit
}

// rankAxis takes the gap along an axis before the step, and how far the step closes it. Any axis on which the two begin
// apart, or only grazing, would keep them apart, so the best is the one that takes least speed. Failing those it is the shallowest.
func rankAxis(gap, closing float64, ofFace bool) float64 {
	const (
		apart     = 1000  // outranks every axis on which they overlap
		foresight = 4     // steps of closing, against the depth of a graze
		handicap  = 0.005 // m, so that rounding does not choose an edge where a face would do
	)
	if !ofFace {
		gap, closing = gap-handicap, closing+closing
	}
	if gap < -graze {
		return gap
	}
	return apart + sim.Clamp(gap, -graze, margin) - float64(foresight*sim.Clamp(closing, 0, fastest*sim.Dt*4))
}

// acrossEdge returns the unit axis that is square to an obstacle's edge and to one of the box's, unless they are parallel.
func acrossEdge(edge sim.Vec3, boxAxis int) (sim.Vec3, bool) {
	axis := boxAxes[boxAxis].Cross(edge)
	square := axis.Dot(axis)
	if square <= 1e-4*edge.Dot(edge) {
		return axis, false
	}
	return axis.Scale(1 / math.Sqrt(square)), true
}

var boxAxes = [3]sim.Vec3{{X: 1}, {Y: 1}, {Z: 1}}
