package mesh

import (
	"math"

	"github.com/racekit-go/racekit/sim"
)

// Box is a box at any angle, such as a car's hull and the room that it may move through in a step.
type Box struct {
	Centre sim.Vec3    // m
	Axes   [3]sim.Vec3 // unit vectors, square to each other; a search is quickest if the last is the car's up
	Half   sim.Vec3    // m from the centre along each of them
}

// Face is one side of a triangle. Its corners go anticlockwise as seen from that side.
type Face struct {
	Triangle
	Normal sim.Vec3 // a unit vector out of this side
	// Convex says whether the edge from each corner to the next stands out on this side: the surface ends there, or falls
	// away by over 5°. Any other edge is a seam or a crease, and a contact with it should push along Normal.
	Convex [3]bool
	Index  int // the triangle's place in [Mesh.Triangles]

	behind [3]bool // Convex for the other side, by this side's edges
}

// Flipped returns the other side.
func (f Face) Flipped() Face {
	f.Corners[1], f.Corners[2] = f.Corners[2], f.Corners[1]
	f.Normal = f.Normal.Scale(-1)
	f.Convex, f.behind = [3]bool{f.behind[2], f.behind[1], f.behind[0]}, [3]bool{f.Convex[2], f.Convex[1], f.Convex[0]}
	return f
}

// face returns the side of a triangle that a point in units is on.
func (m *Mesh) face(index uint32, seenFrom sim.Vec3) Face {
	t := &m.triangles[index]
	edges := func(bits uint8) [3]bool { return [3]bool{bits&1 != 0, bits&2 != 0, bits&4 != 0} }
	f := Face{m.triangle(t), t.normal().Unit(), edges(t.convex[0]), int(index), edges(t.convex[1])}
	if f.Normal.Dot(seenFrom.Sub(t.a.units())) < 0 {
		return f.Flipped()
	}
	return f
}

// region is a Box in units.
type region struct {
	centre, half sim.Vec3
	x, y, z      sim.Vec3
	floor        float64 // along z
	box          bounds
}

func (g *region) set(m *Mesh, b *Box) {
	g.centre, g.half = m.units(b.Centre), b.Half.Scale(perMetre)
	g.x, g.y = b.Axes[0], b.Axes[1]
	g.z = b.Axes[2]
	g.floor = g.z.Dot(g.centre) - g.half.Z
	extent := abs(g.x).Scale(g.half.X).AddScaled(abs(g.y), g.half.Y).AddScaled(abs(g.z), g.half.Z)
	g.box = between(g.centre.Sub(extent), g.centre.Add(extent))
}

// lowest returns how far down the region reaches along a direction.
func (g *region) lowest(up sim.Vec3) float64 { return up.Dot(g.centre) - g.extent(up) }

// extent returns how far the region reaches from its centre along a direction, times the direction's length.
func (g *region) extent(way sim.Vec3) float64 {
	return abs(sim.Vec3{X: way.Dot(g.x), Y: way.Dot(g.y), Z: way.Dot(g.z)}).Dot(g.half)
}

// touches reports whether no axis separates the region from a triangle. The test is
// complete, so a search may skip any triangle that it knows to be clear by the slack.
func (g *region) touches(t *triangle) bool {
	a, b, c := t.a.units().Sub(g.centre), t.b.units().Sub(g.centre), t.c.units().Sub(g.centre)
	corners := [...]sim.Vec3{{Z: g.z.Dot(a)}, {Z: g.z.Dot(b)}, {Z: g.z.Dot(c)}} // in the region's axes
	if apart(corners[0].Z, corners[1].Z, corners[2].Z, g.half.Z) {
		return false
	}
	for i, v := range [...]sim.Vec3{a, b, c} {
		corners[i].X, corners[i].Y = g.x.Dot(v), g.y.Dot(v)
	}
	a, b = corners[0], corners[1]
	c = corners[2]
	if apart(a.Y, b.Y, c.Y, g.half.Y) || apart(a.X, b.X, c.X, g.half.X) {
		return false
	}
	if normal := b.Sub(a).Cross(c.Sub(a)); !(math.Abs(normal.Dot(a)) <= abs(normal).Dot(g.half)) {
		return false
	}
	for _, e := range [...]sim.Vec3{b.Sub(a), c.Sub(b), a.Sub(c)} {
		for _, axis := range [...]sim.Vec3{{Y: -e.Z, Z: e.Y}, {X: e.Z, Z: -e.X}, {X: -e.Y, Y: e.X}} {
			if apart(axis.Dot(a), axis.Dot(b), axis.Dot(c), abs(axis).Dot(g.half)) {
				return false
			}
		}
	}
	box := t.bounds()
	return box.meets(&g.box)
}

func apart(a, b, c, half float64) bool {
	return a > half && b > half && c > half || a < -half && b < -half && c < -half
}

// mayTouch reports whether a box could hold a triangle that the region touches.
func (g *region) mayTouch(b *bounds) bool {
	return b.meets(&g.box) && g.z.Dot(b.centre())+abs(g.z).Dot(b.size().Scale(0.5))+slack >= g.floor
}

// near searches the tree.
func (m *Mesh) near(g *region, yield func(Face) bool) {
	m.search(g.mayTouch, func(first, end uint32) bool {
		for i := first; i < end; i++ {
			if g.touches(&m.triangles[i]) && !yield(m.face(i, g.centre)) {
				return false
			}
		}
		return true
	})
}
