package impact

import (
	"iter"

	"github.com/racekit-go/racekit/sim"
)

// Mesh stands in a [Touch] for the second box.
const Mesh = -1

// Touch is a contact that pushed.
type Touch struct {
	A, B    int      // the boxes' numbers
	Point   sim.Vec3 // m
	Speed   float64  // m/s at which they closed
	Impulse sim.Vec3 // N·s given to A, and taken from B

	OnBelly, OnRoof bool // of A
	Reset           bool // the mesh's material
}

// Touches returns those of the step, once it is finished.
func (s *Solver) Touches() iter.Seq[Touch] {
	return func(yield func(Touch) bool) {
		for i := range s.manifolds {
			if t, pushed := s.touch(&s.manifolds[i]); pushed && !yield(t) {
				return
			}
		}
	}
}

func (s *Solver) touch(m *manifold) (t Touch, pushed bool) {
	var arm, rub sim.Vec3
	push := 0.0
	for i := range m.points[:m.count] {
		p := &m.points[i]
		push += p.push
		arm, rub = arm.AddScaled(p.arm, p.push), rub.Add(p.rub)
	}
	if push <= 0 {
		return t, false
	}
	t = Touch{
		A: m.a.Number, B: m.b.Number,
		Point: m.a.Pos.AddScaled(arm, 1/push), Speed: m.closing, Impulse: rub.AddScaled(m.normal, push),
		OnBelly: m.local.Z > level, OnRoof: m.local.Z < -level, Reset: m.reset,
	}
	if m.b == &s.ground {
		t.B = Mesh
	}
	return t, true
}
