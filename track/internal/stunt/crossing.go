package stunt

import (
	"iter"
	"math"
)

// crossing is two stations of the line, of which one must be well above the other.
type crossing [2]int

// elbowRoom is the least space between the edges of two roads at one height, in metres.
const elbowRoom = 5

// near gives the stations of a road, from an index on, that are too near to a station as seen from above.
func near(s *Station, road []Station, from int) iter.Seq[int] {
	const widest = 20 // m
	return func(yield func(int) bool) {
		for i := from; i < len(road); {
			away := road[i].Pos.Sub(s.Pos).Plan().Len() - elbowRoom - float64(s.Width/2)
			if away < float64(road[i].Width/2) && !yield(i) {
				return
			}
			clearUntil := road[i].distance + away - widest/2
			i++
			for i < len(road) && road[i].distance < clearUntil {
				i++
			}
		}
	}
}

// findCrossings notes where the line comes near itself, and reports whether a bridge will do at each such place.
func (d *Design) findCrossings() bool {
	const (
		sameStretch = 40   // m along the road
		shallowest  = 0.75 // the cosine of the angle between two roads
	)
	lap := d.Line[len(d.Line)-1].distance
	for i := range d.Line {
		a := &d.Line[i]
		for j := range near(a, d.Line, i+1) {
			b := &d.Line[j]
			apart := b.distance - a.distance
			if min(apart, lap-apart) < sameStretch || a.leg == b.leg && a.use >= runUp && b.use >= runUp {
				continue // a loop keeps clear of its own way in and out
			}
			if !a.flat() || !b.flat() || math.Abs(a.along.Dot(b.along)) > shallowest {
				return false
			}
			a.level, b.level = true, true
			d.crossings = append(d.crossings, crossing{i, j})
		}
	}
	return true
}
