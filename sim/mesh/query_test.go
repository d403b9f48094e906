package mesh_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/racekit-go/racekit/internal/alloctest"
	"github.com/racekit-go/racekit/sim"
	"github.com/racekit-go/racekit/sim/mesh"
)

func TestARayHitsTheFirstTriangleFromEitherSide(t *testing.T) {
	upper := floor(0, 0, 10, 10, 3)
	upper[0].Material, upper[1].Material = grass, grass
	m := build(t, floor(0, 0, 10, 10, 1), upper)

	hit, found := m.Ray(at(2, 3, 4), at(2, 3, 0))
	assert.True(t, found)
	assert.Equal(t, mesh.Hit{Share: 0.25, Normal: at(0, 0, 1), Material: grass}, hit)
	hit, _ = m.Ray(at(2, 3, 0), at(2, 3, 4))
	assert.Equal(t, mesh.Hit{Share: 0.25, Normal: at(0, 0, -1), Material: tarmac}, hit)

	for name, ray := range map[string][2]sim.Vec3{
		"short":        {at(2, 3, 4), at(2, 3, 3.001)},
		"beside":       {at(10.002, 3, 4), at(10.002, 3, 0)},
		"in the plane": {at(-1, 3, 1), at(11, 3, 1)},
		"of no length": {at(2, 3, 1), at(2, 3, 1)},
		"not a number": {at(2, math.NaN(), 4), at(2, 3, 0)},
		"endless":      {at(2, 3, math.Inf(1)), at(2, 3, math.Inf(-1))},
	} {
		_, found := m.Ray(ray[0], ray[1])
		assert.False(t, found, name)
		_, found = m.Probe().Ray(ray[0], ray[1])
		assert.False(t, found, name)
	}
}

func TestNoRaySlipsThroughAnEdgeOrACorner(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		r := rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0))
		centre := scatter(r, rapid.SampledFrom([]float64{0, 1e3, 1e6, 1e7}).Draw(t, "offset"))
		rot, size := sim.Facing(scatter(r, 1), scatter(r, 1)), rapid.Float64Range(0.1, 500).Draw(t, "size")
		var closed []mesh.Triangle
		for i := range 8 {
			sign := func(bit int) float64 { return size * float64(i>>bit&1*2-1) }
			closed = append(closed, tri(centre.Add(rot.Rotate(at(sign(0), 0, 0))), centre.Add(rot.Rotate(at(0, sign(1), 0))), centre.Add(rot.Rotate(at(0, 0, sign(2))))))
		}
		m := build(t, closed)
		for face := range m.Triangles() {
			for _, share := range []float64{0, 0.5, r.Float64()} {
				from, through := centre.Add(scatter(r, size/4)), face.Corners[r.IntN(3)].Lerp(face.Corners[r.IntN(3)], share)
				hit, found := m.Ray(from, from.Lerp(through, 2))
				require.True(t, found)
				require.InDelta(t, 0.5, hit.Share, 1e-4)
			}
		}
	})
}

func TestNoRaySlipsThroughATJunction(t *testing.T) {
	m := build(t, floor(0, 0, 10, 10, 0), []mesh.Triangle{
		tri(at(10, 0, 0), at(20, 5, 0), at(10.001, 5, 0)), tri(at(10, 10, 0), at(20, 5, 0), at(10.001, 5, 0))})
	for x := 9.998; x < 10.003; x += 0.0001 {
		_, found := m.Ray(at(x, 5, 1), at(x, 5, -1))
		require.True(t, found, x)
	}
}

func TestAWheelDoesNotFeelAWallThatEndsUnderTheRoad(t *testing.T) {
	m := build(t, floor(0, 0, 10, 10, 0), quad(at(5, 0, 0), at(5, 10, 0), at(5, 10, -1), at(5, 0, -1)))
	hit, _ := m.Ray(at(4.9, 3, 0.5005), at(5.1, 3, -0.4995))
	assert.Equal(t, at(0, 0, 1), hit.Normal)
}

func TestAProbeAndTheTreeChangeNoResult(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		r := rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0))
		p := at(10, 10, 2)
		m := build(t, hills(8, 3), litter(r, rapid.SampledFrom([]int{0, 30, 300, 1200}).Draw(t, "litter"), p, 8))
		probe := m.Probe()
		for range 30 {
			p = p.Lerp(at(10, 10, 2), 0.2).Add(scatter(r, []float64{0.5, 3, 20}[r.IntN(3)]))
			to := p.Add(scatter(r, []float64{0.5, 3, 50}[r.IntN(3)]))
			want, wanted := m.EveryRay(p, to)
			for _, ray := range []func(from, to sim.Vec3) (mesh.Hit, bool){m.Ray, probe.Ray} {
				hit, found := ray(p, to)
				require.True(t, hit == want && found == wanted, "%v, want %v", hit, want)
			}
			box := boxAt(p, sim.Facing(scatter(r, 1), scatter(r, 1)), at(2, 1, 0.5).Scale([]float64{0.1, 1, 4}[r.IntN(3)]))
			var faces []mesh.Face
			for f := range probe.Near(box) {
				faces = append(faces, f)
				if len(faces) == 1 {
					probe.Ray(at(-90, 0, 0), at(-90, 0, 1)) // which must not disturb the walk
				}
			}
			require.True(t, slices.Equal(m.EveryNear(box), faces))
		}
	})
}

func TestNearHasEveryTriangleThatARayInTheBoxHits(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	hits := 0
	for range 2000 {
		m, rot := build(t, floor(90, 90, 91, 91, 0), litter(r, 1, at(0, 0, 0), 1.5)), sim.Facing(scatter(r, 1), scatter(r, 1))
		if _, found := m.Ray(rot.Rotate(scatter(r, 0.99)), rot.Rotate(scatter(r, 0.99))); found {
			hits++
			require.Len(t, slices.Collect(m.Probe().Near(boxAt(at(0, 0, 0), rot, at(1, 1, 1)))), 1)
		}
	}
	assert.Greater(t, hits, 50)
}

func TestAHullOverASlopeIsNearNothing(t *testing.T) {
	m, rot := build(t, quad(at(-50, -50, -25), at(50, -50, 25), at(50, 50, 25), at(-50, 50, -25))), sim.Facing(at(2, 1, 1), at(-1, 0, 2))
	assert.Empty(t, slices.Collect(m.Probe().Near(boxAt(rot.Rotate(at(0, 0, 0.51)), rot, at(2, 1, 0.5)))))
	assert.Len(t, slices.Collect(m.Probe().Near(boxAt(rot.Rotate(at(0, 0, 0.49)), rot, at(2, 1, 0.5)))), 2)
	assert.Empty(t, slices.Collect(m.Probe().Near(boxAt(at(math.NaN(), 0, 0), rot, at(2, 1, 0.5)))))
}

func TestOnlyEdgesThatStandOutAreConvex(t *testing.T) {
	ramp := func(x0, x1, z1 float64) []mesh.Triangle {
		return quad(at(x0, 0, 0), at(x1, 0, z1), at(x1, 8, z1), at(x0, 8, 0))
	}
	for name, c := range map[string]struct {
		beyond       []mesh.Triangle // a floor that ends at x = 8
		above, below bool
	}{
		"an end":              {nil, true, true},
		"a seam":              {ramp(8, 16, 0), false, false},
		"a fall of 3.6°":      {ramp(8, 16, -0.5), false, false},
		"a ridge of 7°":       {ramp(8, 16, -1), true, false},
		"a crease":            {ramp(8, 16, 4), false, true},
		"a cliff":             {ramp(8, 8, -4), true, false},
		"a wall underneath":   {slices.Concat(ramp(8, 16, 0), ramp(8, 8, -4)), false, false},
		"a T-junction":        {slices.Concat(floor(8, 0, 16, 3, 0), floor(8, 3, 16, 8, 0)), false, false},
		"half a T-junction":   {floor(8, 0, 16, 5, 0), true, true},
		"an overlap":          {floor(7, -1, 16, 9, 0.002), false, false},
		"a crack":             {floor(8.003, 0, 16, 8, 0), false, false},
		"a step":              {floor(8, 0, 16, 8, -0.1), true, true},
		"a slope through it":  {quad(at(0, -1, -2), at(16, -1, 2), at(16, 9, 2), at(0, 9, -2)), false, true},
		"the other diagonals": {quad(at(8, 0, 0), at(8, 8, 0), at(0, 8, 0), at(0, 0, 0)), true, true},
	} {
		m := build(t, floor(0, 0, 8, 8, 0), c.beyond)
		for from, want := range map[sim.Vec3]bool{at(4, 4, 20): c.above, at(4, 4, -20): c.below} {
			edges := convexEdges(t, m, from)
			ours := slices.ContainsFunc(m.EveryNear(boxAt(from, sim.Quat{W: 1}, at(99, 99, 99))), func(f mesh.Face) bool {
				i := slices.IndexFunc([]int{0, 1, 2}, func(i int) bool { return f.Corners[i].Lerp(f.Corners[(i+1)%3], 0.5) == at(8, 4, 0) })
				return i >= 0 && f.Corners[(i+2)%3].X == 0 && f.Convex[i]
			})
			assert.Equal(t, want, ours, "%s from %v", name, from)
			assert.NotContains(t, edges, at(4, 4, 0), name)
			assert.Contains(t, edges, at(0, 4, 0), name)
		}
	}
}

// car asks what a car asks in a step, and returns how many wheels are down and how many triangles are near its hull.
func car(p *mesh.Probe, pose *mesh.Box) (wheels, faces int) {
	for range p.Near(pose) {
		faces++
	}
	var hit mesh.Hit
	for i, w := range [...]sim.Vec2{{X: 1.3, Y: 0.75}, {X: 1.3, Y: -0.75}, {X: -1.3, Y: 0.75}, {X: -1.3, Y: -0.75}} {
		top := pose.Centre.AddScaled(pose.Axes[0], w.X).AddScaled(pose.Axes[1], w.Y).AddScaled(pose.Axes[2], -0.2)
		if p.WheelRay(i, &hit, top, top.AddScaled(pose.Axes[2], -0.7)) {
			wheels++
		}
	}
	return wheels, faces
}

// drive returns a car's hull at each tick of a circle over hills, at 40 m/s.
func drive(m *mesh.Mesh, radius float64) (hulls []mesh.Box) {
	for angle := 0.0; angle < 2*math.Pi; angle += 40.0 / 60 / radius {
		sin, cos := sim.SinCos(angle)
		way := at(cos, sin, 0)
		top := at(radius+5, radius+5, 10).AddScaled(way, radius)
		hit, _ := m.Ray(top, top.Sub(at(0, 0, 20)))
		rot := sim.Facing(hit.Normal.Cross(way), hit.Normal)
		hulls = append(hulls, *boxAt(top.AddScaled(at(0, 0, -20), hit.Share).AddScaled(hit.Normal, 0.7), rot, at(2.25, 0.9, 0.55)))
	}
	return hulls
}

func TestQueriesAllocateNothing(t *testing.T) {
	m := build(t, hills(40, 2), litter(rand.New(rand.NewPCG(1, 1)), 1500, at(65, 35, 0), 5))
	hulls, faces := drive(m, 30), 0
	assert.Zero(t, alloctest.Count(1, func() func() {
		p := m.Probe()
		return func() {
			for i := range hulls {
				_, near := car(p, &hulls[i])
				faces += near
				m.Ray(hulls[i].Centre, at(0, 0, 0))
			}
		}
	}))
	assert.Positive(t, faces)
}

func TestPinnedQueries(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 4))
	m := build(t, hills(20, 2), litter(r, 200, at(20, 20, 0), 20))
	probe, h := m.Probe(), sim.Hash(0).Text(m.Hash())
	for range 500 {
		p := at(20, 20, 0).Add(scatter(r, 15))
		hit, _ := probe.Ray(p, p.Add(scatter(r, 4)))
		h = h.Float(hit.Share).Float(hit.Normal.X).Float(hit.Normal.Z).Int(int(hit.Material.Surface))
		for f := range probe.Near(boxAt(p, sim.Facing(scatter(r, 1), scatter(r, 1)), at(2, 1, 1))) {
			h = h.Int(f.Index).Float(f.Normal.Y).Int(slices.Index(f.Convex[:], true)).Int(slices.Index(f.Convex[:], false))
		}
	}
	assert.Equal(t, "1e98f2ed183c0f33", h.String())
}

// BenchmarkCar is a car's queries in one step, on squares of two sizes. Where they are small, a probe cannot keep them all.
func BenchmarkCar(b *testing.B) {
	for name, step := range map[string]float64{"2m": 2, "50cm": 0.5} {
		b.Run(name, func(b *testing.B) {
			m := build(b, hills(int(130/step), step))
			hulls, p := drive(m, 60), m.Probe()
			for i := 0; b.Loop(); i++ {
				if wheels, faces := car(p, &hulls[i%len(hulls)]); wheels != 4 || faces != 0 {
					b.Fatal(wheels, faces)
				}
			}
		})
	}
}

func TestWheelsThatRollOverOpenGroundMissNothingAboveIt(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		r := rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0))
		p := at(10, 10, 0)
		m := build(t, hills(8, 3), litter(r, rapid.SampledFrom([]int{0, 10, 60}).Draw(t, "litter"), p, 4))
		probe, reach := m.Probe(), at(0, 0, rapid.SampledFrom([]float64{0.5, 2, -0.5}).Draw(t, "reach"))
		for range 200 {
			p = p.Lerp(at(10, 10, 0), 0.01).Add(scatter(r, 0.3))
			if ground, found := m.Ray(at(p.X, p.Y, -20), at(p.X, p.Y, 20)); found {
				p.Z = 40*ground.Share - 20
			}
			from, to := p.Add(reach).Add(scatter(r, 0.1)), p.Sub(reach)
			want, wanted := m.EveryRay(from, to)
			var hit mesh.Hit
			found := probe.WheelRay(r.IntN(4), &hit, from, to)
			require.True(t, hit == want && found == wanted, "%v, want %v", hit, want)
		}
	})
}
