package impact

import "github.com/racekit-go/racekit/sim"

// MeetBox finds where the paths of two boxes meet.
func (s *Solver) MeetBox(a, b *Box) {
	if a.Number > b.Number {
		a, b = b, a
	}
	var other obstacle
	other.centre, other.half = a.frame.In(b.centre.Sub(a.centre)), b.Half
	other.frame.X, other.frame.Y = a.frame.In(b.frame.X), a.frame.In(b.frame.Y)
	other.frame.Z = a.frame.In(b.frame.Z)
	var sw sweep
	sw.follow(a)
	swing := b.swing()
	sw.motion = sw.motion.AddScaled(a.frame.In(b.Vel), -sim.Dt)
	sw.swing = sw.swing.AddScaled(abs(other.frame.X), swing.X).AddScaled(abs(other.frame.Y), swing.Y).AddScaled(abs(other.frame.Z), swing.Z)
	if !sw.meetsBox(&other) {
		return
	}
	m := s.manifoldFor(a, b, &sw)
	if m == nil {
		return
	}
	m.between = a.Pos.Sub(b.Pos).AddScaled(a.Vel.Sub(b.Vel), sw.entry*sim.Dt)
	var face polygon
	other.face(&face, sw.normal)
	var patch patch
	sw.clip(&patch, &face)
	sw.press(m, &patch)
}

// obstacle is a box in the frame of another.
type obstacle struct {
	centre, half sim.Vec3
	frame        Frame
}

// meetsBox reports whether the box meets another, and chooses the normal.
func (s *sweep) meetsBox(o *obstacle) bool {
	s.begin()
	edges := [...]sim.Vec3{o.frame.Y, o.frame.X, o.frame.Z}
	for i, edge := range &edges {
		if !s.tryBox(o, boxAxes[i], true) || !s.tryBox(o, edge, true) {
			return false
		}
	}
	// Where two boxes stand the same way up, their edges give no axis that their faces have not.
	const parallel = 0.995
	if o.frame.Z.Z > parallel {
		return true
	}
	for _, edge := range &edges {
		for boxAxis := range boxAxes {
			if axis, ok := acrossEdge(edge, boxAxis); ok && !s.tryBox(o, axis, false) {
				return false
			}
		}
	}
	return true
}

func (s *sweep) tryBox(o *obstacle, axis sim.Vec3, ofFace bool) bool {
	middle, reach := axis.Dot(o.centre), abs(o.frame.In(axis)).Dot(o.half)
	return s.try(axis, middle-reach, middle+reach, ofFace)
}

// face gives the obstacle's face that looks most nearly in a direction.
func (o *obstacle) face(p *polygon, direction sim.Vec3) {
	side := sideFacing(o.frame.In(direction))
	middle := o.centre.Add(o.frame.Out(Times(side.out, o.half)))
	along, across := o.frame.Out(Times(side.along, o.half)), o.frame.Out(Times(side.across, o.half))
	p.add(middle.Add(along).Add(across))
	p.add(middle.Sub(along).Add(across))
	p.add(middle.Sub(along).Sub(across))
	p.add(middle.Add(along).Sub(across))
}
