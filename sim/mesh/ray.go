package mesh

import (
	"math"

	"github.com/racekit-go/racekit/sim"
)

// Hit is where a ray meets a mesh.
type Hit struct {
	Share    float64  // of the way along the ray, from 0 to 1
	Normal   sim.Vec3 // of the triangle, on the side that the ray came from
	Material Material
}

// Ray returns the first triangle on the way from one point to another. No ray slips between two
// triangles that meet, or through a crack of a millimetre. For many rays in one place, a [Probe] is quicker.
func (m *Mesh) Ray(from, to sim.Vec3) (Hit, bool) {
	var r ray
	r.aim(m.units(from), m.units(to))
	m.trace(&r)
	return m.hit(&r)
}

// ray is a search along a line, in units. Its result does not depend on the order in which it tries triangles.
type ray struct {
	from, to, way sim.Vec3
	box           bounds

	// The best hit so far.
	rank     float64 // its share, and a little more if it only grazes the triangle's skin
	share    float64
	normal   sim.Vec3 // at any length
	triangle uint32
}

const noHit = math.MaxFloat64

func (r *ray) aim(from, to sim.Vec3) {
	r.from, r.to = from, to
	r.way = to.Sub(from)
	r.box = between(from, to)
	r.rank = noHit
}

func (m *Mesh) hit(r *ray) (Hit, bool) {
	if r.rank == noHit {
		return Hit{}, false
	}
	return Hit{r.share, r.normal.Scale(1 / r.normal.Len()), m.materials[m.triangles[r.triangle].material]}, true
}

// trace searches the tree, and returns how many boxes and triangles it tried.
func (m *Mesh) trace(r *ray) (steps int) {
	const short = 4 * perMetre // a ray within which its box is a good enough test
	long := r.way.Dot(r.way) > short*short
	m.search(func(b *bounds) bool {
		steps++
		return b.meets(&r.box) && (!long || r.enters(b))
	}, func(first, end uint32) bool {
		steps += int(end - first)
		for i := first; i < end; i++ {
			r.try(&m.triangles[i], i)
		}
		return true
	})
	return steps
}

// enters reports whether the ray is in a box before its best hit.
func (r *ray) enters(b *bounds) bool {
	in, out := 0.0, r.rank
	clip := func(lo, hi int32, from, way float64) {
		if way != 0 {
			first, second := (float64(lo-slack)-from)/way, (float64(hi+slack)-from)/way
			if way < 0 {
				first, second = second, first
			}
			in, out = max(in, first), min(out, second)
		}
	}
	clip(b.lo.x, b.hi.x, r.from.X, r.way.X)
	clip(b.lo.y, b.hi.y, r.from.Y, r.way.Y)
	clip(b.lo.z, b.hi.z, r.from.Z, r.way.Z)
	return in <= out
}

// try keeps a triangle if it is the best hit so far.
func (r *ray) try(t *triangle, index uint32) {
	a := t.a.units()
	ab, ac := t.b.units().Sub(a), t.c.units().Sub(a)
	normal, start := ab.Cross(ac), r.from.Sub(a)
	before, after := normal.Dot(start), normal.Dot(r.to.Sub(a))
	if !(before*after <= 0) {
		return
	}
	// The weights of the corners at the point where the ray crosses the plane, after Möller and Trumbore.
	scale, moment := 1/(before-after), start.Cross(r.way)
	ofB, ofC := float64(ac.Dot(moment)*scale), float64(-ab.Dot(moment)*scale)
	ofA, share := 1-ofB-ofC, float64(before*scale)
	rank := share
	if ofA < 0 || ofB < 0 || ofC < 0 {
		area2 := normal.Dot(normal)
		if outside(ofB, ac, area2) || outside(ofC, ab, area2) || outside(ofA, ac.Sub(ab), area2) {
			return
		}
		// A true hit just behind comes first, or a wheel would feel the top of a wall that ends under the road.
		const handicap = 0.02 * perMetre
		rank += handicap / r.way.Len()
	}
	if !(rank < r.rank || rank == r.rank && index < r.triangle) {
		return
	}
	// This trims the skin at a sharp corner, and makes sure that no search by boxes can miss the hit.
	at, box := r.from.AddScaled(r.way, share), t.bounds()
	if !within(at.X, box.lo.x, box.hi.x) || !within(at.Y, box.lo.y, box.hi.y) || !within(at.Z, box.lo.z, box.hi.z) {
		return
	}
	if before < after {
		normal = normal.Scale(-1)
	}
	r.rank, r.share = rank, sim.Clamp(share, 0, 1)
	r.normal, r.triangle = normal, index
}

// outside reports whether a point is beyond the skin of an edge, given the weight of the opposite corner and the normal's squared length.
func outside(weight float64, edge sim.Vec3, area2 float64) bool {
	return weight < 0 && weight*weight*area2 > skin*skin*edge.Dot(edge)
}

func within(x float64, lo, hi int32) bool { return x >= float64(lo-skin) && x <= float64(hi+skin) }
