package world

import (
	"github.com/racekit-go/racekit/physics"
	"github.com/racekit-go/racekit/sim"
)

// sweepAxis is oblique because roads laid on a grid run along X and Y, and a
// queue of cars square to the axis would all have to be compared.
var sweepAxis = sim.Vec2{X: 0.8, Y: 0.6}

// extent is the stretch of the sweep axis that an actor covers.
type extent struct {
	low, high float64
	actor     *Actor
}

// collide finds the pairs that may touch by sweep and prune, and resolves each.
func (w *Flat) collide(hits []physics.Hit) []physics.Hit {
	w.sortSweep()
	var o overlap
	for i, e := range w.sweep {
		a := e.actor
		if a.Ghost || a.Remote {
			continue
		}
		for _, next := range w.sweep[i+1:] {
			if next.low > e.high {
				break
			}
			b := next.actor
			between, reach := b.body.Pos.Sub(a.body.Pos), a.reach+b.reach
			if between.Dot(between) > reach*reach || b.Ghost || b.Remote {
				continue
			}
			if o.find(a, b) && (w.Apart == nil || !w.Apart(a.index, b.index)) {
				hits = o.resolve(hits)
			}
		}
	}
	return hits
}

// sortSweep is an insertion sort, which is linear when little has moved. The
// order is total, so it does not depend on the order that the last step left.
func (w *Flat) sortSweep() {
	sweep := w.sweep
	for i := range sweep {
		a := sweep[i].actor
		a.reach = a.radius + a.body.Pos.Sub(a.from).Len()
		centre := a.body.Pos.Dot(sweepAxis)
		e := extent{centre - a.reach, centre + a.reach, a}
		j := i
		for j > 0 && (sweep[j-1].low > e.low || sweep[j-1].low == e.low && sweep[j-1].actor.index > a.index) {
			sweep[j] = sweep[j-1]
			j--
		}
		sweep[j] = e
	}
}
