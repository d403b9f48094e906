package nakama_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/racekit-go/racekit/contrib/nakama"
	"github.com/racekit-go/racekit/drag"
	"github.com/racekit-go/racekit/internal/wireform"
	"github.com/racekit-go/racekit/lobby"
	"github.com/racekit-go/racekit/lobby/dragmatch"
	"github.com/racekit-go/racekit/lobby/raceset"
	"github.com/racekit-go/racekit/netplay/wire"
	"github.com/racekit-go/racekit/sim"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

var quick = wire.Join{Way: wire.JoinQuick, Mode: "rally"}

func serve(t *testing.T, test func(*testing.T, *server), modes ...lobby.Mode) {
	synctest.Test(t, func(t *testing.T) {
		test(t, newServer(t, nakama.DefaultConfig(append(modes, raceset.Mode("rally", raceset.DefaultConfig()), dragmatch.Mode("drag", drag.DefaultConfig()))...)))
	})
}

func (c *client) racing(number int) func() bool {
	return func() bool { return c.state.Set.Number == number && c.state.Set.Phase == "racing" }
}

func (c *client) covered(seat int) bool {
	const drivenByAI = 16 // among a car's flags, as docs/protocol.md has them
	return c.latest.Frame.Cars[slices.IndexFunc(c.course.Cars, func(e wireform.Entrant) bool { return e.Seat == seat })].Flags&drivenByAI != 0
}

// lenient is a game that ranks its players though they complete no lap.
type lenient struct{ lobby.Game }

func (g lenient) Scores() []lobby.Score {
	scores := slices.Clone(g.Game.Scores())
	for i := range scores {
		scores[i].Earned, scores[i].Unranked = true, false
	}
	return scores
}

func TestAWholeSetWithAReconnectGoesOnTheLeaderboard(t *testing.T) {
	mode := raceset.Mode("rally", raceset.DefaultConfig())
	newSet := mode.NewGame
	mode.NewGame = func() (lobby.Game, error) { return lenient{must(newSet())}, nil }
	synctest.Test(t, func(t *testing.T) {
		s := newServer(t, nakama.DefaultConfig(mode))
		m := must(s.find("ann", quick))
		require.Same(t, m, must(s.find("bob", quick)))
		ann, bob := m.join("ann", map[string]string{"name": "Ann"}), m.join("bob", nil)
		assert.JSONEq(t, `{"mode":"rally","kind":"quick","joinable":true}`, m.label)
		m.play(ann.racing(1), ann, bob)
		ann.send(wire.Request{Drive: &wireform.Drive{Course: ann.course.ID, Inputs: []wireform.Input{{Number: 1, Throttle: 127}}}})
		m.play(func() bool { return ann.latest.Frame.Cars[ann.seat].Distance > 10 }, ann, bob)
		_, refusal := m.attempt("cy", nil)
		assert.Contains(t, refusal, "started")
		assert.NotSame(t, m, must(s.find("cy", quick)))

		// Bob's link dies silently. He is covered long before Nakama notices, and is back before it says so.
		m.play(ann.racing(2), ann, bob)
		scored := ann.state.Set.Standings
		m.play(after(2200*time.Millisecond), ann)
		assert.True(t, ann.covered(bob.seat))
		back := m.join("bob", nil)
		bob.leave()
		m.play(after(time.Second), ann, back)
		assert.Equal(t, bob.seat, back.seat)
		assert.Equal(t, scored, back.state.Set.Standings)
		assert.False(t, ann.covered(back.seat))
		assert.Equal(t, []string{"replaced"}, bob.refusals)

		m.play(func() bool { return ann.state.Phase == "finished" }, ann, back)
		assert.Equal(t, ann.state.Set.Standings, back.state.Set.Standings)
		assert.Empty(t, slices.Concat(ann.refusals, back.refusals))
		var want []record
		for _, line := range ann.state.Set.Standings {
			if who := map[int][]string{ann.seat: {"ann", "Ann"}, back.seat: {"bob", "user bob"}}[line.Seat]; who != nil {
				want = append(want, record{"racekit_rally_2000-01-01", who[0], who[1], int64(line.Points), int64(line.Points)*1e9 + 999_999_999 - line.Time})
			}
		}
		ann.leave()
		back.do(wire.CommandLeave)
		m.play(m.stopped)
		assert.ElementsMatch(t, want, s.snapshot().records)
	})
}

func TestSeatsAreReservedAndAReservationExpires(t *testing.T) {
	serve(t, func(t *testing.T, s *server) {
		m := must(s.find("ann", wire.Join{Way: wire.JoinHost, Mode: "drag"}))
		_, refusal := m.attempt("stranger", nil)
		assert.Contains(t, refusal, "denied")
		ann := m.join("ann", nil)
		assert.NotContains(t, m.label, ann.state.Code)
		code := map[string]string{"code": strings.ToLower(ann.state.Code)}
		require.Same(t, m, must(s.find("bob", wire.Join{Way: wire.JoinCode, Code: code["code"]})))
		_, refusal = m.attempt("stranger", nil)
		assert.Contains(t, refusal, "code")

		var slow *client
		for _, user := range []string{"bob", "cy", "di"} {
			slow, refusal = m.attempt(user, code)
			require.Empty(t, refusal)
		}
		m.play(after(9900*time.Millisecond), ann)
		_, refusal = m.attempt("ed", code)
		assert.Contains(t, refusal, "full")
		m.play(after(200*time.Millisecond), ann)
		assert.Equal(t, 1, m.join("ed", code).seat)
		slow.enter()
		m.tick(time.Second / 60)
		assert.Equal(t, []string{"silent"}, slow.refusals)

		ann.send(wire.Request{Command: &wire.Command{Kind: wire.CommandList, On: true}})
		m.play(func() bool { return strings.Contains(m.label, ann.state.Code) })
		m.play(after(10100*time.Millisecond), ann)
		assert.Equal(t, "reconnecting", ann.state.Seats[1].Presence, "for its silence")
	})
}

func TestTheRPCFillsMatchesAndHasLimits(t *testing.T) {
	serve(t, func(t *testing.T, s *server) {
		for n := range 60 { // each asks three times
			assert.Equal(t, fmt.Sprint(n/24), must(s.find(fmt.Sprint(n/3), quick)).id)
		}
		unused := s.matches[2]
		unused.play(unused.stopped)
		assert.NotSame(t, unused, must(s.find("ann", quick)))
		assert.Equal(t, "rookie", must(s.find("new", wire.Join{Way: wire.JoinQuick, Mode: "rally", Rookie: true})).join("new", nil).state.Kind)

		for code, j := range map[string]wire.Join{"guesses": {Way: wire.JoinCode}, "too_many_rooms": {Way: wire.JoinHost, Mode: "drag"}, "invalid": {Way: wire.JoinHost}} {
			var err error
			for range 61 {
				_, err = s.find("pest of "+code, j)
			}
			assert.ErrorContains(t, err, code+": ")
		}
		_, err := s.MatchCreate(t.Context(), "racekit", map[string]any{"mode": "rally", "kind": []int{1}})
		assert.Error(t, err)
		assert.ErrorIs(t, nakama.Register(nil, nakama.DefaultConfig()), sim.ErrInvalid)
	})
}

func TestMissedTicksAreMadeUpInOneFrame(t *testing.T) {
	serve(t, func(t *testing.T, s *server) {
		m := must(s.find("ann", quick))
		ann := m.join("ann", nil)
		m.play(ann.racing(1), ann)
		tick, frames := ann.latest.Frame.Tick, ann.frames
		m.tick(200 * time.Millisecond)
		assert.InDelta(t, tick+12, ann.latest.Frame.Tick, 3)
		assert.Equal(t, frames+1, ann.frames)
	})
}

// faulty is a game that panics in play.
type faulty struct{ lobby.Game }

func (faulty) Start(lobby.Field) error         { return nil }
func (faulty) SetPresence(int, lobby.Presence) {}

func TestAPanicEndsOnlyItsMatch(t *testing.T) {
	made := 0
	broken := lobby.Mode{Name: "broken", Seats: 2, Empty: time.Minute, NewGame: func() (lobby.Game, error) {
		made++
		if made > 3 { // by then two configs have been checked, and one room opened
			panic("no more")
		}
		return faulty{}, nil
	}}
	serve(t, func(t *testing.T, s *server) {
		m := must(s.find("ann", wire.Join{Way: wire.JoinQuick, Mode: "broken"}))
		ann := m.join("ann", nil)
		ann.do(wire.CommandStart)
		m.play(m.stopped)
		assert.Equal(t, []string{"internal"}, ann.refusals)
		assert.Contains(t, s.logged(), "panic")

		_, err := s.find("ann", wire.Join{Way: wire.JoinQuick, Mode: "broken"})
		assert.ErrorContains(t, err, "internal")
		assert.Contains(t, s.logged(), "no more")
		assert.Equal(t, "waiting", must(s.find("ann", quick)).join("ann", nil).state.Phase)
	}, broken)
}
