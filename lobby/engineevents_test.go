package lobby_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/racekit-go/racekit/lobby"
	"github.com/racekit-go/racekit/lobby/internal/enginetest"
	"github.com/racekit-go/racekit/lobby/raceset"
	"github.com/racekit-go/racekit/lobby/timeattack"
	"github.com/racekit-go/racekit/lobby/weekend"
	"github.com/racekit-go/racekit/physics"
	"github.com/racekit-go/racekit/race"
	"github.com/racekit-go/racekit/scoring"
	"github.com/racekit-go/racekit/scoring/memstore"
	"github.com/racekit-go/racekit/sim"
)

func engineWeekend(t *testing.T, sessions ...weekend.Session) weekend.Config {
	config := weekend.EngineConfig(physics.DefaultProxyConfig(), engineRoute(t))
	config.Sessions, config.Break, config.Review = sessions, 2*time.Second, 2*time.Second
	return config
}

func (r *engineRoom) tower() weekend.View { return r.room.Game().(*weekend.Weekend).View() }

func (r *engineRoom) instruct(words ...any) {
	require.NoError(r, r.room.Direct(raceset.RuleCommand{Kind: "stewards", Data: fmt.Sprint(words...)}))
}

func TestEnginesPlayAWeekendThroughARedFlagAndCrashes(t *testing.T) {
	config := engineWeekend(t, weekend.Session{Kind: weekend.Qualifying, Duration: 45 * time.Second}, weekend.Session{Kind: weekend.Race, Laps: 4})
	config.Bots, config.PieceTime = raceset.StudioBots, 20*time.Second
	mode := weekend.Mode("own", config)
	mode.Seats, mode.MinSeats = 8, 3
	r := newEngineRoom(t, mode)
	r.join("Ann", "", 36)
	eve := r.join("Eve", "", 44)
	r.start()
	r.run(5)
	r.join("Process", raceset.Simulator, 30)
	r.join("Bo", "", 40) // late
	r.run(2)
	r.crash()
	r.until(func() bool { return r.tower().Number == 2 })
	assert.Equal(t, []int{0, 1, 2}, []int{r.heat().Car(1), r.heat().Car(4), r.heat().Car(0)}, "the grid")

	r.run(22)
	eve.Speed = 135
	r.run(6)
	require.NoError(t, r.room.Direct(weekend.RedFlag))
	r.run(1)
	stood := r.car(0)
	r.crash()
	r.run(3)
	assert.Equal(t, race.Parked, r.car(0).Control)
	assert.Equal(t, race.Parked, r.car(2).Control, "the bot")
	assert.Equal(t, stood.Pose, r.car(0).Pose)

	require.NoError(t, r.room.Direct(weekend.Restart(2)))
	r.run(1)
	assert.Equal(t, race.Countdown, r.heat().Race().Phase())
	assert.Less(t, r.heat().Car(4), r.heat().Car(0), "as they ran")
	r.crash()
	r.instruct("penalize ", r.heat().Car(4), " 10s a collision")
	result := r.finish()

	bot := result.Seats[2].Name
	assert.Equal(t, []string{"Ann finished", "Bo finished", bot + " finished", "Eve disqualified"}, placings(result.Races[1]))
	assert.Equal(t, 4, result.Races[1][0].Laps)
	assert.Positive(t, result.Races[1][3].Violations.Serious, "from before the restart")
	assert.Equal(t, map[int]int{0: 25, 4: 18, 2: 15, 1: 0}, pointsBySeat(result))
	for _, score := range result.Scores {
		assert.Equal(t, score.Seat != 1, score.Earned, score.Seat)
	}
	for _, v := range result.Violations {
		assert.Equal(t, "Eve", v.Player)
	}
	assert.Contains(t, string(result.Details), "disqualify: speeding")
	assert.NotEmpty(t, r.room.Pieces())
}

func TestAnAdminCanPardonAViolation(t *testing.T) {
	r := newEngineRoom(t, weekend.Mode("own", engineWeekend(t, weekend.Session{Kind: weekend.Race, Laps: 3})))
	r.join("Ann", "", 44)
	eve := r.join("Eve", "", 44)
	r.start()
	r.run(36)
	eve.Speed = 135
	r.until(func() bool { return r.tower().Phase == weekend.Break })
	require.Equal(t, scoring.Disqualified, r.tower().Lines[1].Status)
	r.instruct("pardon 1 disqualify")
	assert.Equal(t, lobby.Score{Seat: 1, Points: 18, Time: r.tower().Raced[1].Time, Earned: true, Estimated: true}, r.finish().Scores[1])
}

func TestAnEngineCarMustSlowForAYellow(t *testing.T) {
	config := engineWeekend(t, weekend.Session{Kind: weekend.Race, Laps: 3})
	r := newEngineRoom(t, weekend.Mode("own", config))
	ann := r.join("Ann", "", 44)
	r.join("Bo", "", 44)
	r.start()
	r.run(8)
	r.instruct("yellow")
	r.run(2)
	ann.Speed = config.Stewards.YellowSpeed
	r.run(10)
	r.crash()
	r.run(10)
	r.instruct("green")
	assert.Zero(t, r.car(0).Penalty)
	gained := (r.car(1).Distance - r.car(0).Distance) / config.Stewards.YellowSpeed
	assert.InDelta(t, gained, r.car(1).Penalty.Seconds(), config.Stewards.SpeedingPenalty.Seconds())
}

func TestATeammateTakesAnEngineCarWhoseDriverIsAway(t *testing.T) {
	config := engineWeekend(t, weekend.Session{Kind: weekend.Race, Laps: 2})
	config.Team = func(lobby.Player) string { return "Red" }
	r := newEngineRoom(t, weekend.Mode("own", config))
	ann, bo := r.join("Ann", "", 40), r.join("Bo", "", 40)
	r.start()
	r.run(10)
	require.NoError(t, r.room.Do(bo.ticket, weekend.Swap))
	r.run(1)
	assert.Equal(t, 0, r.heat().Simulator(0), "while she drives")
	r.drop(ann)
	r.run(1)
	assert.Equal(t, 1, r.heat().Simulator(0))
	assert.Equal(t, []string{"Red finished"}, placings(r.finish().Races[0]))
}

func TestTimeAttackRanksAJudgedRunAndHandsOutItsGhost(t *testing.T) {
	config := timeattack.EngineConfig(physics.DefaultProxyConfig(), engineRoute(t))
	config.Race.Sectors = 3
	refused := map[string]error{}
	config.Refused = func(player string, reason error) { refused[player] = reason }
	boards, err := scoring.NewBoards(new(memstore.Keyed))
	require.NoError(t, err)
	referee, err := timeattack.NewReferee(config, boards)
	require.NoError(t, err)
	var seen race.CarView
	drive := func(name string, engine enginetest.Engine) lobby.Result {
		r := newEngineRoom(t, timeattack.Mode(config))
		r.join(name, "", 0).Engine = engine
		r.until(func() bool { return r.room.Phase() == lobby.Playing })
		r.run(5)
		require.NoError(t, r.room.Do(r.players[0].ticket, timeattack.Restart{}))
		r.run(4)
		r.crash()
		r.run(5)
		seen = r.car(0)
		result := r.finish()
		require.NoError(t, referee.Results(t.Context(), result))
		return result
	}
	cheat := drive("Eve", enginetest.Engine{Speed: 135})
	drive("Bo", enginetest.Engine{Speed: 38, Weave: 1, WeaveLength: 37})
	honest := drive("Ann", enginetest.Engine{Speed: 40, Weave: 0.5, WeaveLength: 23})
	drive("Copier", enginetest.Engine{Speed: 40.3, Weave: 0.5, WeaveLength: 23})
	drive("Ann", enginetest.Engine{Speed: 40, Weave: 0.5, WeaveLength: 23})

	assert.False(t, cheat.Scores[0].Earned)
	assert.ErrorIs(t, refused["Eve"], timeattack.ErrUnfinished)
	assert.ErrorContains(t, refused["Eve"], "speeding")
	assert.ErrorIs(t, refused["Copier"], timeattack.ErrCopied)
	assert.Len(t, refused, 2)

	course, err := config.Course(honest.Day)
	require.NoError(t, err)
	board, err := boards.Page(t.Context(), course.Key(), 0, 10)
	require.NoError(t, err)
	require.Len(t, board, 2)
	assert.Equal(t, honest.Scores[0].Time, board[0].Time)

	record, err := referee.Record(t.Context(), course)
	require.NoError(t, err)
	sent, err := course.Ghost(record.Replay)
	require.NoError(t, err)
	assert.Equal(t, honest.Scores[0].Time, sent.Time)
	assert.Len(t, sent.Splits, 2)
	gap, known := sent.Trace().Gap(&seen)
	assert.True(t, known)
	assert.Less(t, gap.Abs(), 100*time.Millisecond)
}

func TestAnEnginesOfflineRunIsJudged(t *testing.T) {
	course, err := timeattack.EngineConfig(physics.DefaultProxyConfig(), engineRoute(t)).Course(0)
	require.NoError(t, err)
	verify := func(speed float64, first func(*race.Race) error) (timeattack.Run, error) {
		r, err := course.NewRace()
		require.NoError(t, err)
		require.NoError(t, first(r))
		engine := enginetest.Engine{Speed: speed}
		var view race.View
		for r.Phase() != race.Over {
			r.View(&view)
			report, _ := engine.Report(r, &view, 0)
			require.NoError(t, r.Report(0, report))
			r.Step(nil)
		}
		replay, err := r.Replay()
		require.NoError(t, err)
		data, err := replay.AppendBinary(nil)
		require.NoError(t, err)
		return course.Verify(data)
	}
	nothing := func(*race.Race) error { return nil }
	run, err := verify(40, nothing)
	require.NoError(t, err)
	assert.InDelta(t, course.Track().Length()/40+40.0/24, run.Time.Seconds(), 0.5)

	_, err = verify(135, nothing)
	assert.ErrorIs(t, err, timeattack.ErrUnfinished)
	_, err = verify(40, func(r *race.Race) error { return r.Restart(race.Restart{Laps: []int{0}, PaceSpeed: 25}) })
	assert.ErrorIs(t, err, sim.ErrMismatch, "a restart hands out laps")
}
