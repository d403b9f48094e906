package nakama_test

import (
	"context"
	"errors"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/racekit-go/racekit/contrib/nakama"
	"github.com/racekit-go/racekit/lobby"
	"github.com/racekit-go/racekit/netplay/wire"
)

// sprint is a ranked game that is over after five seconds, or when a player leaves for good.
type sprint struct {
	lobby.Game
	played time.Duration
	left   bool
}

var (
	sprintMode  = lobby.Mode{Name: "sprint", Seats: 2, Ranked: true, Empty: time.Minute, NewGame: func() (lobby.Game, error) { return &sprint{}, nil }}
	quickSprint = wire.Join{Way: wire.JoinQuick, Mode: "sprint"}
	errAway     = errors.New("the database is away")
)

func (*sprint) Start(lobby.Field) error { return nil }

func (g *sprint) SetPresence(_ int, p lobby.Presence) { g.left = g.left || p == lobby.Left }

func (g *sprint) Advance(elapsed time.Duration, events []lobby.Event) ([]lobby.Event, error) {
	g.played += elapsed
	return events, nil
}

func (g *sprint) Scores() []lobby.Score {
	if g.played < 5*time.Second && !g.left {
		return nil
	}
	return []lobby.Score{{Seat: 0, Points: 10, Time: time.Second, Earned: true}, {Seat: 1, Points: 8, Time: time.Second, Earned: true}}
}

func (c *client) in(phase string) func() bool { return func() bool { return c.state.Phase == phase } }

func sprinting(t *testing.T, test func(t *testing.T, m *match, ann, bob *client)) {
	serve(t, func(t *testing.T, s *server) {
		m := must(s.find("ann", quickSprint))
		ann, bob := m.join("ann", nil), m.join("bob", nil)
		m.play(ann.in("playing"), ann, bob)
		test(t, m, ann, bob)
	}, sprintMode)
}

func TestAMatchThatNakamaStopsLeavesTheDirectory(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		config := nakama.DefaultConfig(sprintMode)
		config.Lobby.MaxRooms = 1
		s := newServer(t, config)
		private := must(s.find("ann", wire.Join{Way: wire.JoinHost, Mode: "sprint"}))
		code := private.join("ann", nil).state.Code
		private.stop()
		_, err := s.find("bob", wire.Join{Way: wire.JoinCode, Code: code})
		assert.ErrorContains(t, err, "code: ")

		gathering, err := s.find("ann", quickSprint)
		require.NoError(t, err)
		room := gathering.join("ann", nil).state.Room
		gathering.stop()
		_, err = s.find("fan", wire.Join{Way: wire.JoinWatch, Room: room})
		assert.ErrorContains(t, err, "no_room: ")
		assert.NotSame(t, gathering, must(s.find("bob", quickSprint)))
	})
}

func TestAShutdownWaitsForAGameAndItsResults(t *testing.T) {
	sprinting(t, func(t *testing.T, m *match, ann, bob *client) {
		back := time.Now().Add(20 * time.Second)
		m.inject(func(_ context.Context, call string) error {
			if strings.HasPrefix(call, "LeaderboardRecordWrite") && time.Now().Before(back) {
				return errAway
			}
			return nil
		})
		m.terminate(60)
		require.False(t, m.stopped())
		_, err := m.find("cy", quick)
		assert.ErrorContains(t, err, "unavailable: ")
		bob.leave()
		bob = m.join("bob", nil)

		m.play(func() bool { return len(ann.refusals) > 0 }, ann, bob)
		assert.Equal(t, "finished", ann.state.Phase)
		assert.Equal(t, []string{"unavailable"}, ann.refusals)
		ann.leave()
		bob.leave()
		m.play(m.stopped)
		assert.ElementsMatch(t, []string{"ann", "bob"}, m.ranked())
		assert.WithinDuration(t, back, time.Now(), 20*time.Second)
	})
}

func TestAShutdownTellsThoseThatItCannotWaitFor(t *testing.T) {
	sprinting(t, func(t *testing.T, m *match, ann, bob *client) {
		m.terminate(3)
		m.play(after(1900*time.Millisecond), ann, bob)
		assert.Empty(t, ann.refusals)
		m.play(after(time.Second), ann, bob)
		assert.Equal(t, []string{"unavailable"}, ann.refusals)
	})
	serve(t, func(t *testing.T, s *server) {
		waiting, ann, _ := s.pair()
		unused := must(s.find("cy", quick))
		waiting.terminate(60)
		unused.terminate(60)
		waiting.tick(time.Second / 60)
		unused.tick(time.Second / 60)
		assert.Equal(t, []string{"unavailable"}, ann.refusals)
		assert.True(t, unused.stopped())
	})
}

func TestAGameThatAShutdownCutsShortGivesAnAbandonedResult(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var l ledger
		m := must(newServer(t, l.config()).find("ann", quickSprint))
		ann, bob := m.join("ann", nil), m.join("bob", nil)
		m.play(ann.in("playing"), ann, bob)
		again := m.join("ann", nil)
		m.terminate(2)
		m.play(after(2*time.Second), again, bob)
		require.Len(t, l.taken(), 1)
		result := l.taken()[0]
		assert.Equal(t, []any{true, "ann", "bob"}, []any{result.Abandoned, result.Players[0].ID, result.Players[1].ID})
		assert.Empty(t, m.ranked())
	})
}

func TestAResultIsKeptWhenItsRoomClosesInTheSameTick(t *testing.T) {
	sprinting(t, func(t *testing.T, m *match, ann, bob *client) {
		ann.do(wire.CommandLeave)
		bob.do(wire.CommandLeave)
		m.tick(time.Second / 60)
		assert.ElementsMatch(t, []string{"ann", "bob"}, m.ranked())
	})
}

func TestAResultIsKeptWhenNoTickFollowsIt(t *testing.T) {
	serve(t, func(t *testing.T, s *server) {
		m := must(s.find("ann", quickSprint))
		ann, _ := m.attempt("ann", nil)
		ann.enter()
		m.play(after(9 * time.Second)) // the game starts while her seat is only reserved
		ann.leave()
		m.stop()
		assert.Equal(t, []string{"ann"}, s.ranked())
	}, sprintMode)
}

// fragile is a game that panics when a player drops.
type fragile struct{ sprint }

func (*fragile) SetPresence(int, lobby.Presence) { panic("no dropping") }

func TestAFailedRoomTellsAPlayerWhoseSeatIsOnlyReserved(t *testing.T) {
	mode := sprintMode
	mode.NewGame = func() (lobby.Game, error) { return &fragile{}, nil }
	serve(t, func(t *testing.T, s *server) {
		m := must(s.find("ann", quickSprint))
		ann := m.join("ann", nil)
		bob, _ := m.attempt("bob", nil)
		bob.enter()
		m.play(ann.in("playing"), ann)
		ann.leave()
		m.tick(time.Second / 60)
		assert.Equal(t, []string{"internal"}, bob.refusals)
		assert.Contains(t, s.logged(), "no dropping")
	}, mode)
}

type brokenRule struct{}

func (brokenRule) StartsIn(lobby.Wait) (time.Duration, bool) { panic("no rule") }

func TestAPanicInAJoinIsLogged(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		config := nakama.DefaultConfig(sprintMode)
		config.Lobby.Quick = brokenRule{}
		s := newServer(t, config)
		_, refusal := must(s.find("ann", quickSprint)).attempt("ann", nil)
		assert.Contains(t, refusal, "internal: ")
		assert.Contains(t, s.logged(), "no rule")
	})
}
