package sim_test

import (
	"fmt"
	"math"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/racekit-go/racekit/sim"
)

const errorBound = 1e-15

func TestTrigonometryStaysWithinItsErrorBound(t *testing.T) {
	random := sim.NewRand(1, "angles", 0)
	worst := 0.0
	for _, reach := range []float64{1e-6, 1, 7, 1e3, 1e6} {
		for range 100_000 {
			angle, x := random.Between(-reach, reach), random.Between(-2, 2)
			sin, cos := sim.SinCos(angle)
			worst = max(worst, math.Abs(sin-math.Sin(angle)), math.Abs(cos-math.Cos(angle)),
				math.Abs(sim.Atan2(angle, x)-math.Atan2(angle, x)))
		}
	}
	assert.Less(t, worst, errorBound)
}

func TestTrigonometryAtTheEdges(t *testing.T) {
	for _, p := range []sim.Vec2{{}, {X: 1}, {X: -1}, {Y: 1}, {Y: -1}, {X: -1, Y: -1}, {X: math.Inf(1), Y: 1}} {
		assert.InDelta(t, math.Atan2(p.Y, p.X), p.Angle(), errorBound, "%v", p)
	}
	assert.True(t, math.IsNaN(sim.Direction(math.Inf(1)).X))
	assert.InDelta(t, 1, sim.Direction(1e300).Len(), errorBound)
}

func TestUnrotateUndoesRotate(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		span := rapid.Float64Range(-100, 100)
		v, axis := sim.Vec2{X: span.Draw(t, "x"), Y: span.Draw(t, "y")}, sim.Direction(span.Draw(t, "angle"))
		require.InDelta(t, 0, v.Rotate(axis).Unrotate(axis).Sub(v).Len(), 1e-12)
		require.InDelta(t, 1, v.Add(sim.Vec2{X: 200}).Unit().Len(), 1e-12)
	})
}

func TestClampMakesNaNSafe(t *testing.T) {
	assert.Equal(t, -2.0, sim.Clamp(math.NaN(), -2, 3))
	assert.Equal(t, 3.0, sim.Clamp(math.Inf(1), -2, 3))
	assert.Equal(t, 1.5, sim.Approach(1, 5, 0.5))
	assert.Equal(t, 0.75, sim.Approach(1, 0.75, 0.5))
}

func TestStreamsAreSeparateAndEven(t *testing.T) {
	first := map[uint64]bool{}
	for seat := range 100 {
		for _, purpose := range []string{"wobble", "tree"} {
			random := sim.NewRand(7, purpose, seat)
			first[random.Uint64()] = true
		}
	}
	assert.Len(t, first, 200)

	random, faces := sim.NewRand(7, "dice", 0), [6]int{}
	for range 60_000 {
		faces[random.IntN(6)]++
	}
	for _, count := range faces {
		assert.InDelta(t, 10_000, count, 400)
	}
	assert.Zero(t, random.IntN(-3))
}

func TestTicksRoundTripThroughDurations(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		ticks := sim.Tick(rapid.Int64Range(0, 1<<38).Draw(t, "ticks"))
		require.Equal(t, ticks, sim.Ticks(ticks.Duration()))
		require.Equal(t, ticks+1, sim.Ticks(ticks.Duration()+1))
	})
}

func TestDays(t *testing.T) {
	lateInAuckland := time.Date(2026, 12, 26, 1, 0, 0, 0, time.FixedZone("NZDT", 13*3600))
	assert.Equal(t, "2026-12-26", sim.DayOf(lateInAuckland).String())
	assert.Equal(t, "2026-12-25", sim.DayOf(lateInAuckland.UTC()).String())

	var day sim.Day
	require.NoError(t, day.UnmarshalText([]byte("2028-02-28")))
	assert.Equal(t, "2028-02-29", (day + 1).String())
	require.ErrorIs(t, day.UnmarshalText([]byte("2027-02-29")), sim.ErrInvalid)
	assert.Equal(t, "2028-02-28", day.String())
}

func TestPinnedVocabulary(t *testing.T) {
	var hash sim.Hash
	random := sim.NewRand(1, "pinned", -1)
	for range 10_000 {
		v := sim.Direction(random.Between(-50, 50)).Scale(random.Float64())
		hash = hash.Vec(v).Float(v.Angle()).Int(random.IntN(1000))
	}
	assert.Equal(t, "f7156e06dfc62c95", hash.String())
}

func Example() {
	facing := sim.Direction(math.Pi / 2)
	nose := sim.Vec2{X: 10, Y: 5}.AddScaled(facing, 2)
	fmt.Printf("%.0f after %v\n", nose, sim.Tick(90).Duration())
	// Output: {10 7} after 1.5s
}
