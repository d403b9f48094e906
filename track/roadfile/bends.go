package roadfile

import (
	"math"
	"slices"

	"github.com/racekit-go/racekit/sim"
)

const (
	// A bend tighter than minRadius is opened towards aimRadius, in metres. The margin between them lets the search end.
	minRadius = 8
	aimRadius = 9
	// stretch is the share by which a step may be longer or shorter than the rest.
	stretch = 0.02
	// maxNudges bounds the work of one fit. A hairpin takes a few hundred.
	maxNudges = 2_000_000
	mostFits  = 3
)

// openBends eases every bend that a car could not take, in a line whose points are one step apart.
func (l *line) openBends(step float64) error {
	before := slices.Clone(l.points)
	tight := make([]bool, len(l.points))
	for i := range tight {
		tight[i] = math.Abs(l.turn(i)) > step/minRadius
	}
	// On a road that is mostly bends, the links' stretch adds up. Links of another length then make up for it.
	for range mostFits {
		if err := l.relax(step); err != nil {
			return err
		}
		if l.keepsLength(l.length()) {
			break
		}
		step = float64(step * l.measured / l.length())
	}
	bends, furthest := 0, 0.0
	for i, p := range l.points {
		furthest = max(furthest, p.Pos.Sub(before[i].Pos).Len())
		if tight[i] && !slices.Contains(tight[max(i-4, 0):i], true) {
			bends++
		}
	}
	if bends > 0 {
		l.report("Opened %s to a radius of %d m, moving the road by up to %.1f m.", count(bends, "tight bend"), minRadius, roundUp(furthest))
	}
	return nil
}

// relax treats the line as a chain of links one step long, whose joints bend only so far, so the road keeps its length.
func (l *line) relax(step float64) error {
	queue, queued := make([]int, len(l.points)), make([]bool, len(l.points))
	for i := range queue {
		queue[i], queued[i] = i, true
	}
	for nudges := 0; len(queue) > 0; nudges++ {
		i := queue[0]
		queue, queued[i] = queue[1:], false
		if nudges == maxNudges {
			return undecided(ErrScale, "the road turns too sharply to drive near (%.0f, %.0f)", l.points[i].Pos.X, l.points[i].Pos.Y)
		}
		bent, pulled := l.easeJoint(i, step), l.restoreLink(i, step)
		for near := i - 2; near <= i+2 && (bent || pulled); near++ {
			if j := l.index(near); !queued[j] {
				queue, queued[j] = append(queue, j), true
			}
		}
	}
	return nil
}

// easeJoint moves a point and its neighbours down the gradient of the turn there, if that is too sharp.
func (l *line) easeJoint(i int, step float64) (moved bool) {
	in, out := l.step(i-1), l.step(i)
	turn := angleBetween(in, out)
	if math.Abs(turn) <= step/minRadius {
		return false
	}
	const mostAtOnce = 0.3 // radians, within which the gradient holds
	excess := math.Copysign(min(math.Abs(turn)-float64(step/aimRadius), mostAtOnce), turn)
	back, ahead := in.Left().Scale(1/in.Dot(in)), out.Left().Scale(1/out.Dot(out))
	middle := back.Add(ahead).Scale(-1)
	share := -excess / (back.Dot(back) + middle.Dot(middle) + ahead.Dot(ahead))
	for k, gradient := range [...]sim.Vec2{back, middle, ahead} {
		p := l.at(i + k - 1)
		p.Pos = p.Pos.AddScaled(gradient, share)
	}
	return true
}

// restoreLink brings a point and the next back to one step apart, if they have strayed from that.
func (l *line) restoreLink(i int, step float64) (moved bool) {
	link := l.step(i)
	excess := link.Len() - step
	if i >= l.steps() || math.Abs(excess) <= stretch*step {
		return false
	}
	from, to := l.at(i), l.at(i+1)
	from.Pos, to.Pos = from.Pos.AddScaled(link.Unit(), excess/2), to.Pos.AddScaled(link.Unit(), -excess/2)
	return true
}
