package ai

import (
	"math"
	"slices"

	"github.com/racekit-go/racekit/ai/internal/scout"
	"github.com/racekit-go/racekit/internal/check"
	"github.com/racekit-go/racekit/physics"
	"github.com/racekit-go/racekit/sim"
	"github.com/racekit-go/racekit/track"
)

const (
	// mostPlanned is the metres of ways, in all, after which no more branches are tried.
	mostPlanned = 40_000
	// lapStep is the metres of the lap for each entry of a way's index.
	lapStep = 4
)

// way is the road that a [Line] follows over a mesh: the route's line with some choice of branches. The Line's
// distances are along the way and its offsets are from the way's middle, as if the road had been laid flat and straight.
type way struct {
	places []place
	index  []int32 // the place at each multiple of lapStep round the lap
	// seconds is what a lap should take, with an allowance for each place at which it may go wrong.
	seconds float64
}

// place is a way at one of its Line's points.
type place struct {
	scout.Frame
	road, room scout.Span
	ground     float64            // the grip at the line's speed, as a share of that on level tarmac
	climb      float64            // m/s² that the slope takes away
	floors     [pathCount]float64 // m/s without which a leap, a loop or a climb ahead cannot be made
	toNarrows  float64            // m until cars must be in single file
	branch     int
}

// planRoute returns the quickest line round a route, which knows the others.
func planRoute(t *track.Track, spec *physics.Spec, style Style) (*Line, error) {
	if t.Mesh() == nil {
		return nil, check.First("ai", check.Invalid("the route has no mesh to drive on"))
	}
	courses := []scout.Course{scout.Line(t)}
	lines := []*Line{planWay(t, courses[0], spec, style)}
	for _, branch := range t.Branches() {
		if float64(float64(len(lines))*t.Length()) > mostPlanned {
			break
		}
		// The lines are kept in order, so each branch is added to the quickest that it can be.
		for _, course := range courses {
			if via, ok := course.Via(branch); ok {
				line := planWay(t, via, spec, style)
				rank := 0
				for rank < len(lines) && lines[rank].way.seconds <= line.way.seconds {
					rank++
				}
				courses, lines = slices.Insert(courses, rank, via), slices.Insert(lines, rank, line)
				break
			}
		}
	}
	lines[0].choices = lines
	return lines[0], nil
}

// planWay surveys a course, and then surveys again along a smooth path through what it found.
func planWay(t *track.Track, course scout.Course, spec *physics.Spec, style Style) *Line {
	p := meshPlanner{planner: planner{track: t, spec: spec, style: style.onMesh()}, probe: t.Mesh().Probe()}
	p.lay(scout.Survey(course, spec))
	p.lay(scout.Survey(p.ground.Course(p.smooth(p.gates()).offsets), spec))

	n := len(p.ground.Stations)
	l := &Line{track: t, style: p.style, perMetre: 1 / p.ground.Step, way: &way{places: make([]place, n)}}
	lone := p.smooth(p.gates())
	p.planPath(l, wholeRoad, lone)
	l.corners = p.corners()
	p.describe(l.way)
	if missed := p.planHalves(l, lone, nil); len(missed) > 0 {
		p.planHalves(l, lone, missed)
	}
	l.findNarrows(spec)
	l.way.index = indexOf(t, p.ground)
	return l
}

// planHalves gives a line its halves, which close up at some stations. It returns the lips of the leaps that they miss.
func (p *meshPlanner) planHalves(l *Line, lone *strip, singleFile []int) (missed []int) {
	left, right := p.halves(lone, singleFile)
	p.planPath(l, leftHalf, left)
	missed = p.missed
	p.planPath(l, rightHalf, right)
	return slices.Concat(missed, p.missed)
}

// planPath gives a line one of its paths.
func (p *meshPlanner) planPath(l *Line, path int, s *strip) {
	p.plan(s)
	l.paths[path], l.glimpses[path] = p.points, make([]glimpse, len(p.points))
	for i := range p.points {
		point, ahead := &p.points[i], p.flat[i].left.Left().Scale(-1)
		point.Pos, point.Direction = sim.Vec2{Y: point.Offset}, point.Direction.Unrotate(ahead)
		l.glimpses[path][i] = glimpse{point.Offset, point.Curvature, point.Speed, point.Direction.Y, p.turns[i]}
		l.way.places[i].floors[path] = math.Sqrt(p.floors[i])
	}
}

// findNarrows notes how far each place is from the next at which the two halves are too close for two cars.
func (l *Line) findNarrows(spec *physics.Spec) {
	places, next := l.way.places, float64(unlimited)
	for k := 2*len(places) - 1; k >= 0; k-- { // twice round, to see across the start line
		i := k % len(places)
		next += 1 / l.perMetre
		if l.paths[leftHalf][i].Offset-l.paths[rightHalf][i].Offset < spec.Width+leastBerth {
			next = 0
		}
		places[i].toNarrows = next
	}
}

// indexOf returns the station of a road that is nearest to each multiple of lapStep round the lap.
func indexOf(t *track.Track, road *scout.Road) []int32 {
	from, to := t.Extent()
	index := slices.Repeat([]int32{-1}, int((to-from)/lapStep)+1)
	var last int32
	for i := range road.Stations {
		index[int((road.Stations[i].Spot().Distance-from)/lapStep)] = int32(i)
	}
	for i, station := range index { // a branch may cover the lap in fewer stations
		if station >= 0 {
			last = station
		}
		index[i] = last
	}
	return index
}

// near returns a place of a way that is near a distance round the lap.
func (l *Line) near(distance float64) int {
	from, _ := l.track.Extent()
	return int(l.way.index[int((l.track.SpotAt(distance, 0).Distance-from)/lapStep)])
}

// after returns the place after another, or that one at the end of an open road.
func (l *Line) after(i int) int {
	switch {
	case i+1 < len(l.way.places):
		return i + 1
	case l.track.Open():
		return i
	}
	return 0
}

func (l *Line) before(i int) int {
	switch {
	case i > 0:
		return i - 1
	case l.track.Open():
		return i
	}
	return len(l.way.places) - 1
}

// fix is where a point is on a way.
type fix struct {
	place       int
	spot        track.Spot // along the way
	height      float64    // m above it
	along, left sim.Vec3
}

// locate finds a point by following the way from a place near it.
func (l *Line) locate(p sim.Vec3, i int) fix {
	const mostWalk = 24
	places := l.way.places
	past := places[i].Past(p)
	for walked := 0; past < 0 && walked < mostWalk; walked++ {
		i = l.before(i)
		past = places[i].Past(p)
	}
	next := l.after(i)
	short := -places[next].Past(p)
	for walked := 0; short <= 0 && walked < mostWalk; walked++ {
		i, next = next, l.after(next)
		past, short = -short, -places[next].Past(p)
	}
	a, b, share := &places[i], &places[next], sim.Clamp(past/(past+short), 0, 1)
	fromA, fromB := p.Sub(a.Pos), p.Sub(b.Pos)
	return fix{
		place: i, spot: track.Spot{Distance: (float64(i) + share) / l.perMetre, Offset: sim.Lerp(fromA.Dot(a.Left), fromB.Dot(b.Left), share)},
		height: fromA.Dot(a.Up), along: a.Along.Lerp(b.Along, share), left: a.Left.Lerp(b.Left, share),
	}
}

// flatten returns a direction with X along the way and Y to its left.
func (f *fix) flatten(v sim.Vec3) sim.Vec2 { return sim.Vec2{X: v.Dot(f.along), Y: v.Dot(f.left)} }

// point returns where a distance along a way and an offset are.
func (l *Line) point(distance, offset float64) sim.Vec3 {
	i, next, share := l.place(distance)
	a, b := &l.way.places[i], &l.way.places[next]
	return a.Pos.AddScaled(a.Left, offset).Lerp(b.Pos.AddScaled(b.Left, offset), share)
}

// fromAbove is [Line.At] for a route.
func (l *Line) fromAbove(distance float64) LinePoint {
	spot := l.track.SpotAt(distance, 0)
	near, beside := l.near(distance), l.track.Pose(spot).Pos
	if place := &l.way.places[near]; place.branch != 0 {
		beside = place.Pos
	}
	f := l.locate(beside, near)
	point := l.at(wholeRoad, f.spot.Distance)
	pos := l.point(f.spot.Distance, point.Offset)
	point.Pos, point.Offset = pos.Plan(), l.track.Follow(pos, spot).Offset
	point.Direction = f.along.Scale(point.Direction.X).AddScaled(f.left, point.Direction.Y).Plan().Unit()
	return point
}
