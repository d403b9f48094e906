package physics

import (
	"math"

	"github.com/racekit-go/racekit/sim"
)

// overlap says that one of b's corners or edges has gone into a face of a.
type overlap struct {
	a, b   *Actor
	normal sim.Vec2 // out of that face
	nose   bool     // the face is a's nose or tail, not a side
	depth  float64  // m
	fresh  bool     // they were apart before this step
}

// find is the separating-axis test, swept over the step. Taking the face
// by which b came in, and not the one that it is nearest to now, is what stops
// fast bodies from being squeezed out on the far side.
func (o *overlap) find(a, b *Actor) bool {
	fa, fb := a.body.Facing, b.body.Facing
	cos, sin := math.Abs(fa.Dot(fb)), math.Abs(fa.Cross(fb))
	lengthwise, crosswise := sim.Vec2{X: cos, Y: sin}, sim.Vec2{X: sin, Y: cos}
	now, before := b.body.Pos.Sub(a.body.Pos), b.from.Sub(a.from)

	s := passage{entry: -math.MaxFloat64, exit: 1}
	touching := s.narrow(1, fa.Cross(before), fa.Cross(now), a.half.Y+b.half.Dot(crosswise)) &&
		s.narrow(3, fb.Cross(before), fb.Cross(now), b.half.Y+a.half.Dot(crosswise)) &&
		s.narrow(0, fa.Dot(before), fa.Dot(now), a.half.X+b.half.Dot(lengthwise)) &&
		s.narrow(2, fb.Dot(before), fb.Dot(now), b.half.X+a.half.Dot(lengthwise))
	// Bodies that began the step together and have left each other are done.
	if !touching || s.entry > s.exit || s.entry < 0 && s.exit < 1 {
		return false
	}
	if s.axis >= 2 {
		a, b, s.side = b, a, -s.side
	}
	o.a, o.b, o.normal = a, b, a.body.Facing.Scale(s.side)
	o.nose, o.depth, o.fresh = s.axis%2 == 0, s.depth, s.entry >= 0
	if !o.nose {
		o.normal = o.normal.Left()
	}
	return true
}

// passage is the part of the step, from 0 to 1, during which two bodies overlap
// on every axis tried so far, and the axis on which they met last. For bodies that
// overlapped from the start, entry is minus the depth on the shallowest axis.
type passage struct {
	entry, exit float64
	axis        int
	side, depth float64
}

// narrow takes one axis: the gap between the centres along it, before and now,
// and the gap at which they touch. It returns false if they never met on it.
func (p *passage) narrow(axis int, before, now, touch float64) bool {
	side := 1.0
	if before < 0 {
		side, before, now = -1, -before, -now
	}
	entry := before - touch
	switch {
	case entry >= 0 && now >= touch:
		return false
	case entry >= 0:
		entry /= before - now
	}
	if now > touch || now < -touch {
		if exit := (before - math.Copysign(touch, now)) / (before - now); exit < p.exit {
			p.exit = exit
		}
	}
	if entry > p.entry {
		p.entry, p.axis, p.side, p.depth = entry, axis, side, touch-now
	}
	return true
}

// flatness is how near, in metres, a second corner must be to share a contact.
const flatness = 0.05

// point returns the middle of the part of a's face that b presses on.
func (o *overlap) point() sim.Vec2 {
	face := o.a.half
	if !o.nose {
		face = sim.Vec2{X: face.Y, Y: face.X}
	}
	// In the face's frame, X is out of it and Y along it.
	facing := o.b.body.Facing.Unrotate(o.normal)
	long, wide := facing.Scale(o.b.half.X), facing.Left().Scale(o.b.half.Y)
	if long.X < 0 {
		long = long.Scale(-1)
	}
	if wide.X < 0 {
		wide = wide.Scale(-1)
	}
	corner := o.normal.Cross(o.b.body.Pos.Sub(o.a.body.Pos)) - long.Y - wide.Y
	edge := long
	if facing.X*facing.X > 0.5 {
		edge = wide
	}
	pressed := 2.0 // half-edges
	if edge.X+edge.X > o.depth+flatness {
		pressed = (o.depth + flatness) / edge.X
	}
	along := sim.Lerp(sim.Clamp(corner, -face.Y, face.Y), sim.Clamp(corner+float64(edge.Y*pressed), -face.Y, face.Y), 0.5)
	return o.a.body.Pos.Add(sim.Vec2{X: face.X, Y: along}.Rotate(o.normal))
}
