package mesh

import (
	"iter"
	"math"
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
	walking bool   // Near is under way, and needs the groups left alone
	used    int    // groups
	groups  [maxGroups]group

	// The triangles in each group's mask of low ones reach no higher than top, along up. They are
	// the ground that a hull has already cleared, and need no test while the hull stays above that.
	up  sim.Vec3
	top float64

	planes [planeCount]plane // of the triangles that rays last met, by index
	wheels [wheelCount]uint8 // the plane that each wheel last stood on. It is only a guess, so another may have taken its place.
}

// A probe's box is cut into slices along each axis: it is 16 m square and 8 m high.
const (
	sliceCount           = 32
	planShift, riseShift = 10, 9 // a slice is 1<<shift units thick
	planSize, riseSize   = sliceCount << planShift, sliceCount << riseShift
	groupSize, maxGroups = 64, 8
	capacity             = groupSize * maxGroups
	planeCount           = 128
	wheelCount           = 8
)

// group is up to 64 triangles, with a bit for each in every mask. So six masks give those whose boxes meet another box.
type group struct {
	x, y, z   sliced
	low, high uint64 // the triangles that a hull has been found to clear along the probe's up, and not to
	triangles [groupSize]uint32
}

type sliced struct {
	begun   [sliceCount]uint64 // the triangles that begin in or before each slice
	unended [sliceCount]uint64 // those that end in or after it
}

// cells is a box in slices.
type cells struct{ x, y, z run }

type run struct{ first, last uint32 }

// Probe returns a new probe, which takes 34 KB.
func (m *Mesh) Probe() *Probe {
	p := &Probe{mesh: m, box: noBounds(), crowded: true}
	for i := range p.planes {
		p.planes[i].index = math.MaxUint32
	}
	return p
}

// Ray is [Mesh.Ray].
func (p *Probe) Ray(from, to sim.Vec3) (Hit, bool) {
	var r ray
	r.aim(p.mesh.units(from), p.mesh.units(to))
	p.cast(&r)
	return p.mesh.hit(&r)
}

// WheelRay is Ray for a short one that is cast from nearly the same place at every step. Give each such ray a number
// of its own, from 0 to 7, and most need no search: fewest if wheels that follow each other have numbers
// two apart. The number changes no result. A ray that misses leaves the hit alone.
func (p *Probe) WheelRay(wheel int, hit *Hit, from, to sim.Vec3) bool {
	from, to = p.mesh.units(from), p.mesh.units(to)
	slot := &p.wheels[uint(wheel)%wheelCount]
	last := &p.planes[*slot%planeCount]
	if share, caught := last.catches(from, to); caught {
		last.report(hit, share)
		return true
	}
	// A rear wheel mostly goes where the front one went.
	next := &last.next[wheel&1]
	if under := &p.planes[*next%planeCount]; under != last {
		if share, caught := under.catches(from, to); caught {
			*slot = *next
			under.report(hit, share)
			return true
		}
	}
	var r ray
	r.aim(from, to)
	p.cast(&r)
	if r.rank == noHit {
		return false
	}
	under := p.planeOf(r.triangle)
	p.mesh.standOn(under, r.normal)
	if under != last {
		*next = uint8(r.triangle % planeCount)
		*slot = *next
	}
	under.report(hit, r.share)
	return true
}

// planeOf returns a triangle's plane, which is good until the next call.
func (p *Probe) planeOf(triangle uint32) *plane {
	known := &p.planes[triangle%planeCount]
	if known.index != triangle {
		known.set(&p.mesh.triangles[triangle], triangle)
	}
	return known
}

// cast tries every triangle that a ray could hit.
func (p *Probe) cast(r *ray) {
	// This is covers and cellsOf, without their cost. A conversion that overflows is outside on any CPU, or else is of NaN, which hits nothing.
	loX, hiX := offsets(r.from.X, r.to.X, p.box.lo.x)
	loY, hiY := offsets(r.from.Y, r.to.Y, p.box.lo.y)
	loZ, hiZ := offsets(r.from.Z, r.to.Z, p.box.lo.z)
	c := cells{
		run{uint32(loX >> planShift), uint32(hiX >> planShift)},
		run{uint32(loY >> planShift), uint32(hiY >> planShift)},
		run{uint32(loZ >> riseShift), uint32(hiZ >> riseShift)},
	}
	if loX|hiX|loY|hiY >= planSize || loZ|hiZ >= riseSize || p.crowded {
		box := between(r.from, r.to)
		if !p.covers(&box) {
			p.mesh.trace(r)
			return
		}
		c = p.cellsOf(&box)
	}
	for k := range p.groups[:p.used] {
		g := &p.groups[k]
		near := g.meeting(c)
		if near&(near-1) != 0 { // there is more than one
			near = p.pierced(g, near, r)
		}
		for mask := near; mask != 0; mask &= mask - 1 {
			r.try(p.planeOf(g.first(mask)))
		}
	}
}

// pierced returns those of some triangles that get past the first two tests of [ray.try]. It has
// no branch that depends on them, so the CPU works on several at once, and few are left to try.
func (p *Probe) pierced(g *group, some uint64, r *ray) uint64 {
	for mask := some; mask != 0; mask &= mask - 1 {
		t := p.planeOf(g.first(mask))
		before, after := t.normal.Dot(r.from)-t.level, t.normal.Dot(r.to)-t.level
		fromA := r.from.Sub(t.a).AddScaled(r.way, before/(before-after))
		ofB, ofC := t.toB.Dot(fromA), t.toC.Dot(fromA)
		missed := negative(0-float64(before*after)) | negative(1-ofB-ofC-t.margin) | negative(ofB-t.margin) | negative(ofC-t.margin)
		some &^= mask & -mask & -missed
	}
	return some
}

// offsets returns how far past a start the range between two places begins and ends, with slack. One before the start is vast.
func offsets(a, b float64, start int32) (lo, hi uint64) {
	i, j := int64(a)-int64(start), int64(b)-int64(start)
	return uint64(min(i, j) - slack), uint64(max(i, j) + slack)
}

// Near returns every triangle that touches a box, in the order of their Index.
// Each is the side that the box's centre is on. A car that is clear of the ground and the walls gets none.
func (p *Probe) Near(box *Box) iter.Seq[Face] {
	return func(yield func(Face) bool) { p.near(box, yield) }
}

func (p *Probe) near(box *Box, yield func(Face) bool) {
	var r region
	r.set(p.mesh, box)
	if p.walking || !p.covers(&r.box) {
		p.mesh.near(&r, yield)
		return
	}
	p.walking = true
	p.walk(&r, yield)
	p.walking = false
}

func (p *Probe) walk(r *region, yield func(Face) bool) {
	bottom := r.lowest(p.up) - slack
	if !(bottom > p.top) {
		p.up, p.top = r.z, -math.MaxFloat64
		bottom = r.floor - slack
		for k := range p.groups[:p.used] {
			p.groups[k].low, p.groups[k].high = 0, 0
		}
	}
	c := p.cellsOf(&r.box)
	for k := range p.groups[:p.used] {
		g := &p.groups[k]
		near := g.meeting(c) &^ g.low
		if fresh := near &^ g.high; fresh != 0 {
			near &^= p.sortByHeight(g, fresh, r, bottom)
		}
		if near == 0 {
			continue
		}
		for mask := p.straddled(g, near, r); mask != 0; mask &= mask - 1 {
			if i := g.first(mask); r.touches(&p.mesh.triangles[i]) && !yield(p.mesh.face(i, r.centre)) {
				return
			}
		}
	}
}

// sortByHeight notes which of some triangles are low or high, and returns those that are under
// a region. The region's bottom is along the probe's up. One that is only under its own floor is neither.
func (p *Probe) sortByHeight(g *group, some uint64, r *region, bottom float64) (under uint64) {
	for mask := some; mask != 0; mask &= mask - 1 {
		t, bit := &p.mesh.triangles[g.first(mask)], mask&-mask
		a, b := t.a.units(), t.b.units()
		c := t.c.units()
		switch top := max(p.up.Dot(a), p.up.Dot(b), p.up.Dot(c)); {
		case top < bottom:
			g.low |= bit
			p.top = max(p.top, top)
		case max(r.z.Dot(a), r.z.Dot(b), r.z.Dot(c)) < r.floor-slack:
			under |= bit
		default:
			g.high |= bit
		}
	}
	return under | g.low
}

// straddled returns those of some triangles whose planes come within the slack of a region.
func (p *Probe) straddled(g *group, some uint64, r *region) uint64 {
	for mask := some; mask != 0; mask &= mask - 1 {
		t := p.planeOf(g.first(mask))
		along := sim.Vec3{X: t.normal.Dot(r.x), Y: t.normal.Dot(r.y), Z: t.normal.Dot(r.z)}
		some &^= mask & -mask & -negative(abs(along).Dot(r.half)+slack-math.Abs(t.normal.Dot(r.centre)-t.level))
	}
	return some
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
	if size := b.size(); p.walking || size.X > largest*planSize || size.Y > largest*planSize || size.Z > largest*riseSize {
		return false
	}
	// Behind a box of a wheel's size there must be room for the rest of its car.
	const wheel, car, spare = 2 * perMetre, 4.5 * perMetre, 0.25 * perMetre
	lead := planSize/2 - car
	if longest := max(b.size().X, b.size().Y); longest > wheel {
		lead = planSize/2 - float64(longest/2) - spare
	}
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
	count, nodes := 0, p.mesh.nodes
	for at := uint32(0); int(at) < len(nodes)-1 && count <= capacity; {
		n := &nodes[at]
		if !n.meets(&p.box) {
			at = n.after
			continue
		}
		at++
		for i := n.first; i < nodes[at].first; i++ { // of which only a leaf has any
			if box := p.mesh.triangles[i].bounds(); box.meets(&p.box) {
				if count < capacity {
					p.keep(i, &box, uint(count))
				}
				count++
			}
		}
	}
	p.crowded = count > capacity
	p.top = math.MaxFloat64 // so that the next walk takes a new up
	if p.crowded {
		return
	}
	p.used = (count + groupSize - 1) / groupSize
	for k := range p.groups[:p.used] {
		g := &p.groups[k]
		g.x.spread()
		g.y.spread()
		g.z.spread()
	}
}

// keep puts a triangle in a place among the groups.
func (p *Probe) keep(triangle uint32, box *bounds, place uint) {
	g, bit := &p.groups[place/groupSize], uint64(1)<<(place%groupSize)
	if bit == 1 {
		*g = group{}
	}
	g.triangles[place%groupSize] = triangle
	own := &p.box
	g.x.add(runOf(max(box.lo.x, own.lo.x), min(box.hi.x, own.hi.x), own.lo.x, planShift), bit)
	g.y.add(runOf(max(box.lo.y, own.lo.y), min(box.hi.y, own.hi.y), own.lo.y, planShift), bit)
	g.z.add(runOf(max(box.lo.z, own.lo.z), min(box.hi.z, own.hi.z), own.lo.z, riseShift), bit)
}

// cellsOf returns the slices of a box that is within the probe's.
func (p *Probe) cellsOf(b *bounds) cells {
	start := &p.box.lo
	return cells{runOf(b.lo.x, b.hi.x, start.x, planShift), runOf(b.lo.y, b.hi.y, start.y, planShift), runOf(b.lo.z, b.hi.z, start.z, riseShift)}
}

func runOf(lo, hi, start int32, shift uint) run {
	return run{uint32(lo-start) >> shift, uint32(hi-start) >> shift}
}

// first returns the triangle of a mask's lowest bit.
func (g *group) first(mask uint64) uint32 { return g.triangles[bits.TrailingZeros64(mask)%groupSize] }

func (g *group) meeting(c cells) uint64 {
	return g.x.meeting(c.x) & g.y.meeting(c.y) & g.z.meeting(c.z)
}

func (s *sliced) meeting(r run) uint64 {
	return s.begun[r.last%sliceCount] & s.unended[r.first%sliceCount]
}

// add notes a triangle in its first and its last slice. Once all are added, spread notes them in the others.
func (s *sliced) add(r run, bit uint64) {
	s.begun[r.first%sliceCount] |= bit
	s.unended[r.last%sliceCount] |= bit
}

func (s *sliced) spread() {
	var begun, unended uint64
	for i := range sliceCount {
		begun |= s.begun[i]
		unended |= s.unended[sliceCount-1-i]
		s.begun[i], s.unended[sliceCount-1-i] = begun, unended
	}
}
