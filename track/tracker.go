package track

import (
	"math"

	"github.com/racekit-go/racekit/sim"
)

// tracker follows a car along one road, and through that road's gates.
type tracker struct {
	*space
	at     foot
	gate   int32
	missed bool
	gained float64 // m along the line, in this call of Advance
}

// move takes the car one short step.
func (c *tracker) move(t *Track, from, to sim.Vec3) {
	passed := c.passGates(t, from, to)
	stop := c.stop(c.at)
	best := c.walk(to, c.at.segment, c.stride, stop)
	if passed != nil { // the car may have come to the gate by another way than the road
		f := c.walk(to, passed.at.segment, c.stride, c.stop(passed.at))
		// One that passes gates as it seems to go backwards is running wide of the far side of a hairpin.
		likelier := f.away2 < best.away2 || t.gapBetween(c.at, best) < 0 && !c.astray(to, f)
		if likelier && (math.Abs(t.gapBetween(c.at, f)) <= c.stride || c.astray(to, best)) {
			best = f
		}
	}
	missed := c.isAt(best, stop) && c.gates[c.gate].behind(to)
	if missed && !c.missed { // unless the gate is only near, and the car is still on its own stretch
		reach := c.segments[c.at.segment].reach
		if own := c.walk(to, c.at.segment, to.Sub(from).Len(), stop); t.gapBetween(own, best) > reach && !c.astray(to, own) {
			best, missed = own, false
		}
	}
	switch {
	case missed:
		t.shift(c, best)
		c.missed = true
	case !c.missed || passed != nil || !c.astray(to, best):
		t.shift(c, best)
		c.missed = false
	}
}

// isAt reports whether a foot has come up to a stop, which may be at the start of the next segment.
func (c *tracker) isAt(f, stop foot) bool {
	if f.segment == stop.segment {
		return f.share == stop.share
	}
	return f.share == 1 && stop.share == 0 && stop.segment != none && c.segments[f.segment].next == stop.segment
}

// atEnd reports whether the car has run off either end of a branch.
func (c *tracker) atEnd() bool {
	on := &c.segments[c.at.segment]
	return on.road > 0 && (on.next == none && c.at.share == 1 || on.previous == none && c.at.share == 0)
}

// passGates takes the car through as many gates as a step passes, and returns the last of them, or nil.
func (c *tracker) passGates(t *Track, from, to sim.Vec3) (passed *gate) {
	for range c.gates {
		if c.gate == none || !c.gates[c.gate].passedBy(from, to) || c.farFromGate(t) {
			break
		}
		passed = &c.gates[c.gate]
		c.gate = passed.next
	}
	return passed
}

// farFromGate reports whether the next gate was made, and is over half of a lap ahead. On a lap that is small
// for its width every gate is within reach, and a car would otherwise pass them all and be due at one behind it.
func (c *tracker) farFromGate(t *Track) bool {
	const rounding = 1 // m
	g := &c.gates[c.gate]
	onLine := c.segments[c.at.segment].road == 0 && c.segments[g.at.segment].road == 0
	return !g.given && onLine && t.gapBetween(c.at, g.at) < -rounding
}

// stop returns how far the car may be followed from a foot: to its next gate, unless that is a lap away.
func (c *tracker) stop(from foot) foot {
	const rounding = 1e-3 // of a segment
	if c.gate == none {
		return noStop()
	}
	at := c.gates[c.gate].at
	if at.segment == from.segment && from.share > at.share+rounding {
		return noStop()
	}
	return at
}

// shortOfGate returns the car's foot. If that is held at a gate on a node, it is given as the end of the segment
// before, so that a car which is held at the start line has not crossed it.
func (c *tracker) shortOfGate() foot {
	previous := c.segments[c.at.segment].previous
	if c.at.share > 0 || c.gate == none || previous == none {
		return c.at
	}
	if at := c.gates[c.gate].at; at.segment != c.at.segment || at.share > 0 {
		return c.at
	}
	return foot{segment: previous, share: 1}
}

// relocate moves a tracker to another stretch of road, and reports whether it could: it cannot if a gate lies between.
func (t *Track) relocate(c *tracker, other foot) bool {
	own, number := c.segments[c.at.segment].road, c.segments[other.segment].road
	entry := other
	if r := &c.roads[number]; number != own && number > 0 && c.gateAfter(other) == c.segments[r.first].gate {
		entry = r.fork
	}
	if !t.cleared(c, entry) {
		return false
	}
	if t.shift(c, other) && number != own {
		c.gate = c.gateAfter(other)
	}
	return true
}

// shift moves a tracker, and reports whether it did. It does not go back so far in one call of Advance that a count of laps would take it for forward.
func (t *Track) shift(c *tracker, to foot) bool {
	gained := c.gained + t.gapBetween(c.at, to)
	if gained <= -t.length/2 && !t.layout.Open {
		return false
	}
	c.at, c.gained = to, gained
	return true
}

func (t *Track) gapBetween(from, to foot) float64 {
	return t.Gap(t.centre(from).Distance, t.centre(to).Distance)
}

// recall looks for a point within reach of the road behind a tracker, or between it and its gate. Where
// stretches lie close together, a car that runs wide of one may have been followed along another.
func (c *tracker) recall(p sim.Vec3) (best foot, found bool) {
	best = anywhere()
	stop := c.stop(c.at)
	try := func(f foot) {
		if reach := c.segments[f.segment].reach; f.away2 < min(best.away2, reach*reach) && !c.astray(p, f) {
			best, found = f, true
		}
	}
	walked := 0.0
	for i := c.segments[c.at.segment].previous; i != none && walked < c.stride; i = c.segments[i].previous {
		try(c.project(p, i))
		walked += c.segments[i].length
	}
	walked = 0
	for i := c.at.segment; i != none && i != stop.segment && walked < c.stride; i = c.segments[i].next {
		try(c.project(p, i))
		walked += c.segments[i].length
	}
	return best, found
}

// cleared reports whether a car has passed all the gates before a place.
func (t *Track) cleared(c *tracker, place foot) bool {
	if c.gate == none {
		return true
	}
	next, number := &c.gates[c.gate], c.segments[place.segment].road
	gateOnRoad := c.segments[next.at.segment].road == number
	if number == c.segments[c.at.segment].road && (number > 0 || t.layout.Open) {
		return !gateOnRoad || place.before(next.at)
	}
	from, to := t.centre(c.at).Distance, t.centre(place).Distance
	gap := t.Gap(from, to)
	if gap < 0 {
		return to < from // or else it has cut out over half of the lap
	}
	toGate := next.Spot.Distance - from
	if toGate < 0 && !t.layout.Open {
		toGate += t.length
	}
	return gateOnRoad && gap < toGate
}
