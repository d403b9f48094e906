package physics_test

import (
	"math"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/racekit-go/racekit/physics"
	"github.com/racekit-go/racekit/sim"
)

const degree = math.Pi / 180

// bmw has the figures of CommonRoad's multi-body model of a BMW 320i, with a likely engine.
func bmw() physics.CarConfig {
	return physics.CarConfig{
		Mass: 1093.3, Inertia: sim.Vec3{Z: 1792}, Length: 4.508, Width: 1.61, CentreHeight: 0.575, DragArea: 0.7,
		Front:       physics.Axle{Offset: 1.156, Track: 1.387, Travel: 0.2, Stiffness: 24_453, Damping: 1786, Grip: 1.0489, Cornering: 21.92},
		Rear:        physics.Axle{Offset: -1.423, Track: 1.364, Travel: 0.2, Stiffness: 19_636, Damping: 1649, Grip: 1.0489, Cornering: 21.92},
		WheelRadius: 0.344, SteerAngle: 0.6,
		Torque: 170, MaxRPM: 6400, Gears: []float64{13, 7.5, 5, 3.6, 2.9}, ShiftAt: 0.9, ShiftTime: 300 * time.Millisecond,
		Brakes: 11.5, AntiLock: true,
		Tyre: physics.TyreCurve{PeakRatio: 0.12, PeakAngle: 0.14, Sliding: 0.85},
	}
}

// corner is a car's steady state in a bend.
type corner struct {
	steer            float64 // in steps
	angle            float64 // rad, of the front wheels
	speed, yaw, roll float64
}

func (c corner) g() float64 { return c.speed * c.yaw / sim.Gravity }

// circle holds a speed and a sideways acceleration, and returns the means of the last few seconds.
func circle(t *testing.T, config physics.CarConfig, speed, g float64) (mean corner) {
	const settle, measure = 25 * sim.TickRate, 5 * sim.TickRate
	s, car := onField(t, config, speed)
	spec, steer, throttle := car.Spec(), 0.0, 0.0
	for tick := range settle + measure {
		steer += 0.03 * (g*sim.Gravity/speed - car.Body().Spin) / (speed * spec.Lock(speed))
		throttle += 0.002 * (speed - car.speed())
		car.actor.Input = physics.Input{Steer: physics.Axis(-steer), Throttle: physics.Axis(max(0, throttle+0.3*(speed-car.speed())))}
		s.step()
		if tick >= settle {
			steps := -float64(car.actor.Input.Steer)
			mean.steer += steps / measure
			mean.angle += math.Atan(steps/physics.Full*spec.Lock(car.speed())*(config.Front.Offset-config.Rear.Offset)) / measure
			mean.speed += car.speed() / measure
			mean.yaw += car.Body().Spin / measure
			mean.roll += car.Gauges().Roll / measure
		}
	}
	require.InEpsilon(t, g, mean.g(), 0.03)
	return mean
}

// understeer returns the °/g of steering and of roll on a circle of 100 m, from 0.1 to 0.4 g.
func understeer(t *testing.T, config physics.CarConfig) (steer, roll float64) {
	on100m := func(g float64) corner { return circle(t, config, math.Sqrt(100*g*sim.Gravity), g) }
	slow, fast := on100m(0.1), on100m(0.4)
	beyondGeometry := func(c corner) float64 { return c.angle - (config.Front.Offset-config.Rear.Offset)*c.yaw/c.speed }
	perG := degree * (fast.g() - slow.g())
	return (beyondGeometry(fast) - beyondGeometry(slow)) / perG, (fast.roll - slow.roll) / perG
}

func TestARigidCarMatchesAPublishedModelOfABMW(t *testing.T) {
	steer, roll := understeer(t, bmw())
	bend := circle(t, bmw(), 80/3.6, 4/sim.Gravity)
	t.Logf("understeer %.2f °/g, roll %.2f °/g, yaw gain %.2f /s", steer, roll, bend.yaw/bend.angle)
	assert.InDelta(t, -0.04, steer, 0.5)
	assert.InEpsilon(t, 8.9, roll, 0.1)
	assert.InEpsilon(t, 8.7, bend.yaw/bend.angle, 0.1)
}

func TestCorneringStiffnessGivesTheUndersteerThatTheoryDoes(t *testing.T) {
	config := bmw()
	config.Front.Cornering = 14
	steer, _ := understeer(t, config)
	assert.InEpsilon(t, (1/14.0-1/21.92)/degree, steer, 0.2)
}

func TestAnAntiRollBarCutsRollAndTakesTheLoad(t *testing.T) {
	config := bmw()
	config.Front.AntiRoll = 20_000
	_, roll := understeer(t, config)
	assert.InEpsilon(t, 8.9*41_790/(41_790+20_000*1.387*1.387), roll, 0.1)

	flat := moving(t, config, tarmac, 15)
	hold(flat, physics.Input{Steer: -12, Throttle: 20}, tarmac, 3)
	w := flat.Wheels()
	assert.InEpsilon(t, (24_453+2*20_000)*1.387/(19_636*1.364), (w[1].Load-w[0].Load)/(w[3].Load-w[2].Load), 0.02, "a flat car has it too")
}

func TestSteeringIsFineAt200KMHAndLockTellsTheTruth(t *testing.T) {
	for _, name := range []string{"racer", "GT", "sports"} {
		config := rigidPresets[name]()
		spec := newRigidCar(t, config).Spec()
		for _, speed := range []float64{8, 25, 200 / 3.6} {
			bend := circle(t, config, speed, 0.4)
			said := bend.steer / physics.Full * spec.Lock(speed) / (1 + spec.Understeer*speed*speed/(1+spec.Downforce*speed*speed))
			t.Logf("%s at %.0f m/s: %.1f steps, Lock says %.2f g", name, speed, bend.steer, said*speed*speed/sim.Gravity)
			assert.Greater(t, bend.steer, 10.0, name)
			assert.InEpsilon(t, bend.yaw/speed, said, 0.1, name)
		}
	}
}

// stop returns the metres in which a car stops from 100 km/h.
func stop(t *testing.T, config physics.CarConfig) float64 {
	s, car := onField(t, config, 100/3.6)
	car.actor.Input = braked
	s.run(8)
	require.Zero(t, car.Body().Vel.Len())
	return car.pos().X
}

func TestAntiLockLengthensNoStopAndTheSpecKnowsHowLongItIs(t *testing.T) {
	for name, preset := range rigidPresets {
		for _, bias := range []float64{0, 0.55, 0.9} {
			config := preset()
			config.BrakeBias, config.DragArea, config.LiftArea = bias, 0, 0
			var stops [2]float64
			for i, antiLock := range []bool{true, false} {
				config.AntiLock = antiLock
				stops[i] = stop(t, config)
				said := 100 / 3.6 * 100 / 3.6 / 2 / newRigidCar(t, config).Spec().Braking
				assert.InEpsilon(t, said, stops[i], 0.1, name)
			}
			assert.LessOrEqual(t, stops[0], stops[1]+0.1, name)
		}
	}
	offRoad := stop(t, physics.OffRoadCar())
	t.Logf("the off-road car stops in %.1f m", offRoad)
	assert.Less(t, offRoad, 36.9)
}

func TestARigidCarBrakesInABendWithoutSpinning(t *testing.T) {
	for name, preset := range rigidPresets {
		for _, steer := range []int8{2, 15, 35} {
			s, car := onField(t, preset(), 40)
			car.actor.Input = physics.Input{Steer: steer, Throttle: 30}
			s.run(1)
			car.actor.Input = physics.Input{Steer: steer, Brake: physics.Full}
			worst := 0.0
			for car.speed() > 8 {
				s.step()
				worst = max(worst, car.slide())
			}
			assert.Less(t, worst, 10.0, "%s with %d steps", name, steer)
		}
	}
}

func TestARigidCarCornersAsItsSpecSaysAndThenRunsWide(t *testing.T) {
	for name, preset := range rigidPresets {
		for _, speed := range []float64{12, 20, 35} {
			s, car := onField(t, preset(), speed)
			spec, most, worst := car.Spec(), 0.0, 0.0
			for steer := int8(3); steer < 124; steer += 4 {
				turned := 0.0
				for range sim.TickRate {
					before := car.Body().Vel
					car.cruise(speed)
					car.actor.Input.Steer, car.actor.Input.Throttle = steer, min(car.actor.Input.Throttle, 40)
					s.step()
					turned += math.Abs(before.Unit().Cross(car.Body().Vel))
					worst = max(worst, car.slide())
				}
				most = max(most, turned)
			}
			said := spec.Grip * (1 + spec.Downforce*speed*speed)
			t.Logf("%s at %.0f m/s: %.2f g of %.2f, sliding by %.1f°", name, speed, most/sim.Gravity, said/sim.Gravity, worst)
			assert.InEpsilon(t, said, most, 0.04, name)
			assert.Less(t, worst, 12.0, name)
		}
	}
}

func TestARigidCarAcceleratesAsItsSpecSays(t *testing.T) {
	for name, preset := range rigidPresets {
		for _, drive := range []physics.Drivetrain{physics.RearDrive, physics.FrontDrive, physics.FourWheelDrive} {
			config := preset()
			config.Drivetrain, config.Tow = drive, 0
			best := 0.0
			for throttle := int8(physics.Full); throttle > 40; throttle -= 4 {
				s, car := onField(t, config, 3)
				car.actor.Input.Throttle = throttle
				s.run(0.3)
				before := car.speed()
				s.run(0.3)
				best = max(best, (car.speed()-before)/0.3)
			}
			s, car := onField(t, config, 30)
			car.actor.Input = flatOut
			s.run(120)
			assert.InEpsilon(t, car.Spec().Traction, best, 0.1, name)
			assert.InEpsilon(t, car.Spec().TopSpeed, car.speed(), 0.03, name)
		}
	}
}

func TestARigidCarHasThePowerThatItsSpecSays(t *testing.T) {
	for name, preset := range rigidPresets {
		config := preset()
		config.DragArea, config.LiftArea, config.ShiftTime = 0, 0, 0
		s, car := onField(t, config, 40)
		car.actor.Input = flatOut
		s.run(1)
		before, from := car.energy(), car.pos().X
		s.run(2)
		rolling := float64(asphalt.Drag) * config.Mass * sim.Gravity * (car.pos().X - from)
		assert.InEpsilon(t, car.Spec().Power, (car.energy()-before+rolling)/2, 0.1, name)
	}
}

func TestFrontDriveSpinsOnlyTheFrontWheels(t *testing.T) {
	config := physics.RacerCar()
	config.Drivetrain = physics.FrontDrive
	flat, rigid := newCar(t, config), newRigidCar(t, config)
	hold(flat, flatOut, tarmac, 0.5)
	hold(rigid, flatOut, tarmac, 0.5)
	for _, wheels := range [][4]physics.Wheel{flat.Wheels(), rigid.Wheels()} {
		assert.Greater(t, wheels[0].Slip, 1.0)
		assert.InDelta(t, 0, wheels[2].Slip, 0.05)
	}
}

func TestATorqueCurveSetsThePullAtEachSpeed(t *testing.T) {
	config := bmw()
	config.DragArea, config.Gears, config.TorqueCurve = 0, []float64{6}, []float64{1, 1, 0.2, 0.6, 0.6}
	redline := config.MaxRPM * math.Pi / 30 * config.WheelRadius / 6
	for revs, share := range map[float64]float64{0.4: 0.52, 0.5: 0.2, 0.85: 0.6} {
		s, car := onField(t, config, revs*redline)
		car.actor.Input = flatOut
		s.run(0.05)
		before := car.speed()
		s.run(0.05)
		assert.InDelta(t, share*170*0.85*6/0.344/config.Mass-0.012*sim.Gravity, (car.speed()-before)/0.05, 0.08)
	}
}

func TestInertiaSlowsTheTurnIn(t *testing.T) {
	turnIn := func(inertia float64) float64 {
		config := bmw()
		config.Inertia.Z = inertia
		s, car := onField(t, config, 30)
		car.actor.Input.Steer = -30
		s.step()
		return car.Body().Spin
	}
	assert.InEpsilon(t, 2, turnIn(1500)/turnIn(3000), 0.01)
}

func TestTheSteeringOfARigidCarOpensUpToHoldADrift(t *testing.T) {
	s, car := onField(t, physics.RacerCar(), 35)
	car.Body().Facing = sim.Direction(30 * degree)
	for range 3 * sim.TickRate {
		car.actor.Input.Steer = physics.Axis(-8 * car.Body().Vel.Unrotate(car.Body().Facing).Angle())
		s.step()
		require.Less(t, car.slide(), 35.0)
	}
	assert.Less(t, car.slide(), 3.0)
}

func TestAssistsCatchARigidCarsSlide(t *testing.T) {
	worst := func(assists physics.Assists) (degrees float64) {
		s, car := onField(t, physics.RacerCar(), 15)
		for range 4 * sim.TickRate {
			car.actor.Input = assists.Apply(physics.Input{Steer: physics.Full, Throttle: physics.Full}, car.actor.Input, car.RigidCar)
			s.step()
			degrees = max(degrees, car.slide())
		}
		return degrees
	}
	assert.Less(t, worst(physics.DefaultAssists()), 15.0)
	assert.Greater(t, worst(physics.Assists{}), 25.0)
	assert.Equal(t, flatOut, physics.DefaultAssists().Apply(flatOut, physics.Input{}, anyTruck(t)))
}
