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
	push, arm := m.pressure()
	if push <= 0 {
		return t, false
	}
	impulse := m.normal.Scale(push)
	for i := range m.points[:m.count] {
		impulse = impulse.Add(m.points[i].rub)
	}
	t = Touch{
		A: m.a.Number, B: m.b.Number,
		Point: m.a.Pos.Add(arm), Speed: m.closing, Impulse: impulse,
		OnBelly: m.local.Z > level, OnRoof: m.local.Z < -level, Reset: m.reset,
	}
	if m.b == &s.ground {
		t.B = Mesh
	}
	return t, true
}
