package mesh_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/racekit-go/racekit/sim"
	"github.com/racekit-go/racekit/sim/mesh"
)

var (
	tarmac = mesh.Material{Friction: 1, Drag: 0.012}
	grass  = mesh.Material{Friction: 0.5, Drag: 0.06, Surface: 2}
	lava   = mesh.Material{Friction: 1, Reset: true}
)

func at(x, y, z float64) sim.Vec3 { return sim.Vec3{X: x, Y: y, Z: z} }

func tri(a, b, c sim.Vec3) mesh.Triangle {
	return mesh.Triangle{Corners: [3]sim.Vec3{a, b, c}, Material: tarmac}
}

func quad(a, b, c, d sim.Vec3) []mesh.Triangle { return []mesh.Triangle{tri(a, b, c), tri(d, c, a)} }

func floor(x0, y0, x1, y1, z float64) []mesh.Triangle {
	return quad(at(x0, y0, z), at(x1, y0, z), at(x1, y1, z), at(x0, y1, z))
}

func build(t require.TestingT, parts ...[]mesh.Triangle) *mesh.Mesh {
	m, _, err := mesh.New(slices.Values(slices.Concat(parts...)))
	require.NoError(t, err)
	return m
}

func hillHeight(x, y float64) float64 {
	east, _ := sim.SinCos(float64(x / 17))
	north, _ := sim.SinCos(float64(y / 11))
	return float64(2.5*east) + float64(1.5*north)
}

// hills returns rolling ground of n by n squares, from the origin.
func hills(n int, step float64) (triangles []mesh.Triangle) {
	corner := func(i, j int) sim.Vec3 {
		x, y := float64(float64(i)*step), float64(float64(j)*step)
		return at(x, y, hillHeight(x, y))
	}
	for i := range n {
		for j := range n {
			triangles = append(triangles, quad(corner(i, j), corner(i+1, j), corner(i+1, j+1), corner(i, j+1))...)
		}
	}
	return triangles
}

func scatter(r *rand.Rand, reach float64) sim.Vec3 {
	return at(r.Float64(), r.Float64(), r.Float64()).Sub(at(0.5, 0.5, 0.5)).Scale(float64(2 * reach))
}

// litter returns triangles of all sizes and at all angles, round a place.
func litter(r *rand.Rand, count int, centre sim.Vec3, reach float64) (triangles []mesh.Triangle) {
	for range count {
		p, size := centre.Add(scatter(r, reach)), []float64{0.05, 1, 1, 3, 3, 3, 20, 5000}[r.IntN(8)]
		t := tri(p, p.Add(scatter(r, size)), p.Add(scatter(r, size)))
		t.Material = []mesh.Material{tarmac, grass, lava}[r.IntN(3)]
		triangles = append(triangles, t)
	}
	return triangles
}

func boxAt(centre sim.Vec3, rot sim.Quat, half sim.Vec3) *mesh.Box {
	return &mesh.Box{Centre: centre, Axes: [3]sim.Vec3{rot.Rotate(at(1, 0, 0)), rot.Rotate(at(0, 1, 0)), rot.Rotate(at(0, 0, 1))}, Half: half}
}

// convexEdges returns the middles of the edges that stand out as seen from a point, among the triangles within 100 m of it.
func convexEdges(tb testing.TB, m *mesh.Mesh, from sim.Vec3) (middles []sim.Vec3) {
	tb.Helper()
	for f := range m.Probe().Near(boxAt(from, sim.Quat{W: 1}, at(100, 100, 100))) {
		require.GreaterOrEqual(tb, f.Normal.Dot(from.Sub(f.Corners[0])), 0.0)
		require.Positive(tb, f.Corners[1].Sub(f.Corners[0]).Cross(f.Corners[2].Sub(f.Corners[0])).Dot(f.Normal))
		require.Equal(tb, f, f.Flipped().Flipped())
		for i, convex := range f.Convex {
			if convex {
				middles = append(middles, f.Corners[i].Lerp(f.Corners[(i+1)%3], 0.5))
			}
		}
	}
	return middles
}
