package race_test

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"pgregory.net/rapid"

	"github.com/racekit-go/racekit/physics"
	"github.com/racekit-go/racekit/race"
	"github.com/racekit-go/racekit/sim"
)

func TestAFlatCarsPoseHasItsHeadingPitchAndRoll(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		facing, tilt := sim.Direction(rapid.Float64Range(-math.Pi, math.Pi).Draw(t, "heading")), rapid.Float64Range(-1, 1)
		gauges := physics.Gauges{Height: 7, Pitch: tilt.Draw(t, "pitch"), Roll: tilt.Draw(t, "roll")}
		pose := race.PoseOf(physics.Body{Pos: sim.Vec2{X: 1, Y: 2}, Facing: facing, Vel: facing.Scale(10)}, gauges)

		nose, left := pose.Rot.Rotate(sim.Vec3{X: 1}), pose.Rot.Rotate(sim.Vec3{Y: 1})
		assert.Equal(t, sim.Vec3{X: 1, Y: 2, Z: 7}, pose.Pos)
		assert.InDelta(t, 0, nose.Plan().Unit().Sub(facing).Len(), 1e-9)
		assert.InDelta(t, math.Sin(gauges.Pitch), nose.Z, 1e-9)
		assert.InDelta(t, math.Sin(gauges.Roll)*math.Cos(gauges.Pitch), left.Z, 1e-9)
		assert.InDelta(t, 10*math.Tan(gauges.Pitch), pose.Vel.Z, 1e-9)
	})
}

func TestAViewHasEachCarsPose(t *testing.T) {
	for _, car := range view(recorded(t, 0, 400)).Cars {
		assert.Equal(t, race.PoseOf(car.Body, car.Gauges), car.Pose)
	}
}

func BenchmarkPoseOf(b *testing.B) {
	body, gauges := physics.Body{Facing: sim.Direction(2)}, physics.Gauges{Pitch: 0.1, Roll: 0.05}
	for b.Loop() {
		race.PoseOf(body, gauges)
	}
}
