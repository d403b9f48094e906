package race_test

import (
	"math"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/racekit-go/racekit/internal/version"
	"github.com/racekit-go/racekit/race"
	"github.com/racekit-go/racekit/scoring"
	"github.com/racekit-go/racekit/scoring/timing"
)

func statuses(r *race.Race) (all []scoring.Status) {
	for _, result := range r.Results() {
		all = append(all, result.Status())
	}
	return all
}

func TestResultsSayHowEachCarsRaceEnded(t *testing.T) {
	for rules, want := range map[int][]scoring.Status{
		version.Two:   {scoring.Finished, scoring.Retired, scoring.Retired, scoring.Running},
		version.Three: {scoring.Finished, scoring.Retired, scoring.NotClassified, scoring.DidNotStart},
	} {
		config := sprint(3)
		config.Version = rules
		g := newRig(t, config, 0, 10, 30, 40)
		assert.Equal(t, make([]scoring.Status, 4), statuses(g.Race), "all are running")
		g.run(20 * time.Second)
		require.NoError(t, g.Retire(1))
		require.NoError(t, g.Retire(2))
		g.finish()
		assert.Equal(t, "DCBA", g.names())
		assert.Equal(t, want, statuses(g.Race), "rules version %d", rules)
		if rules == version.Three {
			for i, line := range g.Standings(timing.ByDistance) {
				assert.Equal(t, want[i], line.Status)
			}
		}
	}
}

func TestACarThatIsOnlyShuntedDidNotStart(t *testing.T) {
	g := newRig(t, sprint(1), 10, 40)
	g.run(2 * time.Second) // with no throttle
	g.cars[0].speed = 0
	g.finish()
	assert.Equal(t, []scoring.Status{scoring.Finished, scoring.DidNotStart}, statuses(g.Race))
}

func TestACarThatIsDrivenOffTheGridHasStarted(t *testing.T) {
	r := rally(t, sprint(1), daily(t)[0], 2, 1)
	step(r, 60)
	require.NoError(t, r.Retire(0))
	step(r, math.MaxInt32)
	assert.Equal(t, []scoring.Status{scoring.Finished, scoring.NotClassified}, statuses(r))
}

func TestHalfOfAOneLapRaceIsEnoughToBeClassified(t *testing.T) {
	config := sprint(1)
	config.FinishWindow = time.Second
	g := newRig(t, config, 40, 30, 12)
	g.finish()
	assert.Equal(t, []scoring.Status{scoring.Finished, scoring.Running, scoring.NotClassified}, statuses(g.Race))
}

func TestByBestLapACarWithNoTimeIsNotClassified(t *testing.T) {
	config := sprint(2)
	config.ByBestLap, config.FinishWindow = true, time.Second
	g := newRig(t, config, 0, 25, 40)
	g.finish()
	assert.Equal(t, "C", g.Results()[0].Name)
	assert.ElementsMatch(t, []scoring.Status{scoring.Finished, scoring.NotClassified, scoring.DidNotStart}, statuses(g.Race))
}
