package weekend_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/racekit-go/racekit/lobby"
	"github.com/racekit-go/racekit/lobby/raceset"
	"github.com/racekit-go/racekit/lobby/weekend"
	"github.com/racekit-go/racekit/race"
	"github.com/racekit-go/racekit/race/rules"
	"github.com/racekit-go/racekit/scoring"
	"github.com/racekit-go/racekit/track"
)

func TestTheCarOfAPlayerWhoHasLeftStillTakesTheFlag(t *testing.T) {
	e := start(t, short(t, laps(1)), 3, ann, steward)
	e.run(15 * time.Second) // Ann stands on the grid, and so is last
	require.NoError(t, e.room.Leave(e.tickets[0]))
	line := lineOf(t, e.finish()[0], "Ann")
	assert.Equal(t, []any{scoring.Finished, 1}, []any{line.Status, line.Laps})
}

func TestATeammateTakesOverFromADriverWhoHasLeft(t *testing.T) {
	first, second := ann, bob
	first.Loadout.Extra, second.Loadout.Extra = "Red Bricks", "Red Bricks"
	for _, late := range []bool{false, true} {
		e := start(t, short(t, practice, laps(1)), 2, first, steward)
		e.run(5 * time.Second)
		if !late {
			require.NoError(t, e.join(second))
		}
		require.NoError(t, e.room.Leave(e.tickets[0]))
		e.crash()
		if late {
			require.NoError(t, e.join(second))
		}
		e.direct(weekend.Next)
		e.until(func(t weekend.View) bool { return t.Number == 2 })
		assert.NoError(t, e.room.Do(e.tickets[2], raceset.Drive{Throttle: 1}))
	}
}

func TestAPracticeWithZonesAndCheckpointsCanBeJoinedLate(t *testing.T) {
	config := short(t, practice)
	config.NewRules = func(*track.Track, weekend.Session) ([]race.Rule, error) {
		return []race.Rule{
			rules.NewZones(rules.Zone{Name: "pad", Distance: 50, Length: 5, Width: 100}),
			rules.NewCheckpoints(30*time.Second, rules.Gate{Distance: 60, Bonus: time.Minute}),
		}, nil
	}
	e := start(t, config, 1, ann)
	e.run(10 * time.Second)
	require.NoError(t, e.join(bob))
	require.Equal(t, 1, e.game().Car(1))
	e.drop(1)
	e.crash()
	e.game().RaceEvents(nil)
	e.run(10 * time.Second)
	var told []string
	for _, event := range e.game().RaceEvents(nil) {
		if event.Kind == race.Ruled && event.Car == 1 && event.Name != rules.Flagged {
			told = append(told, event.Name)
		}
	}
	assert.Equal(t, []string{"pad", rules.Extended}, told)
	assert.InDelta(t, 30-10+60, e.game().Race().Rules()[2].(*rules.Checkpoints).TimeLeft(1).Seconds(), 0.1)
}

func TestTwoRedFlagsOnTheLastLapLoseNoLapAndNoRetirement(t *testing.T) {
	e := start(t, short(t, laps(2)), 3, ann)
	e.drop(0)
	e.run(10 * time.Second)
	e.direct(stewards("penalize 0 disqualify"))
	e.until(func(t weekend.View) bool { return t.Lines[0].Laps == 1 })
	for range 2 {
		e.run(3 * time.Second)
		e.direct(weekend.RedFlag)
		e.direct(weekend.Next)
		e.run(time.Second)
		e.until(func(weekend.View) bool { return e.game().Race().Phase() == race.Racing })
	}
	e.direct(stewards("pardon 2 disqualify")) // it is at the back of the restart's grid
	lines := e.finish()[0].Lines
	assert.Equal(t, []int{2, 2, 0}, []int{lines[0].Laps, lines[1].Laps, lines[2].Laps})
	assert.Equal(t, []any{"Ann", scoring.NotClassified, 0}, []any{lines[2].Name, lines[2].Status, lines[2].Penalties})
}

func TestADriveThroughThatWouldEndPastTheFlagIsLeftUnserved(t *testing.T) {
	road, err := track.DefaultCircuits().Generate(3)
	require.NoError(t, err)
	layout := road.Layout()
	layout.Pit = track.Pit{Entry: road.Length() - 20, Exit: 40}
	road, err = track.New(layout)
	require.NoError(t, err)
	config := short(t, laps(1))
	config.Tracks = raceset.Supplied(road)
	e := start(t, config, 2, ann)
	e.drop(0)
	e.run(10 * time.Second)
	e.direct(stewards("penalize 0 drive-through"))
	line := lineOf(t, e.finish()[0], "Ann")
	assert.Equal(t, []any{false, 1, 30 * time.Second}, []any{line.InPit, line.Owed, line.Penalty.Time})
}

func TestARoomThatPlaysAgainStartsAfresh(t *testing.T) {
	config := short(t, laps(1))
	config.PieceTime = time.Minute
	e := start(t, config, 2, steward, ann)
	e.drop(1)
	e.direct(stewards("penalize 0 5s"))
	e.finish()
	require.NoError(t, e.room.Start(e.tickets[0]))
	require.Equal(t, lobby.Playing, e.room.Phase())
	results := e.finish()
	require.Len(t, results, 1)
	assert.Empty(t, results[0].Rulings)
	assert.Equal(t, 25, e.game().Scores()[0].Points)
	pieces := e.room.Pieces()
	assert.NotEqual(t, pieces[0].Key(), pieces[len(pieces)-1].Key())
}
