package physics_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/racekit-go/racekit/physics"
	"github.com/racekit-go/racekit/sim"
)

// ring is level tarmac inside a circular wall.
type ring struct{ radius float64 }

func (*ring) Patch(sim.Vec2) physics.Patch { return physics.Patch(physics.Tarmac()) }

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
	world    physics.World
	actors   []*physics.Actor
	bodies   []*physics.Body
	hits     []physics.Hit
	contacts int
}

const (
	packSize   = 8
	packWarmUp = 600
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
		in := physics.Input{Steer: 102}
		if b.Facing.Cross(b.Pos) < 0 {
			in.Steer = -in.Steer
		}
		if b.Vel.Dot(b.Vel) < 12*12 {
			in.Throttle = physics.Full / 2
		}
		p.actors[i].Input = in
	}
	p.hits = p.world.Step(p.hits[:0])
	for i := range p.hits {
		if p.hits[i].B != physics.WallHit {
			p.contacts++
		}
	}
}

func (p *pack) benchmark(b *testing.B) {
	b.ReportAllocs()
	for b.Loop() {
		p.step()
	}
	b.ReportMetric(float64(b.Elapsed())/float64(b.N)/packSize, "ns/car-step")
	b.ReportMetric(float64(p.contacts)/float64(b.N), "contacts/step")
}

func BenchmarkTruckPack(b *testing.B) { newPack(b, anyTruck, &ring{30}).benchmark(b) }

func TestAPackKeepsCollidingWithoutAllocating(t *testing.T) {
	for name, build := range vehicles {
		p := newPack(t, build, &ring{30})
		assert.Zero(t, testing.AllocsPerRun(3000, p.step), name)
		assert.Greater(t, p.contacts, 3000, name)
	}
}
