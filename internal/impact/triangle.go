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
		s.meetFace(b, &sw, &face, probe)
	}
}

// MeetFace finds where a box's path meets a triangle that is alone.
func (s *Solver) MeetFace(b *Box, face *mesh.Face) {
	var sw sweep
	sw.follow(b)
	s.meetFace(b, &sw, face, nil)
}

func (s *Solver) meetFace(b *Box, sw *sweep, face *mesh.Face, probe *mesh.Probe) {
	b.nearMesh = true
	if face.Normal.Dot(b.centre.Sub(face.Corners[0])) < 0 {
		*face = face.Flipped()
	}
	triangle := polygon{count: 3}
	for i := range face.Corners {
		triangle.corners[i] = b.frame.In(face.Corners[i].Sub(b.centre))
	}
	normal := b.frame.In(face.Normal)
	faceGap, met := sw.meetsTriangle(&triangle, normal)
	if !met {
		return
	}
	if sw.normal != normal && !standsOut(&triangle, face.Convex, sw.normal) && !sw.useFace(normal, faceGap) {
		return
	}
	var patch patch
	sw.clip(&patch, &triangle)
	if probe != nil && sw.normal.Dot(sw.motion) < -margin && sw.hidden(b, &patch, face, probe) {
		return
	}
	m := s.manifoldFor(b, &s.ground, sw)
	if m == nil {
		return
	}
	before := m.count
	sw.press(m, &patch)
	m.reset = m.reset || face.Material.Reset && m.count > before
	m.resting = m.local.Z < level && b.frame.Out(m.local).Z > level
}

// meetsTriangle reports whether the box meets a triangle, and chooses the normal. It returns the gap along the triangle's own too.
func (s *sweep) meetsTriangle(t *polygon, normal sim.Vec3) (faceGap float64, met bool) {
	s.begin()
	plane := normal.Dot(t.corners[0])
	if !s.try(normal, plane, plane, true) {
		return 0, false
	}
	faceGap = s.gap
	for _, axis := range &boxAxes {
		if !s.tryTriangle(t, axis) {
			return 0, false
		}
	}
	for i := range 3 {
		edge := t.corners[(i+1)%3].Sub(t.corners[i])
		for boxAxis := range boxAxes {
			if axis, ok := acrossEdge(edge, boxAxis); ok && !s.tryTriangle(t, axis) {
				return 0, false
			}
		}
	}
	return faceGap, true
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
