package track

import (
	"math"

	"github.com/racekit-go/racekit/sim"
)

// Progress is how far a car has got by the gates. It is a plain value. Get one from [Track.ProgressAt], and move it with [Track.Advance].
type Progress struct {
	// Spot is where the car counts as being: where it is, but never past a gate that it has not passed.
	// Count laps and times from this, and a lap with a gate left out is never completed.
	Spot Spot
	// Gate is the index in [Track.Gates] of the next to pass, or -1 after an open road's finish.
	Gate int32
	// Missed says that the car has gone by that gate, or is on a later stretch of road. It lasts until the car comes back.
	Missed bool
}

// ProgressAt returns the progress of a car that has been put at a spot, as on the grid or by a respawn.
func (t *Track) ProgressAt(spot Spot) Progress {
	return Progress{Spot: spot, Gate: t.inSpace().gateAfter(t.footOf(spot))}
}

// Advance returns a car's progress after it has moved in a straight line from one point to another. It tests
// the whole path, so the points may be far apart. Points that are not finite change nothing.
func (t *Track) Advance(p Progress, from, to sim.Vec3) Progress {
	const step, mostSteps = 4, 512 // m, which is well within the margin of a gate's reach
	if !finite(from) || !finite(to) {
		return p
	}
	s := t.inSpace()
	car := tracker{space: s, at: t.footOf(p.Spot), gate: p.Gate, missed: p.Missed}
	if uint32(car.gate) >= uint32(len(s.gates)) && (car.gate != none || !t.layout.Open) {
		car.gate = s.gateAfter(car.at)
	}
	last := from
	if path := to.Sub(from); path.Dot(path) > step*step {
		steps := min(math.Ceil(path.Len()/step), mostSteps)
		for i := 1.0; i < steps; i++ {
			next := from.Lerp(to, i/steps)
			car.move(last, next)
			last = next
		}
	}
	car.move(last, to)
	if !car.missed {
		t.relocate(&car, to)
	}
	if car.missed {
		return Progress{t.centre(car.shortOfGate()), car.gate, true}
	}
	return Progress{t.spotOf(to, car.shortOfGate()), car.gate, false}
}

// tracker is a [Progress] while it is being advanced.
type tracker struct {
	*space
	at     foot
	gate   int32
	missed bool
}

// move takes the car one short step.
func (c *tracker) move(from, to sim.Vec3) {
	passed := c.passGates(from, to)
	stop := c.stop(c.at)
	best := c.walk(to, c.at.segment, c.stride, stop)
	if passed != nil { // the car may have come to the gate by another way than the road
		if f := c.walk(to, passed.at.segment, c.stride, c.stop(passed.at)); f.away2 < best.away2 {
			best = f
		}
	}
	if other, changed := c.changeRoad(to, best); changed {
		c.at, c.gate, c.missed = other, c.gateAfter(other), false
		return
	}
	switch {
	case best.segment == stop.segment && best.share == stop.share && c.gates[c.gate].behind(to):
		c.at, c.missed = best, true
	case !c.missed || passed != nil || !c.astray(to, best):
		c.at, c.missed = best, false
	}
}

// passGates takes the car through as many gates as a step passes, and returns the last of them, or nil.
func (c *tracker) passGates(from, to sim.Vec3) (passed *gate) {
	for range c.gates {
		if c.gate == none || !c.gates[c.gate].passedBy(from, to) {
			break
		}
		passed = &c.gates[c.gate]
		c.gate = passed.next
	}
	return passed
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

// changeRoad finds the car on a road beside its own, if it is nearer to that.
func (c *tracker) changeRoad(p sim.Vec3, own foot) (foot, bool) {
	from := &c.segments[c.at.segment]
	if len(from.beside) == 0 {
		return own, false
	}
	other := c.across(p, c.at.segment, own, 2*from.reach)
	on := &c.segments[own.segment]
	offEnd := on.road > 0 && (on.next == none && own.share == 1 || on.previous == none && own.share == 0)
	return other, c.segments[other.segment].road != on.road && (offEnd || !c.astray(p, other))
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

// relocate deals with a car that has turned up on another stretch of road. It has missed a gate, unless none lies between.
func (t *Track) relocate(c *tracker, p sim.Vec3) {
	other, found := c.elsewhere(p, c.at)
	if !found {
		return
	}
	own, number := c.segments[c.at.segment].road, c.segments[other.segment].road
	entry := other
	if r := &c.roads[number]; number != own && number > 0 && c.gateAfter(other) == c.segments[r.first].gate {
		entry = r.fork
	}
	if !t.cleared(c, entry) {
		c.missed = true
		return
	}
	c.at = other
	if number != own {
		c.gate = c.gateAfter(other)
	}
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
