package physics_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/racekit-go/racekit/internal/alloctest"
	"github.com/racekit-go/racekit/internal/world"
	"github.com/racekit-go/racekit/physics"
	"github.com/racekit-go/racekit/sim"
)

// ring is level tarmac inside a circular wall.
type ring struct{ radius float64 }

func (*ring) Patch(sim.Vec2) physics.Patch { return physics.Tarmac().Patch(sim.Vec2{}) }

func (r *ring) Wall(p sim.Vec2) (float64, sim.Vec2) {
	distance := p.Len()
	if distance == 0 {
		return r.radius, sim.Vec2{X: 1}
	}
	return r.radius - distance, p.Scale(-1 / distance)
}

// pack is the scene on which racekit is compared with general engines: eight
// vehicles that steer hard for the centre, and so keep colliding.
type pack struct {
	world    world.Flat
	actors   []*world.Actor
	bodies   []*physics.Body
	hits     []physics.Hit
	contacts int
}

const (
	packSize   = 8
	packWarmUp = 600
	packSteps  = 20_000
)

func newPack(tb testing.TB, build func(require.TestingT) physics.Vehicle, ground physics.Ground) *pack {
	p := &pack{hits: make([]physics.Hit, 0, 64)}
	for i := range packSize {
		v := build(tb)
		v.Place(sim.Vec2{X: float64(i%4*6 - 9), Y: float64(i/4*8 - 4)}, sim.Vec2{Y: 1}, ground)
		actor, err := p.world.Add(v, ground)
		require.NoError(tb, err)
		p.actors, p.bodies = append(p.actors, actor), append(p.bodies, v.Body())
	}
	for range packWarmUp {
		p.step()
	}
	p.contacts = 0
	return p
}

func (p *pack) step() {
	for i, b := range p.bodies {
		in := &p.actors[i].Input
		in.Steer, in.Throttle = 102, 0
		if b.Facing.Cross(b.Pos) < 0 {
			in.Steer = -in.Steer
		}
		if b.Vel.Dot(b.Vel) < 12*12 {
			in.Throttle = physics.Full / 2
		}
	}
	p.hits = p.world.Step(p.hits[:0])
	for i := range p.hits {
		if p.hits[i].B != physics.WallHit {
			p.contacts++
		}
	}
}

// benchmarkPack starts the scene afresh as often as the peers' runs end, so that
// the figure does not depend on how long the benchmark is left to run.
func benchmarkPack(b *testing.B, build func(require.TestingT) physics.Vehicle, ground physics.Ground) {
	var p *pack
	contacts := 0
	b.ReportAllocs()
	for step := 0; b.Loop(); step++ {
		if step%packSteps == 0 {
			b.StopTimer()
			p = newPack(b, build, ground)
			b.StartTimer()
		}
		p.contacts = 0
		p.step()
		contacts += p.contacts
	}
	b.ReportMetric(float64(b.Elapsed())/float64(b.N)/packSize, "ns/car-step")
	b.ReportMetric(float64(contacts)/float64(b.N), "contacts/step")
}

func BenchmarkTruckPack(b *testing.B) { benchmarkPack(b, anyTruck, &ring{30}) }

func BenchmarkCarPack(b *testing.B) { benchmarkPack(b, anyCar, tarmac) }

func TestAPackKeepsCollidingWithoutAllocating(t *testing.T) {
	alloctest.NeedPools(t)
	for name, build := range vehicles {
		var p *pack
		assert.Zero(t, alloctest.Count(3000, func() func() {
			p = newPack(t, build, &ring{30})
			return p.step
		}), name)
		assert.Greater(t, p.contacts, 3000, name)
	}
}
