package weekend_test

import (
	"encoding/json"
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/racekit-go/racekit/lobby"
	"github.com/racekit-go/racekit/lobby/raceset"
	"github.com/racekit-go/racekit/lobby/weekend"
	"github.com/racekit-go/racekit/physics"
	"github.com/racekit-go/racekit/race"
	"github.com/racekit-go/racekit/race/rules"
	"github.com/racekit-go/racekit/scoring"
	"github.com/racekit-go/racekit/sim"
	"github.com/racekit-go/racekit/track"
)

var (
	practice   = weekend.Session{Kind: weekend.Practice, Duration: time.Minute}
	qualifying = weekend.Session{Kind: weekend.Qualifying, Duration: time.Minute}
)

func laps(n int) weekend.Session { return weekend.Session{Kind: weekend.Race, Laps: n} }

func TestQualifyingSetsTheGridWithCarsWithoutATimeLast(t *testing.T) {
	e := start(t, short(t, qualifying, laps(1)), 4, ann) // Ann stands on pole, and never moves
	e.until(func(t weekend.View) bool { return t.Number == 2 })
	qualified := e.game().Results()[0]
	require.Len(t, qualified.Lines, 4)
	for i, line := range qualified.Lines[:3] {
		assert.Greater(t, line.Time, qualifying.Duration, "the lap begun before the end is finished")
		assert.Equal(t, []any{scoring.Finished, 2}, []any{line.Status, line.Laps})
		assert.GreaterOrEqual(t, line.BestLap, max(qualified.Lines[max(i-1, 0)].BestLap, time.Second))
	}
	assert.Equal(t, []any{"Ann", time.Duration(0)}, []any{qualified.Lines[3].Name, qualified.Lines[3].BestLap})
	for car, entrant := range e.game().Race().Setup().Entrants {
		assert.Equal(t, qualified.Lines[car].Name, entrant.Name)
		assert.Equal(t, car+1, lineOf(t, e.game().View().Result, entrant.Name).Grid)
	}
}

func TestTheClassificationAgreesWithTheRace(t *testing.T) {
	for _, session := range []weekend.Session{
		{Kind: weekend.Race, Laps: 3, Stops: 1}, {Kind: weekend.Race, Laps: 2, Rolling: true}, {Kind: weekend.Race, Duration: 50 * time.Second},
	} {
		e := start(t, short(t, session), 4, ann)
		e.drop(0)
		e.direct(stewards("penalize 1 20s a jump start"))
		result := e.finish()[0]
		assert.Equal(t, e.game().Race().Results(), result.Scoring(), "%+v", session)
		for _, line := range result.Lines {
			assert.Equal(t, session.Stops, line.Stops)
		}
		assert.Equal(t, 1, result.Lines[3].Penalties)

		report := e.room.Results()[0]
		assert.Equal(t, []int{25, result.Lines[0].Seat}, []int{report.Scores[0].Points, report.Scores[0].Seat})
		assert.Contains(t, string(report.Details), `"kind":"penalized","what":"20s: a jump start"`)
	}
}

func TestEverySessionIsClassifiedAsItsReplayIs(t *testing.T) {
	for _, cutAt := range []time.Duration{time.Second, 20 * time.Second, 70 * time.Second, time.Hour} {
		config := short(t, weekend.Session{Kind: weekend.Qualifying, Duration: 75 * time.Second}, laps(3))
		config.PieceTime, config.Race.FinishWindow = time.Minute, 40*time.Second
		e := start(t, config, 4, ann) // Ann never moves
		for number := 1; number <= 2; number++ {
			e.until(func(v weekend.View) bool { return v.Number == number })
			e.direct(stewards("penalize 1 3s"))
			e.direct(stewards("penalize 2 disqualify"))
			e.until(func(v weekend.View) bool {
				return v.Phase != weekend.OnTrack || e.game().Race().Tick().Duration() >= cutAt
			})
			if e.game().View().Phase == weekend.OnTrack {
				e.direct(weekend.Next)
			}
		}
		results := e.finish()
		for i, replay := range e.replays() {
			require.NoError(t, replay.With(rules.Book()).Verify(nil))
			assert.Equal(t, replay.Results(), results[i].Scoring(), cutAt)
			for place, want := range replay.Results() {
				line := results[i].Lines[place]
				assert.Equal(t, []any{want.Name, want.Laps, want.BestLap}, []any{line.Name, line.Laps, line.BestLap}, cutAt)
			}
		}
		assert.Len(t, e.replays(), 2)
	}
}

func TestBestSectorsAreThoseOfTheTimedLaps(t *testing.T) {
	e := start(t, short(t, practice, laps(3)), 2, ann)
	e.drop(0)
	e.until(func(v weekend.View) bool { return v.Number == 2 })
	assert.Empty(t, e.game().View().Lines[0].BestSectors, "each session starts afresh")
	results := e.finish()
	for i, result := range results {
		for _, line := range result.Lines {
			require.Len(t, line.BestSectors, 3)
			sum := line.BestSectors[0] + line.BestSectors[1] + line.BestSectors[2]
			if i == 0 { // which has an out lap and one more
				assert.Equal(t, line.BestLap, sum)
			}
			assert.LessOrEqual(t, sum, line.BestLap)
			assert.Greater(t, sum, line.BestLap-3*time.Second)
		}
	}
}

func TestPracticeCanBeJoinedLateAndARaceCannot(t *testing.T) {
	e := start(t, short(t, weekend.Session{Kind: weekend.Practice, Duration: 90 * time.Second}, laps(1)), 2, ann)
	e.drop(0)
	e.run(20 * time.Second)
	require.NoError(t, e.join(lobby.Player{ID: "other", Name: "ann"}))
	assert.Equal(t, 2, e.game().Car(e.tickets[1].Seat))
	require.NoError(t, e.room.Do(e.tickets[1], raceset.Drive{Throttle: 100}))
	e.drop(1)
	e.crash()

	tower := e.until(func(t weekend.View) bool { return t.Phase == weekend.Break })
	late := lineOf(t, tower.Result, "ann 2")
	assert.InDelta(t, lineOf(t, tower.Result, "Ann").BestLap.Seconds(), late.BestLap.Seconds(), 3)
	assert.ErrorIs(t, e.join(bob), lobby.ErrStarted)
	assert.NoError(t, e.join(steward))
	assert.Len(t, e.finish()[1].Lines, 3)
}

func TestOnlyAnAdminGivesOrders(t *testing.T) {
	e := start(t, short(t, practice, laps(3)), 3, ann, steward) // Ann is the host
	for _, c := range []lobby.Command{weekend.Next, weekend.End(1), weekend.RedFlag, stewards("grid 1 3"), stewards("penalize 1 5s"), stewards("yellow")} {
		assert.ErrorIs(t, e.room.Do(e.tickets[0], c), weekend.ErrNotAdmin)
	}
	admin := func(c lobby.Command) error { return e.room.Do(e.tickets[1], c) }
	assert.Equal(t, race.NoCar, e.game().Car(1))
	assert.ErrorIs(t, admin(weekend.RedFlag), sim.ErrPhase)
	assert.ErrorIs(t, admin(weekend.Command("dance")), sim.ErrInvalid)
	assert.NoError(t, e.room.Do(e.tickets[0], raceset.RuleCommand{Kind: "tyres", Data: "soft"}))

	require.NoError(t, admin(stewards("penalize 0 disqualify too loud")))
	require.NoError(t, admin(weekend.Next))
	e.run(time.Second)
	assert.Equal(t, weekend.Break, e.game().View().Phase)
	assert.Equal(t, []string{"Ann penalized disqualify: too loud"}, rulings(e.game().Results()[0]))
	assert.ErrorIs(t, admin(stewards("yellow")), sim.ErrPhase)
	require.NoError(t, admin(weekend.Next))
	e.run(100 * time.Millisecond)
	assert.Equal(t, []any{weekend.OnTrack, 2}, []any{e.game().View().Phase, e.game().View().Number})
}

func TestATeamSwapsDriversAtAStop(t *testing.T) {
	first, second := ann, bob
	first.Loadout.Extra, second.Loadout.Extra = "Red Bricks", "Red Bricks"
	e := start(t, short(t, weekend.Session{Kind: weekend.Race, Laps: 3, Stops: 1}), 2, first)
	e.drop(0)
	e.run(10 * time.Second)
	require.NoError(t, e.join(second))
	relief := e.tickets[1]
	require.NoError(t, e.room.Do(relief, weekend.Swap))
	assert.ErrorIs(t, e.room.Do(relief, raceset.Drive{Throttle: 1}), sim.ErrPhase)

	tower := e.until(func(tower weekend.View) bool { return lineOf(t, tower.Result, "Red Bricks").Seat == relief.Seat })
	line := lineOf(t, tower.Result, "Red Bricks")
	assert.Equal(t, []any{true, 1, race.NoCar, 0}, []any{line.InPit, line.Stops, e.game().Car(0), e.game().Car(relief.Seat)})
	assert.NoError(t, e.room.Do(relief, raceset.Drive{Throttle: 1}))
	e.drop(1)
	assert.Equal(t, scoring.Finished, lineOf(t, e.finish()[0], "Red Bricks").Status)
	assert.Len(t, e.game().Scores(), 3)
	cars := e.room.Results()[0].Cars
	assert.Equal(t, []string{"Red Bricks", "Red Bricks"}, []string{cars[0], cars[relief.Seat]})
}

func TestARedFlagKeepsFuelTyresAndPenalties(t *testing.T) {
	for _, when := range []time.Duration{15 * time.Second, 95 * time.Second} {
		e := start(t, short(t, laps(5)), 4, ann)
		e.drop(0)
		e.run(when)
		e.direct(stewards("penalize 0 10s contact"))
		e.direct(weekend.RedFlag)
		e.run(20 * time.Second)
		e.direct(stewards("penalize 0 drive-through"))
		assert.ErrorIs(t, e.room.Direct(stewards("green")), sim.ErrPhase)
		stopped, before := e.game().Race(), e.game().View()
		var v race.View
		stopped.View(&v)
		for _, c := range v.Cars {
			assert.Equal(t, []any{true, 0}, []any{c.Body.Vel.Len() < 0.5, c.Respawns}, "%s stands still", c.Name)
		}
		e.crash()
		stopped = e.game().Race()
		e.direct(weekend.Next)
		e.run(100 * time.Millisecond)

		after := e.game().View()
		require.Equal(t, weekend.OnTrack, after.Phase)
		for _, was := range before.Lines {
			now := lineOf(t, after.Result, was.Name)
			assert.Equal(t, consumables(stopped, was.Car), consumables(e.game().Race(), now.Car))
			assert.Equal(t, []any{was.Grid, was.BestLap > 0}, []any{now.Grid, now.BestLap > 0})
		}
		result := e.finish()[0]
		assert.Equal(t, e.game().Race().Results(), result.Scoring())
		assert.Equal(t, []any{5, 10 * time.Second}, []any{result.Lines[0].Laps, lineOf(t, result, "Ann").Penalty.Time})
		assert.Equal(t, []string{"Ann penalized 10s: contact", " flagged red", "Ann penalized drive-through: race control", "Ann served drive-through"}, rulings(result))
	}
}

// kit is a studio's own vehicle, and siren its own rule.
type (
	kit   struct{ *physics.Car }
	siren struct{ rules.Base[int, int] }
)

func (k kit) Spec() physics.Spec {
	spec := k.Car.Spec()
	spec.Kind = "kit"
	return spec
}

func TestARedFlagNeedsNoGarageAndNoRulebook(t *testing.T) {
	config := short(t, laps(2))
	config.Choices = []raceset.Choice{{Name: "kit", New: func() (physics.Vehicle, error) {
		car, err := physics.NewCar(physics.RacerCar())
		return kit{car}, err
	}}}
	config.NewRules = func(*track.Track, weekend.Session) ([]race.Rule, error) {
		return []race.Rule{&siren{rules.Base[int, int]{Kind: "siren"}}}, nil
	}
	e := start(t, config, 2, ann)
	e.drop(0)
	e.run(10 * time.Second)
	e.direct(weekend.RedFlag)
	e.direct(weekend.Next)
	assert.Equal(t, 2, e.finish()[0].Lines[0].Laps)
}

func consumables(r *race.Race, car int) string {
	_, wear := r.Rules()[2].(rules.Tyres).Set(car)
	return fmt.Sprint(r.Rules()[1].(rules.Fuel).Left(car), wear)
}

func TestACrashInAnySessionChangesNothing(t *testing.T) {
	play := func(crash bool) ([]weekend.Result, sim.Hash) {
		e := start(t, short(t, practice, qualifying, weekend.Session{Kind: weekend.Race, Laps: 3, Stops: 1, Rolling: true}), 3, ann)
		e.drop(0)
		for second := 0; e.room.Phase() == lobby.Playing; second++ {
			e.run(time.Second)
			if tower := e.game().View(); tower.Number == 3 && tower.Lines[0].Laps == 1 && len(tower.Rulings) == 0 {
				e.direct(weekend.RedFlag)
			} else if tower.Phase == weekend.Stopped && tower.Wait < 290*time.Second {
				e.direct(weekend.Next)
			}
			if crash && (second%7 == 0 || e.game().View().Phase != weekend.OnTrack) {
				e.crash()
			}
		}
		return e.game().Results(), e.game().Race().Hash()
	}
	want, wantHash := play(false)
	got, gotHash := play(true)
	assert.Equal(t, fmt.Sprint(want), fmt.Sprint(got))
	assert.Equal(t, wantHash, gotHash)
	assert.Equal(t, []string{" flagged red"}, rulings(got[2]))
}

func TestTheTowerIsJSONThatKeepsNamesAsText(t *testing.T) {
	e := start(t, short(t, practice), 2, lobby.Player{Name: `<b>"Ann"`})
	var tower struct {
		Phase, Kind string
		Duration    int
		Lines       []struct{ Name string }
	}
	require.NoError(t, json.Unmarshal(e.game().AppendView(nil, 0), &tower))
	assert.Equal(t, []any{"on track", "practice", 60_000, names(e.game().View().Result)[0]}, []any{tower.Phase, tower.Kind, tower.Duration, tower.Lines[0].Name})
}

func TestABadConfigNamesItsCause(t *testing.T) {
	for cause, spoil := range map[string]func(*weekend.Config){
		"the number of Sessions":    func(c *weekend.Config) { c.Sessions = nil },
		"either Laps or a Duration": func(c *weekend.Config) { c.Sessions[2].Duration = time.Hour },
		"only a race":               func(c *weekend.Config) { c.Sessions[0].Rolling = true },
		"can be Reversed":           func(c *weekend.Config) { c.Sessions[1].Kind, c.Sessions[2].Reversed = weekend.Practice, 8 },
		"no Choices":                func(c *weekend.Config) { c.Choices = nil },
		"Countdown":                 func(c *weekend.Config) { c.Race.Countdown = -1 },
	} {
		config := weekend.DefaultConfig()
		spoil(&config)
		assert.ErrorContains(t, config.Validate(), cause)
	}
}

func FuzzRestore(f *testing.F) {
	e := start(f, short(f, practice, laps(2)), 2, ann)
	e.run(5 * time.Second)
	data, err := e.game().AppendBinary(nil)
	require.NoError(f, err)
	f.Add(data)
	f.Fuzz(func(t *testing.T, data []byte) {
		game, err := e.mode.NewGame()
		require.NoError(t, err)
		if game.UnmarshalBinary(data) == nil {
			_ = game.Apply(lobby.NoSeat, weekend.Next)
			_, _ = game.Advance(50*time.Millisecond, nil)
			assert.True(t, json.Valid(game.(*weekend.Weekend).AppendView(nil, 0)))
		}
	})
}

func TestEveryRecordingVerifiesThroughALateEntryAndARedFlag(t *testing.T) {
	config := short(t, weekend.Session{Kind: weekend.Practice, Duration: 20 * time.Second}, laps(2))
	config.PieceTime = 20 * time.Second
	e := start(t, config, 2, ann)
	e.drop(0)
	e.run(10 * time.Second)
	require.NoError(t, e.join(bob))
	e.drop(1)
	e.until(func(t weekend.View) bool { return t.Number == 2 && t.Lines[0].Laps == 1 })
	e.direct(weekend.RedFlag)
	e.direct(weekend.Next)
	e.finish()

	assert.Len(t, e.replays(), 3)
	for _, replay := range e.replays() {
		assert.NoError(t, replay.With(rules.Book()).Verify(nil))
	}
}
