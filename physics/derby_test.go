package physics_test

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/racekit-go/racekit/internal/alloctest"
	"github.com/racekit-go/racekit/internal/world"
	"github.com/racekit-go/racekit/physics"
	"github.com/racekit-go/racekit/sim"
	"github.com/racekit-go/racekit/sim/mesh"
)

// arena is a bumpy floor between thin walls, 30 m square.
func arena(t require.TestingT) *mesh.Mesh {
	return meshOf(t, room(6, 15), sheet(12, 12, func(u, v float64) sim.Vec3 {
		bump := sim.Direction(float64(17*u)).X + sim.Direction(float64(13*v)).Y
		return xyz(float64(30*u)-15, float64(30*v)-15, float64(0.3*bump)-14)
	}))
}

// derby is the crash scene: eight cars that drive at each other in the arena, and are all thrown every two seconds.
type derby struct {
	*scene
	random sim.Rand
	tick   int
}

func newDerby(t require.TestingT, ground *mesh.Mesh) *derby {
	d := &derby{scene: newScene(t, ground), random: sim.NewRand(1, "derby", 0)}
	presets := []physics.CarConfig{physics.RacerCar(), physics.GTCar(), physics.OffRoadCar(), bmw()}
	for i := range packSize {
		d.stand(presets[i%4], xyz(float64(i%4*6-9), float64(i/4*8-4), -13.9), xyz(0, 1, 0), 0)
	}
	return d
}

func (d *derby) step() {
	for i, car := range d.cars {
		if d.tick%(2*sim.TickRate) == 0 {
			if d.Trouble(i) != world.NoTrouble {
				d.Stand(i, sim.Pose{Pos: xyz(car.pos().X, car.pos().Y, -13.9)})
			}
			pose := car.pose()
			pose.Vel = scatter(&d.random, 20)
			pose.Vel.Z = d.random.Between(0, 5)
			car.Chassis().Set(pose, scatter(&d.random, 3))
		}
		car.chase(xyz(0, 0, -13))
		car.cruise(12)
	}
	d.tick++
	d.scene.step()
}

func saved(t require.TestingT, car *driven) []byte {
	state, err := car.AppendBinary(nil)
	require.NoError(t, err)
	return state
}

func TestPinnedDerby(t *testing.T) {
	d, h := newDerby(t, arena(t)), sim.Hash(0)
	for range 20 * sim.TickRate {
		d.step()
		for _, hit := range d.hits {
			h = h.Int(hit.A).Int(hit.B).Float(hit.Speed).Vec(hit.Point).Vec(hit.Impulse)
		}
	}
	for _, car := range d.cars {
		spec := car.Spec()
		h = h.Text(string(saved(t, car))).Text(spec.Settings).Float(spec.Traction).Float(spec.Braking).Float(spec.TopSpeed)
	}
	assert.Equal(t, "c75baadb78bf2bba", h.String())
}

func TestANewSpaceContinuesExactlyFromTheVehiclesAlone(t *testing.T) {
	ground := arena(t)
	d := newDerby(t, ground)
	for range 20 {
		fresh := newDerby(t, arena(t)) // whose mesh and probes have seen nothing
		for i, car := range d.cars {
			require.NoError(t, fresh.cars[i].UnmarshalBinary(saved(t, car)))
			fresh.cars[i].actor.Input = car.actor.Input
		}
		require.Equal(t, d.run(0.2), fresh.run(0.2))
		for i, car := range d.cars {
			require.Equal(t, saved(t, car), saved(t, fresh.cars[i]))
			require.Equal(t, d.Trouble(i), fresh.Trouble(i))
		}
		for range 50 {
			d.step()
		}
	}
}

func TestAGhostMovesAsIfItWereAlone(t *testing.T) {
	ground := arena(t)
	crowd, alone := newDerby(t, ground), newScene(t, ground)
	ghost := crowd.cars[0]
	ghost.actor.Ghost = true
	twin := alone.throw(physics.RacerCar(), sim.Pose{Rot: sim.Quat{W: 1}}, sim.Vec3{})
	for range 600 {
		crowd.step()
		require.NoError(t, twin.UnmarshalBinary(saved(t, ghost)))
		twin.actor.Input = ghost.actor.Input
		crowd.scene.step()
		alone.step()
		require.Equal(t, saved(t, twin), saved(t, ghost))
	}
}

func TestADerbyKeepsCrashingWithoutAllocating(t *testing.T) {
	ground, walls, cars := arena(t), 0, 0
	assert.Zero(t, alloctest.Count(1000, func() func() {
		d := newDerby(t, ground)
		return func() {
			d.step()
			if slices.ContainsFunc(d.hits, func(h physics.Hit) bool { return h.B == physics.WallHit }) {
				walls++
			}
			if slices.ContainsFunc(d.hits, func(h physics.Hit) bool { return h.B != physics.WallHit }) {
				cars++
			}
		}
	}))
	assert.Greater(t, walls, 300)
	assert.Greater(t, cars, 300)
}

// benchmarkScene starts a scene afresh as often as the pack's benchmark does.
func benchmarkScene(b *testing.B, start func() (s *scene, step func())) {
	var s *scene
	var step func()
	hits := 0
	b.ReportAllocs()
	for i := 0; b.Loop(); i++ {
		if i%packSteps == 0 {
			b.StopTimer()
			s, step = start()
			b.StartTimer()
		}
		step()
		hits += len(s.hits)
	}
	b.ReportMetric(float64(b.Elapsed())/float64(b.N)/packSize, "ns/car-step")
	b.ReportMetric(float64(hits)/float64(b.N), "hits/step")
}

func BenchmarkRigidCrash(b *testing.B) {
	ground := arena(b)
	benchmarkScene(b, func() (*scene, func()) {
		d := newDerby(b, ground)
		return d.scene, d.step
	})
}

// BenchmarkRigidLaps has eight cars lap a hilly ring of 4 m squares at 20 m/s, and never touch.
func BenchmarkRigidLaps(b *testing.B) {
	const radius = 160
	at := func(turn, across float64) sim.Vec3 {
		p := sim.Direction(360 * degree * turn).Scale(radius + 16*(across-0.5))
		return xyz(p.X, p.Y, 2*sim.Direction(5*360*degree*turn).Y)
	}
	ground, ahead := meshOf(b, sheet(250, 4, at)), sim.Direction(0.1)
	benchmarkScene(b, func() (*scene, func()) {
		s := newScene(b, ground)
		for i := range packSize {
			turn := float64(i) / 50
			s.stand(physics.RacerCar(), at(turn, 0.5), at(turn+0.001, 0.5).Sub(at(turn, 0.5)), 20)
		}
		tick := 0
		return s, func() {
			tick++
			if tick%6 == 0 {
				for _, car := range s.cars {
					aim := car.Body().Pos.Unit().Rotate(ahead).Scale(radius)
					car.chase(xyz(aim.X, aim.Y, car.Chassis().Height))
					car.cruise(20)
				}
			}
			s.step()
		}
	})
}
