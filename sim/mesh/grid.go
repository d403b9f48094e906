package mesh

import (
	"math"

	"github.com/racekit-go/racekit/sim"
)

// Corners lie on a grid of about half a millimetre. So two are the same or they are
// not, a mesh is as precise far from the origin as near it, and boxes compare as integers.
const (
	perMetre = 2048
	unit     = 1.0 / perMetre // m
	// farthest is how far the grid reaches from a mesh's origin along an axis, in metres.
	farthest = 1_040_000
	// skin is how far past its edges a ray still hits a triangle, in units. It closes seams and the cracks of T-junctions.
	skin = 2
	// slack widens a box, in units, by the skin and by more than any rounding.
	slack = skin + 2
)

// point is a place on the grid.
type point struct{ x, y, z int32 }

func (p point) units() sim.Vec3 { return sim.Vec3{X: float64(p.x), Y: float64(p.y), Z: float64(p.z)} }

// bounds is a box that is square to the axes. It includes its faces.
type bounds struct{ lo, hi point }

// noBounds holds nothing, and changes nothing that it is joined to.
func noBounds() bounds {
	return bounds{point{math.MaxInt32, math.MaxInt32, math.MaxInt32}, point{math.MinInt32, math.MinInt32, math.MinInt32}}
}

// between returns the bounds of two places in units, with slack.
func between(a, b sim.Vec3) bounds {
	loX, hiX := span(a.X, b.X)
	loY, hiY := span(a.Y, b.Y)
	loZ, hiZ := span(a.Z, b.Z)
	return bounds{point{loX, loY, loZ}, point{hiX, hiY, hiZ}}
}

func span(a, b float64) (lo, hi int32) {
	const edge = farthest * perMetre
	i, j := int32(sim.Clamp(a, -edge, edge)), int32(sim.Clamp(b, -edge, edge))
	return min(i, j) - slack, max(i, j) + slack
}

func (b *bounds) join(c *bounds) {
	b.lo = point{min(b.lo.x, c.lo.x), min(b.lo.y, c.lo.y), min(b.lo.z, c.lo.z)}
	b.hi = point{max(b.hi.x, c.hi.x), max(b.hi.y, c.hi.y), max(b.hi.z, c.hi.z)}
}

// meets has no branches, since no CPU can foresee which of a box's faces will decide.
func (b *bounds) meets(c *bounds) bool {
	return (int64(c.hi.x)-int64(b.lo.x))|(int64(b.hi.x)-int64(c.lo.x))|
		(int64(c.hi.y)-int64(b.lo.y))|(int64(b.hi.y)-int64(c.lo.y))|
		(int64(c.hi.z)-int64(b.lo.z))|(int64(b.hi.z)-int64(c.lo.z)) >= 0
}

func (b *bounds) holds(c *bounds) bool {
	return b.lo.x <= c.lo.x && c.hi.x <= b.hi.x && b.lo.y <= c.lo.y && c.hi.y <= b.hi.y && b.lo.z <= c.lo.z && c.hi.z <= b.hi.z
}

func (b *bounds) size() sim.Vec3   { return b.hi.units().Sub(b.lo.units()) }
func (b *bounds) centre() sim.Vec3 { return b.hi.units().Add(b.lo.units()).Scale(0.5) }

// negative returns a number's sign bit, for a test with no branch. That of a NaN depends on the CPU, so it must decide no result.
func negative(x float64) uint64 { return math.Float64bits(x) >> 63 }

func abs(v sim.Vec3) sim.Vec3 { return sim.Vec3{X: math.Abs(v.X), Y: math.Abs(v.Y), Z: math.Abs(v.Z)} }
