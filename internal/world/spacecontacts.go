package world

import (
	"slices"

	"github.com/racekit-go/racekit/internal/impact"
	"github.com/racekit-go/racekit/physics"
	"github.com/racekit-go/racekit/sim"
)

// meet finds the contacts along every path that is new.
func (s *Space) meet() {
	unswept := false
	for _, a := range s.solids {
		if a.box.Unswept {
			unswept = true
			s.solver.MeetMesh(&a.box, a.footing.Probe)
			a.from = a.body.Pos.AddScaled(a.box.Vel.Plan(), sim.Dt) // the other end of its path
		}
	}
	if !unswept {
		return
	}
	s.meetPairs()
	for _, a := range s.solids {
		a.box.Unswept = false
	}
}

func (s *Space) meetPairs() {
	s.plan.sortSweep()
	for i, e := range s.plan.sweep {
		if e.actor.Ghost || e.actor.Remote {
			continue
		}
		a := s.solids[e.actor.index]
		for _, next := range s.plan.sweep[i+1:] {
			if next.low > e.high {
				break
			}
			b := s.solids[next.actor.index]
			if b.Ghost || b.Remote || !a.box.Unswept && !b.box.Unswept {
				continue
			}
			// Neither end of their path past each other is further from its middle than half its length.
			path := b.box.Vel.Sub(a.box.Vel).Scale(sim.Dt / 2)
			between, reach := b.box.Pos.Sub(a.box.Pos).Add(path), a.radius+b.radius+path.Len()
			if between.Dot(between) < reach*reach {
				s.solver.MeetBox(&a.box, &b.box)
			}
		}
	}
}

// report appends the step's hits, and tells each actor what its hull touched.
func (s *Space) report(hits []physics.Hit) []physics.Hit {
	first := len(hits)
	for t := range s.solver.Touches() {
		a, other := s.solids[t.A], physics.WallHit
		a.leaning = true
		if t.B == impact.Mesh {
			a.onRoof, a.footing.Reset = a.onRoof || t.OnRoof, a.footing.Reset || t.Reset
			if t.OnBelly {
				continue
			}
		} else {
			other = t.B
			s.solids[other].leaning = true
			a.noteKnock(t.Impulse.Plan())
			s.solids[other].noteKnock(t.Impulse.Plan().Scale(-1))
		}
		i := slices.IndexFunc(hits[first:], func(h physics.Hit) bool { return h.A == t.A && h.B == other })
		if i < 0 {
			i = len(hits) - first
			hits, _ = appendHit(hits, t.A, other, t.Point.Plan())
		}
		hit := &hits[first+i]
		hit.Speed, hit.Impulse = max(hit.Speed, t.Speed), hit.Impulse.Sub(t.Impulse.Plan())
	}
	return hits
}
