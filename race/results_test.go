package race_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/racekit-go/racekit/race"
	"github.com/racekit-go/racekit/scoring"
	"github.com/racekit-go/racekit/scoring/timing"
	"github.com/racekit-go/racekit/sim"
)

func (g *rig) end(t *testing.T) {
	t.Helper()
	require.NoError(t, g.End())
	g.run(sim.Tick(1).Duration())
	require.Equal(t, race.Over, g.Phase())
}

func (g *rig) laps() (laps []int) {
	for _, r := range g.Results() {
		laps = append(laps, r.Laps)
	}
	return laps
}

func TestARaceThatIsCutShortGoesBackToTheLastLapThatTheFieldCompleted(t *testing.T) {
	// The leader laps in about 10 s, and the third car in about 11.
	for at, want := range map[time.Duration][]int{
		5 * time.Second:          {0, 0, 0},
		15 * time.Second:         {1, 1, 1},
		30300 * time.Millisecond: {2, 2, 2},
		35 * time.Second:         {3, 3, 3},
	} {
		g := newRig(t, sprint(9), 50, 48, 46)
		g.run(at)
		g.end(t)
		assert.Equal(t, want, g.laps(), at)
		assert.Equal(t, "ABC", g.names(), at)
		assert.Equal(t, want[0] > 0, g.Results()[2].Finished, at)
		assert.ErrorIs(t, g.End(), sim.ErrPhase)
	}
}

func TestARaceCanBeEndedOnTheGridAndItsReplayEndsThereToo(t *testing.T) {
	for _, ticks := range []int{0, 10, 400} {
		r := rally(t, race.DefaultConfig(), daily(t)[0], 3, 1)
		require.NoError(t, r.Record())
		step(r, ticks)
		require.NoError(t, r.End())
		assert.Contains(t, kinds(r.Step(nil)), race.Ended)
		assert.NoError(t, stored(t, r).Verify(nil))
	}
}

func TestByBestLapIgnoresTheOutLapAndTheDistance(t *testing.T) {
	config := sprint(9)
	config.ByBestLap = true
	g := newRig(t, config, 100, 30, 5)
	g.run(5 * time.Second)
	g.cars[0].speed = 40
	g.run(13 * time.Second)
	g.cars[1].speed = 60
	g.run(18 * time.Second)
	g.end(t)

	results := g.Results()
	assert.Equal(t, "BAC", g.names())
	assert.InDelta(t, g.Track().Length()/40, results[1].BestLap.Seconds(), 0.1)
	assert.Zero(t, results[2].BestLap)
	assert.Equal(t, results[1].BestLap-results[0].BestLap, g.Standings(timing.ByBestLap)[1].Gap.Time)
}

func TestTheStandingsAreTheResults(t *testing.T) {
	rapid.Check(t, func(draw *rapid.T) {
		config, order := sprint(3), timing.ByDistance
		if rapid.Bool().Draw(draw, "by best lap") {
			config.ByBestLap, order = true, timing.ByBestLap
		}
		g := newRig(t, config, rapid.SliceOfN(rapid.Float64Range(0, 120), 1, 4).Draw(draw, "speeds")...)
		g.run(time.Duration(rapid.IntRange(0, 20).Draw(draw, "seconds")) * time.Second)
		if rapid.Bool().Draw(draw, "cut short") && g.Phase() != race.Over {
			g.end(t)
		}
		standings := g.Standings(order)
		for i, r := range g.Results() {
			s := standings[i]
			require.Equal(draw, []any{r.Name, r.Place, r.Laps, r.BestLap}, []any{s.Name, s.Place, s.Laps, s.BestLap})
			require.Equal(draw, r.Finished && !r.NotClassified, s.Status == scoring.Finished)
		}
	})
}
