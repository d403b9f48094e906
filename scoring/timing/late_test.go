package timing_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/racekit-go/racekit/internal/alloctest"
	"github.com/racekit-go/racekit/scoring/timing"
)

func loneCar(t require.TestingT) *timing.Session {
	config := timing.DefaultConfig()
	config.Sectors = 3
	s, err := timing.New(config)
	require.NoError(t, err)
	require.NoError(t, s.Add("7", ""))
	return s
}

// timeLive tells a session of each lap's line before its pit stop, and looks at the standings after every lap.
func timeLive(t require.TestingT, laps int) {
	s := loneCar(t)
	for lap := 1; lap <= laps; lap++ {
		line := time.Duration(lap) * time.Minute
		require.NoError(t, s.Cross("7", timing.Line, line))
		require.NoError(t, s.Cross("7", timing.PitIn, line-30*time.Second))
		require.NoError(t, s.Cross("7", timing.PitOut, line-10*time.Second))
		require.Equal(t, lap, s.Standings()[0].Stops)
	}
}

func TestALateCrossingCostsNoMoreInALongRace(t *testing.T) {
	short, long := alloctest.Bytes(func() { timeLive(t, 200) }), alloctest.Bytes(func() { timeLive(t, 2000) })
	t.Logf("%d and %d bytes", short, long)
	assert.Less(t, long, 20*short, "ten times the laps, in buffers that grow by doubling")
}

func BenchmarkLateCrossings(b *testing.B) {
	for b.Loop() {
		timeLive(b, 2000)
	}
}

func TestLookingBetweenLateCrossingsChangesNothing(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		watched := loneCar(t)
		for i := range rapid.IntRange(100, 300).Draw(t, "calls") {
			lateness := rapid.OneOf(rapid.IntRange(0, 3), rapid.IntRange(0, i)).Draw(t, "lateness")
			at := time.Duration(max(i-lateness, 0)) * 10 * time.Second
			switch point := timing.Point(rapid.IntRange(-2, 4).Draw(t, "point")); point {
			case 3:
				require.NoError(t, watched.Void("7", at))
			case 4:
				require.NoError(t, watched.Reinstate("7", at))
			default:
				require.NoError(t, watched.Cross("7", point, at))
			}
			if rapid.Bool().Draw(t, "look") {
				watched.Standings()
			}
		}
		saved, err := watched.AppendBinary(nil)
		require.NoError(t, err)
		var inOrder timing.Session
		require.NoError(t, inOrder.UnmarshalBinary(saved))
		require.Equal(t, inOrder.Standings(), watched.Standings())
		require.Equal(t, inOrder.Laps("7"), watched.Laps("7"))
		require.Equal(t, inOrder.Stops("7"), watched.Stops("7"))
		require.Equal(t, inOrder.Faults(), watched.Faults())
	})
}
