package track

import "github.com/racekit-go/racekit/sim"

// Spot is a place in the track's own coordinates. The zero Spot is the middle of
// the start line.
type Spot struct {
	Distance float64 // m round the lap, from 0 up to its length; on an open road, see [Track.Extent]
	Offset   float64 // m to the left of the centre line
	Segment  int32   // index into Sections of the one at or before Distance; past their end on a branch
}

// maxWalk bounds a search, in segments. Each is about a metre long at the least.
const maxWalk = 64

// SpotAt returns the spot at a distance from the start line, which may be
// negative or many laps. One beyond an open road gives its end.
func (t *Track) SpotAt(distance, offset float64) Spot {
	distance = t.wrap(distance)
	segment := t.index[int((distance-t.from)/indexStep)]
	for t.nodes[segment+1].Distance <= distance {
		segment++
	}
	return Spot{distance, offset, segment}
}

// Locate finds p by following the road from a spot near it, usually the one that
// the same car had a tick ago. It follows for at least 60 m.
func (t *Track) Locate(p sim.Vec2, near Spot) Spot {
	if t.layout.Route != nil {
		return t.locateOnRoute(p, near)
	}
	// Each node has a gate: the line through it, square to the road. A point
	// belongs to the segment whose first gate it has passed and whose second it has not.
	segments := int32(len(t.nodes) - 1)
	i := t.valid(near.Segment)
	past, short := t.nodes[i].beyond(p), -t.nodes[i+1].beyond(p)
	for walked := 0; (past < 0 || short <= 0) && walked < maxWalk; walked++ {
		if past < 0 {
			if i == 0 && t.layout.Open {
				return t.offEnd(p, i)
			}
			i--
			if i < 0 {
				i = segments - 1
			}
			past, short = t.nodes[i].beyond(p), -past
		} else {
			if i == segments-1 && t.layout.Open {
				return t.offEnd(p, i)
			}
			i++
			if i == segments {
				i = 0
			}
			past, short = -short, -t.nodes[i+1].beyond(p)
		}
	}
	a := &t.nodes[i]
	distance := a.Distance + float64(a.length*sim.Clamp(past/(past+short), 0, 1))
	if distance >= t.length && !t.layout.Open {
		return Spot{0, a.along.Cross(p.Sub(a.Pos)), 0}
	}
	return Spot{distance, a.along.Cross(p.Sub(a.Pos)), i}
}

// offEnd returns the spot of a point that is in the wall at an end of an open road, whose last segment is straight.
func (t *Track) offEnd(p sim.Vec2, segment int32) Spot {
	a := &t.nodes[segment]
	return Spot{a.Distance + a.beyond(p), a.along.Cross(p.Sub(a.Pos)), segment}
}

// beyond returns how far p is past the node's gate.
func (n *node) beyond(p sim.Vec2) float64 { return p.Sub(n.Pos).Dot(n.Direction) }

// valid makes any segment number safe to index with.
func (t *Track) valid(segment int32) int32 {
	if uint32(segment) >= uint32(len(t.nodes)-1) {
		return 0
	}
	return segment
}

// segment returns the nodes either side of a spot, and its share of the way between them.
func (t *Track) segment(s Spot) (a, b *node, share float64) {
	i := t.valid(s.Segment)
	a = &t.nodes[i]
	return a, &t.nodes[i+1], float64((s.Distance - a.Distance) * a.perMetre)
}

// Point returns the position of a spot. It is the inverse of Locate.
func (t *Track) Point(s Spot) sim.Vec2 {
	if t.layout.Route != nil {
		return t.position(s).Plan()
	}
	a, b, share := t.segment(s)
	across := a.Direction.Lerp(b.Direction, share)
	// Locate weighs the distances to the two gates, which lean by different angles.
	lean := across.Dot(a.along)
	return a.Pos.Lerp(b.Pos, share*b.Direction.Dot(a.along)/lean).AddScaled(across.Left(), s.Offset/lean)
}

// Direction returns the way that the road runs at a spot, as a unit vector.
func (t *Track) Direction(s Spot) sim.Vec2 { return t.nodes[t.valid(s.Segment)].along }

// Edges returns the width of road to each side of the centre line at a spot, in metres.
func (t *Track) Edges(s Spot) (left, right float64) {
	a, b, share := t.segment(s)
	return sim.Lerp(a.Left, b.Left, share), sim.Lerp(a.Right, b.Right, share)
}

// Wall returns the distance from a spot to the nearer wall, negative once past
// it, and that wall's normal, which points to the road.
func (t *Track) Wall(s Spot) (clearance float64, normal sim.Vec2) {
	a, b, share := t.segment(s)
	left, right := sim.Lerp(a.LeftWall, b.LeftWall, share)-s.Offset, sim.Lerp(a.RightWall, b.RightWall, share)+s.Offset
	if t.layout.Open {
		if behind := s.Distance - t.from; behind < min(left, right) {
			return behind, a.along
		}
		if ahead := t.to - s.Distance; ahead < min(left, right) {
			return ahead, a.along.Scale(-1)
		}
	}
	if left < right {
		return left, sim.Vec2{X: a.along.Y, Y: -a.along.X}
	}
	return right, a.along.Left()
}

// Terrain returns the ground at a spot: its height in metres, its rise per metre
// east and north, and what it is made of.
func (t *Track) Terrain(s Spot) (height float64, slope sim.Vec2, surface Surface) {
	if t.layout.Route != nil {
		return t.routeTerrain(s)
	}
	a, b, share := t.segment(s)
	bank := sim.Lerp(a.Bank, b.Bank, share)
	height = sim.Lerp(a.Height, b.Height, share) + float64(bank*s.Offset)
	climb := b.Height - a.Height + float64((b.Bank-a.Bank)*s.Offset)
	slope = sim.Vec2{X: float64(climb * a.perMetre), Y: bank}.Rotate(a.along)

	outside := s.Offset - sim.Lerp(a.Left, b.Left, share)
	if s.Offset < 0 {
		outside = -s.Offset - sim.Lerp(a.Right, b.Right, share)
	}
	switch {
	case outside <= 0:
		return height, slope, a.Surface
	case (a.Pit != 0 || b.Pit != 0) && t.InPit(s):
		return height, slope, Tarmac
	case outside <= a.Kerb:
		return height, slope, Kerb
	}
	return height, slope, t.layout.Outside
}
