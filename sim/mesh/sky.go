package mesh

import (
	"math"

	"github.com/racekit-go/racekit/sim"
)

// The sky is open over a side of a triangle if no other comes into the prism that stands on it. A ray that stays
// within that prism can then hit nothing else first, which spares most wheels, on most steps, any search at all.
const (
	skyHeight = 1.5 * perMetre
	// skyInset is how far inside the prism such a ray must keep, in skins. It outweighs every other tolerance here.
	skyInset = 8

	skyKnown, skyOpen = 1, 2 // a side's bits
	skiesPerWord      = 8
)

// clearing is a side of a triangle with open sky. The zero clearing catches nothing.
type clearing struct {
	normal   sim.Vec3
	level    float64
	a        sim.Vec3
	toB, toC sim.Vec3
	inset    float64 // the least weight that any corner may have
	material Material
}

// catches returns the share of a ray at which it hits the triangle, if both its ends are well inside the prism.
// The arithmetic is that of ray.try, so the bits are the same.
func (c *clearing) catches(from, to sim.Vec3) (share float64, ok bool) {
	before, after := c.normal.Dot(from)-c.level, c.normal.Dot(to)-c.level
	if !(before > 0 && before < skyHeight && after < 0) {
		return 0, false
	}
	from, to = from.Sub(c.a), to.Sub(c.a)
	fromB, fromC := c.toB.Dot(from), c.toC.Dot(from)
	toB, toC := c.toB.Dot(to), c.toC.Dot(to)
	most := 1 - c.inset
	return before / (before - after), fromB > c.inset && fromC > c.inset && fromB+fromC < most && toB > c.inset && toC > c.inset && toB+toC < most
}

// remember makes a clearing of the side that a ray has hit, if the sky is open there.
func (p *Probe) remember(c *clearing, r *ray) {
	t := p.planeOf(r.triangle)
	side := math.Copysign(1, t.normal.Dot(r.normal))
	if !p.mesh.skyIsOpen(t, side) {
		return
	}
	c.normal, c.level = r.normal, float64(t.level*side)
	c.a = t.a
	c.toB, c.toC = t.toB, t.toC
	c.inset, c.material = float64(-skyInset*t.margin), p.mesh.materials[t.triangle.material]
}

// skyIsOpen takes a side, which is 1 for the front or -1. It works out each answer once for all the mesh's probes.
func (m *Mesh) skyIsOpen(t *plane, side float64) bool {
	word, shift := &m.skies[t.index/skiesPerWord], t.index%skiesPerWord*4
	if side < 0 {
		shift += 2
	}
	sky := word.Load() >> shift
	if sky&skyKnown == 0 {
		sky = skyKnown
		if !m.overhung(t, t.normal.Scale(side)) {
			sky |= skyOpen
		}
		word.Or(sky << shift)
	}
	return sky&skyOpen != 0
}

// overhung reports whether any other triangle may come into the prism on a side.
func (m *Mesh) overhung(t *plane, up sim.Vec3) (found bool) {
	const beyond = skyInset * skin // above and below the prism
	own, box := t.triangle.cornersFrom(t.a), t.triangle.bounds()
	spare := sim.Vec3{X: 2 * beyond, Y: 2 * beyond, Z: 2 * beyond}
	lo, hi := box.lo.units().Sub(spare), box.hi.units().Add(spare)
	box = between(lo, hi)
	top := between(lo.AddScaled(up, skyHeight), hi.AddScaled(up, skyHeight))
	box.join(&top)
	m.search(func(b *bounds) bool { return b.meets(&box) }, func(first, end uint32) bool {
		for i := first; i < end && !found; i++ {
			if bounds := m.triangles[i].bounds(); i == t.index || !bounds.meets(&box) {
				continue
			}
			other := m.triangles[i].cornersFrom(t.a)
			lowest, highest := other.along(up)
			found = highest > -beyond && lowest < skyHeight+beyond && !own.edgeParts(&other, up) && !other.edgeParts(&own, up)
		}
		return !found
	})
	return found
}

// corners are a triangle's, from some origin.
type corners [3]sim.Vec3

func (t *triangle) cornersFrom(origin sim.Vec3) corners {
	return corners{t.a.units().Sub(origin), t.b.units().Sub(origin), t.c.units().Sub(origin)}
}

func (c *corners) along(axis sim.Vec3) (lo, hi float64) {
	first, second := axis.Dot(c[0]), axis.Dot(c[1])
	third := axis.Dot(c[2])
	return min(first, second, third), max(first, second, third)
}

// edgeParts reports whether, seen along a direction, one of the triangle's edges keeps it from overlapping another by more than the skin.
func (c *corners) edgeParts(other *corners, direction sim.Vec3) bool {
	for i := range c {
		axis := c[(i+1)%len(c)].Sub(c[i]).Cross(direction)
		length := axis.Len()
		lo, hi := c.along(axis)
		otherLo, otherHi := other.along(axis)
		if length > 1 && min(hi-otherLo, otherHi-lo) <= skin*length {
			return true
		}
	}
	return false
}
