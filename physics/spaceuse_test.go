package physics_test

import (
	"math"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/racekit-go/racekit/internal/world"
	"github.com/racekit-go/racekit/physics"
	"github.com/racekit-go/racekit/sim"
	"github.com/racekit-go/racekit/sim/mesh"
)

func TestASpaceRefusesWhatItCannotMove(t *testing.T) {
	_, err := world.NewSpace(nil)
	require.ErrorIs(t, err, sim.ErrInvalid)
	s, car := onField(t, physics.RacerCar(), 0)
	for want, v := range map[string]physics.Vehicle{
		"nil": nil, `"truck" is flat`: anyTruck(t), "already": car.RigidCar, "Inertia.X is 0": weightless{new(skimmer)},
	} {
		_, err := s.Add(v)
		require.ErrorIs(t, err, sim.ErrInvalid, want)
		assert.ErrorContains(t, err, want)
	}
	s.Grip(7, 1)
	assert.Equal(t, world.NoTrouble, s.Trouble(-1))
	assert.False(t, s.Stand(1, sim.Pose{}))
	assert.False(t, s.Stand(0, sim.Pose{Rot: sim.Quat{X: math.NaN()}}))
	require.NoError(t, car.Chassis().Validate())

	other := s.stand(physics.RacerCar(), xyz(1, 1, 0), xyz(1, 0, 0), 0)
	car.Body().Vel.X = math.NaN()
	s.run(1)
	assert.Equal(t, world.OutOfWorld, s.Trouble(0))
	assert.NoError(t, other.Chassis().Validate(), "a broken vehicle breaks no other")
}

type weightless struct{ *skimmer }

func (weightless) Hull() physics.Hull { return physics.Hull{Roof: 1} }

func TestStandFindsTheNearestGround(t *testing.T) {
	deck := func(height float64) []mesh.Triangle {
		return panel(1, xyz(-9, -9, height), xyz(18, 0, 0), xyz(0, 18, 0))
	}
	s, car := onField(t, physics.RacerCar(), 0, deck(5), deck(5.5))
	for at, want := range map[float64]float64{-2: 0, 0: 0, 2: 0, 5.1: 5.5, 5.5: 5.5, 8: 5.5} {
		require.True(t, s.Stand(0, sim.Pose{Pos: xyz(1, 2, at)}))
		assert.InDelta(t, 0, car.pos().Sub(xyz(1, 2, want+0.36)).Len(), 1e-6, at)
	}
	assert.False(t, s.Stand(0, sim.Pose{Pos: xyz(1, 2, 30)}))
	assert.InDelta(t, 30.36, car.pos().Z, 1e-6)
}

func TestAResetSurfaceIsFeltByWheelsAndHullButNotFromTheAir(t *testing.T) {
	lava, fence := panel(1, xyz(20, -9, 0.01), xyz(3, 0, 0), xyz(0, 18, 0)), panel(1, xyz(20, -9, 0), xyz(0, 0, 2), xyz(0, 18, 0))
	felt := func(surface []mesh.Triangle, height float64) (touched bool) {
		for i := range surface {
			surface[i].Material.Reset = true
		}
		s, car := onField(t, physics.RacerCar(), 50, surface)
		car.Chassis().Height += height
		for range 30 {
			s.step()
			touched = touched || s.Trouble(0) == world.OnReset
		}
		return touched
	}
	assert.True(t, felt(lava, 0))
	assert.True(t, felt(fence, 0))
	assert.False(t, felt(lava, 2))
}

func TestGripLastsOneStep(t *testing.T) {
	s, car := onField(t, physics.RacerCar(), 30)
	car.actor.Input = braked
	for range sim.TickRate {
		s.Grip(0, 0.2)
		s.step()
	}
	assert.InDelta(t, 30-0.2*1.6*sim.Gravity, car.speed(), 0.5)
	s.run(1)
	assert.Less(t, car.speed(), 14.0)
}

func TestWhatIsDoneToTheBodyIsDoneToTheChassis(t *testing.T) {
	s, car := onField(t, physics.RacerCar(), 0)
	*car.Body() = physics.Body{Pos: sim.Vec2{X: 50}, Facing: sim.Vec2{X: -1}, Vel: sim.Vec2{X: -10}}
	s.run(1)
	assert.InDelta(t, 0, car.pos().Sub(xyz(40.2, 0, 0.36)).Len(), 0.2)
	assert.InDelta(t, -1, car.nose().X, 1e-3)
	assert.InDelta(t, 9.6, car.Gauges().Speed, 0.3)
}

func TestARemoteRigidCarRollsOnThroughOthers(t *testing.T) {
	s, car := onField(t, physics.RacerCar(), 20)
	s.stand(physics.RacerCar(), xyz(8, 0, 0), xyz(1, 0, 0), 0)
	car.actor.Remote, car.actor.Input = true, braked
	assert.Empty(t, s.run(1))
	assert.Greater(t, car.pos().X, 19.0)
}

func TestASlipstreamIsFeltOnlyAtItsOwnHeight(t *testing.T) {
	coast := func(height float64) float64 {
		s, car := onField(t, physics.GTCar(), 60, panel(1, xyz(0, -9, 6), xyz(200, 0, 0), xyz(0, 18, 0)))
		s.stand(physics.GTCar(), xyz(12, 0, height), xyz(1, 0, 0), 60)
		s.run(1)
		return car.speed()
	}
	assert.Greater(t, coast(0), coast(6)+0.4)
}

func TestBuildMakesARigidCarFromItsSpec(t *testing.T) {
	config := bmw()
	config.Drivetrain, config.Front.AntiRoll = physics.FrontDrive, 9000
	config.BrakeBias, config.TorqueCurve = 0.66, []float64{0.5, 1, 0.8}
	config.Height, config.NoAirControl = 1.4, true
	for _, tyre := range []physics.Tyre{config.Tyre, worn{0.9}} {
		config.Tyre = tyre
		car := newRigidCar(t, config)
		built, err := physics.BuildOn(worn{0.9}, car.Spec().Kind, car.Spec().Settings)
		require.NoError(t, err)
		assert.Equal(t, car, built)
	}
	spec := newRigidCar(t, config).Spec()
	_, err := physics.Build(spec.Kind, spec.Settings)
	assert.ErrorContains(t, err, "BuildOn")
}

func TestARigidCarDrivesAndRollsOverOnAFlatGroundAsOnAMesh(t *testing.T) {
	tall := physics.OffRoadCar()
	tall.CentreHeight, tall.Front.Grip, tall.Rear.Grip = 1.2, 2, 2
	for _, config := range []physics.CarConfig{physics.RacerCar(), tall} {
		s, onMesh := onField(t, config, 25)
		onMesh.actor.Input = physics.Input{Steer: physics.Full, Throttle: 20}
		onGround := newRigidCar(t, config)
		onGround.Body().Vel.X = 25
		s.run(1.5)
		hold(onGround, onMesh.actor.Input, tarmac, 1.5)
		assert.InDelta(t, 0, onGround.Chassis().Pose().Pos.Sub(onMesh.pos()).Len(), 0.05)
		hold(onGround, onMesh.actor.Input, tarmac, 10)
		assert.Greater(t, onGround.Gauges().Height, 0.3)
	}
}

// hillside is one triangle that rises by a tenth along X.
func hillside() *mesh.Mesh {
	ground, _, err := mesh.New(slices.Values([]mesh.Triangle{{
		Corners:  [3]sim.Vec3{{X: -10, Y: -500, Z: -1}, {X: -10, Y: 500, Z: -1}, {X: 1000, Z: 100}},
		Material: mesh.Material{Friction: 1},
	}}))
	if err != nil {
		panic(err)
	}
	return ground
}

func TestAStudiosOwnSolidClimbsAHill(t *testing.T) {
	space, err := world.NewSpace(hillside())
	require.NoError(t, err)
	craft := new(skimmer)
	actor, err := space.Add(craft)
	require.NoError(t, err)
	space.Stand(0, sim.Pose{})
	actor.Input.Throttle = physics.Full
	for range 5 * sim.TickRate {
		space.Step(nil)
	}
	pos := craft.Chassis().Pose().Pos
	assert.InDelta(t, 106, pos.X, 0.5)
	assert.InDelta(t, 1, pos.Z-pos.X/10, 0.05)
}
