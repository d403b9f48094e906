package world

import (
	"math"

	"github.com/racekit-go/racekit/sim"
)

// overlap says that one of b's corners or edges has gone into a face of a.
type overlap struct {
	a, b       *Actor
	normal     sim.Vec2 // out of that face
	noseOrTail bool     // the face is not one of a's sides
	depth      float64  // m
	wereApart  bool     // before this step
}

// The axes along which two rectangles can be apart.
const (
	alongA = iota
	acrossA
	alongB
	acrossB
)

// find reports whether two actors met during the step, and if so fills in the overlap.
//
// It is the separating-axis test, swept over the step. It takes the face by which b came in, and not
// the face that b is nearest to now, so a fast body is not squeezed out on the far side.
func (o *overlap) find(a, b *Actor) bool {
	fa, fb := a.body.Facing, b.body.Facing
	cos, sin := math.Abs(fa.Dot(fb)), math.Abs(fa.Cross(fb))
	lengthwise, crosswise := sim.Vec2{X: cos, Y: sin}, sim.Vec2{X: sin, Y: cos}
	now, before := b.body.Pos.Sub(a.body.Pos), b.from.Sub(a.from)

	span := contactSpan{entry: -math.MaxFloat64, exit: 1}
	if !span.clipToAxis(acrossA, fa.Cross(before), fa.Cross(now), a.half.Y+b.half.Dot(crosswise)) ||
		!span.clipToAxis(acrossB, fb.Cross(before), fb.Cross(now), b.half.Y+a.half.Dot(crosswise)) ||
		!span.clipToAxis(alongA, fa.Dot(before), fa.Dot(now), a.half.X+b.half.Dot(lengthwise)) ||
		!span.clipToAxis(alongB, fb.Dot(before), fb.Dot(now), b.half.X+a.half.Dot(lengthwise)) {
		return false
	}
	missed := span.entry > span.exit
	parted := span.entry < 0 && span.exit < 1 // they began the step together
	if missed || parted {
		return false
	}
	if span.axis >= alongB { // the face is b's
		a, b = b, a
		span.side = -span.side
	}
	o.a, o.b = a, b
	o.normal = a.body.Facing.Scale(span.side)
	o.noseOrTail = span.axis == alongA || span.axis == alongB
	o.depth = span.depth
	o.wereApart = span.entry >= 0
	if !o.noseOrTail {
		o.normal = o.normal.Left()
	}
	return true
}

// contactSpan is the part of a step during which two bodies overlap on every axis tried so far.
type contactSpan struct {
	// entry and exit are shares of the step, from 0 to 1. For bodies that overlapped
	// from the start, entry is minus the depth on the shallowest axis.
	entry, exit float64

	axis  int     // on which the bodies met last
	side  float64 // 1 if b came from the positive side of that axis, or -1
	depth float64 // m by which they now overlap on that axis
}

// clipToAxis shortens the span to the time for which the bodies overlap on one axis, and reports whether they ever do.
// It takes the gap between their centres along the axis, before the step and now, and the gap at which they touch.
func (s *contactSpan) clipToAxis(axis int, before, now, touch float64) bool {
	side := 1.0
	if before < 0 {
		side = -1
		before, now = -before, -now
	}
	entry := before - touch
	switch {
	case entry >= 0 && now >= touch:
		return false
	case entry >= 0:
		entry /= before - now
	}
	if now > touch || now < -touch {
		if exit := (before - math.Copysign(touch, now)) / (before - now); exit < s.exit {
			s.exit = exit
		}
	}
	if entry > s.entry {
		s.entry = entry
		s.axis, s.side = axis, side
		s.depth = touch - now
	}
	return true
}

// flatness is how near, in metres, a second corner must be to share a contact.
const flatness = 0.05

// point returns the middle of the part of a's face that b presses on.
func (o *overlap) point() sim.Vec2 {
	face := o.a.half
	if !o.noseOrTail {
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
