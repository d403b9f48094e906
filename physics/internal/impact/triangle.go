package impact

import (
	"github.com/racekit-go/racekit/sim"
	"github.com/racekit-go/racekit/sim/mesh"
)

// level is the cosine of the steepest ground, and of the widest angle from a box's belly or its roof.
const level = 0.7

// MeetMesh finds where a box's path meets a mesh.
func (s *Solver) MeetMesh(b *Box, probe *mesh.Probe) {
	// These are filled in where they lie, which is much quicker than copying them there.
	var sw sweep
	sw.follow(b)
	var path mesh.Box
	path.Centre = b.centre.AddScaled(b.Vel, sim.Dt/2)
	path.Axes[0], path.Axes[1] = b.frame.X, b.frame.Y
	path.Axes[2] = b.frame.Z
	path.Half = b.Half.Add(sw.swing).AddScaled(abs(sw.motion), 0.5).Add(sim.Vec3{X: margin, Y: margin, Z: margin})
	for face := range probe.Near(&path) {
		s.meetFace(b, &sw, &face)
	}
}

// MeetFace finds where a box's path meets one triangle.
func (s *Solver) MeetFace(b *Box, face *mesh.Face) {
	var sw sweep
	sw.follow(b)
	s.meetFace(b, &sw, face)
}

func (s *Solver) meetFace(b *Box, sw *sweep, face *mesh.Face) {
	b.nearMesh = true
	if face.Normal.Dot(b.centre.Sub(face.Corners[0])) < 0 {
		*face = face.Flipped()
	}
	triangle := polygon{count: 3}
	for i := range face.Corners {
		triangle.corners[i] = b.frame.In(face.Corners[i].Sub(b.centre))
	}
	if !sw.meetsTriangle(&triangle, b.frame.In(face.Normal), face.Convex) {
		return
	}
	m := s.manifoldFor(b, &s.ground, sw)
	if m == nil {
		return
	}
	before := m.count
	sw.press(m, &triangle)
	m.reset = m.reset || face.Material.Reset && m.count > before
	m.resting = m.local.Z < level && b.frame.Out(m.local).Z > level
}

// meetsTriangle reports whether the box meets a triangle, and chooses the normal.
func (s *sweep) meetsTriangle(t *polygon, normal sim.Vec3, convex [3]bool) bool {
	s.begin()
	plane := normal.Dot(t.corners[0])
	if !s.try(normal, plane, plane, true) {
		return false
	}
	faceNormal, faceGap := s.normal, s.gap
	for _, axis := range &boxAxes {
		if !s.tryTriangle(t, axis) {
			return false
		}
	}
	for i := range 3 {
		edge := t.corners[(i+1)%3].Sub(t.corners[i])
		for boxAxis := range boxAxes {
			if axis, ok := acrossEdge(edge, boxAxis); ok && !s.tryTriangle(t, axis) {
				return false
			}
		}
	}
	if s.normal == faceNormal || standsOut(t, convex, s.normal) {
		return true
	}
	// The box meets a seam, at which only the face can push. If the box is well through the face's plane
	// and has yet to reach the triangle, then it is some other triangle that stands in its way.
	if faceGap < -graze && s.gap > -margin {
		return false
	}
	s.normal, s.gap = faceNormal, max(faceGap, min(s.gap, 0))
	s.collides = false // on this axis, for all that is known
	return true
}

func (s *sweep) tryTriangle(t *polygon, axis sim.Vec3) bool {
	lo, hi, third := axis.Dot(t.corners[0]), axis.Dot(t.corners[1]), axis.Dot(t.corners[2])
	if lo > hi {
		lo, hi = hi, lo
	}
	if third < lo {
		lo = third
	} else if third > hi {
		hi = third
	}
	return s.try(axis, lo, hi, false)
}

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
