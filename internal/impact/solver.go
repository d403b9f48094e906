package impact

import (
	"slices"

	"github.com/racekit-go/racekit/sim"
)

// Rounds is how often in a step contacts are sought and solved: one contact can turn a box into another.
const Rounds = 3

const (
	passes = 4 // over the contacts, in each round
	// A box has room for this many manifolds, and for fewer of them in each round.
	manifoldsEach, manifoldsARound = 12, 6
	// alike is the cosine within which two normals share a manifold.
	alike = 0.995
	// slop is the overlap, in metres, that is left alone, so that a resting contact lasts.
	slop = 0.005
	// fastestEase is how far a box is moved out of an overlap in a step, in metres.
	fastestEase = 0.06
)

// Solver holds the contacts of one step. The zero Solver has room for no box.
type Solver struct {
	manifolds []manifold
	solved    int // how many of them are from earlier rounds
	ground    Box // stands for the mesh, and never moves
}

// Reserve makes room for a number of boxes, so that no step allocates.
func (s *Solver) Reserve(boxes int) { s.manifolds = slices.Grow(s.manifolds[:0], boxes*manifoldsEach) }

// Begin forgets the last step.
func (s *Solver) Begin() {
	s.manifolds, s.solved = s.manifolds[:0], 0
	s.ground.Vel, s.ground.Spin = sim.Vec3{}, sim.Vec3{} // which only a NaN can have changed
}

// Idle reports whether nothing touches.
func (s *Solver) Idle() bool { return len(s.manifolds) == 0 }

// manifoldFor returns the manifold that a contact belongs in. It returns nil if an
// earlier round has dealt with the contact, or if the box has too many that matter more.
func (s *Solver) manifoldFor(a, b *Box, sw *sweep) *manifold {
	urgency := -sw.gap - sw.normal.Dot(sw.motion)
	var least *manifold
	fresh := 0
	for i, left := len(s.manifolds)-1, a.manifolds; left > 0; i-- {
		m := &s.manifolds[i]
		if m.a != a {
			continue
		}
		left--
		switch same := m.b == b && m.local.Dot(sw.normal) > alike; {
		case same && i < s.solved:
			return nil
		case same:
			m.urgency = max(m.urgency, urgency)
			return m
		case i >= s.solved && m.b == b:
			fresh++
			if least == nil || m.urgency < least.urgency {
				least = m
			}
		}
	}
	m := least
	if fresh < manifoldsARound && a.manifolds < manifoldsEach {
		a.manifolds++
		s.manifolds = s.manifolds[:len(s.manifolds)+1]
		m = &s.manifolds[len(s.manifolds)-1]
	} else if least == nil || least.urgency >= urgency {
		return nil
	}
	m.a, m.b = a, b
	m.local, m.between = sw.normal, sim.Vec3{}
	m.urgency = urgency
	m.reset, m.resting = false, false
	m.count = 0
	return m
}

// Solve changes the boxes' motion so that none goes into what it has met, and marks those that this leaves Unswept.
func (s *Solver) Solve() {
	kept := s.solved
	for i := s.solved; i < len(s.manifolds); i++ {
		m := &s.manifolds[i]
		if m.count == 0 {
			m.a.manifolds--
			continue
		}
		m.prepare()
		if kept < i {
			s.manifolds[kept] = *m
		}
		kept++
	}
	s.manifolds, s.solved = s.manifolds[:kept], kept
	s.iterate()
	for i := range s.manifolds {
		s.manifolds[i].a.review()
		s.manifolds[i].b.review()
	}
}

// iterate is the method of sequential impulses. It passes over a manifold that has settled, until one of its boxes is jolted.
func (s *Solver) iterate() {
	for range passes {
		// The mesh's manifolds were found first, and have the last word.
		for i := len(s.manifolds) - 1; i >= 0; i-- {
			m := &s.manifolds[i]
			if m.jolts == m.a.jolts+m.b.jolts {
				continue
			}
			m.jolts = m.a.jolts + m.b.jolts
			if m.solve() {
				m.a.jolts++
				if m.b != &s.ground {
					m.b.jolts++
				}
			}
		}
	}
}

// Separate works out how to move the boxes out of any overlap. That gives them no speed, so nothing is flung out.
func (s *Solver) Separate() {
	for range 2 {
		for i := len(s.manifolds) - 1; i >= 0; i-- {
			m := &s.manifolds[i]
			a, b := m.a, m.b
			depth := -lookOut
			for j := range m.points[:m.count] {
				p := &m.points[j]
				depth = max(depth, float64(-(p.allowed+m.parting(p))*sim.Dt))
			}
			if ease := min(depth-slop, fastestEase) - a.shift.Sub(b.shift).Dot(m.normal); ease > 0 {
				ease /= a.PerMass + b.PerMass
				a.shift, b.shift = a.shift.AddScaled(m.normal, ease*a.PerMass), b.shift.AddScaled(m.normal, -ease*b.PerMass)
			}
		}
	}
}

// Finish takes away the speed with which the boxes closed their gaps, now that they have moved, so that a blow lasts one step.
func (s *Solver) Finish() {
	for i := range s.manifolds {
		m := &s.manifolds[i]
		for j := range m.points[:m.count] {
			if p := &m.points[j]; p.push > 0 && p.allowed > 0 {
				p.allowed, m.jolts = 0, -1
			}
		}
	}
	s.iterate()
	for i := range s.manifolds {
		m := &s.manifolds[i]
		m.slide()
		m.a.limit()
		m.b.limit()
	}
}
