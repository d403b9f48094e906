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

	// The best axis to part them on.
	rank   float64
	normal sim.Vec3 // from the obstacle to the box
	gap    float64  // m along it, before the step; negative if they overlap
}

func (s *sweep) begin() {
	s.entry, s.exit = 0, math.MaxFloat64
	s.rank = -math.MaxFloat64
}

// try takes a unit axis and the stretch of it that the obstacle covers, and reports whether the two may still meet.
// An axis with a handicap, in metres, is chosen only if it is that much better than the others.
func (s *sweep) try(axis sim.Vec3, lo, hi, handicap float64) bool {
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
	if rank := rankAxis(before-handicap, after-handicap); rank > s.rank {
		s.rank = rank
		s.normal, s.gap = axis, before
	}
	return s.entry <= s.exit
}

// rankAxis takes the gaps along an axis before and after the step. Best is an axis on which the two
// only graze, then the last on which they come together, and then that on which they overlap least.
func rankAxis(before, after float64) float64 {
	const (
		grazing   = 1000 // outranks the rest
		foresight = 4    // steps, so that an axis which has only just closed does not pass for one that stays shallow
	)
	before, after = before+graze, after+graze
	switch {
	case before <= 0:
		return before
	case after <= 0:
		return before / (before - after)
	case after < before:
		return grazing + after - float64(foresight*(before-after))
	}
	return grazing + before
}

// edgeHandicap, in metres, keeps rounding from choosing two edges where a face would do.
const edgeHandicap = 0.005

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
