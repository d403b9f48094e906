package nakama_test

import (
	"context"
	"encoding/json"
	"errors"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/racekit-go/racekit/contrib/nakama"
	"github.com/racekit-go/racekit/lobby"
	"github.com/racekit-go/racekit/lobby/raceset"
	"github.com/racekit-go/racekit/netplay/host"
	"github.com/racekit-go/racekit/netplay/wire"
	"github.com/racekit-go/racekit/sim"
)

// parlour is a game that passes every message on, and lasts a second.
type parlour struct {
	lobby.Game
	lobby.Post
	played time.Duration
}

func (p *parlour) SetPresence(int, lobby.Presence)  {}
func (p *parlour) Hear(seat int, data string) error { return p.Send(lobby.Everyone, seat, data) }

func (p *parlour) Start(lobby.Field) error {
	p.played = 0
	return nil
}

func (p *parlour) Advance(elapsed time.Duration, events []lobby.Event) ([]lobby.Event, error) {
	p.played += elapsed
	return events, nil
}

func (p *parlour) Scores() []lobby.Score {
	if p.played < time.Second {
		return nil
	}
	return []lobby.Score{{Points: 7}}
}

// studio names players after their ids, sells no tank, and has a bracket for those whose ids start with "pro".
func studio(ctx context.Context, asked host.Admission) (lobby.Player, error) {
	switch {
	case asked.ID == "banned", asked.ID == "shy" && asked.Watching:
		return lobby.Player{}, errors.New("not today")
	case asked.ID == "cursed":
		panic("a bug in the hook")
	case asked.ID == "slow":
		<-ctx.Done()
		return lobby.Player{}, ctx.Err()
	case asked.Loadout.Vehicle == "tank":
		asked.Loadout.Vehicle = "kart"
	}
	given := lobby.Player{ID: "forged", Name: strings.ToUpper(asked.ID), Role: asked.Mode + " driver", Loadout: asked.Loadout}
	if strings.HasPrefix(asked.ID, "pro") {
		given.Bracket = "gold"
	}
	return given, nil
}

func serveStudio(t *testing.T, results func(context.Context, lobby.Result) error, test func(*testing.T, *server)) {
	synctest.Test(t, func(t *testing.T) {
		rally := raceset.Mode("rally", raceset.DefaultConfig())
		rally.Spectators = 2
		config := nakama.DefaultConfig(rally, lobby.Mode{
			Name: "parlour", Seats: 2, Empty: time.Minute, Spectators: 1, SpectatorDelay: 3 * time.Second,
			NewGame: func() (lobby.Game, error) { return new(parlour), nil },
		})
		config.Admit, config.Results = studio, results
		s := newServer(t, config)
		test(t, s)
	})
}

func asking(j wire.Join) map[string]string {
	return map[string]string{"join": string(must(json.Marshal(j)))}
}

func (s *server) hostParlour() (*match, *client) {
	m := must(s.find("ann", wire.Join{Way: wire.JoinHost, Mode: "parlour"}))
	return m, m.join("ann", nil)
}

func TestTheServerDecidesWhoAPlayerIs(t *testing.T) {
	serveStudio(t, nil, func(t *testing.T, s *server) {
		quick := wire.Join{Way: wire.JoinQuick, Mode: "parlour"}
		m, pros := must(s.find("ann", quick)), must(s.find("pro 1", quick))
		require.NotSame(t, m, pros)
		assert.Same(t, pros, must(s.find("pro 2", quick)))
		pros.join("pro 2", nil)
		_, err := s.find("banned", quick)
		assert.ErrorContains(t, err, "refused: not today")
		for user, want := range map[string]string{"banned": "refused: not today", "pro 1": "denied: ", "cursed": "internal: ", "slow": "refused: "} {
			_, refusal := m.attempt(user, nil)
			assert.Contains(t, refusal, want)
		}
		assert.Contains(t, s.logged(), "a bug in the hook")
		for text, want := range map[string]string{"[": "malformed: ", asking(wire.Join{Loadout: wire.Loadout{Class: strings.Repeat("x", 65)}})["join"]: "invalid: "} {
			_, refusal := m.attempt("ann", map[string]string{"join": text})
			assert.Contains(t, refusal, want)
		}

		ann := m.join("ann", asking(wire.Join{Name: "Admin", Loadout: wire.Loadout{Vehicle: "tank", Livery: "red"}}))
		seat := ann.state.Seats[ann.seat]
		assert.Equal(t, []string{"ANN", "parlour driver"}, []string{seat.Name, seat.Role})
		assert.Equal(t, wire.Loadout{Vehicle: "kart", Livery: "red"}, seat.Loadout)
		ann.send(wire.Request{Command: &wire.Command{Kind: wire.CommandLoadout, Loadout: wire.Loadout{Vehicle: "tank", Livery: "blue"}}})
		m.play(after(time.Second), ann)
		assert.Equal(t, wire.Loadout{Vehicle: "kart", Livery: "blue"}, ann.state.Seats[ann.seat].Loadout)
	})
}

func TestSpectatorsJoinARaceWithoutHoldingItUp(t *testing.T) {
	serveStudio(t, nil, func(t *testing.T, s *server) {
		m := must(s.find("ann", quick))
		watch := asking(wire.Join{Way: wire.JoinWatch})
		_, refusal := m.attempt("early", watch)
		assert.Contains(t, refusal, "no_room")
		ann := m.join("ann", nil)
		m.play(ann.racing(1), ann)
		byRoom := wire.Join{Way: wire.JoinWatch, Room: ann.state.Room}
		require.Same(t, m, must(s.find("fan", byRoom)))

		began := time.Now()
		_, refusal = m.attempt("slow", nil)
		assert.Contains(t, refusal, "started")
		slow, _ := m.attempt("slow", watch)
		shy, _ := m.attempt("shy", watch)
		assert.Zero(t, time.Since(began))
		_, refusal = m.attempt("fan", watch)
		assert.Contains(t, refusal, "full")
		for _, c := range []*client{slow, shy} {
			c.enter()
			c.greet()
		}
		m.play(after(3*time.Second), ann)
		for _, c := range []*client{slow, shy} {
			assert.Nil(t, c.state)
			assert.Equal(t, []string{"refused"}, c.refusals)
		}

		fan := m.join("fan", watch)
		fan.do(wire.CommandRespawn)
		m.play(after(time.Second), ann, fan)
		assert.Equal(t, lobby.NoSeat, fan.seat)
		assert.Equal(t, ann.latest.Frame.Tick, fan.latest.Frame.Tick)
		assert.Equal(t, []string{"no_seat"}, fan.refusals)
		ann.do(wire.CommandLeave)
		m.play(m.stopped, fan)
		_, err := s.find("fan", byRoom)
		assert.ErrorContains(t, err, "no_room")
	})
}

func TestMessagesReachPlayersAtOnceAndSpectatorsLater(t *testing.T) {
	serveStudio(t, nil, func(t *testing.T, s *server) {
		m, ann := s.hostParlour()
		byRoom, byCode := wire.Join{Way: wire.JoinWatch, Room: ann.state.Room}, wire.Join{Way: wire.JoinWatch, Code: ann.state.Code}
		_, err := s.find("fan", byRoom)
		assert.ErrorContains(t, err, "no_room")
		_, refusal := m.attempt("fan", asking(byRoom))
		assert.Contains(t, refusal, "code")
		require.Same(t, m, must(s.find("fan", byCode)))
		fan := m.join("fan", asking(byCode))

		var said []string
		const messageBurst = 20
		for n := range messageBurst + 1 {
			said = append(said, strings.Repeat("é", n+1))
			ann.send(wire.Request{Say: said[n]})
		}
		ann.send(wire.Request{Say: strings.Repeat("x", 1025)})
		m.play(after(2900*time.Millisecond), ann, fan)
		assert.Equal(t, said[:messageBurst], ann.heard)
		assert.Equal(t, []string{"too_often", "invalid"}, ann.refusals)
		assert.Empty(t, fan.heard)
		m.play(after(200*time.Millisecond), ann, fan)
		assert.Equal(t, ann.heard, fan.heard)
	})
}

func TestADelayedSpectatorHearsTheEndOfARoomThatClosesEarly(t *testing.T) {
	serveStudio(t, nil, func(t *testing.T, s *server) {
		m, ann := s.hostParlour()
		fan := m.join("fan", asking(wire.Join{Way: wire.JoinWatch, Code: ann.state.Code}))
		for range 20 { // more than one tick sends
			ann.send(wire.Request{Say: "bye"})
		}
		m.play(after(time.Second), ann, fan)
		ann.do(wire.CommandLeave)
		m.play(after(time.Second), fan)
		assert.Len(t, fan.heard, 20)
		assert.Equal(t, []string{"seat_lost"}, fan.refusals)
		assert.False(t, fan.cutOff)
	})
}

// bank is a Results hook that fails, with an error that a store would give up on, until it is opened.
type bank struct {
	open atomic.Bool
	paid chan lobby.Result
}

func (b *bank) take(_ context.Context, result lobby.Result) error {
	if !b.open.Load() {
		return sim.ErrInvalid
	}
	b.paid <- result
	return nil
}

func TestEveryGameOfAMatchIsDeliveredOnceAndTheLastOutlivesIt(t *testing.T) {
	const games = 10 // more than a room will keep
	b := bank{paid: make(chan lobby.Result, 2*games)}
	serveStudio(t, b.take, func(t *testing.T, s *server) {
		m, ann := s.hostParlour()
		for n := range games {
			b.open.Store(n < games-1)
			ann.do(wire.CommandStart)
			m.play(ann.in("finished"), ann)
			ann.do(wire.CommandAgain)
			m.play(ann.in("waiting"), ann)
		}
		ann.do(wire.CommandLeave)
		m.play(m.stopped)
		time.Sleep(30 * time.Second)
		assert.Len(t, b.paid, games-1)
		assert.Contains(t, s.logged(), "delivering the result")
		b.open.Store(true)
		time.Sleep(2 * time.Minute)

		got := map[string]bool{}
		for len(b.paid) > 0 {
			result := <-b.paid
			assert.False(t, got[result.Match])
			got[result.Match] = true
			assert.Equal(t, lobby.Player{ID: "ann", Name: "ANN", Role: "parlour driver"}, result.Players[0])
			assert.Equal(t, 7, result.Scores[0].Points)
		}
		assert.Len(t, got, games)
	})
}
