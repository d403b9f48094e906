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

// press adds to a manifold the points at which an obstacle's face presses on the box, as they stand
// when they meet. The face is in the box's frame at the start of the step, and is used up.
func (s *sweep) press(m *manifold, face *polygon) {
	travel := s.motion.Scale(s.entry)
	for i := range face.corners[:face.count] {
		face.corners[i] = face.corners[i].Sub(travel)
	}
	side := sideFacing(s.normal.Scale(-1))
	depth, length, width := abs(side.out).Dot(s.half), side.along.Dot(s.half), side.across.Dot(s.half)
	var spare polygon
	spare.cut(face, side.along, length+overhang)
	face.cut(&spare, side.along.Scale(-1), length+overhang)
	spare.cut(face, side.across, width+overhang)
	face.cut(&spare, side.across.Scale(-1), width+overhang)
	spare.cut(face, side.out, depth+lookOut)
	if spare.count == 0 && s.collides {
		// They are to be parted on faces that will not be the first to touch, so the push is squarely on the box's.
		m.offer(side.out.Scale(depth), 0, 0, s.gap)
	}

	squareness, closed := -s.normal.Dot(side.out), -s.normal.Dot(travel)
	for _, corner := range spare.corners[:spare.count] {
		along, across := sim.Clamp(corner.Dot(side.along), -length, length), sim.Clamp(corner.Dot(side.across), -width, width)
		gap := float64((corner.Dot(side.out)-depth)*squareness) + closed
		at := side.out.Scale(depth).AddScaled(side.along, along).AddScaled(side.across, across)
		m.offer(at, along, across, max(gap, s.gap))
	}
}
