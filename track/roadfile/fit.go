package roadfile

import (
	"math"

	"github.com/racekit-go/racekit/sim"
)

const (
	spacing     = 4     // m between the waypoints of a fitted road
	traceStep   = 1     // m between the points by which a curve is measured
	curveExcess = 0.025 // how much longer than its chords the curve may be
)

// fit replaces the points with evenly spaced ones, on a curve through them that a car can follow.
func (l *line) fit() error {
	var curve line
	// A curve is longer than its chords. Where that would be too much, it is drawn tighter.
	for _, slack := range [...]float64{1, 0.8, 0.6, 0.4, 0.2, 0} {
		curve = l.trace(slack)
		if curve.length() <= l.measured*(1+curveExcess) {
			break
		}
	}
	step := curve.resample()
	l.points = curve.points
	return l.openBends(step)
}

// heading returns the way that the road runs at a point. In a gentle bend it leans to the
// longer step, so that a straight stays straight. In a sharp one it favours neither.
func (l *line) heading(i int) sim.Vec2 {
	in, out := l.step(i-1), l.step(i)
	if in.Len() == 0 || out.Len() == 0 {
		return in.Add(out).Unit()
	}
	lean := sim.Lerp(0.5, out.Len()/(in.Len()+out.Len()), max(in.Unit().Dot(out.Unit()), 0))
	if way := in.Unit().Lerp(out.Unit(), lean); way.Len() > 1e-6 {
		return way.Unit()
	}
	return in.Unit().Left()
}

// trace returns close points along Bézier curves from each point to the next. With no slack, those are straight.
func (l *line) trace(slack float64) line {
	curve := line{closed: l.closed, points: make([]point, 0, int(l.measured/traceStep)+len(l.points)+1)}
	for i := range l.steps() {
		from := *l.at(i)
		to := *l.at(i + 1)
		span := l.step(i).Len()
		// A bend reaches no further into a long step than twice the step on its other side.
		handle := func(beyond sim.Vec2) float64 { return float64(slack * min(span, 2*beyond.Len()) / 3) }
		leave := from.Pos.AddScaled(l.heading(i), handle(l.step(i-1)))
		arrive := to.Pos.AddScaled(l.heading(i+1), -handle(l.step(i+1)))
		pieces := math.Ceil(span / traceStep)
		for piece := 0.0; piece < pieces; piece++ {
			t := piece / pieces
			middle := leave.Lerp(arrive, t)
			pos := from.Pos.Lerp(leave, t).Lerp(middle, t).Lerp(middle.Lerp(arrive.Lerp(to.Pos, t), t), t)
			gone, left := pos.Sub(from.Pos).Len(), pos.Sub(to.Pos).Len()
			p := between(from, to, gone/(gone+left))
			p.Pos = pos
			curve.points = append(curve.points, p)
		}
	}
	if !l.closed {
		curve.points = append(curve.points, l.points[len(l.points)-1])
	}
	return curve
}

// resample spaces the points evenly along the line, and returns how far apart.
func (l *line) resample() (step float64) {
	length := l.length()
	steps := int(math.Ceil(length / spacing))
	step = length / float64(steps)
	even := make([]point, 0, steps+1)
	passed := 0.0
	for i := range l.steps() {
		span := l.step(i).Len()
		for len(even) < steps && float64(float64(len(even))*step) < passed+span {
			even = append(even, between(*l.at(i), *l.at(i + 1), (float64(float64(len(even))*step)-passed)/span))
		}
		passed += span
	}
	if !l.closed {
		even = append(even, l.points[len(l.points)-1])
	}
	l.points = even
	return step
}
