package impact

import "github.com/racekit-go/racekit/sim"

// A box slides along walls and other boxes, and over its belly, but comes to rest on its roof or its side.
const slidingFriction, restingFriction = 0.08, 0.6

// pressure returns the sum of the points' pushes in N·s, and the arm from a's centre of mass to where it acts.
func (m *manifold) pressure() (push float64, arm sim.Vec3) {
	for i := range m.points[:m.count] {
		p := &m.points[i]
		push, arm = push+p.push, arm.AddScaled(p.arm, p.push)
	}
	if push > 0 {
		arm = arm.Scale(1 / push)
	}
	return push, arm
}

// slide applies the friction of a contact that is not resting. That is so slight that once will do.
func (m *manifold) slide() {
	if push, arm := m.pressure(); push > 0 && !m.resting {
		m.points[0].rub = m.rub(arm, sim.Vec3{}, float64(slidingFriction*push))
	}
}

// rub applies Coulomb friction at the end of an arm, given the N·s applied there so far and the most that there may be. It returns what it added.
func (m *manifold) rub(arm, sofar sim.Vec3, most float64) sim.Vec3 {
	a, b := m.a, m.b
	armB := arm.Add(m.between)
	slide := a.Vel.Add(a.Spin.Cross(arm)).Sub(b.Vel).Sub(b.Spin.Cross(armB))
	slide = slide.AddScaled(m.normal, -slide.Dot(m.normal))
	square := slide.Dot(slide)
	give := float64(square*(a.PerMass+b.PerMass)) + a.giveAbout(arm.Cross(slide))
	if b.PerMass > 0 {
		give += b.giveAbout(armB.Cross(slide))
	}
	total := sofar
	if give > 0 {
		total = total.AddScaled(slide, -square/give)
	}
	rub := shortened(total, most).Sub(sofar)
	a.Vel, a.Spin = a.Vel.AddScaled(rub, a.PerMass), a.Spin.Add(a.turnFrom(arm.Cross(rub)))
	if b.PerMass > 0 {
		b.Vel, b.Spin = b.Vel.AddScaled(rub, -b.PerMass), b.Spin.Sub(b.turnFrom(armB.Cross(rub)))
	}
	return rub
}
