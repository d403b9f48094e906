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

	// The best hit so far.
	rank     float64 // its share, and a little more if it only grazes the triangle's skin
	share    float64
	normal   sim.Vec3 // a unit vector
	triangle uint32
}

const noHit = math.MaxFloat64

func (r *ray) aim(from, to sim.Vec3) {
	r.from, r.to = from, to
	r.way = to.Sub(from)
	r.rank = noHit
}

func (m *Mesh) hit(r *ray) (Hit, bool) {
	if r.rank == noHit {
		return Hit{}, false
	}
	return Hit{r.share, r.normal, m.materials[m.triangles[r.triangle].material]}, true
}

// trace searches the tree, and returns how many boxes and triangles it tried.
func (m *Mesh) trace(r *ray) (steps int) {
	const short = 4 * perMetre // a ray within which its box is a good enough test
	box, long := between(r.from, r.to), r.way.Dot(r.way) > short*short
	m.search(func(b *bounds) bool {
		steps++
		return b.meets(&box) && (!long || r.enters(b))
	}, func(first, end uint32) bool {
		steps += int(end - first)
		for i := first; i < end; i++ {
			if own := m.triangles[i].bounds(); own.meets(&box) {
				var p plane
				p.set(&m.triangles[i], i)
				r.try(&p)
			}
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

// plane is a triangle in the form that is quickest to cast rays at.
type plane struct {
	normal   sim.Vec3 // a unit vector
	level    float64  // of the triangle, along the normal
	a        sim.Vec3
	toB, toC sim.Vec3 // how the weights of corners b and c change with the way from a
	margin   float64  // a weight below which a point is beyond the skin, whichever corner's it is
	triangle *triangle
	index    uint32

	// These are for wheels: see sky.go.
	side     uint8    // that the normal is out of: 0 for the front, or 1
	next     [2]uint8 // which of a probe's planes an even and an odd wheel last rolled onto from this one
	inset    float64  // the least weight that any corner may have for a ray to be caught
	material Material
}

func (p *plane) set(t *triangle, index uint32) {
	a := t.a.units()
	ab, ac := t.b.units().Sub(a), t.c.units().Sub(a)
	normal := ab.Cross(ac)
	perArea := 1 / normal.Len()
	normal = normal.Scale(perArea)
	p.normal, p.level = normal, normal.Dot(a)
	p.a = a
	p.toB, p.toC = ac.Cross(normal).Scale(perArea), normal.Cross(ab).Scale(perArea)
	p.margin = float64(-skin * math.Sqrt(2*(ab.Dot(ab)+ac.Dot(ac))) * perArea)
	p.triangle, p.index = t, index
	p.side, p.inset = 0, 1 // so that it catches nothing
	p.next = [2]uint8{uint8(index % planeCount), uint8(index % planeCount)}
}

// try keeps a triangle if it is the best hit so far.
func (r *ray) try(p *plane) {
	before, after := p.normal.Dot(r.from)-p.level, p.normal.Dot(r.to)-p.level
	if !(before*after <= 0) {
		return
	}
	share := before / (before - after)
	fromA := r.from.Sub(p.a).AddScaled(r.way, share)
	ofB, ofC := p.toB.Dot(fromA), p.toC.Dot(fromA)
	ofA := 1 - ofB - ofC
	if !(ofA >= p.margin && ofB >= p.margin && ofC >= p.margin) {
		return
	}
	rank := share
	if ofA < 0 || ofB < 0 || ofC < 0 {
		if !p.grazedAt(fromA) {
			return
		}
		// A true hit just behind comes first, or a wheel would feel the top of a wall that ends under the road.
		const handicap = 0.02 * perMetre
		rank += handicap / r.way.Len()
	}
	if rank < r.rank || rank == r.rank && p.index < r.triangle {
		r.rank, r.share = rank, math.Abs(share) // which may be -0
		r.normal, r.triangle = p.normal, p.index
		if before < after {
			r.normal = r.normal.Scale(-1)
		}
	}
}

// grazedAt reports whether a point of the plane is within the triangle's skin, given the way to it from the first corner.
func (p *plane) grazedAt(fromA sim.Vec3) bool {
	outside := func(weight float64, slope sim.Vec3) bool {
		return weight < 0 && weight*weight > skin*skin*slope.Dot(slope)
	}
	within := func(x float64, lo, hi int32) bool { return x >= float64(lo-skin) && x <= float64(hi+skin) }
	ofB, ofC := p.toB.Dot(fromA), p.toC.Dot(fromA)
	// The box trims the skin at a sharp corner, so that no search by boxes can miss the hit.
	at, box := p.a.Add(fromA), p.triangle.bounds()
	return !outside(1-ofB-ofC, p.toB.Add(p.toC)) && !outside(ofB, p.toB) && !outside(ofC, p.toC) &&
		within(at.X, box.lo.x, box.hi.x) && within(at.Y, box.lo.y, box.hi.y) && within(at.Z, box.lo.z, box.hi.z)
}
