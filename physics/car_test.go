package physics_test

import (
	"fmt"
	"math"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/racekit-go/racekit/physics"
	"github.com/racekit-go/racekit/sim"
)

var presets = map[string]func() physics.CarConfig{
	"family": physics.FamilyCar, "sports": physics.SportsCar, "racer": physics.RacerCar, "off-road": physics.OffRoadCar,
}

func newCar(t require.TestingT, config physics.CarConfig) *physics.Car {
	car, err := physics.NewCar(config)
	require.NoError(t, err)
	return car
}

func anyCar(t require.TestingT) physics.Vehicle { return newCar(t, physics.RacerCar()) }

// cruise returns the throttle that holds a speed.
func cruise(car *physics.Car, speed float64) int8 {
	return physics.Axis(sim.Clamp(0.3*(speed-car.Body().Vel.Len()), 0, 1))
}

// moving returns a car that has been driven up to a speed.
func moving(t *testing.T, config physics.CarConfig, ground physics.Ground, speed float64) *physics.Car {
	car := newCar(t, config)
	for range 40 * sim.TickRate {
		car.Step(physics.Input{Throttle: min(cruise(car, speed), physics.Axis(float64(ground.Patch(sim.Vec2{}).Friction)*0.9))}, ground)
	}
	return car
}

// slide returns the angle in degrees from the nose to the direction of travel.
func slide(car *physics.Car) float64 {
	return car.Body().Vel.Unrotate(car.Body().Facing).Angle() * 180 / math.Pi
}

// skidPad winds on lock slowly at a steady speed, and returns the most g held for a second.
func skidPad(car *physics.Car, ground physics.Ground, speed float64) (g, worstSlide float64) {
	for steer := int8(2); steer < 120; steer += 2 {
		in := physics.Input{Steer: steer}
		turned := 0.0
		for range sim.TickRate {
			before := car.Body().Vel
			in.Throttle = min(cruise(car, speed), 40)
			car.Step(in, ground)
			turned += math.Abs(before.Unit().Cross(car.Body().Vel))
			worstSlide = max(worstSlide, math.Abs(slide(car)))
		}
		g = max(g, turned/sim.Gravity)
		if turned/sim.Gravity < 0.95*g {
			break
		}
	}
	return g, worstSlide
}

func sprint(car *physics.Car) (seconds float64) {
	for car.Gauges().KMH() < 100 && seconds < 60 {
		car.Step(flatOut, tarmac)
		seconds += sim.Dt
	}
	return seconds
}

func TestPresetsAccelerateInOrderAndTheRacerInAboutThreeSeconds(t *testing.T) {
	times := map[string]float64{}
	for name, preset := range presets {
		car := newCar(t, preset())
		times[name] = sprint(car)
		hold(car, flatOut, tarmac, 120)
		t.Logf("%s: %.2f s, %.0f km/h, %.0f kW", name, times[name], car.Gauges().KMH(), car.Spec().Power/1000)
		assert.InEpsilon(t, car.Spec().TopSpeed, car.Gauges().Speed, 0.1, name)
	}
	assert.InDelta(t, 3.1, times["racer"], 0.4)
	assert.IsIncreasing(t, []float64{times["racer"], times["sports"], times["family"]})
	assert.InEpsilon(t, 400e3, anyCar(t).Spec().Power, 0.05)
}

func TestEveryPresetCornersAsItsSpecSaysAndThenRunsWide(t *testing.T) {
	for name, preset := range presets {
		for _, speed := range []float64{20, 35} {
			car := moving(t, preset(), tarmac, speed)
			g, worstSlide := skidPad(car, tarmac, speed)
			t.Logf("%s at %.0f m/s: %.2f g, sliding by %.1f°", name, speed, g, worstSlide)
			assert.InEpsilon(t, car.Spec().Grip/sim.Gravity, g, 0.07, name)
			assert.Less(t, worstSlide, 8.0, name)
			if name == "racer" {
				assert.InDelta(t, 1.35, g, 0.15)
			}
		}
	}
}

func TestTheRacerUndersteersOnFullLock(t *testing.T) {
	car := moving(t, physics.RacerCar(), tarmac, 30)
	for range 2 * sim.TickRate {
		car.Step(physics.Input{Steer: physics.Full, Throttle: 30}, tarmac)
		require.Less(t, math.Abs(slide(car)), 8.0)
	}
	assert.Greater(t, car.Gauges().Speed/-car.Body().Spin, 5*car.Spec().TurnRadius)
}

func TestGrassRoughlyHalvesGrip(t *testing.T) {
	grass := plane{Friction: 0.5, Drag: 0.06}
	onTarmac, _ := skidPad(moving(t, physics.RacerCar(), tarmac, 18), tarmac, 18)
	onGrass, _ := skidPad(moving(t, physics.RacerCar(), grass, 18), grass, 18)
	assert.InDelta(t, 0.5, onGrass/onTarmac, 0.07)
}

func TestAHandbrakeTapStartsADriftThatCounterSteerHolds(t *testing.T) {
	enter := func(handbrake int8) *physics.Car {
		car := moving(t, physics.RacerCar(), tarmac, 22)
		hold(car, physics.Input{Steer: -30, Throttle: 20}, tarmac, 1)
		hold(car, physics.Input{Steer: -30, Handbrake: handbrake}, tarmac, 0.35)
		return car
	}
	assert.Greater(t, slide(enter(0)), -5.0)

	car := enter(physics.Full)
	for range 6 * sim.TickRate {
		angle := -slide(car)
		require.True(t, angle > 10 && angle < 45, "%.0f°", angle)
		counter := (angle - 8 + 15*(car.Body().Spin-0.6) + (angle-25)/2) / 38
		car.Step(physics.Input{Steer: physics.Axis(counter), Throttle: 100}, tarmac)
	}
	assert.Greater(t, car.Gauges().Speed, 12.0)

	car = enter(physics.Full)
	hold(car, physics.Input{Steer: -30, Throttle: 100}, tarmac, 1)
	assert.Less(t, slide(car), -60.0, "without counter-steer it spins")
}

func TestATallCarLeansOutwardsToThirtyDegreesAndComesBack(t *testing.T) {
	tall := physics.OffRoadCar()
	tall.CentreHeight, tall.Front.Grip, tall.Rear.Grip = 1.5, 2, 2
	car, most := moving(t, tall, tarmac, 25), 0.0
	for range 3 * sim.TickRate {
		car.Step(physics.Input{Steer: -60}, tarmac)
		most = max(most, car.Gauges().Roll)
	}
	assert.InDelta(t, math.Pi/6, most, 1e-9)
	hold(car, physics.Input{Brake: 40}, tarmac, 12)
	assert.Equal(t, 4, car.Gauges().WheelsDown)
	assert.InDelta(t, 0, car.Gauges().Roll, 1e-3)
}

func TestABrakedCarStandsStillOnASlopeWithItsWeightOnItsWheels(t *testing.T) {
	for name, preset := range presets {
		for _, slope := range []sim.Vec2{{}, {X: 0.3}, {X: -0.3}, {Y: 0.3}, {X: 0.2, Y: -0.2}} {
			for _, in := range []physics.Input{{Brake: physics.Full}, {Handbrake: physics.Full}} {
				car, hill := newCar(t, preset()), plane{Friction: 1, Slope: slope}
				car.Place(sim.Vec2{}, east, hill)
				hold(car, in, hill, 5)
				settled := car.Gauges()
				hold(car, in, hill, 10)
				require.Equal(t, physics.Body{Facing: east}, *car.Body(), "%s on %v", name, slope)
				assert.InDelta(t, settled.Pitch, car.Gauges().Pitch, 1e-6)
				load := 0.0
				for _, w := range car.Wheels() {
					load += w.Load
					assert.True(t, slope != sim.Vec2{} || math.Abs(w.Compression) < 1e-9, "it rests halfway through its travel")
				}
				assert.InEpsilon(t, preset().Mass*sim.Gravity, load, 1e-6)
			}
		}
	}
}

func TestAnUnbrakedCarRollsDownhill(t *testing.T) {
	car, hill := anyCar(t), plane{Friction: 1, Drag: 0.012, Slope: sim.Vec2{X: -0.1}}
	car.Place(sim.Vec2{}, east, hill)
	hold(car, physics.Input{}, hill, 3)
	assert.InDelta(t, 0.088*sim.Gravity*3, car.Gauges().Speed, 0.3)
}

func TestBrakingPitchesTheNoseDownAndStopsAsTheSpecSays(t *testing.T) {
	for name, preset := range presets {
		car := moving(t, preset(), tarmac, 35)
		speed := car.Gauges().Speed
		hold(car, physics.Input{Brake: physics.Full, Steer: 2}, tarmac, 1.5)
		assert.InEpsilon(t, car.Spec().Braking, (speed-car.Gauges().Speed)/1.5, 0.12, name)
		assert.Negative(t, car.Gauges().Pitch, name)
		assert.Less(t, math.Abs(slide(car)), 3.0, name)
	}
}

// ridge is level but for a ramp that ends at X = 100.
type ridge struct{ plane }

func (ridge) Patch(p sim.Vec2) physics.Patch {
	if p.X > 80 && p.X < 100 {
		return physics.Patch{Height: (p.X - 80) / 10, Slope: sim.Vec2{X: 0.1}, Friction: 1}
	}
	return physics.Patch{Friction: 1}
}

func TestACarFliesOffACrestAndLands(t *testing.T) {
	car, airborne := anyCar(t), 0
	for range 12 * sim.TickRate {
		car.Step(physics.Input{Throttle: 80}, ridge{})
		if car.Gauges().WheelsDown == 0 {
			airborne++
		}
		require.Positive(t, car.Gauges().Height)
	}
	assert.Greater(t, airborne, 40)
	assert.Equal(t, 4, car.Gauges().WheelsDown)
}

func TestTheGearboxChangesUpAtEightyFivePercentInAFifthOfASecond(t *testing.T) {
	config := physics.FamilyCar()
	car := newCar(t, config)
	var last physics.Gauges
	for car.Gauges().Gear == 1 {
		last = car.Gauges()
		car.Step(flatOut, tarmac)
	}
	rolling := last.Speed / config.WheelRadius * config.Gears[0] * 30 / math.Pi // rpm, without the tyres' slip
	assert.InDelta(t, 0.85, rolling/config.MaxRPM, 0.005)
	assert.InEpsilon(t, rolling, last.RPM, 0.06)
	hold(car, flatOut, tarmac, 0.18)
	assert.Less(t, car.Gauges().Speed, last.Speed+0.1)
	hold(car, flatOut, tarmac, 0.2)
	assert.Greater(t, car.Gauges().Speed, last.Speed+0.3)

	hold(car, physics.Input{Throttle: -physics.Full}, tarmac, 10)
	assert.Equal(t, -1, car.Gauges().Gear)
	assert.InDelta(t, -9, car.Gauges().Speed, 1)
}

func TestFourWheelDrivePullsBetterOnGrass(t *testing.T) {
	grass, config := plane{Friction: 0.5}, physics.RacerCar()
	rear := newCar(t, config)
	config.Drivetrain = physics.FourWheelDrive
	all := newCar(t, config)
	hold(rear, flatOut, grass, 2)
	hold(all, flatOut, grass, 2)
	assert.Greater(t, rear.Gauges().Wheelspin, 0.5)
	assert.Greater(t, all.Gauges().Speed, 1.4*rear.Gauges().Speed)
}

func TestTheTyreHasAPeakAFallOffAndOneCircleOfFriction(t *testing.T) {
	tyre := physics.DefaultTyreCurve()
	side := func(ratio, angle float64) float64 {
		return tyre.Force(physics.Slip{Ratio: ratio, Angle: angle, Load: 1}).Y
	}
	assert.InDelta(t, 1, side(0, tyre.PeakAngle), 1e-12)
	assert.Less(t, side(0, 0.1), 1.0)
	assert.InDelta(t, tyre.Sliding, side(0, 5), 0.02)
	assert.Less(t, side(-1, tyre.PeakAngle), 0.1)
}

// worn is a studio's own tyre.
type worn struct{ tread float64 }

func (w worn) Force(s physics.Slip) sim.Vec2 {
	return physics.DefaultTyreCurve().Force(s).Scale(w.tread)
}

func TestAStudiosTyreChangesTheCarAndItsSpec(t *testing.T) {
	config := physics.RacerCar()
	config.Tyre = worn{0.6}
	car := moving(t, config, tarmac, 18)
	g, _ := skidPad(car, tarmac, 18)
	assert.InDelta(t, 0.82, g, 0.06)
	assert.InEpsilon(t, g*sim.Gravity, car.Spec().Grip, 0.07)
	rebuilt, err := physics.BuildOn(worn{0.6}, car.Spec().Kind, car.Spec().Settings)
	require.NoError(t, err)
	assert.Equal(t, car.Spec(), rebuilt.Spec())
	config.Tyre = worn{0.7}
	assert.NotEqual(t, car.Spec().Settings, newCar(t, config).Spec().Settings)
}

func TestBadCarSettingsNameTheField(t *testing.T) {
	for field, spoil := range map[string]func(*physics.CarConfig){
		"Rear.Stiffness":     func(c *physics.CarConfig) { c.Rear.Stiffness = 1e7 },
		"Torque is NaN":      func(c *physics.CarConfig) { c.Torque = math.NaN() },
		"must fall":          func(c *physics.CarConfig) { c.Gears = []float64{3, 4} },
		"number of Gear":     func(c *physics.CarConfig) { c.Gears = nil },
		"ShiftTime":          func(c *physics.CarConfig) { c.ShiftTime = time.Hour },
		"Tyre is nil":        func(c *physics.CarConfig) { c.Tyre = nil },
		"PeakRatio":          func(c *physics.CarConfig) { c.Tyre = physics.TyreCurve{} },
		"BrakeBias":          func(c *physics.CarConfig) { c.BrakeBias = 70 },
		"Inertia.X":          func(c *physics.CarConfig) { c.Inertia.X = 1 },
		"TorqueCurve is 300": func(c *physics.CarConfig) { c.TorqueCurve = []float64{300, 400} },
		"to pull away":       func(c *physics.CarConfig) { c.TorqueCurve = []float64{0, 0, 1} },
		"Front.AntiRoll":     func(c *physics.CarConfig) { c.Front.AntiRoll = -1 },
		"Rear.Cornering":     func(c *physics.CarConfig) { c.Rear.Cornering = 60_000 },
		"Height is 0.2":      func(c *physics.CarConfig) { c.Height = 0.2 },
		"Grip":               func(c *physics.CarConfig) { c.Tyre = worn{math.NaN()} },
	} {
		config := physics.RacerCar()
		spoil(&config)
		_, err := physics.NewCar(config)
		require.ErrorIs(t, err, sim.ErrInvalid, field)
		assert.ErrorContains(t, err, field)
		_, err = physics.NewRigidCar(config)
		assert.ErrorContains(t, err, field)
	}
}

func ExampleCar() {
	car, err := physics.NewCar(physics.RacerCar())
	if err != nil {
		panic(err)
	}
	for range 5 * sim.TickRate {
		car.Step(physics.Input{Throttle: physics.Full}, physics.Tarmac())
	}
	fmt.Printf("%.0f km/h in gear %d\n", car.Gauges().KMH(), car.Gauges().Gear)
	// Output: 156 km/h in gear 2
}
