package impact

import (
	"math"

	"github.com/racekit-go/racekit/sim"
)

const (
	// lookOut is how far from a face of the box, in metres, an obstacle's points count. Those
	// that do not touch yet stop the far end of the face, when a blow to the near end swings it in.
	lookOut = 0.5
	// overhang is how far beyond the edges of that face they count.
	overhang = 0.03
)

// polygon is convex. Each of five cuts can add a corner to its first four.
type polygon struct {
	count   int
	corners [9]sim.Vec3
}

// cut keeps in p the part of another polygon that is no further than a limit along a direction.
func (p *polygon) cut(whole *polygon, direction sim.Vec3, limit float64) {
	p.count = 0
	if whole.count == 0 {
		return
	}
	last := whole.corners[whole.count-1]
	lastOver := last.Dot(direction) - limit
	for _, corner := range whole.corners[:whole.count] {
		over := corner.Dot(direction) - limit
		if over > 0 != (lastOver > 0) {
			p.add(last.Lerp(corner, lastOver/(lastOver-over)))
		}
		if over <= 0 {
			p.add(corner)
		}
		last, lastOver = corner, over
	}
}

func (p *polygon) add(corner sim.Vec3) {
	if p.count < len(p.corners) {
		p.corners[p.count] = corner
		p.count++
	}
}

// side is one face of a box, by the box's own axes.
type side struct{ out, along, across sim.Vec3 }

// sideFacing returns the face that looks most nearly in a direction.
func sideFacing(direction sim.Vec3) side {
	switch size := abs(direction); {
	case size.X >= size.Y && size.X >= size.Z:
		return side{sim.Vec3{X: math.Copysign(1, direction.X)}, boxAxes[1], boxAxes[2]}
	case size.Y >= size.Z:
		return side{sim.Vec3{Y: math.Copysign(1, direction.Y)}, boxAxes[0], boxAxes[2]}
	}
	return side{sim.Vec3{Z: math.Copysign(1, direction.Z)}, boxAxes[0], boxAxes[1]}
}

// patch is the part of an obstacle's face that presses on a side of the box.
type patch struct {
	polygon // in the box's frame, when the two meet
	side
	depth, length, width float64 // m from the box's centre to the side, and from the side's middle to its edges
}

// clip finds the patch for the sweep's normal. The face is in the box's frame at the start of the step.
func (s *sweep) clip(p *patch, face *polygon) {
	var moved polygon
	for _, corner := range face.corners[:face.count] {
		moved.add(corner.AddScaled(s.motion, -s.entry))
	}
	p.side = sideFacing(s.normal.Scale(-1))
	p.depth = abs(p.out).Dot(s.half)
	p.length, p.width = p.along.Dot(s.half), p.across.Dot(s.half)
	p.cut(&moved, p.along, p.length+overhang)
	moved.cut(&p.polygon, p.along.Scale(-1), p.length+overhang)
	p.cut(&moved, p.across, p.width+overhang)
	moved.cut(&p.polygon, p.across.Scale(-1), p.width+overhang)
	p.cut(&moved, p.out, p.depth+lookOut)
}

// press offers a patch's corners to a manifold.
func (s *sweep) press(m *manifold, p *patch) {
	if p.count == 0 && s.collides {
		// They are to be parted on faces that will not be the first to touch, so the push is squarely on the box's.
		m.offer(p.out.Scale(p.depth), 0, 0, s.gap)
	}
	squareness, closed := -s.normal.Dot(p.out), float64(-s.normal.Dot(s.motion)*s.entry)
	for _, corner := range p.corners[:p.count] {
		along, across := sim.Clamp(corner.Dot(p.along), -p.length, p.length), sim.Clamp(corner.Dot(p.across), -p.width, p.width)
		gap := float64((corner.Dot(p.out)-p.depth)*squareness) + closed
		at := p.out.Scale(p.depth).AddScaled(p.along, along).AddScaled(p.across, across)
		m.offer(at, along, across, max(gap, s.gap))
	}
}
