package physics_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/racekit-go/racekit/internal/alloctest"
	"github.com/racekit-go/racekit/internal/world"
	"github.com/racekit-go/racekit/physics"
	"github.com/racekit-go/racekit/sim"
)

func TestWingsAddTheGripThatTheSpecSays(t *testing.T) {
	for _, speed := range []float64{20, 40, 50} {
		car := moving(t, physics.GTCar(), tarmac, speed)
		g, _ := skidPad(car, tarmac, speed)
		spec, held := car.Spec(), car.Body().Vel.Len()
		t.Logf("%.2f g at %.0f m/s", g, held)
		assert.InEpsilon(t, spec.Grip*(1+spec.Downforce*held*held)/sim.Gravity, g, 0.07)
	}
	car := moving(t, physics.GTCar(), tarmac, 60)
	load, speed := 0.0, car.Body().Speed()
	for _, wheel := range car.Wheels() {
		load += wheel.Load
	}
	assert.InEpsilon(t, 1300*sim.Gravity+0.6*2.8*speed*speed, load, 0.01)
	assert.InDelta(t, 2.9, sprint(newCar(t, physics.GTCar())), 0.05)
	assert.Zero(t, anyCar(t).Spec().Downforce)
}

// convoy returns a world in which one car coasts at 60 m/s, and another does so at a place relative to it.
func convoy(t *testing.T, config physics.CarConfig, other sim.Vec2, ghost bool) (*world.Flat, *physics.Car) {
	var world world.Flat
	cars := []*physics.Car{newCar(t, config), newCar(t, config)}
	for i, car := range cars {
		car.Place(other.Scale(float64(i)), sim.Vec2{X: 1}, tarmac)
		car.Body().Vel.X = 60
		actor, err := world.Add(car, tarmac)
		require.NoError(t, err)
		actor.Ghost = ghost && i == 1
	}
	return &world, cars[0]
}

func TestOnlyACarCloseBehindASolidOneIsTowed(t *testing.T) {
	after := func(config physics.CarConfig, other sim.Vec2, ghost, apart bool) float64 {
		world, car := convoy(t, config, other, ghost)
		world.Apart = func(int, int) bool { return apart }
		for range 30 {
			world.Step(nil)
		}
		return car.Body().Speed()
	}
	gt, racer, far, near := physics.GTCar(), physics.RacerCar(), sim.Vec2{X: 500}, sim.Vec2{X: 8}
	alone := after(gt, far, false, false)
	assert.InEpsilon(t, 0.5*60*60*newCar(t, gt).Spec().Drag*gt.Tow*0.8, after(gt, near, false, false)-alone, 0.1)
	assert.IsDecreasing(t, []float64{after(gt, near, false, false), after(gt, sim.Vec2{X: 30}, false, false), alone})
	for name, speed := range map[string]float64{
		"ahead": after(gt, sim.Vec2{X: -8}, false, false), "in another lane": after(gt, sim.Vec2{X: 8, Y: 3.5}, false, false),
		"behind a ghost": after(gt, near, true, false), "under a bridge": after(gt, near, false, true),
	} {
		assert.Equal(t, alone, speed, name)
	}
	assert.Equal(t, after(racer, far, false, false), after(racer, near, false, false))
	assert.Zero(t, alloctest.Count(100, func() func() {
		world, _ := convoy(t, gt, near, false)
		return func() { world.Step(nil) }
	}))
}

func TestPaddlesChangeOneGearAPressAndSpareTheEngine(t *testing.T) {
	car := newCar(t, physics.GTCar())
	gearAfter := func(buttons uint16, ticks int) int {
		for range ticks {
			car.Step(physics.Input{Throttle: 80, Buttons: buttons}, tarmac)
		}
		return car.Gauges().Gear
	}
	const manual, up, down = physics.ManualGears, physics.ManualGears | physics.ShiftUp, physics.ManualGears | physics.ShiftDown
	assert.Equal(t, 1, gearAfter(down, 600), "it stays on the limiter")
	assert.Equal(t, 2, gearAfter(up, 300), "a held paddle is one press")

	saved, err := car.AppendBinary(nil)
	require.NoError(t, err)
	car = newCar(t, physics.GTCar())
	require.NoError(t, car.UnmarshalBinary(saved))
	assert.Equal(t, 2, gearAfter(up, 1), "even across a checkpoint")

	assert.Equal(t, 2, gearAfter(down, 1), "first would over-rev")
	assert.Equal(t, 3, gearAfter(up, 10))
	assert.Equal(t, 2, gearAfter(down, 10))
	assert.Equal(t, 2, gearAfter(manual, 60))
	assert.Greater(t, gearAfter(0, 600), 3, "the automatic takes over")

	car = newCar(t, physics.RacerCar())
	assert.Equal(t, 1, gearAfter(up, 1), "a car without paddles ignores them")
}

func ExampleGTCar() {
	car, _ := physics.NewCar(physics.GTCar())
	for range 8 * sim.TickRate {
		in := physics.Input{Throttle: 100, Buttons: physics.ManualGears}
		if g := car.Gauges(); g.RPM > 7000 && g.Gear < 3 {
			in.Buttons |= physics.ShiftUp
		}
		car.Step(in, physics.Tarmac())
	}
	fmt.Println("gear", car.Gauges().Gear)
	// Output: gear 3
}
