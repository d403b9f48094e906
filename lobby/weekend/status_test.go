package weekend_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/racekit-go/racekit/lobby/weekend"
	"github.com/racekit-go/racekit/scoring"
	"github.com/racekit-go/racekit/scoring/championship"
)

func TestACarThatNeverLeftTheGridScoresNothing(t *testing.T) {
	redFlag := func(e *event) {
		e.until(aCarHasDone(1))
		e.run(10 * time.Second)
		e.direct(weekend.RedFlag)
		e.direct(weekend.Restart(1))
		e.run(time.Second)
	}
	for name, c := range map[string]struct {
		session weekend.Session
		play    func(*event)
	}{
		"to the flag":                     {laps(2), func(*event) {}},
		"when every car has missed stops": {weekend.Session{Kind: weekend.Race, Laps: 2, Stops: 4}, func(*event) {}},
		"ended after a restart": {laps(3), func(e *event) {
			redFlag(e)
			e.run(30 * time.Second)
			e.direct(weekend.End(1))
		}},
		"towed round by a restart":       {laps(3), redFlag},
		"towed round by a rolling start": {weekend.Session{Kind: weekend.Race, Laps: 2, Rolling: true}, func(*event) {}},
	} {
		e := start(t, short(t, c.session), 3, ann) // Ann never touches the controls
		c.play(e)
		last := e.finish()[0].Lines[2]
		assert.Equal(t, []any{"Ann", scoring.DidNotStart}, []any{last.Name, last.Status}, "%s: %+v", name, last)
		result := e.room.Results()[0]
		assert.Equal(t, []int{0, 0}, []int{result.Scores[2].Seat, result.Scores[2].Points}, name)
		assert.Contains(t, string(result.Details), `"status":"stopped","why":"did not start"`, name)

		var season championship.Season
		require.NoError(t, season.Record(championship.Event{Name: "Round 1", Results: result.Races[0]}))
		report, err := season.Report(championship.DefaultConfig())
		require.NoError(t, err)
		assert.Zero(t, report.Tables[0].Drivers[2].Points, name)
	}
}

func TestARaceThatIsEndedOnItsFirstLapScoresNothing(t *testing.T) {
	for after, wait := range map[string]func(*event){
		"on the grid":                    func(*event) {},
		"after 10 s":                     func(e *event) { e.run(10 * time.Second) },
		"as the leader crosses the line": func(e *event) { e.tickUntil(aCarHasDone(1)) },
	} {
		e := bots(t, 2, laps(5))
		wait(e)
		e.direct(weekend.End(1))
		e.finish()
		assert.Zero(t, e.game().Scores()[0].Points, after)
	}
}
