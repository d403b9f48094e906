package ai

import (
	"cmp"
	"math"

	"github.com/racekit-go/racekit/internal/check"
	"github.com/racekit-go/racekit/physics"
	"github.com/racekit-go/racekit/sim"
	"github.com/racekit-go/racekit/track"
)

// These are in metres.
const (
	lineStep   = 3.0 // of centre line between points
	edgeMargin = 0.4 // from the side of the car to the edge of the road
	kerbMargin = 0.2 // the same for a driver who uses the kerbs
	laneMargin = 0.4 // and to the middle of the road, in a half of it
	wallMargin = 1.2 // and to a wall
	leastPlay  = 0.3 // to each side, so that even the centre line loses its kinks
	// insideShare of the way to a bend's centre is as far in as a line goes.
	insideShare = 0.7
	outerKerb   = 0.8 // of the width of a kerb on the outside of a bend
)

// The paths of a line. Two cars that take opposite halves can go round side by side.
const (
	wholeRoad = iota
	leftHalf
	rightHalf
	pathCount
)

// Line is the way round one track for one kind of vehicle, with the speed to take
// it at. It never changes, so any number of drivers and races can share it.
type Line struct {
	track    *track.Track
	paths    [pathCount][]LinePoint
	glimpses [pathCount][]glimpse
	corners  []corner
	style    Style
	from     float64 // the distance of the first point
	perMetre float64 // points for each metre of the centre line

	// A route has a line for each way round it. The quickest lists them all, from itself to the slowest.
	way     *way
	choices []*Line
}

// LinePoint is one point of a [Line].
type LinePoint struct {
	Pos       sim.Vec2
	Direction sim.Vec2 // a unit vector
	Offset    float64  // m to the left of the centre line
	Curvature float64  // 1/m, positive to the left
	// Speed is the most, in m/s, from which the rest of the line can be driven.
	Speed float64
}

// NewLine plans a line, which takes up to 40 ms for each kilometre. It is safe to do on any goroutine.
// On a route it finds the road from the track's mesh, which takes about 60 ms a kilometre, and as long again for each branch.
func NewLine(t *track.Track, spec physics.Spec, style Style) (*Line, error) {
	built := check.That(t != nil && t.Length() > 0, "the Track is nil or was not built by package track")
	if err := cmp.Or(check.First("ai", built), spec.Validate(), style.Validate()); err != nil {
		return nil, err
	}
	if t.IsRoute() {
		return planRoute(t, &spec, style)
	}
	from, to := t.Extent()
	n := int((to - from) / lineStep)
	l := &Line{track: t, style: style, from: from, perMetre: float64(n) / (to - from)}
	sections := make([]track.Section, n)
	for i := range sections {
		sections[i] = t.Section(from + float64(i)/l.perMetre)
	}
	p := planner{track: t, sections: sections, spec: &spec, style: style}
	for path := range l.paths {
		gates := make([]gate, n)
		for i := range gates {
			gates[i] = p.newGate(i, path)
		}
		p.shape(gates)
		l.paths[path], l.glimpses[path] = p.points, make([]glimpse, n)
		for i, point := range p.points {
			l.glimpses[path][i] = glimpse{point.Offset, point.Curvature, point.Speed, sections[i].Direction.Cross(point.Direction), sections[i].Curvature}
		}
		if path == wholeRoad {
			l.corners = p.corners()
		}
	}
	return l, nil
}

// newGate returns the room that a path has across one section.
func (p *planner) newGate(i, path int) gate {
	n, s := len(p.sections), &p.sections[i]
	halfWidth, road := float64(p.spec.Width/2), p.style.Road
	// The kerb must be there for the whole car. That on the outside takes the load, and has less grip for it.
	kerb := float64(min(p.sections[(i+n-1)%n].Kerb, s.Kerb, p.sections[(i+1)%n].Kerb) * p.style.Kerbs)
	margin := sim.Lerp(edgeMargin, kerbMargin, p.style.Kerbs)
	left, right := kerb, float64(kerb*outerKerb)
	if s.Curvature < 0 {
		left, right = right, left
	}
	hi := min(s.Left+left-margin, s.LeftWall-wallMargin) - halfWidth
	lo := halfWidth - min(s.Right+right-margin, s.RightWall-wallMargin)
	if s.Curvature > 0 {
		hi = min(hi, insideShare/s.Curvature)
	} else if s.Curvature < 0 {
		lo = max(lo, insideShare/s.Curvature)
	}
	middle := float64((lo + hi) / 2)
	lo, hi = min(lo, middle-leastPlay), max(hi, middle+leastPlay)
	aim := sim.Clamp(0, lo+leastPlay, hi-leastPlay)
	switch path {
	case leftHalf:
		lo = min(middle+halfWidth+laneMargin, hi-leastPlay-leastPlay)
		aim = sim.Lerp(lo+leastPlay, hi-leastPlay, 0.2)
	case rightHalf:
		hi = max(middle-halfWidth-laneMargin, lo+leastPlay+leastPlay)
		aim = sim.Lerp(hi-leastPlay, lo+leastPlay, 0.2)
	}
	return gate{centre: s.Pos, left: s.Direction.Left(), lo: sim.Lerp(aim-leastPlay, lo, road), hi: sim.Lerp(aim+leastPlay, hi, road)}
}

// At returns the line where it passes a distance round the lap.
func (l *Line) At(distance float64) LinePoint {
	if l.track == nil {
		return LinePoint{}
	}
	if l.way != nil {
		return l.fromAbove(distance)
	}
	return l.at(wholeRoad, l.track.SpotAt(distance, 0).Distance)
}

// place returns the points either side of a distance that is not before the start of the track, and its share of the way between them.
func (l *Line) place(distance float64) (i, next int, share float64) {
	n := len(l.corners)
	place := sim.Clamp(float64((distance-l.from)*l.perMetre), 0, math.MaxInt32/2)
	if l.track.Open() {
		place = min(place, float64(n-1))
	}
	i = int(place)
	share = place - float64(i)
	if i >= n {
		i %= n
	}
	if i == n-1 {
		return i, 0, share
	}
	return i, i + 1, share
}

func (l *Line) at(path int, distance float64) LinePoint {
	i, next, share := l.place(distance)
	return l.paths[path][i].towards(&l.paths[path][next], share)
}

// glimpse is a path against the road, which takes less working out than a [LinePoint].
type glimpse struct {
	offset, curvature, speed float64
	slant                    float64 // the sine of its angle to the left of the road
	road                     float64 // the centre line's curvature
}

// glimpse takes a side as [Line.beside] does. It works field by field, since copying whole glimpses costs more than blending them.
func (l *Line) glimpse(side, distance float64) glimpse {
	i, next, share := l.place(distance)
	a, b := &l.glimpses[wholeRoad][i], &l.glimpses[wholeRoad][next]
	offset, slant := sim.Lerp(a.offset, b.offset, share), sim.Lerp(a.slant, b.slant, share)
	curvature, speed := sim.Lerp(a.curvature, b.curvature, share), sim.Lerp(a.speed, b.speed, share)
	if side != 0 {
		half, over := l.glimpses[halfOf(side)], math.Abs(side)
		a, b := &half[i], &half[next]
		offset = sim.Lerp(offset, sim.Lerp(a.offset, b.offset, share), over)
		slant = sim.Lerp(slant, sim.Lerp(a.slant, b.slant, share), over)
		curvature = sim.Lerp(curvature, sim.Lerp(a.curvature, b.curvature, share), over)
		speed = blendSpeeds(speed, sim.Lerp(a.speed, b.speed, share), over)
	}
	return glimpse{offset, curvature, speed, slant, a.road}
}

// offset returns the offset of the nearest point of a blended path.
func (l *Line) offset(side, distance float64) float64 {
	i, _, _ := l.place(distance)
	return sim.Lerp(l.glimpses[wholeRoad][i].offset, l.glimpses[halfOf(side)][i].offset, math.Abs(side))
}

func (l *Line) validate() error {
	return check.First("ai", check.That(l != nil && l.track != nil, "the Line is nil or was not built by NewLine"))
}

// beside blends the line with the path down one half: all of the left at 1, and of the right at -1.
func (l *Line) beside(side, distance float64) LinePoint {
	p := l.at(wholeRoad, distance)
	if side == 0 {
		return p
	}
	half := l.at(halfOf(side), distance)
	return p.towards(&half, math.Abs(side))
}

func halfOf(side float64) int {
	if side > 0 {
		return leftHalf
	}
	return rightHalf
}

func (p *LinePoint) towards(q *LinePoint, share float64) LinePoint {
	return LinePoint{
		Pos: p.Pos.Lerp(q.Pos, share), Direction: p.Direction.Lerp(q.Direction, share).Unit(),
		Offset: sim.Lerp(p.Offset, q.Offset, share), Curvature: sim.Lerp(p.Curvature, q.Curvature, share),
		Speed: blendSpeeds(p.Speed, q.Speed, share),
	}
}
