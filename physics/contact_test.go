package physics_test

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/racekit-go/racekit/internal/world"
	"github.com/racekit-go/racekit/physics"
	"github.com/racekit-go/racekit/sim"
)

// puck has no tyres or engine, so only contacts change its energy.
type puck struct {
	physics.Vehicle
	mass float64
}

func (p puck) Step(physics.Input, physics.Ground) { p.Body().Move() }

func (p puck) Spec() physics.Spec {
	spec := p.Vehicle.Spec()
	spec.Mass = p.mass
	return spec
}

func (p puck) energy() float64 {
	b, spec := p.Body(), p.Spec()
	gyration := (spec.Length*spec.Length + spec.Width*spec.Width) / 12
	return p.mass / 2 * (b.Vel.Dot(b.Vel) + gyration*b.Spin*b.Spin)
}

func launch(t require.TestingT, w *world.Flat, v physics.Vehicle, ground physics.Ground, body physics.Body) *world.Actor {
	*v.Body() = body
	actor, err := w.Add(v, ground)
	require.NoError(t, err)
	return actor
}

func run(w *world.Flat, ticks int) (hits []physics.Hit) {
	for range ticks {
		hits = w.Step(hits)
	}
	return hits
}

var east, north = sim.Vec2{X: 1}, sim.Vec2{Y: 1}

func TestAPileUpNeverGainsEnergy(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var w world.Flat
		random := sim.NewRand(rapid.Uint64().Draw(t, "seed"), "pile-up", 0)
		pucks := make([]puck, rapid.IntRange(2, 16).Draw(t, "cars"))
		for i := range pucks {
			pucks[i] = puck{anyTruck(t), random.Between(500, 5000)}
			pos := sim.Direction(random.Between(0, 7)).Scale(random.Between(0, 10))
			launch(t, &w, pucks[i], &ring{12}, physics.Body{
				Pos: pos, Facing: sim.Direction(random.Between(0, 7)), Vel: pos.Scale(random.Between(-9, 0)), Spin: random.Between(-5, 5),
			}).Bump = physics.Bump(random.IntN(2))
		}
		before := math.Inf(1)
		for range 120 {
			after := 0.0
			for _, p := range pucks {
				after += p.energy()
			}
			require.LessOrEqual(t, after, before*(1+1e-12))
			before = after
			w.Step(nil)
		}
	})
}

func TestNoTunnellingAtTwiceTopSpeed(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var w world.Flat
		speed := rapid.Float64Range(90, 130).Draw(t, "speed") // up to twice the speed on nitro
		a, b := puck{anyTruck(t), 1250}, puck{anyTruck(t), 1250}
		angle := rapid.Float64Range(0, 2*math.Pi)
		launch(t, &w, a, tarmac, physics.Body{Facing: sim.Direction(angle.Draw(t, "a")), Vel: east.Scale(speed)})
		launch(t, &w, b, tarmac, physics.Body{
			Pos:    sim.Vec2{X: rapid.Float64Range(5, 15).Draw(t, "gap"), Y: rapid.Float64Range(-1.7, 1.7).Draw(t, "aside")},
			Facing: sim.Direction(angle.Draw(t, "b")), Vel: east.Scale(-speed),
		})
		var hits []physics.Hit
		for tick := 0; tick < 10 && len(hits) == 0; tick++ {
			hits = w.Step(nil)
		}
		require.NotEmpty(t, hits, "they passed through each other")
		require.Positive(t, hits[0].Speed)
		require.Less(t, a.Body().Vel.X, speed)
	})
}

func TestHeadOnAtFullSpeedBothBounceBack(t *testing.T) {
	for gap := 5.0; gap < 10; gap += 0.1 {
		var w world.Flat
		a, b := anyTruck(t), anyTruck(t)
		launch(t, &w, a, tarmac, physics.Body{Facing: east, Vel: east.Scale(130)})
		launch(t, &w, b, tarmac, physics.Body{Pos: east.Scale(gap), Facing: east.Scale(-1), Vel: east.Scale(-130)})
		run(&w, 5)
		require.Negative(t, a.Body().Vel.X)
		require.Less(t, a.Body().Pos.X+4, b.Body().Pos.X)
	}
}

func TestAWallHoldsEveryCorner(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var w world.Flat
		p, angle := puck{anyTruck(t), 1250}, rapid.Float64Range(0, 2*math.Pi)
		launch(t, &w, p, &ring{30}, physics.Body{
			Pos:    north.Scale(rapid.Float64Range(0, 27).Draw(t, "y")),
			Facing: sim.Direction(angle.Draw(t, "facing")), Vel: sim.Direction(angle.Draw(t, "course")).Scale(130),
		}).Ghost = true
		for range 100 {
			w.Step(nil)
			for _, corner := range []sim.Vec2{{X: 2, Y: 0.9}, {X: 2, Y: -0.9}, {X: -2, Y: 0.9}, {X: -2, Y: -0.9}} {
				require.Less(t, p.Body().Pos.Add(corner.Rotate(p.Body().Facing)).Len(), 30.02)
			}
		}
	})
}

func TestMomentumDecidesWhoGivesWay(t *testing.T) {
	var w world.Flat
	heavy, light := puck{anyTruck(t), 3000}, puck{anyTruck(t), 1000}
	launch(t, &w, heavy, tarmac, physics.Body{Facing: east, Vel: east.Scale(20)})
	launch(t, &w, light, tarmac, physics.Body{Pos: east.Scale(6), Facing: east, Vel: east.Scale(-20)})
	run(&w, 20)
	assert.InDelta(t, 40_000, 3000*heavy.Body().Vel.X+1000*light.Body().Vel.X, 1e-6)
	assert.InDelta(t, 0.3*40, light.Body().Vel.X-heavy.Body().Vel.X, 1e-9, "mildly elastic")
	assert.Positive(t, heavy.Body().Vel.X)
}

func TestRammedByNitroATruckPassesTopSpeedAndIsBackWithinASecond(t *testing.T) {
	var w world.Flat
	rammer, victim := anyTruck(t), anyTruck(t)
	launch(t, &w, rammer, tarmac, physics.Body{Facing: east, Vel: east.Scale(65)}).Input = physics.Input{Nitro: true}
	launch(t, &w, victim, tarmac, physics.Body{Pos: east.Scale(5), Facing: east, Vel: east.Scale(45)}).Input = flatOut
	run(&w, 4)
	assert.Greater(t, victim.Gauges().Speed, 55.0)
	hold(victim, flatOut, tarmac, 0.9)
	assert.InDelta(t, 45, victim.Gauges().Speed, 1e-9)
}

func TestUnderTheOldBumpATruckShedsAHit(t *testing.T) {
	speedAfter := func(rule physics.Bump) float64 {
		var w world.Flat
		victim := anyTruck(t)
		rammer := launch(t, &w, anyTruck(t), tarmac, physics.Body{Facing: east, Vel: east.Scale(40)})
		launch(t, &w, victim, tarmac, physics.Body{Pos: east.Scale(4.5), Facing: east}).Bump = rule
		require.NotEmpty(t, run(&w, 1))
		rammer.Ghost = true
		run(&w, 15)
		return victim.Gauges().Speed
	}
	assert.Greater(t, speedAfter(physics.BumpMomentum), 20.0)
	assert.InDelta(t, 0, speedAfter(physics.BumpShed), 0.5)
}

func TestEarlierDaysKeepTheOldBump(t *testing.T) {
	cutOver, err := sim.ParseDay("2026-10-23")
	require.NoError(t, err)
	assert.Equal(t, physics.BumpShed, physics.BumpOn(cutOver-1, cutOver))
	assert.Equal(t, physics.BumpMomentum, physics.BumpOn(cutOver, cutOver))
	assert.Equal(t, physics.BumpMomentum, physics.BumpOn(cutOver-1, 0))
}

func TestGhostsRemotesAndCarsKeptApartTouchNothing(t *testing.T) {
	for name, exempt := range map[string]func(*world.Flat, *world.Actor){
		"ghost":  func(_ *world.Flat, a *world.Actor) { a.Ghost = true },
		"remote": func(_ *world.Flat, a *world.Actor) { a.Remote = true },
		"apart":  func(w *world.Flat, _ *world.Actor) { w.Apart = func(int, int) bool { return true } },
	} {
		var w world.Flat
		launch(t, &w, anyTruck(t), tarmac, physics.Body{Facing: east, Vel: east.Scale(40)})
		exempt(&w, launch(t, &w, anyTruck(t), tarmac, physics.Body{Pos: east.Scale(6), Facing: north}))
		assert.Empty(t, run(&w, 30), name)
	}
}

func TestAWorldRefusesWhatItCannotStep(t *testing.T) {
	var w world.Flat
	truck := anyTruck(t)
	launch(t, &w, truck, tarmac, physics.Body{Facing: east})
	for problem, v := range map[string]physics.Vehicle{"nil": nil, "already": truck, "Mass is NaN": puck{anyTruck(t), math.NaN()}} {
		_, err := w.Add(v, tarmac)
		require.ErrorIs(t, err, sim.ErrInvalid)
		require.ErrorContains(t, err, problem)
	}
}
