package timeattack_test

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/racekit-go/racekit/lobby"
	"github.com/racekit-go/racekit/lobby/raceset"
	"github.com/racekit-go/racekit/lobby/timeattack"
	"github.com/racekit-go/racekit/physics"
	"github.com/racekit-go/racekit/race"
	"github.com/racekit-go/racekit/scoring"
	"github.com/racekit-go/racekit/scoring/memstore"
	"github.com/racekit-go/racekit/sim"
	"github.com/racekit-go/racekit/track"
)

// seated is a player in a room.
type seated struct {
	lobby *lobby.Lobby
	lobby.Ticket
	hand hand
}

func newLobby(config timeattack.Config) *lobby.Lobby {
	c := lobby.DefaultConfig(timeattack.Mode(config))
	c.KeepResults = true
	return must(lobby.New(c, rand.Reader, noon))
}

func sit(config timeattack.Config, player string) *seated {
	l := newLobby(config)
	return &seated{l, must(l.Quick(config.Name, lobby.Player{ID: player})), stick(11)}
}

func (s *seated) game() *timeattack.Game { return s.Room.Game().(*timeattack.Game) }

func (s *seated) do(c lobby.Command) error { return s.Room.Do(s.Ticket, c) }

// play drives for some ticks, or to the end of the game.
func (s *seated) play(ticks int) {
	for ticks != 0 && s.Room.Phase() == lobby.Playing {
		_ = s.do(raceset.Drive(s.hand(s.game().Race()))) // refused while the player is away
		for r, tick := s.game().Race(), s.game().Race().Tick(); r.Tick() == tick; {
			s.Room.Advance(sim.TickTime/2, nil)
		}
		ticks--
	}
}

func (s *seated) finish() lobby.Result {
	s.play(-1)
	return s.Room.Results()[0]
}

func (s *seated) movedTo(config timeattack.Config) (*seated, error) {
	l := newLobby(config)
	if _, err := l.Restore(must(s.Room.AppendBinary(nil))); err != nil {
		return nil, err
	}
	return &seated{l, must(l.Reconnect(s.Token)), s.hand}, nil
}

func TestARestartIsAtOnceAndLeavesNothingOfTheLastRun(t *testing.T) {
	e := newEvent(t, shortStages())
	s, offline := sit(e.config, "ann"), must(e.course.Verify(e.run(stick(11))))
	first := s.game().Race()
	require.NoError(t, s.do(timeattack.Restart{}))
	assert.Same(t, first, s.game().Race(), "it has yet to leave the line")

	s.play(1200)
	assert.Equal(t, fmt.Sprintf(`{"run":1,"splits":[%d]}`, offline.Splits[0].Milliseconds()), string(s.game().AppendView(nil, 0)))
	require.NoError(t, s.do(must(s.game().Decode([]byte("restart")))))
	assert.Equal(t, must(e.course.NewRace()).Hash(), s.game().Race().Hash())
	assert.Equal(t, `{"run":2,"splits":[]}`, string(s.game().AppendView(nil, 0)))

	result := s.finish()
	assert.Equal(t, []lobby.Score{{Time: offline.Time, Earned: true}}, result.Scores)
	assert.ErrorIs(t, s.do(timeattack.Restart{}), sim.ErrPhase)
	_, err := s.game().Decode([]byte("again"))
	assert.ErrorIs(t, err, sim.ErrInvalid)
}

func TestEveryGameEnds(t *testing.T) {
	config := shortStages()
	config.Practice, config.Race.TimeLimit = 10*time.Second, 20*time.Second
	e, s := newEvent(t, config), sit(config, "ann")
	for range 2 {
		s.play(400)
		require.NoError(t, s.do(timeattack.Restart{}))
	}
	s.play(400)
	assert.ErrorContains(t, s.do(timeattack.Restart{}), "10s of restarts")
	result := s.finish()
	assert.False(t, result.Scores[0].Earned)
	require.NoError(t, e.referee.Results(t.Context(), result))
	assert.Empty(t, e.players())
}

func TestAPrivateRoomPlaysAgain(t *testing.T) {
	e, l := newEvent(t, shortStages()), newLobby(shortStages())
	s := &seated{l, must(l.Host("stage", lobby.Player{ID: "ann"})), stick(11)}
	s = must(s.movedTo(e.config))
	for game := range 2 {
		require.NoError(t, s.Room.Start(s.Ticket))
		s.play(-1)
		require.NoError(t, e.referee.Results(t.Context(), s.Room.Results()[game]))
	}
	assert.Equal(t, []string{"ann"}, e.players())
}

func TestARunWithADropAndARespawnCounts(t *testing.T) {
	e := newEvent(t, withHorn(shortStages()))
	s := sit(e.config, "ann")
	s.play(600)
	require.NoError(t, s.Room.Drop(s.Ticket))
	s.play(180)
	var view race.View
	s.game().Race().View(&view)
	assert.Less(t, view.Cars[0].Body.Speed(), 0.1, "nobody drives for the player")
	s.Ticket = must(s.lobby.Reconnect(s.Token))
	require.NoError(t, errors.Join(s.do(raceset.Respawn{}), s.do(raceset.RuleCommand{Kind: "horn"})))
	assert.ErrorContains(t, s.Room.Direct(raceset.RuleCommand{Kind: "horn"}), "would not verify")

	result := s.finish()
	for range 2 {
		require.NoError(t, e.referee.Results(t.Context(), result))
	}
	assert.Equal(t, result.Scores[0].Time, must(e.boards.Rank(t.Context(), e.course.Key(), "ann")).Time)
}

func TestARestoredRunGoesOnTheBoardOfTheCarThatItBeganIn(t *testing.T) {
	before := newEvent(t, shortStages())
	s := sit(before.config, "ann")
	s.play(900)
	retuned, lighter := before.config, physics.RacerCar()
	lighter.Mass -= 100
	retuned.NewVehicle = func() (physics.Vehicle, error) { return physics.NewCar(lighter) }
	moved := must(s.movedTo(retuned))
	result := moved.finish()
	assert.Equal(t, s.finish().Scores, result.Scores)
	require.NoError(t, must(timeattack.NewReferee(retuned, before.boards)).Results(t.Context(), result))
	assert.Equal(t, []string{before.course.Key()}, must(before.boards.Keys(t.Context(), "")))
}

func TestOnAnotherTrackARunStartsAgainAndAFinishedRoomKeepsItsResult(t *testing.T) {
	s, other := sit(shortStages(), "ann"), timeattack.DefaultConfig()
	other.Tracks = raceset.Daily(track.DefaultTiles())
	s.play(300)
	again := must(s.movedTo(other)).game()
	assert.Equal(t, race.Countdown, again.Race().Phase())
	assert.False(t, again.Race().Track().Open())
	result := s.finish()
	moved := must(s.movedTo(other))
	assert.Equal(t, []lobby.Result{result}, moved.Room.Results())
	assert.Equal(t, result.Scores, moved.game().Scores())
}

type downStore struct{ scoring.KeyedStore }

func (downStore) Update(context.Context, string, string, func(scoring.Entry, bool) scoring.Change) error {
	return errors.New("down")
}

func TestResultsAsksForAnotherTryOnlyWhenTheStoreFails(t *testing.T) {
	config, refused := shortStages(), map[string]error{}
	config.Refused = func(player string, reason error) { refused[player] = reason }
	e, ctx := newEvent(t, config), t.Context()
	ann, bo := sit(config, "ann").finish(), sit(config, "bo").finish()
	down := must(timeattack.NewReferee(config, must(scoring.NewBoards(downStore{new(memstore.Keyed)}))))
	assert.EqualError(t, down.Results(ctx, ann), "down")

	other := bo
	other.Mode = "rally"
	for _, result := range []lobby.Result{other, ann, bo} {
		require.NoError(t, e.referee.Results(ctx, result))
	}
	assert.Equal(t, []string{"ann"}, e.players())
	assert.Len(t, refused, 1)
	assert.ErrorIs(t, refused["bo"], timeattack.ErrCopied)
}

func FuzzRestore(f *testing.F) {
	config := shortStages()
	s := sit(config, "ann")
	s.play(200)
	f.Add(must(s.game().AppendBinary(nil)))
	f.Fuzz(func(t *testing.T, data []byte) {
		game := must(timeattack.Mode(config).NewGame())
		if game.UnmarshalBinary(data) == nil {
			_ = game.Apply(0, timeattack.Restart{})
			_, err := game.Advance(sim.TickTime, nil)
			require.NoError(t, err)
		}
	})
}
