package mesh

import (
	"github.com/racekit-go/racekit/sim"
)

// The sky is open over a part of a triangle if no other comes into the prism that stands on that part. A ray that stays
// within the prism can then hit nothing else first, which spares most wheels, on most steps, any search at all.
const (
	skyHeight = 1.5 * perMetre
	// skyInset is how far inside the prism such a ray must keep, in skins. It outweighs every other tolerance here.
	skyInset = 8

	skyBits      = 4
	skiesPerWord = 32 / skyBits
)

// sky says how much of one side of a triangle is open: all of it, or less and less of its middle, as where a wall leans over an edge.
type sky uint32

const (
	skyUnknown sky = 0
	skyOpen    sky = 1
	skyClosed  sky = 1<<skyBits - 1
)

// border returns the least weight that any corner has in the open part.
func (s sky) border() float64 {
	const step = 1.0 / 640
	if s == skyClosed {
		return 1
	}
	return float64(float64((s-skyOpen)*(s-skyOpen)) * step)
}

// catches returns the share of a ray at which it hits the triangle, if both its ends are well inside the prism.
// The arithmetic is that of ray.try, so the bits are the same.
func (p *plane) catches(from, to sim.Vec3) (share float64, ok bool) {
	before, after := p.normal.Dot(from)-p.level, p.normal.Dot(to)-p.level
	if !(before > 0 && before < skyHeight && after < 0) {
		return 0, false
	}
	from, to = from.Sub(p.a), to.Sub(p.a)
	fromB, fromC := p.toB.Dot(from), p.toC.Dot(from)
	toB, toC := p.toB.Dot(to), p.toC.Dot(to)
	most := 1 - p.inset
	return before / (before - after), fromB > p.inset && fromC > p.inset && fromB+fromC < most && toB > p.inset && toC > p.inset && toB+toC < most
}

// report fills in the hit of a wheel that stands on the plane.
func (p *plane) report(hit *Hit, share float64) {
	hit.Share, hit.Normal = share, p.normal
	hit.Material = p.material
}

// standOn readies a plane to catch rays on the side that has a normal. Which way a plane faces changes no ray's hit.
func (m *Mesh) standOn(t *plane, normal sim.Vec3) {
	if t.normal != normal {
		t.normal, t.level = normal, -t.level
		t.side ^= 1
	}
	t.inset = m.skyOver(t).border() - float64(skyInset*t.margin)
	t.material = m.materials[t.triangle.material]
}

// skyOver works out each answer once for all the mesh's probes.
func (m *Mesh) skyOver(t *plane) sky {
	place := 2*t.index + uint32(t.side)
	word, shift := &m.skies[place/skiesPerWord], place%skiesPerWord*skyBits
	found := sky(word.Load()>>shift) & skyClosed
	if found == skyUnknown {
		found = m.surveySky(t)
		word.Or(uint32(found) << shift)
	}
	return found
}

// surveySky narrows the prism on a plane until no other triangle comes into it by more than the skin.
func (m *Mesh) surveySky(t *plane) sky {
	const beyond = skyInset * skin // above and below the prism
	up, box := t.normal, t.triangle.bounds()
	spare := sim.Vec3{X: 2 * beyond, Y: 2 * beyond, Z: 2 * beyond}
	lo, hi := box.lo.units().Sub(spare), box.hi.units().Add(spare)
	box = between(lo, hi)
	top := between(lo.AddScaled(up, skyHeight), hi.AddScaled(up, skyHeight))
	box.join(&top)
	found := skyOpen
	m.search(func(b *bounds) bool { return b.meets(&box) }, func(first, end uint32) bool {
		for i := first; i < end; i++ {
			other := &m.triangles[i]
			if bounds := other.bounds(); i == t.index || !bounds.meets(&box) {
				continue
			}
			var corners [3]sim.Vec3
			for k, corner := range [...]point{other.a, other.b, other.c} {
				fromA := corner.units().Sub(t.a)
				corners[k] = sim.Vec3{X: t.toB.Dot(fromA), Y: t.toC.Dot(fromA), Z: up.Dot(fromA)}
			}
			for found < skyClosed && entersPrism(&corners, found.border()-t.margin, -beyond, skyHeight+beyond) {
				found++
			}
		}
		return found < skyClosed
	})
	return found
}

// entersPrism reports whether any of a triangle is between two heights, where every corner of another has at least
// some weight. Its points have the weights of that one's corners b and c for X and Y, and their height over it for Z.
func entersPrism(corners *[3]sim.Vec3, weight, floor, roof float64) bool {
	walls := [...]struct {
		inward sim.Vec3
		level  float64
	}{
		{sim.Vec3{X: 1}, weight},
		{sim.Vec3{Y: 1}, weight},
		{sim.Vec3{X: -1, Y: -1}, weight - 1},
		{sim.Vec3{Z: 1}, floor},
		{sim.Vec3{Z: -1}, -roof},
	}
	for i := range walls { // most triangles are wholly outside one wall
		w := &walls[i]
		if w.inward.Dot(corners[0]) < w.level && w.inward.Dot(corners[1]) < w.level && w.inward.Dot(corners[2]) < w.level {
			return false
		}
	}
	var room [2][16]sim.Vec3
	polygon := corners[:]
	for i := range walls {
		polygon = appendClipped(room[i%2][:0], polygon, walls[i].inward, walls[i].level)
		if len(polygon) == 0 {
			return false
		}
	}
	return true
}

// appendClipped appends the part of a polygon that is at or past a level along a direction.
func appendClipped(kept, polygon []sim.Vec3, way sim.Vec3, level float64) []sim.Vec3 {
	from := polygon[len(polygon)-1]
	for _, to := range polygon {
		before, after := way.Dot(from)-level, way.Dot(to)-level
		if (before < 0) != (after < 0) {
			kept = append(kept, from.Lerp(to, before/(before-after)))
		}
		if after >= 0 {
			kept = append(kept, to)
		}
		from = to
	}
	return kept
}
