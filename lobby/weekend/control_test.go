package weekend_test

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/racekit-go/racekit/lobby"
	"github.com/racekit-go/racekit/lobby/raceset"
	"github.com/racekit-go/racekit/lobby/weekend"
	"github.com/racekit-go/racekit/race"
	"github.com/racekit-go/racekit/race/rules"
	"github.com/racekit-go/racekit/sim"
)

func inBreak(v weekend.View) bool { return v.Phase == weekend.Break }

func (e *event) session(number int) weekend.View {
	return e.until(func(v weekend.View) bool { return v.Number == number })
}

func startingOrder(r weekend.Result) []string {
	r.Lines = slices.SortedFunc(slices.Values(r.Lines), func(a, b weekend.Line) int { return a.Grid - b.Grid })
	return names(r)
}

func TestACommandThatNamesItsSessionCanBeRepeatedAtAnyTime(t *testing.T) {
	e := bots(t, 2, qualifying, laps(5), laps(5))
	var sent []weekend.Command
	for _, step := range []struct {
		command weekend.Command
		phase   weekend.Phase
		number  int
	}{
		{weekend.End(1), weekend.Break, 1}, {weekend.Confirm(1), weekend.OnTrack, 2},
		{weekend.RedFlag, weekend.Stopped, 2}, {weekend.Restart(2), weekend.OnTrack, 2},
		{weekend.End(2), weekend.Break, 2}, {weekend.Confirm(2), weekend.OnTrack, 3},
	} {
		e.direct(step.command)
		e.run(100 * time.Millisecond)
		if step.command != weekend.RedFlag {
			sent = append(sent, step.command)
		}
		for _, again := range sent {
			assert.ErrorIs(t, e.room.Direct(again), sim.ErrPhase, again)
		}
		v := e.game().View()
		require.Equal(t, []any{step.phase, step.number}, []any{v.Phase, v.Number}, step.command)
		if v.Phase == weekend.OnTrack {
			e.run(5 * time.Second)
		}
	}
	for _, wrong := range []weekend.Command{"end", "end two", "end 3 now", "stop 3", ""} {
		assert.ErrorIs(t, e.room.Direct(wrong), sim.ErrInvalid, wrong)
	}
}

func TestAStoppedRaceCanBeEnded(t *testing.T) {
	e := stoppedOnLapThree(t)
	e.direct(weekend.End(1))
	want := e.finishAsReplayed().Scoring()

	e = stoppedOnLapThree(t)
	e.direct(weekend.RedFlag)
	e.run(time.Minute)
	e.direct(weekend.End(1))
	assert.ErrorIs(t, e.room.Direct(weekend.Restart(1)), sim.ErrPhase)
	e.crash()
	assert.Equal(t, want, e.finishAsReplayed().Scoring())
}

func TestAStoppedRaceDoesNotEndByItself(t *testing.T) {
	config := short(t, weekend.Session{Kind: weekend.Race, Laps: 2, Stops: 4})
	config.PieceTime, config.Stoppage = time.Minute, time.Hour
	for _, short := range []float64{5, 400} { // m from the finish: the leader rolls over it, or the time limit comes
		for command, laps := range map[weekend.Command]int{weekend.End(1): 1, weekend.Restart(1): 2} {
			e := start(t, config, 4, steward)
			var view race.View
			e.tickUntil(func(weekend.View) bool {
				e.game().Race().View(&view)
				return view.Cars[view.Order[0]].Distance > 2*e.game().Race().Track().Length()-short
			})
			e.direct(weekend.RedFlag)
			e.until(func(weekend.View) bool { return e.game().Race().Phase() == race.Over })
			require.Equal(t, weekend.Stopped, e.game().View().Phase)
			e.direct(command)
			for _, line := range e.finishAsReplayed().Lines {
				assert.Equal(t, laps, line.Laps, command)
				assert.Less(t, line.Penalty.Time, 9*time.Minute, "no stop is charged for twice")
			}
		}
	}
}

func TestALateRulingChangesTheResultThePointsAndTheReplay(t *testing.T) {
	e := bots(t, 3, laps(1), laps(1))
	for number := 1; number <= 2; number++ {
		e.session(number)
		raced := e.until(inBreak).Lines
		e.run(time.Second)
		assert.Empty(t, e.room.Results())
		e.direct(penalize(raced[0], "20s contact"))
		e.crash()
		e.direct(penalize(raced[1], "disqualify"))
		e.direct(stewards(fmt.Sprint("pardon ", raced[1].Car, " disqualify")))
		assert.Equal(t, []string{raced[1].Name, raced[2].Name, raced[0].Name}, names(e.game().View().Result))
		assert.Len(t, e.game().View().Rulings, 3)
	}
	assert.ErrorIs(t, e.join(bob), lobby.ErrStarted)
	e.finishAsReplayed()
	assert.Equal(t, e.replays()[0].Results(), e.game().Results()[0].Scoring())
	want := map[int]int{}
	for _, result := range e.game().Results() {
		for place, line := range result.Lines {
			want[line.Seat] += []int{25, 18, 15}[place]
		}
	}
	for _, score := range e.game().Scores() {
		assert.Equal(t, want[score.Seat], score.Points)
	}
	assert.ErrorIs(t, e.room.Direct(stewards("penalize 0 5s")), sim.ErrPhase)
}

func TestTheLastResultIsFinalAfterTheReviewOrOnceItIsConfirmed(t *testing.T) {
	for _, confirm := range []bool{false, true} {
		e := bots(t, 1, laps(1))
		e.until(inBreak)
		e.run(50 * time.Second)
		require.Equal(t, lobby.Playing, e.room.Phase())
		if confirm {
			e.direct(weekend.Confirm(1))
		} else {
			e.run(10 * time.Second)
		}
		e.run(100 * time.Millisecond)
		assert.Len(t, e.room.Results(), 1)
	}
}

func TestADeletedLapCostsPoleAndItsSectors(t *testing.T) {
	e := bots(t, 3, qualifying, laps(2))
	qualified := e.until(inBreak).Result
	pole := qualified.Lines[0]
	lap := fmt.Sprint(pole.Car, " ", pole.BestLapNumber)
	assert.ErrorContains(t, e.room.Direct(stewards(fmt.Sprint("delete ", pole.Car, " 1"))), "no time for lap 1")
	e.direct(stewards("delete " + lap))
	e.direct(stewards("restore " + lap))
	assert.Equal(t, qualified.Lines, e.game().View().Lines)
	e.direct(stewards("delete " + lap + " track limits"))
	assert.ErrorContains(t, e.room.Direct(stewards("delete "+lap)), "void already")
	last := e.game().View().Lines[2]
	assert.Equal(t, []any{pole.Name, time.Duration(0), 0}, []any{last.Name, last.BestLap, len(last.BestSectors)})
	assert.Contains(t, rulings(e.game().Results()[0]), pole.Name+" penalized lap 2 deleted: track limits")
	assert.Equal(t, 3, lineOf(t, e.session(2).Result, pole.Name).Grid)

	winner := e.until(inBreak).Lines[0]
	e.direct(stewards(fmt.Sprint("delete ", winner.Car, " ", winner.BestLapNumber)))
	now := e.finishAsReplayed().Lines[0]
	assert.Equal(t, []any{winner.Name, 2, winner.Time}, []any{now.Name, now.Laps, now.Time})
	assert.Greater(t, now.BestLap, winner.BestLap)
	require.NoError(t, e.replays()[0].With(rules.Book()).Verify(nil))
	assert.Equal(t, e.replays()[0].Results(), e.game().Results()[0].Scoring())
}

func TestGridPenalties(t *testing.T) {
	for _, c := range []struct {
		orders []string
		want   []int // by grid slot, where the car qualified
	}{
		{[]string{"grid 0 2"}, []int{1, 2, 0, 3, 4}},
		{[]string{"grid 0 2", "grid 0 2"}, []int{1, 2, 0, 3, 4}},
		{[]string{"grid 0 2", "grid 0 0"}, []int{0, 1, 2, 3, 4}},
		{[]string{"grid 0 3", "grid 1 1"}, []int{2, 3, 1, 0, 4}},
		{[]string{"grid 0 3", "grid 2 1"}, []int{1, 3, 0, 2, 4}},
		{[]string{"grid 0 20", "grid 1 10"}, []int{2, 3, 4, 1, 0}},
	} {
		e := bots(t, 5, qualifying, practice, laps(1), laps(1))
		qualified := startingOrder(e.game().View().Result) // as nobody sets a time
		for _, order := range c.orders {
			e.direct(stewards(order))
		}
		e.crash()
		for number := 2; number <= 4; number++ {
			e.direct(weekend.End(number - 1))
			grid := startingOrder(e.session(number).Result)
			for slot, was := range c.want {
				if number != 3 {
					was = slot
				}
				assert.Equal(t, qualified[was], grid[slot], "%v in session %d", c.orders, number)
			}
		}
		assert.ErrorContains(t, e.room.Direct(stewards("grid 0 3")), "still to come")
	}
	e := bots(t, 2, qualifying, laps(1))
	for _, wrong := range []string{"grid", "grid 0", "grid 2 1", "grid 0 -1", "grid 0 65", "grid 0 three"} {
		assert.ErrorIs(t, e.room.Direct(stewards(wrong)), sim.ErrInvalid, wrong)
	}
	pole := e.until(inBreak).Lines[0]
	e.direct(stewards(fmt.Sprint("grid ", pole.Car, " 3 impeding")))
	assert.Equal(t, []string{pole.Name + " penalized grid +3: impeding"}, rulings(e.game().Results()[0]))
	line := lineOf(t, e.session(2).Result, pole.Name)
	assert.Equal(t, []int{2, 3}, []int{line.Grid, line.GridPenalty})
}

func TestAReversedGrid(t *testing.T) {
	for reversed, want := range map[int][]int{1: {0, 1, 2, 3, 4}, 3: {2, 1, 0, 3, 4}, weekend.MaxCars: {3, 2, 1, 0, 4}} {
		e := start(t, short(t, laps(1), weekend.Session{Kind: weekend.Race, Laps: 1, Reversed: reversed}), 5, ann) // Ann never moves
		first := names(e.until(inBreak).Result)
		require.Equal(t, "Ann", first[4])
		for slot, name := range startingOrder(e.session(2).Result) {
			assert.Equal(t, first[want[slot]], name, reversed)
		}
	}
}

func TestEachClassIsReversedApart(t *testing.T) {
	config := short(t, qualifying, weekend.Session{Kind: weekend.Race, Laps: 1, Reversed: 2})
	config.Choices = append(config.Choices, raceset.Choice{Name: "twin", Class: "B", New: config.Choices[0].New})
	e := start(t, config, 5, steward)
	qualified := e.until(inBreak).Result
	grid := e.session(2).Result
	for _, line := range qualified.Lines {
		took := qualified.Lines[lineOf(t, grid, line.Name).Grid-1]
		assert.Equal(t, []any{line.Class, 3 - line.ClassPlace}, []any{took.Class, took.ClassPlace})
	}
}

func TestARoomThatClosesKeepsAStoppedRacesClassificationAndOneUnderReview(t *testing.T) {
	for _, stopped := range []bool{true, false} {
		e := stoppedOnLapThree(t)
		if stopped {
			e.direct(weekend.RedFlag)
		} else {
			e.direct(weekend.End(1))
		}
		e.run(5 * time.Second)
		require.NoError(t, e.room.Leave(e.tickets[0]))
		e.run(time.Second)
		require.Len(t, e.room.Results(), 1)
		result := e.room.Results()[0]
		assert.Equal(t, []any{stopped, true, 2}, []any{result.Abandoned, result.Races[0][3].Finished, result.Races[0][3].Laps})
	}
}
