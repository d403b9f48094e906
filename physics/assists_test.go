package physics_test

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/racekit-go/racekit/physics"
	"github.com/racekit-go/racekit/sim"
)

// press holds keys down, and returns the last input and the worst slide in degrees.
func press(car *physics.Car, a physics.Assists, keys physics.Input, seconds float64) (in physics.Input, worst float64) {
	for range int(seconds * sim.TickRate) {
		in = a.Apply(keys, in, car)
		car.Step(in, tarmac)
		if car.Body().Vel.Len() > 8 {
			worst = max(worst, math.Abs(slide(car)))
		}
	}
	return in, worst
}

func TestNoAssistsChangeNothing(t *testing.T) {
	keys := physics.Input{Steer: -77, Throttle: 12, Brake: 99}
	assert.Equal(t, keys, physics.Assists{}.Apply(keys, physics.Input{}, newCar(t, physics.RacerCar())))
}

func TestSteeringEasesInAtEightASecond(t *testing.T) {
	car, keys := newCar(t, physics.RacerCar()), physics.Input{Steer: physics.Full}
	in, _ := press(car, physics.DefaultAssists(), keys, 0.25)
	assert.InDelta(t, physics.Full*(1-math.Exp(-2)), in.Steer, 6)
	in, _ = press(car, physics.DefaultAssists(), keys, 1)
	assert.Equal(t, keys, in)
}

func TestSteeringIsLimitedAtSpeed(t *testing.T) {
	config := physics.RacerCar()
	car := moving(t, config, tarmac, 40)
	in := physics.Assists{LimitSteering: true}.Apply(physics.Input{Steer: physics.Full}, physics.Input{}, car)
	speed := car.Gauges().Speed
	assert.InDelta(t, math.Atan(2.6*1.6*9.81/(speed*speed))+7*math.Pi/180, math.Atan(float64(in.Steer)/physics.Full*math.Tan(config.SteerAngle)), 0.005)
}

func TestTheStabilityAidCatchesASlideButNotAHandbrakeTurn(t *testing.T) {
	worst := func(a physics.Assists, handbrake int8) float64 {
		_, degrees := press(moving(t, physics.RacerCar(), tarmac, 15), a, physics.Input{Steer: physics.Full, Throttle: physics.Full, Handbrake: handbrake}, 4)
		return degrees
	}
	unaided := physics.DefaultAssists()
	unaided.Stability = false
	assert.Less(t, worst(physics.DefaultAssists(), 0), 15.0)
	assert.Greater(t, worst(unaided, 0), 25.0)
	assert.Equal(t, worst(unaided, physics.Full), worst(physics.DefaultAssists(), physics.Full))
}

func TestOneKeyBrakesAndThenReverses(t *testing.T) {
	car, keys := moving(t, physics.RacerCar(), tarmac, 20), physics.Input{Brake: physics.Full}
	in, _ := press(car, physics.DefaultAssists(), keys, 1)
	assert.Equal(t, keys, in)
	press(car, physics.DefaultAssists(), keys, 2)
	assert.Less(t, car.Gauges().Speed, -5.0)
}
