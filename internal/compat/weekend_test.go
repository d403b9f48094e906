package compat

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/racekit-go/racekit/lobby"
	"github.com/racekit-go/racekit/lobby/weekend"
)

func oldWeekend(name string) (*lobby.Room, *weekend.Weekend) {
	room := must(newLobby().Restore(must(os.ReadFile(filepath.Join("testdata", name)))))
	return room, room.Game().(*weekend.Weekend)
}

func TestAnOldWeekendKeepsItsSectorTimes(t *testing.T) {
	room, game := oldWeekend("v2-incidents/green.room")
	before := map[string][]time.Duration{}
	for _, line := range game.View().Lines {
		require.Len(t, line.BestSectors, 3)
		before[line.Name] = line.BestSectors
	}
	for room.Phase() == lobby.Playing {
		room.Advance(time.Second, nil)
	}
	for _, line := range game.Results()[1].Lines {
		var sum time.Duration
		for i, best := range line.BestSectors {
			assert.LessOrEqual(t, best, before[line.Name][i])
			sum += best
		}
		assert.LessOrEqual(t, sum, line.BestLap)
		assert.Greater(t, sum, line.BestLap-3*time.Second)
	}
}

func TestAnOldWeekendsResultsCanStillBeScored(t *testing.T) {
	room, game := oldWeekend("v2/over.room")
	stored := room.Results()[0].Races
	require.Len(t, stored, 2)
	for i, result := range game.Results() {
		assert.Equal(t, stored[i], result.Scoring())
	}
}

func TestAnOldQualifyingThatIsCutShortLosesNoBestLap(t *testing.T) {
	room, game := oldWeekend("v2-incidents/qualifying.room")
	for game.View().Lines[0].BestLap == 0 {
		room.Advance(20*time.Millisecond, nil)
	}
	quickest := game.View().Lines[0]
	require.NoError(t, room.Direct(weekend.Next))
	room.Advance(100*time.Millisecond, nil)
	require.Len(t, game.Results(), 1)
	pole := game.Results()[0].Scoring()[0]
	assert.Equal(t, []any{quickest.Name, quickest.BestLap}, []any{pole.Name, pole.BestLap})
}
