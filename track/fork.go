package track

import (
	"math"
	"slices"

	"github.com/racekit-go/racekit/sim"
)

// maxTrackers is the most roads that one car is followed on at once.
const maxTrackers = 6

// trackers follows a car on every road that it may be taking. Near a fork the nearest road is
// often not the one that the car goes on by, so none is given up until the car has left it.
type trackers struct {
	list  [maxTrackers]tracker // the first is the likeliest
	count int
	track *Track
}

func (all *trackers) load(t *Track, p *Progress) {
	s := t.inSpace()
	all.track = t
	add := func(at foot, gate int32, missed bool) {
		if uint32(gate) >= uint32(len(s.gates)) && (gate != none || !t.layout.Open) {
			gate = s.gateAfter(at)
		}
		all.list[all.count] = tracker{space: s, at: at, gate: gate, missed: missed}
		all.count++
	}
	add(t.footOf(p.Spot), p.Gate, p.Missed)
	for _, other := range &p.Others {
		if other[0] > 0 {
			add(foot{segment: s.valid(other[0] - 1)}, other[1], false)
		}
	}
}

// others returns each tracker but the first, as its segment plus 1 and its gate.
func (all *trackers) others() (others [maxTrackers - 1][2]int32) {
	for i := 1; i < all.count; i++ {
		others[i-1] = [2]int32{all.list[i].at.segment + 1, all.list[i].gate}
	}
	return others
}

// move takes the car one short step.
func (all *trackers) move(from, to sim.Vec3) {
	for i := range all.count {
		all.list[i].move(all.track, from, to)
	}
	s := all.list[0].space
	if all.count == 1 && len(s.segments[all.list[0].at.segment].beside) == 0 {
		return
	}
	all.prune(to)
	for i := range all.count {
		c := &all.list[i]
		if c.missed {
			continue
		}
		for _, other := range s.segments[c.at.segment].beside {
			all.branchOut(to, other, c.atEnd())
		}
	}
	all.choose(to)
}

// prune drops the trackers that have missed a gate, been left behind or met an earlier one. The first stays.
func (all *trackers) prune(p sim.Vec3) {
	first := &all.list[0]
	if first.missed {
		v := p.Sub(first.point(first.at))
		first.at.away2 = v.Dot(v)
	}
	count := all.count
	all.count = 1
	for _, c := range all.list[1:count] {
		farthest := float64(wideReach * c.segments[c.at.segment].reach)
		if !c.missed && (c.at.away2 <= farthest*farthest || !c.astray(p, c.at)) && !all.hasTwin(&c) {
			all.list[all.count] = c
			all.count++
		}
	}
}

// has reports whether a tracker that has missed nothing is at a foot already.
func (all *trackers) has(f foot) bool {
	return slices.ContainsFunc(all.list[:all.count], func(c tracker) bool { return c.isNear(f) })
}

// hasTwin is has for a tracker that is due at the same gate too.
func (all *trackers) hasTwin(twin *tracker) bool {
	return slices.ContainsFunc(all.list[:all.count], func(c tracker) bool { return c.gate == twin.gate && c.isNear(twin.at) })
}

func (c *tracker) isNear(f foot) bool {
	on := &c.segments[c.at.segment]
	return !c.missed && (f.segment == c.at.segment || f.segment == on.next || f.segment == on.previous)
}

// branchOut starts to follow the car on the road of a segment, if it is within reach of that, or has run
// off the end of a branch. When there is no room, the furthest tracker gives way.
func (all *trackers) branchOut(p sim.Vec3, segment int32, offEnd bool) {
	if all.has(foot{segment: segment}) {
		return
	}
	s := all.list[0].space
	f := s.walk(p, segment, float64(2*s.segments[segment].reach), noStop())
	if all.has(f) || !offEnd && s.astray(p, f) {
		return
	}
	place := all.count
	if place == maxTrackers {
		place = 1
		for i := 2; i < maxTrackers; i++ {
			if all.list[i].at.away2 > all.list[place].at.away2 {
				place = i
			}
		}
		if all.list[place].at.away2 <= f.away2 {
			return
		}
	}
	all.list[place] = tracker{space: s, at: f, gate: s.gateAfter(f)}
	all.count = max(all.count, place+1)
}

// choose puts first the nearest of the trackers that are still with the car, or the nearest of all if none is.
// While the first is with the car, it gives way only to one that is level with it, so that the car's place in the race does not leap about.
func (all *trackers) choose(p sim.Vec3) {
	t, first := all.track, &all.list[0]
	firstWith := !first.missed && !first.astray(p, first.at)
	reach := first.segments[first.at.segment].reach
	best, bestWith := 0, firstWith
	for i := 1; i < all.count; i++ {
		c := &all.list[i]
		if firstWith && first.at.away2 <= reach*reach && math.Abs(t.gapBetween(first.at, c.at)) > reach {
			continue
		}
		with := !c.missed && !c.astray(p, c.at)
		if with && !bestWith || with == bestWith && c.at.away2 < all.list[best].at.away2 {
			best, bestWith = i, with
		}
	}
	all.promote(best)
}

// relocate deals with a car that has turned up on another stretch of road. It has missed a gate, unless some tracker has none between.
func (all *trackers) relocate(p sim.Vec3) {
	first := &all.list[0]
	if first.missed && all.count == 1 {
		return
	}
	other, found := first.elsewhere(p, first.at)
	if !found {
		all.climb(p)
		return
	}
	for i := range all.count {
		was := all.list[i]
		if was.missed || !all.track.relocate(&all.list[i], other) {
			continue
		}
		if all.count < maxTrackers { // the car may only be passing over
			all.list[all.count] = was
			all.count++
		}
		all.promote(i)
		return
	}
	for i := range all.count {
		c := &all.list[i]
		if f, found := c.recall(p); found && !c.missed {
			all.track.shift(c, f)
			all.promote(i)
			return
		}
	}
	first.missed = true
}

// climb moves a car that seems to fly high over its road to a later stretch that it is driving on, if no gate lies between.
func (all *trackers) climb(p sim.Vec3) {
	first := &all.list[0]
	if first.missed || first.at.away2 <= loopReach*loopReach {
		return
	}
	above, found := first.underfoot(p, first.at)
	if found && first.point(above).Z-first.point(first.at).Z > drop && all.track.gapBetween(first.at, above) > 0 {
		all.track.relocate(first, above)
	}
}

// promote puts a tracker first. The one that was first is kept, unless it has missed a gate.
func (all *trackers) promote(best int) {
	all.list[0], all.list[best] = all.list[best], all.list[0]
	if best > 0 && all.list[best].missed {
		all.count--
		all.list[best] = all.list[all.count]
	}
}
