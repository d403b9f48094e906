package track

import (
	"math"

	"github.com/racekit-go/racekit/sim"
)

// Follow finds a point in space by following the road from a spot near it, usually the car's last. It takes either road
// at a fork. It does not jump to a bridge above, or to the other side of a loop: it moves to another stretch
// only when the point is on that stretch's surface, and well to the side of its own or below it.
func (t *Track) Follow(p sim.Vec3, near Spot) Spot {
	if t.layout.Route == nil {
		return t.Locate(p.Plan(), near)
	}
	if !finite(p) {
		return near
	}
	s := t.space
	from := s.valid(near.Segment)
	own := s.walk(p, from, s.stride, noStop())
	best := s.across(p, own.segment, own)
	if from != own.segment {
		best = s.across(p, from, best)
	}
	if other, found := s.elsewhere(p, best); found {
		best = other
	}
	return t.spotOf(p, best)
}

// Nearest returns the spot of a point by a search of the whole track, for a car that has no last spot.
func (t *Track) Nearest(p sim.Vec3) Spot {
	if !finite(p) {
		return Spot{}
	}
	return t.spotOf(p, t.inSpace().nearest(p, anywhere()))
}

func finite(p sim.Vec3) bool { return p.Dot(p) <= math.MaxFloat64 }

func noStop() foot { return foot{segment: none} }

// walk returns the foot of p on one road, searching for some metres each way from a segment, but not forward past stop.
// It carries on where the road leads a little away from p, so as to get round a kink, or a hairpin that p has cut.
func (s *space) walk(p sim.Vec3, from int32, metres float64, stop foot) foot {
	start := s.projectUpTo(p, from, stop)
	if f, found := s.keepsOn(p, start, stop); found {
		return f
	}
	best, last := start, start
	for walked := 0.0; walked < metres && last.segment != stop.segment; {
		next := s.segments[last.segment].next
		if next == none {
			break
		}
		f := s.projectUpTo(p, next, stop)
		if f.away2 < best.away2 {
			best = f
		} else if f.away2 >= last.away2 && s.leadsAway(f, best) {
			break
		}
		last = f
		walked += s.segments[next].length
	}
	last = start
	for walked := 0.0; walked < metres; {
		previous := s.segments[last.segment].previous
		if previous == none {
			break
		}
		f := s.project(p, previous)
		if f.away2 < best.away2 {
			best = f
		} else if f.away2 >= last.away2 && s.leadsAway(f, best) {
			break
		}
		last = f
		walked += s.segments[previous].length
	}
	return best
}

// keepsOn returns the foot of p if p is in the middle of the segment of a first try, or of the next, as a car is on most ticks.
func (s *space) keepsOn(p sim.Vec3, f, stop foot) (foot, bool) {
	if next := s.segments[f.segment].next; f.share == 1 && next != none && f.segment != stop.segment {
		f = s.projectUpTo(p, next, stop)
	}
	half := s.segments[f.segment].middle
	return f, f.share > 0 && f.share < 1 && f.away2 <= half*half
}

// middleOf returns how far from a segment a car is surely following it, in metres. That is the middle of
// the road, and more where the road is too straight for any other part of it to be nearer.
func (s *space) middleOf(i int32) float64 {
	const widest, around = 6, 60 // m
	g, room := &s.segments[i], float64(loopReach)
	// A circle that touches the segment, and has this radius or less, does not hold the point.
	avoid := func(p sim.Vec3) {
		if aside := p.Sub(g.start).Cross(g.along).Len(); aside > 0 {
			room = min(room, s.project(p, i).away2/(2*aside))
		}
	}
	// The segments that it adjoins may be nearer at a corner, but a car is soon followed onto those.
	for j, walked := g.next, 0.0; j != none && j != i && walked < around; j = s.segments[j].next {
		if j != g.next {
			avoid(s.segments[j+1].start)
		}
		walked += s.segments[j].length
	}
	for j, walked := g.previous, 0.0; j != none && j != i && walked < around; j = s.segments[j].previous {
		if j != g.previous {
			avoid(s.segments[j].start)
		}
		walked += s.segments[j].length
	}
	return max(room, min(g.halfWidth, widest))
}

func (s *space) projectUpTo(p sim.Vec3, i int32, stop foot) foot {
	f := s.project(p, i)
	if i == stop.segment && f.share >= stop.share {
		v := p.Sub(s.point(stop))
		return foot{i, stop.share, v.Dot(v)}
	}
	return f
}

// leadsAway reports whether a walk has gone too far from its point, or too far round a loop, to look further.
// It looks furthest for a car that is away from the middle of the road, which may be cutting a hairpin.
// It looks as far behind as ahead, so that a car which only seemed to cut one is found again.
func (s *space) leadsAway(f, best foot) bool {
	const growth, least, most = 1.25, 3 * 3, 60 * 60 // of squared distances
	g := &s.segments[best.segment]
	horizon := best.away2 + min(float64(growth*best.away2)+least, most)
	if half := g.middle; best.away2 > half*half {
		horizon = max(horizon, float64(g.reach*g.reach))
	}
	return f.away2 > horizon || s.segments[f.segment].up.Dot(g.up) < 0
}

// across returns the foot of p on a road that runs beside a segment, if that is nearer than best.
func (s *space) across(p sim.Vec3, from int32, best foot) foot {
	for _, other := range s.segments[from].beside {
		if f := s.walk(p, other, s.stride, noStop()); f.away2 < best.away2 {
			best = f
		}
	}
	return best
}

// drop is how far under the line a car has fallen off the road, in metres. A line may be a metre or two off its surface.
const drop = 4

// astray reports whether p is out of reach of its foot, or has fallen from it. Any height above is within reach.
func (s *space) astray(p sim.Vec3, f foot) bool {
	if f.away2 <= drop*drop {
		return false
	}
	v, reach := p.Sub(s.point(f)), s.segments[f.segment].reach
	v.Z = min(v.Z, 0)
	return v.Dot(v) > reach*reach || v.Z < -drop && v.Dot(s.normal(f)) < -drop
}

// elsewhere finds the stretch of road whose surface p is on, if p is astray from its own.
func (s *space) elsewhere(p sim.Vec3, own foot) (foot, bool) {
	if !s.astray(p, own) {
		return own, false
	}
	return s.underfoot(p, own)
}

// underfoot finds the stretch of road whose surface p is on, if that is much nearer than its own.
func (s *space) underfoot(p sim.Vec3, own foot) (foot, bool) {
	const verge = 4 // m
	f := s.nearest(p, own)
	edge, height := s.segments[f.segment].halfWidth+verge, p.Sub(s.point(f)).Dot(s.normal(f))
	return f, f.away2 < own.away2/2 && f.away2 <= edge*edge && math.Abs(height) < drop
}
