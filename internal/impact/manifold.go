package impact

import "github.com/racekit-go/racekit/sim"

// manifold is where a box touches another, or those triangles of the mesh that face one way.
type manifold struct {
	a, b    *Box     // b is the solver's ground for the mesh
	normal  sim.Vec3 // from b to a
	local   sim.Vec3 // the same in a's frame
	between sim.Vec3 // m from b's centre of mass to a's, when they meet
	resting bool     // the box lies on the ground, on its roof or its side
	reset   bool     // the mesh's material
	urgency float64  // m by which they would overlap after the step
	closing float64  // m/s, the most at any point that is about to touch
	jolts   int      // the sum of the boxes' when it was last solved

	// While points are offered, these are the deepest, and the furthest towards each corner of the box's face.
	spots  [5]spot
	count  int
	points [5]point
}

// spot is a candidate for a point.
type spot struct {
	at         sim.Vec3 // from the centre of box a, in its frame
	gap, score float64
}

// point is one point of contact.
type point struct {
	arm            sim.Vec3 // from a's centre of mass
	leverA, leverB sim.Vec3 // the moment of a unit push on each box
	turnA, turnB   sim.Vec3 // the spin that it gives
	mass           float64  // kg that the push works against
	allowed        float64  // m/s at which the point may close; negative if it has to be moved out
	push           float64  // N·s so far
	rub            sim.Vec3 // N·s of friction so far
}

// offer keeps a point if it is the best yet for any of the spots. It takes the point's place across the box's face too.
func (m *manifold) offer(at sim.Vec3, along, across, gap float64) {
	m.consider(0, at, gap, -gap)
	m.consider(1, at, gap, along+across-gap)
	m.consider(2, at, gap, along-across-gap)
	m.consider(3, at, gap, across-along-gap)
	m.consider(4, at, gap, -along-across-gap)
	m.count++
}

func (m *manifold) consider(i int, at sim.Vec3, gap, score float64) {
	if s := &m.spots[i]; m.count == 0 || score > s.score {
		s.at = at
		s.gap, s.score = gap, score
	}
}

// prepare makes points of the spots that differ.
func (m *manifold) prepare() {
	a, b := m.a, m.b
	m.normal = a.frame.Out(m.local)
	m.count, m.closing = 0, 0
	m.jolts = -1
	for i := range m.spots {
		if m.repeats(i) {
			continue
		}
		spot, p := &m.spots[i], &m.points[m.count]
		m.count++
		*p = point{}
		p.arm, p.allowed = a.frame.Out(spot.at.Add(sim.Vec3{Z: a.Rise})), float64(spot.gap*sim.TickRate)
		p.leverA = p.arm.Cross(m.normal)
		p.turnA = a.turnFrom(p.leverA)
		if b.PerMass > 0 {
			p.leverB = p.arm.Add(m.between).Cross(m.normal)
			p.turnB = b.turnFrom(p.leverB)
		}
		p.mass = 1 / (a.PerMass + b.PerMass + p.leverA.Dot(p.turnA) + p.leverB.Dot(p.turnB))
		if closing := -m.parting(p); closing > p.allowed {
			m.closing = max(m.closing, closing)
		}
	}
}

// repeats reports whether a spot is as good as one before it.
func (m *manifold) repeats(i int) bool {
	const near = 0.05 // m
	for j := range i {
		if between := m.spots[i].at.Sub(m.spots[j].at); between.Dot(between) < near*near {
			return true
		}
	}
	return false
}

// parting returns the speed at which a point opens.
func (m *manifold) parting(p *point) float64 {
	return m.a.Vel.Sub(m.b.Vel).Dot(m.normal) + m.a.Spin.Dot(p.leverA) - m.b.Spin.Dot(p.leverB)
}

// A manifold has settled when a pass changes no point's speed by more than these, in m/s.
const slidingSettled, restingSettled = 0.03, 0.002

// solve pushes at each point until it closes no faster than it may, and reports whether that changed much.
// A push only ever opposes closing and friction only sliding, so neither adds energy.
func (m *manifold) solve() bool {
	settled := slidingSettled
	if m.resting {
		settled = restingSettled
	}
	a, b := m.a, m.b
	changed := false
	for i := range m.points[:m.count] {
		p := &m.points[i]
		excess := -m.parting(p)
		if p.allowed > 0 {
			excess -= p.allowed
		}
		if excess <= 0 && p.push == 0 {
			continue
		}
		push := max(float64(excess*p.mass), -p.push)
		p.push += push
		a.Vel, a.Spin = a.Vel.AddScaled(m.normal, push*a.PerMass), a.Spin.AddScaled(p.turnA, push)
		b.Vel, b.Spin = b.Vel.AddScaled(m.normal, -push*b.PerMass), b.Spin.AddScaled(p.turnB, -push)
		change, least := float64(push*push), settled*p.mass
		if m.resting {
			rub := m.rub(p.arm, p.rub, float64(restingFriction*p.push))
			p.rub, change = p.rub.Add(rub), change+rub.Dot(rub)
		}
		changed = changed || change > least*least
	}
	return changed
}
