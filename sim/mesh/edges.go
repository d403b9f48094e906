package mesh

import (
	"cmp"
	"math"
	"slices"

	"github.com/racekit-go/racekit/sim"
)

// flat is the sine of 5°. An edge stands out if the surface falls away from it by more than that.
const flat = 0.0871557

const allEdges = 0b111

// markFolds marks the edges that stand out, judging each by the triangles that share both its ends.
func (s *shape) markFolds(triangles []triangle) {
	// Each edge is listed under its lower end, by a counting sort.
	starts := make([]uint32, len(s.points)+2)
	for _, f := range s.faces {
		starts[f.corners[0]+2] += 2
		starts[f.corners[1]+2]++
	}
	for i := 1; i < len(starts); i++ {
		starts[i] += starts[i-1]
	}
	edges := make([]sharedEdge, 3*len(s.faces))
	for i, f := range s.faces {
		triangles[i].convex = [2]uint8{allEdges, allEdges}
		a, b, c := f.corners[0], f.corners[1], f.corners[2]
		for number, ends := range [...][3]uint32{{a, b, c}, {b, c, a}, {a, c, b}} {
			edges[starts[ends[0]+1]] = sharedEdge{ends[1], ends[2], uint32(i), uint8(number)}
			starts[ends[0]+1]++
		}
	}
	for from := range s.points {
		s.markFan(triangles, s.points[from].units(), edges[starts[from]:starts[from+1]])
	}
}

// sharedEdge is one triangle's edge from some point.
type sharedEdge struct {
	to, opposite uint32 // points
	triangle     uint32
	number       uint8
}

// markFan marks the edges that leave one point.
func (s *shape) markFan(triangles []triangle, from sim.Vec3, edges []sharedEdge) {
	const mostNeighbours = 8 // on each hand in the list, which keeps a heap of triangles from taking quadratic time
	slices.SortStableFunc(edges, func(e, f sharedEdge) int { return cmp.Compare(e.to, f.to) })
	for i, e := range edges {
		t := &triangles[e.triangle]
		along := s.points[e.to].units().Sub(from)
		for j := max(i-mostNeighbours, 0); j < min(i+mostNeighbours+1, len(edges)); j++ {
			if j == i || edges[j].to != e.to {
				continue
			}
			// Crossing with the edge turns both triangles by a right angle about it, and leaves only what is square to it.
			own := along.Cross(s.points[e.opposite].units().Sub(from)).Unit()
			toOther := s.points[edges[j].opposite].units().Sub(from)
			other := along.Cross(toOther)
			rise := own.Dot(toOther) * along.Len() / other.Len() // the sine of the other's angle to the front
			if e.number == 2 {                                   // which runs against the order of the corners
				rise = -rise
			}
			goesOn := math.Abs(rise) <= flat && own.Dot(other) < 0
			if goesOn || rise > flat {
				t.convex[0] &^= 1 << e.number
			}
			if goesOn || rise < -flat {
				t.convex[1] &^= 1 << e.number
			}
		}
	}
}

// markSeams unmarks the edges beyond which the ground goes on though no triangle shares
// them: at a T-junction, where two pieces overlap, and where a ramp stands on a floor.
func (m *Mesh) markSeams() {
	// A heap of triangles that all overlap would take quadratic time. Past this budget, edges stay as markFolds left them.
	const stepsEach, stepsSpare = 1000, 1 << 20
	steps := stepsEach*int64(len(m.triangles)) + stepsSpare
	for i := range m.triangles {
		t := &m.triangles[i]
		if t.convex == [2]uint8{} {
			continue
		}
		corners, front := [...]sim.Vec3{t.a.units(), t.b.units(), t.c.units(), t.a.units()}, t.normal().Unit()
		for side, up := range [...]sim.Vec3{front, front.Scale(-1)} {
			for edge := range 3 {
				from, to := corners[edge], corners[edge+1]
				if t.convex[side]>>edge&1 != 0 && steps > 0 && m.goesOn(from, to, to.Sub(from).Cross(front).Unit(), up, &steps) {
					t.convex[side] &^= 1 << edge
				}
			}
		}
	}
}

// goesOn reports whether, all along an edge, there is ground just outside it that is level with it or rises from it.
func (m *Mesh) goesOn(from, to, out, up sim.Vec3, steps *int64) bool {
	const beyond, above, below = 0.01 * perMetre, 0.05 * perMetre, 0.005 * perMetre
	for _, share := range [...]float64{0.5, 0.05, 0.95, 0.27, 0.73} {
		at := from.Lerp(to, share).AddScaled(out, beyond)
		var r ray
		r.aim(at.AddScaled(up, above), at.AddScaled(up, -below))
		*steps -= int64(m.trace(&r))
		if hit, found := m.hit(&r); !found || hit.Normal.Dot(out) > flat {
			return false
		}
	}
	return true
}
