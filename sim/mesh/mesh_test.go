package mesh_test

import (
	"crypto/sha256"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/racekit-go/racekit/sim"
	"github.com/racekit-go/racekit/sim/mesh"
)

func TestDirtIsDroppedAndCounted(t *testing.T) {
	a, b, c := at(0, 0, 0), at(4, 0, 0), at(0, 4, 0)
	m, dropped, err := mesh.New(slices.Values([]mesh.Triangle{
		{Corners: [3]sim.Vec3{a, b, c}, Material: lava}, {Corners: [3]sim.Vec3{c, b, a}, Material: grass}, tri(b, c, at(0, 0.0001, 0)),
		tri(a, a, b), tri(a, b, at(9, 0, 0)), tri(a, b, at(2, 0.0005, 0)),
		tri(a, b, at(math.NaN(), 0, 0)), tri(a, b, at(0, math.Inf(1), 0)), tri(a, b, at(0, 0, 1e30)), tri(a, b, at(0, 3e6, 0)),
	}))
	require.NoError(t, err)
	assert.Equal(t, mesh.Dropped{Duplicate: 2, Degenerate: 3, Unplaced: 4}, dropped)
	assert.Equal(t, []mesh.Triangle{tri(a, c, b)}, slices.Collect(m.Triangles()))
	assert.Equal(t, build(t, []mesh.Triangle{tri(a, b, c)}).Hash(), m.Hash())
	lo, hi := m.Bounds()
	assert.Equal(t, [2]sim.Vec3{a, at(4, 4, 0)}, [2]sim.Vec3{lo, hi})
}

func TestNewRefuses(t *testing.T) {
	made := func(material func(i int) mesh.Material) func(func(mesh.Triangle) bool) {
		return func(yield func(mesh.Triangle) bool) {
			for i := 0; yield(mesh.Triangle{Corners: floor(0, 0, 1, 1, 0)[0].Corners, Material: material(i)}); i++ {
				continue
			}
		}
	}
	for want, triangles := range map[string]func(func(mesh.Triangle) bool){
		"there are no triangles":     nil,
		"after dropping 2 under":     slices.Values(floor(0, 0, 1e-4, 1e-4, 0)),
		"Friction is NaN":            made(func(int) mesh.Material { return mesh.Material{Friction: float32(math.NaN())} }),
		"number of materials is 257": made(func(i int) mesh.Material { return mesh.Material{Drag: float32(i) / 1000} }),
		"more than 4000000 triangles": func(yield func(mesh.Triangle) bool) {
			for yield(mesh.Triangle{}) {
				continue
			}
		},
	} {
		_, _, err := mesh.New(triangles)
		require.ErrorIs(t, err, sim.ErrInvalid)
		assert.ErrorContains(t, err, want)
	}
}

func TestAMeshIsItsContentInAnyOrderAndAfterStoring(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		r := rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0))
		triangles := slices.Concat(hills(3, 2), litter(r, 1+r.IntN(100), scatter(r, []float64{10, 1.5e6}[r.IntN(2)]), 10))
		m := build(t, triangles)
		assert.Less(t, m.Size(), 64*m.Len())
		assert.Equal(t, fmt.Sprintf("%x", sha256.Sum256(m.Content())), m.Hash())

		r.Shuffle(len(triangles), func(i, j int) { triangles[i], triangles[j] = triangles[j], triangles[i] })
		slices.Reverse(triangles[0].Corners[:])
		require.Equal(t, m, build(t, triangles, triangles[:5]))

		data, err := m.MarshalBinary()
		require.NoError(t, err)
		opened, err := mesh.Open(data)
		require.NoError(t, err)
		require.Equal(t, m, opened)
		_, err = mesh.Open(data[:r.IntN(len(data))])
		require.ErrorIs(t, err, sim.ErrCorrupt)

		assert.NotEqual(t, m.Hash(), build(t, triangles, floor(0, 0, 1, 1, 99)).Hash())
	})
}

func TestTheHashCoversMaterials(t *testing.T) {
	burning := floor(0, 0, 1, 1, 0)
	burning[0].Material.Reset = true
	assert.NotEqual(t, build(t, floor(0, 0, 1, 1, 0)).Hash(), build(t, burning).Hash())
}

func FuzzOpen(f *testing.F) {
	f.Add(build(f, hills(2, 1), litter(rand.New(rand.NewPCG(1, 1)), 5, at(0, 0, 0), 3)).Content())
	f.Add([]byte{1, 0xff, 0xff, 0xff, 1, 0xff, 0xff, 0xff, 1})
	f.Fuzz(func(t *testing.T, content []byte) {
		data, err := mesh.Sealed(content)
		require.NoError(t, err)
		m, err := mesh.Open(data)
		if err != nil {
			require.ErrorIs(t, err, sim.ErrCorrupt)
			return
		}
		require.Equal(t, m, build(t, slices.Collect(m.Triangles())))
	})
}

// BenchmarkNew builds 100,000 triangles: of ground, and of a heap in which many overlap.
func BenchmarkNew(b *testing.B) {
	for name, triangles := range map[string][]mesh.Triangle{
		"hills": hills(224, 2),
		"heap":  litter(rand.New(rand.NewPCG(1, 1)), 100_000, at(0, 0, 0), 50),
	} {
		b.Run(name, func(b *testing.B) {
			var m *mesh.Mesh
			for b.Loop() {
				m = build(b, triangles)
			}
			data, err := m.MarshalBinary()
			require.NoError(b, err)
			b.ReportMetric(float64(m.Size())/float64(m.Len()), "B/triangle")
			b.ReportMetric(float64(len(data))/float64(m.Len()), "stored-B/triangle")
		})
	}
}
