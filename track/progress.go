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
	const step, mostSteps = 4, 512 // m, which is well within the margin of a gate's reach
	if !finite(from) || !finite(to) {
		return p
	}
	var all trackers
	all.load(t, &p)
	car := &all.list[0]
	steps := 1.0
	if path := to.Sub(from); path.Dot(path) > step*step {
		steps = min(math.Ceil(path.Len()/step), mostSteps)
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
