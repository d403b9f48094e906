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
	// Others is the track's note of the other roads that the car may be taking, near a fork. Store it with the rest.
	Others [maxTrackers - 1][2]int32
}

// ProgressAt returns the progress of a car that has been put at a spot, as on the grid or by a respawn.
func (t *Track) ProgressAt(spot Spot) Progress {
	return Progress{Spot: spot, Gate: t.inSpace().gateAfter(t.footOf(spot))}
}

// Advance returns a car's progress after it has moved in a straight line from one point to another. It tests
// the whole path, so the points may be far apart. Points that are not finite change nothing.
func (t *Track) Advance(p Progress, from, to sim.Vec3) Progress {
	if at, found := t.inSpace().cruise(&p, from, to); found {
		p.Spot = t.spotOf(to, at)
		return p
	}
	return t.search(p, from, to)
}

// shortStep is the longest, in metres, that is tested at once. It is well within the margin of a gate's reach.
const shortStep = 4

// cruise returns the foot that a search would, for a car that keeps to the middle of the road,
// with no gate or other road to think of. On most ticks that is so. Otherwise it returns false.
func (s *space) cruise(p *Progress, from, to sim.Vec3) (foot, bool) {
	segment, path := s.valid(p.Spot.Segment), to.Sub(from)
	alone := len(s.segments[segment].beside) == 0 && p.Others == [maxTrackers - 1][2]int32{}
	if !alone || p.Missed || uint32(p.Gate) >= uint32(len(s.gates)) || !(path.Dot(path) <= shortStep*shortStep) {
		return foot{}, false
	}
	at, found := s.keepsOn(to, s.project(to, segment), noStop())
	next := &s.gates[p.Gate]
	shortOfGate := next.at.segment != segment && next.at.segment != at.segment
	return at, found && shortOfGate && len(s.segments[at.segment].beside) == 0 && !next.passedBy(from, to) && !s.astray(to, at)
}

// search is Advance in full.
func (t *Track) search(p Progress, from, to sim.Vec3) Progress {
	const mostSteps = 512
	if !finite(from) || !finite(to) {
		return p
	}
	var all trackers
	all.load(t, &p)
	car := &all.list[0]
	steps := 1.0
	if path := to.Sub(from); path.Dot(path) > shortStep*shortStep {
		steps = min(math.Ceil(path.Len()/shortStep), mostSteps)
	}
	last := from
	for i := 1.0; i < steps; i++ {
		next := from.Lerp(to, i/steps)
		all.move(last, next)
		last = next
	}
	all.move(last, to)
	all.relocate(to)
	spot := t.spotOf(to, car.shortOfGate())
	if car.missed {
		spot.Offset = 0
	}
	return Progress{spot, car.gate, car.missed, all.others()}
}
