package stunt

import (
	"math"

	"github.com/racekit-go/racekit/sim"
	"github.com/racekit-go/racekit/sim/mesh"
)

// Materials are what a track is made of.
type Materials struct{ Road, Shortcut, Barrier, Floor mesh.Material }

// barrierHeight is in metres.
const barrierHeight = 1.8

// Triangles returns the roads, a barrier along each side of them, and a floor at height 0 that reaches far beyond.
func (d *Design) Triangles(m Materials) []mesh.Triangle {
	const (
		beyond = 200    // m
		sunk   = -0.002 // m, so that the line's surface is on top at a junction
	)
	p := paver{barrier: m.Barrier}
	p.road(d.Line, d.Shortcut, m.Road, 0)
	p.road(d.Shortcut, d.Line, m.Shortcut, sunk)

	var low, high sim.Vec3
	for _, s := range d.Line {
		low.X, low.Y = min(low.X, s.Pos.X-beyond), min(low.Y, s.Pos.Y-beyond)
		high.X, high.Y = max(high.X, s.Pos.X+beyond), max(high.Y, s.Pos.Y+beyond)
	}
	p.quad(edge{low, sim.Vec3{X: high.X, Y: low.Y}}, edge{sim.Vec3{X: low.X, Y: high.Y}, high}, m.Floor)
	return p.made
}

type paver struct {
	made    []mesh.Triangle
	barrier mesh.Material
}

// edge is a line along the road, from one station to the next.
type edge struct{ a, b sim.Vec3 }

func (e edge) at(share float64) sim.Vec3 { return e.a.Lerp(e.b, share) }

func (s *Station) left() sim.Vec3 { return s.Up.Cross(s.along).Unit() }

func (p *paver) road(road, other []Station, surface mesh.Material, lift float64) {
	for i := 1; i < len(road); i++ {
		a, b := &road[i-1], &road[i]
		if a.Gap {
			continue
		}
		side := func(share float64) edge { // from -0.5 on the right to 0.5 on the left
			across := func(s *Station) sim.Vec3 {
				return s.Pos.AddScaled(s.left(), float64(share*s.Width)).Add(sim.Vec3{Z: lift})
			}
			return edge{across(a), across(b)}
		}
		count := strips(a, b)
		for strip := 0.0; strip < count; strip++ {
			p.quad(side(strip/count-0.5), side((strip+1)/count-0.5), surface)
		}
		for _, foot := range [...]edge{side(-0.5), side(0.5)} {
			from, to := 0.0, 1.0
			if a.junction || b.junction {
				from, to = uncovered(foot, other)
			}
			if from < to {
				top := edge{foot.a.AddScaled(a.Up, barrierHeight), foot.b.AddScaled(b.Up, barrierHeight)}
				p.quad(edge{foot.at(from), foot.at(to)}, edge{top.at(from), top.at(to)}, p.barrier)
			}
		}
	}
}

// strips returns how many lengthways strips a twisted piece of road needs for its triangles not to make a washboard.
func strips(a, b *Station) float64 {
	const bump, most = 0.004, 14 // m
	twist := math.Abs(b.left().Dot(a.Up) - a.left().Dot(b.Up))
	return sim.Clamp(math.Ceil(twist*a.Width/(8*bump)), 1, most)
}

func (p *paver) quad(from, to edge, m mesh.Material) {
	p.made = append(p.made,
		mesh.Triangle{Corners: [3]sim.Vec3{from.a, from.b, to.b}, Material: m},
		mesh.Triangle{Corners: [3]sim.Vec3{from.a, to.b, to.a}, Material: m})
}

// uncovered returns the part of an edge that is not on a road, as shares of the way along it.
func uncovered(e edge, road []Station) (from, to float64) {
	const halvings = 8
	startsOn := covers(road, e.a)
	if startsOn == covers(road, e.b) {
		if startsOn {
			return 0, 0
		}
		return 0, 1
	}
	from, to = 0, 1
	for range halvings {
		if middle := float64((from + to) / 2); covers(road, e.at(middle)) == startsOn {
			from = middle
		} else {
			to = middle
		}
	}
	if startsOn {
		return from, 1
	}
	return 0, to
}

// covers reports whether a point is on a road at one of its junctions.
func covers(road []Station, p sim.Vec3) bool {
	const overlap = 0.05 // m, so that the two roads' barriers cross and leave no slit
	for i := 1; i < len(road); i++ {
		if a, b := &road[i-1], &road[i]; a.junction || b.junction {
			chord := b.Pos.Sub(a.Pos)
			nearest := a.Pos.AddScaled(chord, sim.Clamp(p.Sub(a.Pos).Dot(chord)/chord.Dot(chord), 0, 1))
			if p.Sub(nearest).Len() < float64(a.Width/2)-overlap {
				return true
			}
		}
	}
	return false
}
