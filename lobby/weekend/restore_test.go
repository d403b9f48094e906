package weekend_test

import (
	"errors"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/racekit-go/racekit/lobby/raceset"
	"github.com/racekit-go/racekit/lobby/weekend"
	"github.com/racekit-go/racekit/track"
)

// moveTo restores the room in a new lobby, whose weekend has another config.
func (e *event) moveTo(config weekend.Config) {
	data, err := e.room.AppendBinary(nil)
	require.NoError(e, err)
	e.mode.NewGame = weekend.Mode("weekend", config).NewGame
	e.open()
	e.room, err = e.lobby.Restore(data)
	require.NoError(e, err)
}

func TestAWeekendIsRestoredOntoAnotherCircuitInEveryPhase(t *testing.T) {
	other, err := track.Circuits{MinLength: 500, MaxLength: 560, Width: 12, Verge: 4}.Generate(2)
	require.NoError(t, err)
	for _, phase := range []weekend.Phase{weekend.Break, weekend.OnTrack, weekend.Stopped, weekend.Over} {
		config := short(t, qualifying, laps(2))
		e := start(t, config, 3, ann)
		e.drop(0)
		e.until(func(v weekend.View) bool { return v.Phase == weekend.Break })
		if phase != weekend.Break {
			e.until(func(v weekend.View) bool { return v.Number == 2 && v.Lines[0].Laps == 1 })
		}
		if phase == weekend.Stopped {
			e.direct(weekend.RedFlag)
		}
		e.until(func(v weekend.View) bool { return v.Phase == phase })
		sessions, results := e.game().Results(), e.room.Results()

		config.Tracks = raceset.Supplied(other)
		e.moveTo(config)
		e.moveTo(config) // from a checkpoint that may have no race
		assert.Equal(t, sessions, e.game().Results(), phase)
		assert.Equal(t, results, e.room.Results(), phase)
		assert.Len(t, e.finish(), 2, phase)
		assert.Len(t, e.room.Results(), 1, phase)
		if phase != weekend.Over {
			assert.Equal(t, other.Length(), e.game().Race().Track().Length(), phase)
		}
	}
}

func TestAFinishedWeekendIsRestoredWithNoCircuitAtAll(t *testing.T) {
	config := short(t, laps(1))
	e := start(t, config, 2, ann)
	e.drop(0)
	e.finish()
	scores := e.game().Scores()
	config.Tracks = func(raceset.Fixture) ([]*track.Track, error) { return nil, errors.New("the file has gone") }
	e.moveTo(config)
	assert.Equal(t, scores, e.game().Scores())
	assert.Len(t, e.room.Results(), 1)
}
