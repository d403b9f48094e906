package track

import (
	"cmp"
	"math"
	"slices"

	"github.com/racekit-go/racekit/internal/check"
	"github.com/racekit-go/racekit/sim"
)

const (
	// fullRunUp is the road that a standing car needs before a jump or a loop, in metres. It takes a modest car to 30 m/s.
	fullRunUp = 100
	// shortRunUp is enough between two jumps, where a car would otherwise be sent back over the first.
	shortRunUp = 50
	// levelEnough is the cosine of the steepest slope or banking that a car is put on.
	levelEnough = 0.8
)

// Respawn returns where to put back a car that had reached a spot. That is the last of the route's respawns at or before the spot,
// if there is one within a third of a lap. Otherwise it is the last level place on the road with a run-up to the next jump or loop.
// It is never in a gap. On a mesh it is on solid ground, with room for a car.
func (t *Track) Respawn(reached Spot) (Spot, sim.Pose) {
	s := t.inSpace()
	from := t.footOf(reached)
	if m := t.givenRespawn(from); m != nil {
		return m.spot, m.pose
	}
	if _, finish := t.timedEnds(); t.layout.Open && s.segments[from.segment].road == 0 && from.segment >= finish {
		from = foot{segment: finish} // the run-off may have no ground
	}
	segment := t.safeSegment(from)
	if s.stands != nil {
		m := cmp.Or(s.stands[segment], &s.grid[0])
		return m.spot, m.pose
	}
	spot := t.centre(foot{segment: segment})
	return spot, t.Pose(spot)
}

// back returns the segment that a car comes to another from.
func (s *space) back(i int32) int32 {
	if g := &s.segments[i]; g.previous != none || g.road == 0 {
		return g.previous
	}
	return s.roads[s.segments[i].road].fork.segment
}

// retreat calls stop with each segment from one backwards, for up to a third of a lap, and returns the first that it accepts.
// From further back, a race could not tell that the car had not gone forward.
func (t *Track) retreat(from int32, stop func(i int32) bool) int32 {
	lost := 0.0
	for i := from; i != none && (t.layout.Open || lost < t.length/3); i = t.space.back(i) {
		if stop(i) {
			return i
		}
		lost += math.Abs(t.nodes[i].length)
	}
	return none
}

func (t *Track) givenRespawn(from foot) (found *mark) {
	s := t.space
	if len(s.respawns) == 0 {
		return nil
	}
	const rounding = 1e-6 // of a segment
	limit := from
	t.retreat(from.segment, func(i int32) bool {
		if number := s.segments[limit.segment].road; number != s.segments[i].road {
			limit = s.roads[number].fork
		}
		after, _ := slices.BinarySearchFunc(s.respawns, foot{segment: limit.segment, share: limit.share + rounding},
			func(m mark, f foot) int { return compareFeet(m.at, f) })
		if after > 0 && s.respawns[after-1].at.segment == i {
			found = &s.respawns[after-1]
		}
		limit = foot{segment: s.segments[i].previous, share: 1}
		if limit.segment == none {
			limit.segment = i
		}
		return found != nil
	})
	return found
}

// safeSegment returns the segment at whose start to put a car, asking for less if no place has everything.
func (t *Track) safeSegment(from foot) int32 {
	s := t.space
	start, _ := t.timedEnds()
	runUp := math.MaxFloat64
	best := t.retreat(from.segment, func(i int32) bool {
		g := &s.segments[i]
		runUp = min(runUp+g.length, g.runUp) // which, before a fork, is the less of the two roads'
		if !s.firm(i) || !s.roomy(i) {
			return false
		}
		landing := g.previous != none && !s.firm(g.previous)
		return runUp >= fullRunUp || landing && runUp >= shortRunUp || t.layout.Open && i <= start
	})
	if best == none {
		best = t.retreat(from.segment, func(i int32) bool { return s.firm(i) && s.roomy(i) })
	}
	if best != none {
		return best
	}
	for i := from.segment; i != none; i = s.back(i) { // which ends, since some of the line will do
		if !s.segments[i].gap && s.roomy(i) {
			return i
		}
	}
	return start
}

// level reports whether a segment is ground that a car can stand on.
func (s *space) level(i int32) bool {
	return !s.segments[i].gap && s.normal(foot{segment: i}).Z >= levelEnough
}

// firm reports whether a car can stand at the start of a segment, with its tail on the one before.
func (s *space) firm(i int32) bool {
	previous := s.segments[i].previous
	return s.level(i) && (previous == none || s.level(previous))
}

// roomy reports whether the mesh, if there is one, has a place for a car at the start of a segment.
func (s *space) roomy(i int32) bool { return s.stands == nil || s.stands[i] != nil }

// measureRunUps notes how far each segment is from the next that takes speed to get over. A steep way down takes none.
func (s *space) measureRunUps() {
	const downhill = -0.5 // the sine of the slope
	for number, r := range s.roads {
		runUp := math.MaxFloat64
		if number > 0 {
			runUp = s.segments[r.join.segment].runUp
		}
		rounds := 1
		if s.segments[r.last].next != none {
			rounds = 2 // to carry a run-up across the start line
		}
		for range rounds {
			for i := r.last; i >= r.first; i-- {
				g := &s.segments[i]
				runUp += g.length
				if g.gap || !s.level(i) && g.along.Z > downhill {
					runUp = 0
				}
				g.runUp = runUp
			}
		}
	}
}

func (t *Track) layRespawns() error {
	route, s := t.layout.Route, t.space
	for i, p := range route.Axes.convert(route.Respawns) {
		at, err := s.attach(p.Pos)
		if err == nil {
			err = check.That(!s.segments[at.segment].gap, "it is in a gap")
		}
		if err != nil {
			return pointError(respawnName, i, err)
		}
		s.respawns = append(s.respawns, t.newMark(p, at))
	}
	slices.SortStableFunc(s.respawns, func(a, b mark) int { return compareFeet(a.at, b.at) })
	return nil
}
