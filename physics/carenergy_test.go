package physics_test

import (
	"math"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/racekit-go/racekit/physics"
	"github.com/racekit-go/racekit/sim"
)

// dunes is ground that rolls in both directions.
type dunes struct {
	plane
	height float64
}

func (d dunes) Patch(p sim.Vec2) physics.Patch {
	return physics.Patch{
		Height:   d.height * (math.Sin(p.X/9) + math.Sin(p.Y/7)),
		Slope:    sim.Vec2{X: math.Cos(p.X/9) / 9, Y: math.Cos(p.Y/7) / 7}.Scale(d.height),
		Friction: d.Friction,
	}
}

// anyConfig draws from the whole of every valid range, and often from its ends.
func anyConfig(t *rapid.T) physics.CarConfig {
	between := func(lo, hi float64) float64 {
		return sim.Clamp(lo+(hi-lo)*float64(rapid.IntRange(-2, 12).Draw(t, "tenths"))/10, lo, hi)
	}
	c := physics.CarConfig{
		Mass: between(100, 50_000), Length: between(2, 7), Width: between(1, 2.8), DragArea: between(0, 10),
		WheelRadius: between(0.1, 1), SteerAngle: between(0.1, 0.8), Understeer: between(0, 0.5),
		Torque: between(10, 5000), MaxRPM: between(2000, 20_000), Drivetrain: physics.Drivetrain(between(0, 2)),
		ShiftAt: between(0.5, 0.98), Brakes: between(1, 50), AntiLock: rapid.Bool().Draw(t, "anti-lock"),
		Tyre: physics.TyreCurve{PeakRatio: between(0.03, 0.5), PeakAngle: between(0.05, 0.5), Sliding: between(0.3, 1), LoadLoss: between(0, 0.2)},
	}
	axle := func(sign float64) physics.Axle {
		return physics.Axle{
			Offset: sign * between(c.Length/5, c.Length/2), Track: between(0.7*c.Width, c.Width), Travel: between(0.04, 1),
			Stiffness: between(2.5*c.Mass, 120*c.Mass), Damping: between(0.5*c.Mass, 6*c.Mass), Grip: between(0.2, 3),
		}
	}
	c.CentreHeight, c.Front, c.Rear = between(0.1, c.Width), axle(1), axle(-1)
	top := between(max(1, c.MaxRPM*c.WheelRadius/1900), 50)
	c.Gears = []float64{between(top, 50), top}
	return c
}

func TestNoValidCarGivesNaNOrMakesEnergy(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		config := anyConfig(t)
		car, err := physics.NewCar(config)
		require.NoError(t, err)
		ground := dunes{plane{Friction: rapid.Float32Range(0.1, 1).Draw(t, "friction")}, rapid.Float64Range(0, 1).Draw(t, "dunes")}
		car.Place(sim.Vec2{}, east, ground)
		car.Body().Vel = sim.Vec2{X: rapid.Float64Range(-60, 60).Draw(t, "vx"), Y: rapid.Float64Range(-30, 30).Draw(t, "vy")}
		energy := func() float64 { // for each kg
			b := car.Body()
			return (b.Vel.Dot(b.Vel)+b.Spin*b.Spin*(config.Length*config.Length+config.Width*config.Width)/12)/2 + sim.Gravity*car.Gauges().Height
		}
		// The springs and the spinning wheels hold a little, and the engine adds no more than its power.
		budget := energy()*1.07 + sim.Gravity*2
		power := config.Torque * config.MaxRPM * math.Pi / 30 / config.Mass
		random, powered := sim.NewRand(rapid.Uint64().Draw(t, "seed"), "inputs", 0), rapid.Bool().Draw(t, "powered")
		var in physics.Input
		for range 900 {
			if random.Chance(0.05) {
				in = physics.Input{Steer: physics.Axis(random.Between(-2, 2)), Brake: physics.Axis(max(0, random.Between(-4, 2))), Handbrake: physics.Axis(max(0, random.Between(-4, 2)))}
				if powered {
					in.Throttle = physics.Axis(random.Between(-1, 2))
				}
			}
			car.Step(in, ground)
			budget += power * sim.Dt * math.Abs(float64(in.Throttle)) / physics.Full
			require.LessOrEqual(t, energy(), budget)
			require.LessOrEqual(t, math.Abs(car.Gauges().Roll), math.Pi/6)
		}
		saved, err := car.AppendBinary(nil)
		require.NoError(t, err)
		require.NoError(t, car.UnmarshalBinary(saved))
	})
}
