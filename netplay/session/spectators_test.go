package session_test

import (
	seeded "math/rand/v2"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/racekit-go/racekit/internal/alloctest"
	"github.com/racekit-go/racekit/lobby"
	"github.com/racekit-go/racekit/lobby/raceset"
	"github.com/racekit-go/racekit/netplay/session"
	"github.com/racekit-go/racekit/netplay/wire"
	"github.com/racekit-go/racekit/sim"
)

// watchedRace is a room with one player, whose race has begun.
type watchedRace struct {
	*session.Session
	player *session.Client
	tick   sim.Tick
}

func rallyMode() lobby.Mode { return raceset.Mode("rally", raceset.DefaultConfig()) }

// commentedSet is a set with a view of its own.
type commentedSet struct{ *raceset.Set }

func (commentedSet) Decode([]byte) (lobby.Command, error) { return raceset.Ready{}, nil }

func (s commentedSet) AppendView(b []byte, seat int) []byte {
	b = append(b, make([]byte, 200)...)
	if r := s.Race(); r != nil {
		b = append(b, byte(r.Tick()), byte(seat))
	}
	return b
}

func commentedMode() lobby.Mode {
	mode := rallyMode()
	newSet := mode.NewGame
	mode.NewGame = func() (lobby.Game, error) {
		game, err := newSet()
		return commentedSet{game.(*raceset.Set)}, err
	}
	return mode
}

func newWatchedRace(t require.TestingT, mode lobby.Mode, delay time.Duration) *watchedRace {
	mode.Spectators, mode.SpectatorDelay = 1000, delay
	l, err := lobby.New(lobby.DefaultConfig(mode), seeded.NewChaCha8([32]byte{}), time.Unix(0, 0))
	require.NoError(t, err)
	ticket, err := l.Host(mode.Name, lobby.Player{ID: "p1"})
	require.NoError(t, err)
	r := &watchedRace{Session: session.New(l, ticket.Room), player: &session.Client{Outlet: drain{}}}
	r.Attach(r.player, ticket)
	require.NoError(t, r.Handle(r.player, &wire.Request{Command: &wire.Command{Kind: wire.CommandStart}}))
	r.play(sim.TickRate)
	return r
}

func (r *watchedRace) play(ticks sim.Tick) {
	for range ticks {
		r.tick++
		r.Heard(r.player)
		r.Advance(sim.TickTime, nil)
	}
}

// drain is an outlet that keeps nothing.
type drain struct{}

func (drain) Send([]byte, session.Stream) {}
func (drain) Detached(error)              {}

func TestDelayedSpectatorsShareWhatIsHeldBack(t *testing.T) {
	alloctest.NeedPools(t)
	const crowd, ticks = 1000, 1200
	for name, c := range map[string]struct {
		mode   lobby.Mode
		client session.Client
		hello  wire.Hello
		apart  sim.Tick
	}{
		"together":       {mode: rallyMode()},
		"one a tick":     {mode: rallyMode(), apart: 1},
		"predicting":     {mode: rallyMode(), apart: 1, hello: wire.Hello{Predict: true}},
		"with datagrams": {mode: rallyMode(), client: session.Client{Datagrams: true}},
		"a custom view":  {mode: commentedMode()},
	} {
		t.Run(name, func(t *testing.T) {
			r := newWatchedRace(t, c.mode, time.Minute)
			bytes := alloctest.Bytes(func() {
				for range crowd {
					client := c.client
					client.Outlet = drain{}
					client.Greet(&c.hello, nil)
					require.NoError(t, r.Watch(&client, ""))
					r.play(c.apart)
				}
				r.play(ticks - crowd*c.apart)
			})
			require.Equal(t, crowd, r.Spectators())
			t.Logf("%.1f MB", float64(bytes)/1e6)
			assert.Less(t, bytes, int64(crowd*10_000))
		})
	}
}

// A viewing is what one spectator was sent, and when.
type viewing struct {
	race   *watchedRace
	client session.Client
	sent   []sentMessage
	left   sim.Tick
}

type sentMessage struct {
	tick   sim.Tick
	data   string
	stream session.Stream
}

func (v *viewing) Send(data []byte, s session.Stream) {
	v.sent = append(v.sent, sentMessage{v.race.tick, string(data), s})
}

func (v *viewing) Detached(error) { v.left = v.race.tick }

func TestADelayedSpectatorIsSentWhatALiveOneIsButLater(t *testing.T) {
	const delay = 100 * time.Millisecond
	live, delayed := newWatchedRace(t, commentedMode(), 0), newWatchedRace(t, commentedMode(), delay)
	rapid.Check(t, func(t *rapid.T) {
		var pairs [][2]*viewing
		for range rapid.IntRange(1, 8).Draw(t, "arrivals") {
			client := session.Client{
				Encoding:  rapid.SampledFrom([]wire.Encoding{wire.Msgpack, wire.JSON}).Draw(t, "encoding"),
				Datagrams: rapid.Bool().Draw(t, "datagrams"),
			}
			pair := [2]*viewing{{race: live, client: client}, {race: delayed, client: client}}
			pairs = append(pairs, pair)
			wait := sim.Tick(rapid.IntRange(0, 4).Draw(t, "wait"))
			leaver := rapid.IntRange(0, 2*len(pairs)).Draw(t, "leaver")
			for side, v := range pair {
				v.client.Outlet = v
				require.NoError(t, v.race.Watch(&v.client, ""))
				v.sent = nil // it is told of the delay at once
				v.race.play(wait)
				if leaver < len(pairs) {
					v.race.Detach(&pairs[leaver][side].client)
				}
			}
		}
		live.play(2 * sim.Ticks(delay))
		delayed.play(2 * sim.Ticks(delay))
		for _, pair := range pairs {
			live.Detach(&pair[0].client)
			delayed.Detach(&pair[1].client)
			var want []sentMessage
			for _, m := range pair[0].sent {
				m.tick += sim.Ticks(delay)
				if m.tick <= pair[1].left {
					want = append(want, m)
				}
			}
			require.Equal(t, want, pair[1].sent)
		}
	})
}
