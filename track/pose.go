package track

import "github.com/racekit-go/racekit/sim"

// Pose returns the point of the road at a spot, facing the way of the race and lying on the surface.
func (t *Track) Pose(s Spot) sim.Pose {
	if t.layout.Route == nil {
		height, slope, _ := t.Terrain(s)
		pos, way := t.Point(s), t.Direction(s)
		return sim.Pose{
			Pos: sim.Vec3{X: pos.X, Y: pos.Y, Z: height},
			Rot: sim.Facing(sim.Vec3{X: way.X, Y: way.Y, Z: slope.Dot(way)}, sim.Vec3{X: -slope.X, Y: -slope.Y, Z: 1}),
		}
	}
	f := t.footOf(s)
	along, left := t.space.segments[f.segment].along, t.space.left(f)
	return sim.Pose{Pos: t.space.point(f).AddScaled(left, s.Offset), Rot: sim.Facing(along, along.Cross(left))}
}

// InGap reports whether a spot is where a route has no ground.
func (t *Track) InGap(s Spot) bool {
	return t.layout.Route != nil && t.space.segments[t.space.valid(s.Segment)].gap
}

// position returns where a spot of a route is.
func (t *Track) position(s Spot) sim.Vec3 {
	f := t.footOf(s)
	return t.space.point(f).AddScaled(t.space.left(f), s.Offset)
}

// locateOnRoute is Locate for a route, which takes the point to be as high as the spot near it.
func (t *Track) locateOnRoute(p sim.Vec2, near Spot) Spot {
	return t.Follow(sim.Vec3{X: p.X, Y: p.Y, Z: t.position(near).Z}, near)
}

// routeTerrain is Terrain for a route. The slope is that of the road's surface, up to 45°.
func (t *Track) routeTerrain(s Spot) (height float64, slope sim.Vec2, surface Surface) {
	normal := t.space.normal(t.footOf(s))
	surface = t.layout.Outside
	if left, right := t.Edges(s); s.Offset <= left && s.Offset >= -right {
		surface = Tarmac
	}
	const least = 0.5 // keeps a road that is upside down from dividing by zero
	return t.position(s).Z, normal.Plan().Scale(-1 / max(normal.Z, normal.Plan().Len(), least)), surface
}

// mark is a place where a car is put.
type mark struct {
	at   foot
	spot Spot
	pose sim.Pose
}

// newMark returns the mark at a point that the route gives, which faces along the road at its foot.
func (t *Track) newMark(p RoutePoint, at foot) mark {
	up := p.Up
	if up == (sim.Vec3{}) {
		up = t.space.normal(at)
	}
	return mark{at, t.spotOf(p.Pos, at), sim.Pose{Pos: p.Pos, Rot: sim.Facing(t.space.segments[at.segment].along, up)}}
}
