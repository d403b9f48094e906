package mesh

import (
	"iter"
	"math/bits"

	"github.com/racekit-go/racekit/sim"
)

// Probe searches a mesh for one vehicle. It keeps the triangles round the last place that it was asked about, until
// it is asked about somewhere else. That changes no result, so a probe is no part of a race's state, and need not be
// saved or rolled back. It is not safe for concurrent use.
type Probe struct {
	mesh    *Mesh
	box     bounds // in which the probe knows every triangle, unless it is crowded
	crowded bool   // there are too many to keep
	walks   int    // of Near that are under way, and need the groups left alone
	used    int    // groups
	groups  [maxGroups]group
}

// A probe's box is cut into slices along each axis: it is 16 m square and 8 m high.
const (
	sliceCount           = 32
	planShift, riseShift = 10, 9 // a slice is 1<<shift units thick
	planSize, riseSize   = sliceCount << planShift, sliceCount << riseShift
	groupSize, maxGroups = 64, 8
)

// group is up to 64 triangles, with a bit for each in every mask. So six masks give those whose boxes meet another box.
type group struct {
	x, y, z   sliced
	triangles [groupSize]uint32
}

type sliced struct {
	begun   [sliceCount]uint64 // the triangles that begin in or before each slice
	unended [sliceCount]uint64 // those that end in or after it
}

// cells is a box in slices.
type cells struct{ loX, hiX, loY, hiY, loZ, hiZ uint8 }

// Probe returns a new probe, which takes 14 KB.
func (m *Mesh) Probe() *Probe { return &Probe{mesh: m, box: noBounds()} }

// Ray is [Mesh.Ray].
func (p *Probe) Ray(from, to sim.Vec3) (Hit, bool) {
	var r ray
	r.aim(p.mesh.units(from), p.mesh.units(to))
	if !p.covers(&r.box) {
		p.mesh.trace(&r)
		return p.mesh.hit(&r)
	}
	c, triangles := p.cellsOf(&r.box), p.mesh.triangles
	for k := range p.groups[:p.used] {
		g := &p.groups[k]
		for mask := g.meeting(&c); mask != 0; mask &= mask - 1 {
			i := g.triangles[bits.TrailingZeros64(mask)%groupSize]
			r.try(&triangles[i], i)
		}
	}
	return p.mesh.hit(&r)
}

// Near returns every triangle that touches a box, and a few that pass close by its edges, in the order of their
// Index. Each is the side that the box's centre is on. A car that is clear of the ground and the walls gets none.
func (p *Probe) Near(box *Box) iter.Seq[Face] {
	return func(yield func(Face) bool) { p.near(box, yield) }
}

func (p *Probe) near(box *Box, yield func(Face) bool) {
	var r region
	r.set(p.mesh, box)
	if !p.covers(&r.box) {
		p.mesh.near(&r, yield)
		return
	}
	p.walks++
	p.walk(&r, yield)
	p.walks--
}

func (p *Probe) walk(r *region, yield func(Face) bool) {
	c, triangles := p.cellsOf(&r.box), p.mesh.triangles
	for k := range p.groups[:p.used] {
		g := &p.groups[k]
		for mask := g.meeting(&c); mask != 0; mask &= mask - 1 {
			i := g.triangles[bits.TrailingZeros64(mask)%groupSize]
			if r.touches(&triangles[i]) && !yield(p.mesh.face(i, r.centre)) {
				return
			}
		}
	}
}

// covers reports whether the groups have every triangle that meets a box, and moves the probe there if that is worth while.
func (p *Probe) covers(b *bounds) bool {
	if !p.box.holds(b) && !p.move(b) {
		return false
	}
	return !p.crowded
}

// move puts the probe's box round another, with most of the room on the side that it is moving to.
func (p *Probe) move(b *bounds) bool {
	const largest = 0.6 // of the probe's box
	if size := b.size(); p.walks > 0 || size.X > largest*planSize || size.Y > largest*planSize || size.Z > largest*riseSize {
		return false
	}
	const lead = 3 * perMetre // which leaves room for the rest of a car behind its front wheel
	centre := b.centre()
	moved := centre.Sub(p.box.centre())
	ahead := moved.Scale(lead / max(abs(moved).X, abs(moved).Y, planSize/4))
	p.box.lo.x, p.box.hi.x = around(centre.X+ahead.X, planSize, b.lo.x, b.hi.x)
	p.box.lo.y, p.box.hi.y = around(centre.Y+ahead.Y, planSize, b.lo.y, b.hi.y)
	p.box.lo.z, p.box.hi.z = around(centre.Z, riseSize, b.lo.z, b.hi.z)
	p.fill()
	return true
}

// around returns a range of some size that holds another, with its middle as near to a place as that allows.
func around(middle float64, size, first, last int32) (lo, hi int32) {
	lo = min(max(int32(middle)-size/2, last-size+1), first)
	return lo, lo + size - 1
}

// fill gathers the triangles that meet the probe's box.
func (p *Probe) fill() {
	count := 0
	p.crowded = false
	p.mesh.search(func(b *bounds) bool { return b.meets(&p.box) }, func(first, end uint32) bool {
		for i := first; i < end; i++ {
			box := p.mesh.triangles[i].bounds()
			if !box.meets(&p.box) {
				continue
			}
			if count == maxGroups*groupSize {
				p.crowded = true
				return false
			}
			g, place := &p.groups[count/groupSize], count%groupSize
			if place == 0 {
				*g = group{}
			}
			box.clip(&p.box)
			c, bit := p.cellsOf(&box), uint64(1)<<place
			g.triangles[place] = i
			g.x.add(c.loX, c.hiX, bit)
			g.y.add(c.loY, c.hiY, bit)
			g.z.add(c.loZ, c.hiZ, bit)
			count++
		}
		return true
	})
	p.used = (count + groupSize - 1) / groupSize
	for k := range p.groups[:p.used] {
		g := &p.groups[k]
		g.x.spread()
		g.y.spread()
		g.z.spread()
	}
}

// cellsOf returns the slices of a box that is within the probe's.
func (p *Probe) cellsOf(b *bounds) cells {
	lo := &p.box.lo
	return cells{
		uint8((b.lo.x - lo.x) >> planShift), uint8((b.hi.x - lo.x) >> planShift),
		uint8((b.lo.y - lo.y) >> planShift), uint8((b.hi.y - lo.y) >> planShift),
		uint8((b.lo.z - lo.z) >> riseShift), uint8((b.hi.z - lo.z) >> riseShift),
	}
}

func (g *group) meeting(c *cells) uint64 {
	return g.x.meeting(c.loX, c.hiX) & g.y.meeting(c.loY, c.hiY) & g.z.meeting(c.loZ, c.hiZ)
}

func (s *sliced) meeting(lo, hi uint8) uint64 {
	return s.begun[hi%sliceCount] & s.unended[lo%sliceCount]
}

// add notes a triangle in its first and its last slice. Once all are added, spread notes them in the others.
func (s *sliced) add(lo, hi uint8, bit uint64) {
	s.begun[lo%sliceCount] |= bit
	s.unended[hi%sliceCount] |= bit
}

func (s *sliced) spread() {
	var begun, unended uint64
	for i := range sliceCount {
		begun |= s.begun[i]
		unended |= s.unended[sliceCount-1-i]
		s.begun[i], s.unended[sliceCount-1-i] = begun, unended
	}
}
