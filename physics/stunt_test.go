package physics_test

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/racekit-go/racekit/internal/world"
	"github.com/racekit-go/racekit/physics"
	"github.com/racekit-go/racekit/sim"
	"github.com/racekit-go/racekit/sim/mesh"
)

var rigidPresets = map[string]func() physics.CarConfig{
	"family": physics.FamilyCar, "sports": physics.SportsCar, "racer": physics.RacerCar, "off-road": physics.OffRoadCar, "GT": physics.GTCar,
}

// ramp starts at X = 20, and is 10 m long in plan.
func ramp(degrees float64) []mesh.Triangle {
	return panel(2, xyz(20, -5, 0), xyz(10, 0, 10*math.Tan(degrees*math.Pi/180)), xyz(0, 10, 0))
}

func TestARigidCarJumpsAndLandsOnItsWheels(t *testing.T) {
	for name, preset := range rigidPresets {
		for _, degrees := range []float64{10, 20, 30} {
			s, car := onField(t, preset(), 30, ramp(degrees))
			highest := 0.0
			for range 6 * sim.TickRate {
				s.step()
				highest = max(highest, car.pos().Z)
				require.Equal(t, world.NoTrouble, s.Trouble(0), "%s at %v°", name, degrees)
			}
			t.Logf("%s at %v°: %.1f m high, %.1f m/s after", name, degrees, highest, car.speed())
			assert.Greater(t, highest, degrees/4, name)
			assert.Equal(t, 4, car.Gauges().WheelsDown, name)
			assert.Greater(t, car.Gauges().Speed, 13.0, name)
			assert.Greater(t, car.nose().X, 0.98, name)
		}
	}
}

func TestARigidCarTakesALoop(t *testing.T) {
	const radius, offset = 20, 12
	at := func(turn, across float64) sim.Vec3 {
		sin, cos := math.Sincos(2 * math.Pi * turn)
		return xyz(30+radius*sin, offset*turn*turn*(3-2*turn)+10*(across-0.5), radius*(1-cos))
	}
	for name, preset := range rigidPresets {
		for _, speed := range []float64{40, 55} {
			s, car := onField(t, preset(), speed, sheet(64, 4, at))
			turned, top := 0.0, 0.0
			for range 8 * sim.TickRate {
				pos := car.pos()
				if angle := math.Atan2(pos.X-30, radius-pos.Z) / (2 * math.Pi); pos.X > 30 || turned > 0 {
					turned += math.Remainder(angle-turned, 1)
				}
				if turned > 0.97 {
					break
				}
				car.chase(at(min(turned+0.1, 1), 0.5))
				car.cruise(speed)
				s.step()
				if car.roof().Z < -0.99 {
					top = car.speed()
					require.Positive(t, car.Gauges().WheelsDown, name)
				}
			}
			t.Logf("%s: in at %.0f m/s, %.0f at the top, out at %.0f", name, speed, top, car.speed())
			assert.Greater(t, turned, 0.97, name)
			assert.Greater(t, top, 14.0, name)
			assert.Greater(t, car.Gauges().Speed, 0.65*speed, name)
			assert.InDelta(t, offset, car.pos().Y, 3, name)
		}
	}
}

func TestARigidCarRidesAWallWhileItIsFastEnough(t *testing.T) {
	const radius, height = 25, 30
	drum := meshOf(t, field(), sheet(96, 4, func(turn, up float64) sim.Vec3 {
		sin, cos := math.Sincos(2 * math.Pi * turn)
		return xyz(radius*cos, radius*sin, 2*height*up)
	}))
	ride := func(speed float64) *driven {
		s := newScene(t, drum)
		car := s.throw(physics.RacerCar(), sim.Pose{Pos: xyz(radius-0.4, 0, height), Rot: sim.Facing(xyz(0, 1, 0), xyz(-1, 0, 0)), Vel: xyz(0, speed, 0)}, xyz(0, 0, speed/radius))
		for range 10 * sim.TickRate {
			ahead := car.pos().Plan().Rotate(sim.Direction(0.5))
			car.chase(xyz(ahead.X, ahead.Y, height))
			car.cruise(speed)
			s.step()
		}
		return car
	}
	fast := ride(30)
	assert.InDelta(t, height, fast.pos().Z, 3)
	assert.InDelta(t, 0, fast.roof().Z, 0.1)
	assert.Less(t, ride(6).pos().Z, 5.0)
}

func TestATallRigidCarRollsOverAndIsStranded(t *testing.T) {
	tall := physics.OffRoadCar()
	tall.CentreHeight, tall.Front.Grip, tall.Rear.Grip = 1.2, 2, 2
	s, car := onField(t, tall, 25)
	car.actor.Input.Steer = physics.Full
	s.run(12)
	assert.Less(t, car.roof().Z, 0.1)
	assert.Less(t, car.speed(), 0.01)
	assert.Equal(t, world.Stranded, s.Trouble(0))

	require.True(t, s.Stand(0, sim.Pose{Pos: car.pos()}))
	assert.Equal(t, world.NoTrouble, s.Trouble(0))
	s.run(1)
	assert.Equal(t, 4, car.Gauges().WheelsDown)
}

func TestAirControlTurnsAndLevelsAFlyingCarUnlessItIsOff(t *testing.T) {
	fly := func(off bool, in physics.Input) *driven {
		config := physics.RacerCar()
		config.NoAirControl = off
		s := newScene(t, meshOf(t, field()))
		car := s.throw(config, sim.Pose{Pos: xyz(0, 0, 50), Rot: sim.Facing(xyz(1, 0, 0), xyz(0, 1, 2)), Vel: xyz(20, 0, 0)}, sim.Vec3{})
		car.actor.Input = in
		s.run(1.5)
		return car
	}
	assert.Greater(t, fly(false, physics.Input{}).roof().Z, 0.99)
	assert.Greater(t, fly(false, physics.Input{Steer: -physics.Full}).nose().Y, 0.8)
	assert.Greater(t, fly(false, flatOut).Gauges().Pitch, 0.1)
	assert.Less(t, fly(false, braked).Gauges().Pitch, -0.2)
	assert.Equal(t, sim.Vec3{}, fly(true, physics.Input{Steer: physics.Full, Throttle: physics.Full}).Chassis().Spin())
}

func TestRigidCarsTouchOnlyAtTheSameHeight(t *testing.T) {
	s, parked := onField(t, physics.RacerCar(), 0)
	parked.actor.Input = braked
	flyer := s.throw(physics.RacerCar(), sim.Pose{Pos: xyz(-10, 0, 3), Rot: sim.Quat{W: 1}, Vel: xyz(40, 0, 0)}, sim.Vec3{})
	assert.Empty(t, s.run(2))
	assert.Greater(t, flyer.pos().X, 50.0)
	assert.Equal(t, sim.Vec2{}, parked.Body().Pos)

	flyer.Chassis().Set(sim.Pose{Pos: xyz(0.2, 0.1, 5.3), Rot: sim.Quat{W: 1}}, sim.Vec3{})
	hits := s.run(1.5)
	require.NotEmpty(t, hits)
	assert.InDelta(t, 9, hits[0].Speed, 0.5)
	assert.InDelta(t, parked.Hull().Roof-flyer.Hull().Floor, flyer.pos().Z-parked.pos().Z, 0.05, "it lies on the other's roof")
	assert.Equal(t, world.NoTrouble, s.Trouble(0))
}

func TestARigidCarPushesAnotherAndIsToldOfIt(t *testing.T) {
	for _, bump := range []physics.Bump{physics.BumpMomentum, physics.BumpShed} {
		s, car := onField(t, physics.RacerCar(), 20)
		other := s.stand(physics.RacerCar(), xyz(5, 0, 0), xyz(1, 0, 0), 0)
		other.actor.Bump = bump
		for len(s.hits) == 0 {
			s.step()
		}
		require.Len(t, s.hits, 1)
		hit := s.hits[0]
		assert.Equal(t, [2]int{0, 1}, [2]int{hit.A, hit.B})
		assert.InDelta(t, 20, hit.Speed, 0.3)
		assert.InDelta(t, 1200*10, hit.Impulse.X, 300)
		assert.InDelta(t, car.pos().X+2, hit.Point.X, 0.1)
		assert.InDelta(t, 10, other.speed(), 0.3)

		car.actor.Ghost = true
		assert.Empty(t, s.run(0.5))
		assert.Equal(t, bump == physics.BumpShed, other.speed() < 1)
	}
}
