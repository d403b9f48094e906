package mesh

import (
	"iter"
	"sync/atomic"

	"github.com/racekit-go/racekit/sim"
)

// MaxTriangles is the most that [New] takes, counting those that it drops.
const MaxTriangles = 4_000_000

const maxMaterials = 256

// Mesh is a set of triangles, with an index of where they are. It never changes, and is safe for concurrent use.
type Mesh struct {
	triangles []triangle // in the order of the tree's leaves
	nodes     []node
	materials []Material
	origin    sim.Vec3 // of the grid, in metres
	hash      string
	// skies holds a sky for each side of each triangle. Probes fill it in as they go, and it changes no result.
	skies []atomic.Uint32
}

// Triangle is a piece of ground or wall. Its corners may go round either way.
type Triangle struct {
	Corners  [3]sim.Vec3 // m
	Material Material
}

// Material is what a triangle is to a car. The Material method of a track.Surface gives the usual ones.
type Material struct {
	Friction float32 // grip as a share of tarmac's, from 0 to 10
	Drag     float32 // rolling resistance as a share of the load, from 0 to 10
	Surface  uint8   // a track.Surface
	Reset    bool    // touching it respawns the car
}

// triangle is a Triangle as a mesh keeps it, in 40 bytes.
type triangle struct {
	a, b, c  point
	material uint8
	// convex has a bit for each edge that stands out: ab, bc and ca. The first is for the
	// front, from which the corners go anticlockwise, and the second for the back.
	convex [2]uint8
}

func (t *triangle) bounds() bounds {
	return bounds{
		point{min(t.a.x, t.b.x, t.c.x), min(t.a.y, t.b.y, t.c.y), min(t.a.z, t.b.z, t.c.z)},
		point{max(t.a.x, t.b.x, t.c.x), max(t.a.y, t.b.y, t.c.y), max(t.a.z, t.b.z, t.c.z)},
	}
}

// normal points out of the front, and is twice the area long.
func (t *triangle) normal() sim.Vec3 {
	a := t.a.units()
	return t.b.units().Sub(a).Cross(t.c.units().Sub(a))
}

// Hash identifies the triangles and their materials, whatever their order and winding. It is a SHA-256, in hexadecimal.
func (m *Mesh) Hash() string { return m.hash }

// Len returns the number of triangles.
func (m *Mesh) Len() int { return len(m.triangles) }

// Bounds returns the lowest and the highest corner of the box that holds the mesh.
func (m *Mesh) Bounds() (lo, hi sim.Vec3) {
	if len(m.nodes) == 0 {
		return lo, hi
	}
	return m.metres(m.nodes[0].lo), m.metres(m.nodes[0].hi)
}

// Triangles returns them all. [New] builds the same mesh from them.
func (m *Mesh) Triangles() iter.Seq[Triangle] {
	return func(yield func(Triangle) bool) {
		for i := range m.triangles {
			if !yield(m.triangle(&m.triangles[i])) {
				return
			}
		}
	}
}

func (m *Mesh) triangle(t *triangle) Triangle {
	return Triangle{[3]sim.Vec3{m.metres(t.a), m.metres(t.b), m.metres(t.c)}, m.materials[t.material]}
}

func (m *Mesh) metres(p point) sim.Vec3 { return m.origin.AddScaled(p.units(), unit) }

// units is the inverse of metres, without rounding.
func (m *Mesh) units(v sim.Vec3) sim.Vec3 { return v.Sub(m.origin).Scale(perMetre) }
