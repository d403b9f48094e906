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

// mostPlanned is the metres of ways, in all, after which no more branches are tried.
const mostPlanned = 40_000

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
