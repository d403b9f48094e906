package netplay_test

import (
	"context"
	"errors"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/racekit-go/racekit/lobby"
	"github.com/racekit-go/racekit/lobby/raceset"
	"github.com/racekit-go/racekit/netplay/host"
	"github.com/racekit-go/racekit/netplay/wire"
	"github.com/racekit-go/racekit/sim"
)

func party(ids ...string) (players []lobby.Player) {
	for _, id := range ids {
		players = append(players, lobby.Player{ID: id, Name: id})
	}
	return players
}

func trusting(c *host.Config) {
	c.Authenticate = func(_ context.Context, hello wire.Hello) (string, error) { return hello.Player, nil }
}

func TestABookingSurvivesACrashAndStartsWhenItsPlayersHaveCome(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		w := newWorld(t, 1, trusting)
		booking := must(w.host.Reserve(t.Context(), lobby.Reservation{
			Mode: "rally", Kind: lobby.Booked, Players: party("ann", "bo"), Wait: 5 * time.Minute, Options: raceset.Options{Laps: 4, Pace: 1},
		}))
		w.play(time.Minute)
		w.crashTo(w.stored())
		assert.ErrorIs(t, w.tryJoin("bo", byToken(booking.Tokens[0])), lobby.ErrToken)
		ann := w.join("ann", byToken(booking.Tokens[0]))
		w.play(time.Minute, ann)
		require.Equal(t, []string{"booked", "waiting", "bo"}, []string{ann.view.State.Kind, ann.view.State.Phase, ann.view.State.Seats[1].Name})

		old := w.raw(t, "bo", byToken(booking.Tokens[1]))
		state := old.await(func(m *wire.Message) bool { return m.State != nil }).State
		assert.Equal(t, []any{"booked", "playing", 4}, []any{state.Kind, state.Phase, state.Set.Laps})
	})
}

func TestABookingThatNobodyTakesUpLeavesNothingBehind(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		books := new(ledger)
		w := newWorld(t, 1, func(c *host.Config) { c.Results = books.receive })
		booking := must(w.host.Reserve(t.Context(), lobby.Reservation{Mode: "drag", Kind: lobby.Booked, Players: party("ann", "bo")}))
		w.play(31 * time.Second)
		assert.Empty(t, must(w.host.List(t.Context())))
		assert.Empty(t, must(w.config.Checkpoints.Keys(t.Context())))
		assert.Empty(t, books.results())
		assert.ErrorIs(t, w.tryJoin("ann", byToken(booking.Tokens[0])), lobby.ErrSeatLost)
	})
}

func TestAPartyJoinsAStrangerWhoWaitsForIt(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		w := newWorld(t, 1, nil)
		stranger := w.join("s", quick("rally"))
		booking := must(w.host.Reserve(t.Context(), lobby.Reservation{Mode: "rally", Players: party("ann", "bo")}))
		require.Equal(t, stranger.view.State.Room, booking.Room)
		ann := w.join("ann", byToken(booking.Tokens[0]))
		w.play(15*time.Second, stranger, ann)
		require.Equal(t, "waiting", stranger.view.State.Phase)
		assert.Equal(t, "playing", w.join("bo", byToken(booking.Tokens[1])).view.State.Phase)
	})
}

// relay is a cluster in which every room is on one other host.
type relay struct {
	soleHost
	to *host.Host
}

func (r relay) List(context.Context) ([]host.Summary, error) { return r.to.Rooms(), nil }

func (r relay) Ask(ctx context.Context, _ string, call []byte) ([]byte, error) {
	return r.to.Answer(ctx, call), nil
}

func TestTheBackendIsInChargeOfARoomOnAnyHost(t *testing.T) {
	for _, elsewhere := range []bool{false, true} {
		synctest.Test(t, func(t *testing.T) {
			w, ctx := newWorld(t, 1, nil), t.Context()
			h := w.host
			if elsewhere {
				h = newWorld(t, 1, func(c *host.Config) { c.Cluster = relay{to: w.host} }).host
			}
			ann := w.join("ann", hosting("rally"))
			room, code := ann.view.State.Room, ann.view.State.Code
			booking := must(h.Reserve(ctx, lobby.Reservation{Room: room, Players: party("bo", "cy")}))
			assert.Equal(t, code, booking.Code)
			bo, cy := w.join("bo", byToken(booking.Tokens[0])), w.join("cy", byToken(booking.Tokens[1]))
			assert.Equal(t, []host.Summary{{ID: room, Mode: "rally", Code: code, Kind: lobby.Private}}, must(h.List(ctx)))
			details := must(h.Inspect(ctx, room))
			assert.Equal(t, append([]lobby.Player{{ID: "ann"}}, party("bo", "cy")...), details.Players[:3])
			assert.Equal(t, "cy", details.Seats[2].Name)

			options := func(laps int) wire.Request {
				return wire.Request{Command: &wire.Command{Kind: wire.CommandOptions, Laps: laps, Pace: 100}}
			}
			require.NoError(t, h.Direct(ctx, room, options(20)))
			for _, bad := range []wire.Request{options(0), {}, {Custom: []byte("x")}, {Say: "hi"}} {
				assert.ErrorIs(t, h.Direct(ctx, room, bad), sim.ErrInvalid)
			}
			assert.ErrorIs(t, h.Kick(ctx, room, 5), sim.ErrInvalid)
			ann.do(wire.CommandStart)
			w.play(time.Second, ann, bo, cy)
			assert.Equal(t, 20, ann.view.State.Set.Laps)

			require.NoError(t, errors.Join(h.Kick(ctx, room, 1), h.Bar(ctx, room, "cy")))
			w.play(3*time.Second, ann, bo, cy)
			for seat, p := range map[int]*player{1: bo, 2: cy} {
				assert.Equal(t, []string{"seat_lost"}, p.refusals())
				assert.Nil(t, p.view.State)
				assert.Equal(t, "left", ann.view.State.Seats[seat].Presence)
			}

			require.NoError(t, h.CloseRoom(ctx, room))
			assert.ErrorIs(t, h.CloseRoom(ctx, room), wire.ErrNoRoom)
			w.play(time.Second, ann)
			assert.Equal(t, []string{"seat_lost"}, ann.refusals())
			assert.Empty(t, must(w.config.Checkpoints.Keys(ctx)))
			_, err := h.Reserve(ctx, lobby.Reservation{Room: room, Players: party("di")})
			assert.ErrorIs(t, err, wire.ErrNoRoom)
		})
	}
}

func TestABarLastsThroughACrashAndAKickDoesNot(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		w := newWorld(t, 1, nil)
		ann := w.join("ann", hosting("rally"))
		room, invite := ann.view.State.Room, byCode(ann.view.State.Code)
		bo := w.join("bo", invite)
		require.NoError(t, errors.Join(w.host.Kick(t.Context(), room, bo.view.Seat), w.host.Bar(t.Context(), room, "cy")))
		w.play(time.Second, ann, bo)
		w.crashTo(w.stored())
		assert.ErrorIs(t, w.tryJoin("cy", invite), lobby.ErrBarred)
		assert.NoError(t, bo.Join(t.Context(), invite))
	})
}

func TestADrainingHostFinishesItsGamesAndHandsOnTheRest(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		books := new(ledger)
		w := newWorld(t, 1, func(c *host.Config) { c.Results = books.receive })
		playing, waiting := w.join("a", quick("drag")), w.join("b", hosting("rally"))
		queued, bare := w.join("q", quick("rally")), w.raw(t, "r", quick("rally"))
		playing.do(wire.CommandStart)
		w.until(allAt("playing", playing), playing)
		impatient, cancel := context.WithTimeout(t.Context(), time.Second)
		defer cancel()
		assert.ErrorIs(t, w.host.Drain(impatient), context.DeadlineExceeded)
		assert.True(t, w.host.Draining())
		assert.ErrorIs(t, w.tryJoin("c", quick("rally")), wire.ErrUnavailable)
		_, err := w.host.Reserve(t.Context(), lobby.Reservation{Mode: "rally", Players: party("d")})
		assert.ErrorIs(t, err, lobby.ErrDraining)

		w.play(time.Second, playing, waiting, queued)
		assert.Equal(t, []string{"seat_lost"}, queued.refusals())
		assert.Contains(t, bare.refusal().Text, "being replaced; join again")
		assert.True(t, bare.refusal().Fatal, "so that it can be given another host")
		assert.Equal(t, []string{"unavailable"}, waiting.refusals(), "told, and kept")

		drained := make(chan error, 1)
		go func() { drained <- w.host.Drain(t.Context()) }()
		w.until(func() bool { return len(drained) > 0 }, playing, waiting)
		require.NoError(t, <-drained)
		assert.True(t, waiting.at("waiting"))
		w.stop()
		assert.Len(t, books.results(), 1)
		w.start()
		w.play(3*time.Second, waiting)
		waiting.do(wire.CommandStart)
		w.until(allAt("playing", waiting), waiting)
		assert.NoError(t, queued.Join(t.Context(), quick("rally")))
	})
}

// garbler delivers a call of its own in place of each that is made.
type garbler struct {
	relay
	call []byte
}

func (g garbler) Ask(ctx context.Context, room string, _ []byte) ([]byte, error) {
	return g.relay.Ask(ctx, room, g.call)
}

func FuzzAnswer(f *testing.F) {
	f.Add([]byte{0x92, 0x03, 0xa1, 'x'})
	f.Add([]byte{0xdd, 0xff, 0xff, 0xff, 0xff})
	f.Fuzz(func(t *testing.T, call []byte) {
		synctest.Test(t, func(t *testing.T) {
			cluster := garbler{relay{to: newWorld(t, 1, nil).host}, call}
			h := newWorld(t, 1, func(c *host.Config) { c.Cluster = cluster }).host
			var refusal *wire.Error
			require.ErrorAs(t, h.CloseRoom(t.Context(), "any"), &refusal, "with no rooms, every call is refused")
		})
	})
}
