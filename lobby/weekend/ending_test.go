package weekend_test

import (
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/racekit-go/racekit/lobby"
	"github.com/racekit-go/racekit/lobby/weekend"
	"github.com/racekit-go/racekit/race"
	"github.com/racekit-go/racekit/race/rules"
	"github.com/racekit-go/racekit/scoring"
	"github.com/racekit-go/racekit/sim"
)

// bots starts a recorded weekend of so many AI cars, with an official.
func bots(t testing.TB, cars int, sessions ...weekend.Session) *event {
	config := short(t, sessions...)
	config.PieceTime = time.Minute
	return start(t, config, cars+1, steward)
}

// tickUntil is until, one tick at a time.
func (e *event) tickUntil(done func(weekend.View) bool) weekend.View {
	for range 600 * sim.TickRate {
		if tower := e.game().View(); done(tower) {
			return tower
		}
		e.run(sim.TickTime)
	}
	require.FailNow(e, "it never came about")
	return weekend.View{}
}

// aCarHasDone returns a condition for until.
func aCarHasDone(laps int) func(weekend.View) bool {
	return func(v weekend.View) bool {
		return slices.ContainsFunc(v.Lines, func(l weekend.Line) bool { return l.Laps >= laps })
	}
}

// finishAsReplayed returns the last session's result, which must be that of the last recording.
func (e *event) finishAsReplayed() weekend.Result {
	results := e.finish()
	replays := e.replays()
	for _, replay := range replays {
		require.NoError(e, replay.With(rules.Book()).Verify(nil))
	}
	last := results[len(results)-1]
	require.Equal(e, replays[len(replays)-1].Results(), last.Scoring())
	require.Equal(e, last.Scoring(), e.room.Results()[0].Races[len(results)-1])
	return last
}

func TestAPenalisedLeaderDoesNotWinARaceThatIsEndedAsItCrossesTheLine(t *testing.T) {
	for _, lap := range []int{2, 3} { // the last of which wins the race
		e := bots(t, 3, laps(3))
		e.until(aCarHasDone(lap - 1))
		leader := e.tickUntil(aCarHasDone(lap))
		first := leader.Lines[slices.IndexFunc(leader.Lines, func(l weekend.Line) bool { return l.Laps == lap })]
		e.direct(penalize(first, "20s"))
		e.direct(weekend.Next)
		result := e.finishAsReplayed()
		assert.Equal(t, first.Name, result.Lines[2].Name)
		for _, line := range result.Lines {
			assert.Equal(t, []any{scoring.Finished, lap - 1}, []any{line.Status, line.Laps})
		}
	}
}

func TestARaceThatIsCutShortChargesForTheStopsNotMadeOnTheLapsThatCount(t *testing.T) {
	for wait, want := range map[time.Duration]time.Duration{0: 40 * time.Second, time.Minute: 0} { // the stop-go, or nothing
		e := bots(t, 2, weekend.Session{Kind: weekend.Race, Laps: 20, Stops: 1})
		stopper := e.until(aCarHasDone(1)).Lines[1]
		e.direct(penalize(stopper, "stop-go"))
		e.until(func(v weekend.View) bool { return lineOf(t, v.Result, stopper.Name).Stops == 1 })
		e.run(wait)
		e.direct(weekend.Next)
		result := e.finishAsReplayed()
		assert.Equal(t, want, lineOf(t, result, stopper.Name).Penalty.Time)
		rival := result.Lines[slices.IndexFunc(result.Lines, func(l weekend.Line) bool { return l.Name != stopper.Name })]
		require.Zero(t, rival.Stops)
		if wait == 0 {
			assert.Zero(t, rival.Penalty.Time, "nobody's stop counts")
		} else {
			assert.InDelta(t, 20, rival.Penalty.Time.Seconds(), 5, "as long as a stop takes")
		}
	}
}

func TestWhatWasServedOnALapThatIsTakenBackIsOwedAgain(t *testing.T) {
	for penalty, want := range map[string]time.Duration{"drive-through": 30 * time.Second, "stop-go": 40 * time.Second} {
		e := bots(t, 2, laps(6))
		leader := e.until(aCarHasDone(1)).Lines[0]
		e.direct(penalize(leader, penalty))
		e.until(func(v weekend.View) bool { return lineOf(t, v.Result, leader.Name).Owed == 0 })
		e.crash()
		e.direct(weekend.Next)
		line := e.finishAsReplayed().Lines[1]
		assert.Equal(t, []any{leader.Name, want}, []any{line.Name, line.Penalty.Time}, penalty)
	}
}

func TestAPenaltyThatIsStillOwedCostsItsTime(t *testing.T) {
	e := bots(t, 2, laps(6))
	e.until(aCarHasDone(1))
	e.run(10 * time.Second)
	leader := e.game().View().Lines[0]
	e.direct(penalize(leader, "drive-through"))
	e.direct(weekend.Next)
	line := e.finishAsReplayed().Lines[1]
	assert.Equal(t, []any{leader.Name, 30 * time.Second}, []any{line.Name, line.Penalty.Time})
}

func TestAMissedStopIsChargedOnceToACarThatHadTakenTheFlag(t *testing.T) {
	e := bots(t, 3, weekend.Session{Kind: weekend.Race, Laps: 2, Stops: 4})
	e.tickUntil(aCarHasDone(2))
	e.direct(weekend.Next)
	for _, line := range e.finishAsReplayed().Lines {
		assert.Contains(t, []time.Duration{6 * time.Minute, 8 * time.Minute}, line.Penalty.Time)
	}
}

// stoppedOnLapThree returns a race in which the leader has a penalty that costs it one place.
func stoppedOnLapThree(t testing.TB) *event {
	e := bots(t, 4, laps(6))
	e.until(aCarHasDone(2))
	e.run(15 * time.Second)
	lines := e.game().View().Lines
	e.direct(penalize(lines[0], ((lines[1].Time+lines[2].Time)/2 - lines[0].Time).String()))
	return e
}

func TestARedFlaggedRaceKeepsItsClassificationUntilALapIsRaced(t *testing.T) {
	e := stoppedOnLapThree(t)
	e.direct(weekend.Next)
	want := e.finishAsReplayed().Scoring()
	require.Equal(t, []any{true, 2, true}, []any{want[3].Finished, want[3].Laps, want[1].PenaltyTime > 0})

	racing := func(e *event) { e.until(func(weekend.View) bool { return e.game().Race().Phase() == race.Racing }) }
	for name, wait := range map[string]func(*event){
		"on the grid":          func(*event) {},
		"on the formation lap": func(e *event) { e.run(15 * time.Second) },
		"after the green": func(e *event) {
			racing(e)
			e.run(10 * time.Second)
		},
		"with the leader a lap on": func(e *event) { e.tickUntil(aCarHasDone(3)) },
		"after another red flag": func(e *event) {
			racing(e)
			e.direct(weekend.RedFlag)
			e.direct(weekend.Next)
			e.run(time.Second)
		},
	} {
		e := stoppedOnLapThree(t)
		e.direct(weekend.RedFlag)
		e.run(5 * time.Second)
		e.direct(weekend.Next)
		e.run(time.Second)
		wait(e)
		e.crash()
		e.direct(weekend.Next)
		assert.Equal(t, want, e.finishAsReplayed().Scoring(), name)
	}
}

func TestNextSentTwiceMovesOnOnce(t *testing.T) {
	e := bots(t, 2, practice, qualifying, laps(1))
	e.until(func(v weekend.View) bool { return v.Phase == weekend.Break })
	for _, want := range []weekend.Phase{weekend.OnTrack, weekend.Break} {
		e.direct(weekend.Next)
		e.run(100 * time.Millisecond)
		e.crash()
		e.direct(weekend.Next)
		e.run(time.Second)
		assert.Equal(t, []any{want, 2}, []any{e.game().View().Phase, e.game().View().Number})
	}
}

func TestTheTowerIsLive(t *testing.T) {
	e := start(t, short(t, laps(5)), 3, ann) // Ann stands on pole
	e.run(13 * time.Second)
	lines := e.game().View().Lines
	assert.Equal(t, "Ann", lines[2].Name)
	assert.InDelta(t, 9, lines[2].Gap.Time.Seconds(), 1)
	assert.Positive(t, lines[1].Gap.Time)

	leader := e.tickUntil(aCarHasDone(1)).Lines[0]
	e.direct(penalize(leader, "1m"))
	lines = e.game().View().Lines
	assert.Equal(t, []any{leader.Name, 1, 1, time.Minute}, []any{lines[0].Name, lines[0].Place, lines[0].Laps, lines[0].Penalty.Time})

	lines = e.tickUntil(func(v weekend.View) bool { return v.Lines[1].Laps == 1 }).Lines
	atTheLine := lines[1].Time - (lines[0].Time - time.Minute)
	assert.InDelta(t, atTheLine.Seconds(), lines[1].Gap.Time.Seconds(), 0.05)
	assert.Equal(t, 1, lines[2].Gap.Laps)

	e.run(5 * time.Second)
	e.direct(weekend.RedFlag)
	e.run(10 * time.Second)
	stopped := e.game().View().Lines
	e.crash()
	e.run(10 * time.Second)
	assert.Equal(t, stopped, e.game().View().Lines)
	assert.InDelta(t, atTheLine.Seconds(), stopped[1].Gap.Time.Seconds(), 1)
}

func TestTheAIBringsACarInForATeammate(t *testing.T) {
	first, second := ann, bob
	first.Loadout.Extra, second.Loadout.Extra = "Red Bricks", "Red Bricks"
	for name, goAway := range map[string]func(*event){
		"left":    func(e *event) { require.NoError(t, e.room.Leave(e.tickets[0])) },
		"dropped": func(e *event) { e.drop(0) },
	} {
		for _, session := range []weekend.Session{laps(20), {Kind: weekend.Practice, Duration: time.Hour}} {
			config := short(t, session)
			config.NewRules = nil
			e := start(t, config, 2, first, second)
			e.run(10 * time.Second)
			goAway(e)
			require.NoError(t, e.room.Do(e.tickets[1], weekend.Swap))
			e.run(time.Second)
			e.crash()
			line := e.until(func(v weekend.View) bool { return v.Lines[0].Seat == 1 || v.Lines[0].Laps > 2 }).Lines[0]
			assert.Equal(t, []any{1, 1}, []any{line.Seat, line.Stops}, name)
			assert.Less(t, line.Laps, 2, name)

			e.drop(1)
			assert.Equal(t, 1, e.until(aCarHasDone(4)).Lines[0].Stops, "it does not come in again")
		}
	}
}

func TestACarStaysOutOnceItsTeammateHasGone(t *testing.T) {
	team := lobby.Loadout{Extra: "Red Bricks"}
	e := start(t, short(t, laps(3)), 3, lobby.Player{ID: "a", Loadout: team}, lobby.Player{ID: "b", Loadout: team}, steward)
	e.drop(0)
	e.run(5 * time.Second)
	require.NoError(t, e.room.Do(e.tickets[1], weekend.Swap))
	e.run(time.Second)
	require.NoError(t, e.room.Leave(e.tickets[1]))
	assert.Zero(t, e.finish()[0].Lines[0].Stops)
}

func TestACarThatStandsStillOwesItsStopsLikeAFinisher(t *testing.T) {
	e := start(t, short(t, weekend.Session{Kind: weekend.Race, Laps: 2, Stops: 5}), 2, ann)
	e.drop(0)
	e.until(func(v weekend.View) bool { return lineOf(t, v.Result, "Ann").Laps == 1 })
	_, err := e.lobby.Reconnect(e.tickets[0].Token) // she takes the car, and lets it stop
	require.NoError(t, err)
	last := e.finish()[0].Lines[1]
	assert.Equal(t, []any{"Ann", scoring.Retired}, []any{last.Name, last.Status})
}
