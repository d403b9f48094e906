package impact

import (
	"github.com/racekit-go/racekit/sim"
	"github.com/racekit-go/racekit/sim/mesh"
)

// A triangle on its own has edges that a box could strike. In a mesh most of
// them are seams, or lie behind the next triangle, and only the face may push.

// standsOut reports whether the part of a triangle that leads in a direction is a convex edge, or a corner of one.
func standsOut(t *polygon, convex [3]bool, direction sim.Vec3) bool {
	const abreast = 0.002 // m
	along := [3]float64{direction.Dot(t.corners[0]), direction.Dot(t.corners[1]), direction.Dot(t.corners[2])}
	front := max(along[0], along[1], along[2]) - abreast
	corner := false
	for i, isConvex := range convex {
		from, to := along[i] >= front, along[(i+1)%3] >= front
		if from && to {
			return isConvex
		}
		corner = corner || isConvex && (from || to)
	}
	return corner
}

// hidden reports whether all of a patch lies behind some other part of the mesh. That part will turn
// the box first, which might otherwise be wedged under the far side of a ridge that it dives towards.
func (s *sweep) hidden(b *Box, p *patch, face *mesh.Face, probe *mesh.Probe) bool {
	// Each ray is aimed a little inside the triangle, to be clear of its edges, and stops just short of it.
	const inside, short = 0.05, 0.005 // m
	middle := face.Corners[0].Add(face.Corners[1]).Add(face.Corners[2]).Scale(1.0 / 3)
	for _, corner := range p.corners[:p.count] {
		point := b.centre.Add(b.frame.Out(corner.AddScaled(s.motion, s.entry)))
		point = point.Add(shortened(middle.Sub(point), inside))
		if _, found := probe.Ray(b.centre, point.Add(shortened(b.centre.Sub(point), short))); !found {
			return false
		}
	}
	return p.count > 0
}

// useFace takes the triangle's normal in place of the sweep's choice. It returns false if the box is well
// through the triangle's plane and has yet to reach the triangle, as some other must then stand in its way.
func (s *sweep) useFace(normal sim.Vec3, gap float64) bool {
	if gap < -graze && s.gap > -margin {
		return false
	}
	s.normal, s.gap = normal, max(gap, min(s.gap, 0))
	s.collides = false // on this axis, for all that is known
	return true
}
