package roadfile

import (
	"slices"

	"github.com/racekit-go/racekit/track"
)

// reverse turns waypoints into those of the same road, driven the other way. A lap keeps its start.
func reverse(points []track.Waypoint, closed bool) {
	// A surface runs from its waypoint to the next, so it passes to the other end of that step.
	arriving := points[0].Surface
	if closed {
		arriving = points[len(points)-1].Surface
	}
	for i := range points {
		p := &points[i]
		p.Surface, arriving = arriving, p.Surface
		p.Left, p.Right = p.Right, p.Left
		p.Bank = 0 - p.Bank // and not a negative zero
	}
	if closed {
		points = points[1:]
	}
	slices.Reverse(points)
}

// reportDirection says which way a polygon's ring is driven. RFC 7946 has every outer
// ring run anticlockwise and every hole clockwise, whichever way the cars go.
func (l *line) reportDirection() {
	area := 0.0 // twice over, and positive if the points run anticlockwise
	for i := range l.points {
		area += l.points[i].Pos.Sub(l.points[0].Pos).Cross(l.step(i))
	}
	way := "clockwise"
	if anticlockwise := area > 0; anticlockwise != l.reversed {
		way = "anticlockwise"
	}
	if l.reversed {
		l.report("Reversed the polygon's ring, to run %s.", way)
		return
	}
	l.report("Took the road to run %s. A polygon's ring does not say which way it is driven, so reverse the road if that is wrong.", way)
}
