package physics_test

import (
	"fmt"
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/racekit-go/racekit/physics"
	"github.com/racekit-go/racekit/sim"
)

var (
	tarmac   physics.Ground = physics.Tarmac()
	flatOut                 = physics.Input{Throttle: physics.Full}
	vehicles                = map[string]func(require.TestingT) physics.Vehicle{"truck": anyTruck, "car": anyCar, "rigid car": anyRigidCar}
)

func anyTruck(t require.TestingT) physics.Vehicle {
	truck, err := physics.NewTruck(physics.DefaultTruckConfig())
	require.NoError(t, err)
	return truck
}

func hold(v physics.Vehicle, in physics.Input, ground physics.Ground, seconds float64) {
	for range int(math.Round(seconds * sim.TickRate)) {
		v.Step(in, ground)
	}
}

func TestTruckReachesItsTopSpeedsAndNoMore(t *testing.T) {
	truck := anyTruck(t)
	hold(truck, flatOut, tarmac, 10)
	assert.InDelta(t, 45, truck.Gauges().Speed, 1e-9)
	hold(truck, physics.Input{Throttle: -physics.Full}, tarmac, 10)
	assert.InDelta(t, -12, truck.Gauges().Speed, 1e-9)
}

func TestPositiveSteerTurnsRight(t *testing.T) {
	for name, build := range vehicles {
		v := build(t)
		hold(v, physics.Input{Throttle: 60, Steer: 40}, tarmac, 1.5)
		assert.Negative(t, v.Body().Pos.Y, name)
	}
}

func TestEachPressOfNitroBurnsOneOfThreeCanisters(t *testing.T) {
	truck := anyTruck(t)
	for _, want := range []int{90, 90, 90, 0} {
		hold(truck, flatOut, tarmac, 4)
		burning, peak := 0, 0.0
		for range 300 { // the button stays down
			truck.Step(physics.Input{Throttle: physics.Full, Nitro: true}, tarmac)
			if truck.Gauges().Boosting {
				burning, peak = burning+1, max(peak, truck.Gauges().Speed)
			}
		}
		assert.Equal(t, want, burning)
		if want > 0 {
			assert.InDelta(t, 65, peak, 1e-9)
		}
	}
}

func TestStandingTruckShovedSidewaysSlidesThreeAndAHalfMetres(t *testing.T) {
	truck := anyTruck(t)
	truck.Body().Vel.Y = 30
	hold(truck, physics.Input{}, tarmac, 1)
	assert.InDelta(t, 3.5, truck.Body().Pos.Y, 0.15)
	assert.Zero(t, truck.Body().Vel.Len())
}

func TestBrakedTruckStandsOnASlope(t *testing.T) {
	truck, hill := anyTruck(t), plane{Friction: 1, Slope: sim.Vec2{X: 0.2, Y: 0.2}}
	hold(truck, physics.Input{Brake: physics.Full}, hill, 2)
	assert.Zero(t, truck.Body().Pos)
}

func TestBadTruckSettingsAndInputsNameTheField(t *testing.T) {
	config := physics.DefaultTruckConfig()
	config.TopSpeed = math.NaN()
	_, err := physics.NewTruck(config)
	require.ErrorIs(t, err, sim.ErrInvalid)
	require.EqualError(t, err, "physics: TruckConfig: invalid value: TopSpeed is NaN, want 5 to 100")

	require.ErrorContains(t, physics.Input{Brake: -1}.Validate(), "Brake is -1, want 0 to 127")
	require.ErrorContains(t, physics.Input{Steer: -128}.Validate(), "Steer")
	assert.Equal(t, []int8{0, 127, -127, 64}, []int8{physics.Axis(math.NaN()), physics.Axis(9), physics.Axis(-1), physics.Axis(0.5)})
}

func TestRestoredVehicleContinuesExactly(t *testing.T) {
	for name, build := range vehicles {
		original, copied := build(t), build(t)
		turning := physics.Input{Throttle: physics.Full, Steer: 50, Nitro: true}
		hold(original, turning, tarmac, 1)
		saved, err := original.AppendBinary(nil)
		require.NoError(t, err)
		require.NoError(t, copied.UnmarshalBinary(saved))
		require.ErrorIs(t, copied.UnmarshalBinary(saved[:len(saved)/2]), sim.ErrCorrupt)
		hold(original, turning, tarmac, 3)
		hold(copied, turning, tarmac, 3)
		assert.Equal(t, *original.Body(), *copied.Body(), name)
		assert.Equal(t, original.Gauges(), copied.Gauges(), name)
	}
}

func ExampleTruck() {
	truck, err := physics.NewTruck(physics.DefaultTruckConfig())
	if err != nil {
		panic(err)
	}
	for range 5 * sim.TickRate {
		truck.Step(physics.Input{Throttle: physics.Full}, physics.Tarmac())
	}
	fmt.Printf("%.0f km/h\n", truck.Gauges().KMH())
	// Output: 162 km/h
}
