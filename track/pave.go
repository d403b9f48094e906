package track

import (
	"iter"
	"math"

	"github.com/racekit-go/racekit/sim"
	"github.com/racekit-go/racekit/sim/mesh"
)

// wallHeight is that of a ribbon's walls in its mesh, in metres.
const wallHeight = 4

// pave builds the mesh of a track made of waypoints. The limits on a layout keep it within those on a mesh.
func (t *Track) pave() {
	p := paver{Track: t}
	p.roads, _, _ = mesh.New(p.lay(p.road))
	t.ground, _, _ = mesh.New(p.lay(func(a, b *node) {
		p.road(a, b)
		p.side(a, b, 1)
		p.side(a, b, -1)
		p.ends(a, b)
	}))
}

// paver turns a ribbon into triangles, a segment at a time.
type paver struct {
	*Track
	roads *mesh.Mesh // the road alone, to tell where another stretch crosses
	made  []mesh.Triangle
}

// lay returns the triangles that a function makes for each segment.
func (p *paver) lay(segment func(a, b *node)) iter.Seq[mesh.Triangle] {
	return func(yield func(mesh.Triangle) bool) {
		for i := range len(p.nodes) - 1 {
			p.made = p.made[:0]
			segment(&p.nodes[i], &p.nodes[i+1])
			for _, triangle := range p.made {
				if !yield(triangle) {
					return
				}
			}
		}
	}
}

// across returns the point of the ground at a node, some metres to the left of the centre line.
func (n *node) across(offset float64) sim.Vec3 {
	pos := n.Pos.AddScaled(n.Direction.Left(), offset/n.Direction.Dot(n.along))
	return sim.Vec3{X: pos.X, Y: pos.Y, Z: n.Height + float64(n.Bank*offset)}
}

// edge is a line along a segment, by its points at the two nodes.
type edge struct{ a, b sim.Vec3 }

func (e edge) lerp(to edge, share float64) edge {
	return edge{e.a.Lerp(to.a, share), e.b.Lerp(to.b, share)}
}

func (e edge) raised(metres float64) edge {
	return edge{e.a.Add(sim.Vec3{Z: metres}), e.b.Add(sim.Vec3{Z: metres})}
}

func (p *paver) road(a, b *node) {
	p.strip(a, b, edge{a.across(-a.Right), b.across(-b.Right)}, edge{a.across(a.Left), b.across(b.Left)}, a.Surface)
}

// side lays what is beyond the road's left edge, for a sign of 1, or its right, for -1. It follows Terrain.
func (p *paver) side(a, b *node, sign float64) {
	beyond := func(n *node, metres float64) sim.Vec3 {
		if sign > 0 {
			return n.across(min(n.Left+metres, n.LeftWall))
		}
		return n.across(-min(n.Right+metres, n.RightWall))
	}
	const toWall = math.MaxFloat32
	road, wall := edge{beyond(a, 0), beyond(b, 0)}, edge{beyond(a, toWall), beyond(b, toWall)}
	// Where another stretch crosses, its road lies just over this verge, and this wall is left out.
	const under, hair = -0.002, 0.02 // m
	sunk, outward := 0.0, wall.a.Sub(a.across(0)).Unit().Scale(hair)
	open := p.crossed(edge{wall.a.Add(outward), wall.b.Add(outward)})
	if open || p.layout.Verge > 2*hair && p.crossed(road.lerp(wall, 0.5)) {
		sunk = under
	}
	var doneA, doneB float64
	extend := func(toA, toB float64, surface Surface) {
		from := edge{beyond(a, doneA), beyond(b, doneB)}
		doneA, doneB = max(doneA, toA), max(doneB, toB)
		p.strip(a, b, from.raised(sunk), edge{beyond(a, doneA), beyond(b, doneB)}.raised(sunk), surface)
	}
	if a.Pit*sign > 0 || b.Pit*sign > 0 {
		island := min(a.Island, b.Island)
		extend(min(a.Kerb, island), min(a.Kerb, island), Kerb)
		extend(island, island, p.layout.Outside)
		extend(math.Abs(a.Pit)+pitMargin, math.Abs(b.Pit)+pitMargin, Tarmac)
	}
	extend(a.Kerb, a.Kerb, Kerb)
	extend(toWall, toWall, p.layout.Outside)
	if !open {
		p.quad(wall.raised(sunk), wall.raised(wallHeight), Tarmac)
	}
}

// crossed reports whether a wall on an edge would be in the way of a car on some stretch of road.
func (p *paver) crossed(e edge) bool {
	const samples, headroom = 6, 2.5 // and m
	for i := range samples + 1 {
		at := e.a.Lerp(e.b, float64(float64(i)/samples))
		if _, found := p.roads.Ray(at.Add(sim.Vec3{Z: wallHeight}), at.Add(sim.Vec3{Z: -headroom})); found {
			return true
		}
	}
	return false
}

// ends closes an open road, if a node is at an end of one.
func (p *paver) ends(a, b *node) {
	for _, n := range [...]*node{a, b} {
		if p.layout.Open && (n == &p.nodes[0] || n == &p.nodes[len(p.nodes)-1]) {
			foot := edge{n.across(n.LeftWall), n.across(-n.RightWall)}
			p.quad(foot, foot.raised(wallHeight), Tarmac)
		}
	}
}

// strip lays the ground between two edges. Where the banking changes it is twisted,
// and is cut lengthways so that its triangles do not make a washboard.
func (p *paver) strip(a, b *node, from, to edge, surface Surface) {
	if from == to {
		return
	}
	const fold, mostPieces, mostQuads = 0.01, 8, 13 // the change of slope between triangles; and for a segment, with no cuts
	affordable := float64(min(mostPieces, mesh.MaxTriangles/(2*mostQuads*len(p.nodes))))
	twist := math.Abs(b.Bank-a.Bank) * to.a.Sub(from.a).Len() * a.perMetre
	pieces := sim.Clamp(math.Ceil(twist/fold), 1, affordable)
	last := from
	for piece := 1.0; piece < pieces; piece++ {
		next := from.lerp(to, piece/pieces)
		p.quad(last, next, surface)
		last = next
	}
	p.quad(last, to, surface)
}

func (p *paver) quad(from, to edge, surface Surface) {
	p.made = append(p.made,
		mesh.Triangle{Corners: [3]sim.Vec3{from.a, from.b, to.b}, Material: surface.Material()},
		mesh.Triangle{Corners: [3]sim.Vec3{from.a, to.b, to.a}, Material: surface.Material()})
}
