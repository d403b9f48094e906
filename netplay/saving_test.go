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
	"github.com/racekit-go/racekit/netplay/host"
	"github.com/racekit-go/racekit/netplay/wire"
	"github.com/racekit-go/racekit/scoring"
	boards "github.com/racekit-go/racekit/scoring/memstore"
	"github.com/racekit-go/racekit/sim"
)

// watchedBoard names each of its methods to a function as it is called.
type watchedBoard struct {
	boards.Keyed
	called func(method string)
}

func (b *watchedBoard) Update(ctx context.Context, key string, player string, change func(scoring.Entry, bool) scoring.Change) error {
	b.called("Update")
	return b.Keyed.Update(ctx, key, player, change)
}

func (b *watchedBoard) Range(ctx context.Context, key string, from, count int) ([]scoring.Entry, error) {
	b.called("Range")
	return b.Keyed.Range(ctx, key, from, count)
}

func boardThatCalls(called func(method string)) *scoring.Board {
	return must(scoring.NewBoard(&watchedBoard{called: called}))
}

func TestASingleHostSavesAnEndingBeforeTheHookOrTheBoardHasIt(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		books := new(ledger)
		w := trapWorld(t, newTrap(), func(c *host.Config) { c.Checkpoints, c.Results = new(laggard), books.receive })
		room := w.win("a").view.State.Room
		w.until(func() bool { return len(books.results())+len(w.winners()) > 0 })
		w.crashTo(w.stored())
		assert.Equal(t, lobby.Finished, must(w.host.Inspect(t.Context(), room)).Phase)
	})
}

func TestABoardGetsWhatTheHookGets(t *testing.T) {
	for _, reason := range []error{errors.New("no quorum"), sim.ErrInvalid} {
		for _, cluster := range []host.Cluster{nil, soleHost{}} {
			synctest.Test(t, func(t *testing.T) {
				books, store := new(ledger), new(refusingStore)
				w := trapWorld(t, newTrap(), func(c *host.Config) { c.Cluster, c.Checkpoints, c.Results = cluster, store, books.receive })
				store.reason.Store(&reason)
				w.win("a")
				w.play(3 * time.Second)
				want := 1
				if cluster != nil && !errors.Is(reason, sim.ErrInvalid) {
					want = 0
				}
				assert.Len(t, books.results(), want)
				assert.Len(t, w.winners(), want)
				store.reason.Store(nil)
			})
		}
	}
}

func TestWhatTheBackendHasBeenToldOutlivesACrash(t *testing.T) {
	for _, elsewhere := range []bool{false, true} {
		synctest.Test(t, func(t *testing.T) {
			w, ctx := newWorld(t, 1, func(c *host.Config) { c.Checkpoints = new(laggard) }), t.Context()
			caller := func() *host.Host {
				if elsewhere {
					return newWorld(t, 2, func(c *host.Config) { c.Cluster = relay{to: w.host} }).host
				}
				return w.host
			}
			crash := func() {
				left := new(laggard)
				for _, id := range must(w.config.Checkpoints.Keys(ctx)) {
					require.NoError(t, left.Store.Save(ctx, id, must(w.config.Checkpoints.Load(ctx, id))[0]))
				}
				w.crashTo(left)
			}
			booking := must(w.host.Reserve(ctx, lobby.Reservation{Mode: "rally", Kind: lobby.Private, Players: party("ann"), Wait: time.Hour}))
			room := booking.Room
			crash()
			_, err := caller().Reserve(ctx, lobby.Reservation{Room: room, Players: party("bo", "cy"), Wait: time.Hour})
			require.NoError(t, err)
			crash()
			assert.Equal(t, party("ann", "bo", "cy"), must(w.host.Inspect(ctx, room)).Players[:3])
			require.NoError(t, caller().Kick(ctx, room, 1))
			crash()
			require.NoError(t, caller().Bar(ctx, room, "cy"))
			crash()
			assert.Equal(t, make([]lobby.Player, 2), must(w.host.Inspect(ctx, room)).Players[1:3])
			require.NoError(t, caller().Direct(ctx, room, wire.Request{Command: &wire.Command{Kind: wire.CommandOptions, Laps: 20, Pace: 100}}))
			crash()
			assert.Equal(t, 20, w.join("ann", byToken(booking.Tokens[0])).view.State.Set.Laps)
			require.NoError(t, caller().CloseRoom(ctx, room))
			crash()
			_, err = w.host.Inspect(ctx, room)
			assert.ErrorIs(t, err, wire.ErrNoRoom)
		})
	}
}

func TestTheBackendIsToldWhenItsCallCannotBeSaved(t *testing.T) {
	for _, reason := range []error{errors.New("no space left"), sim.ErrInvalid} {
		synctest.Test(t, func(t *testing.T) {
			store, ctx := new(refusingStore), t.Context()
			w := newWorld(t, 1, func(c *host.Config) { c.Checkpoints = store })
			room := must(w.host.Reserve(ctx, lobby.Reservation{Mode: "rally", Kind: lobby.Private, Players: party("ann"), Wait: time.Hour})).Room
			store.reason.Store(&reason)
			assert.ErrorIs(t, w.host.Bar(ctx, room, "cy"), wire.ErrUnavailable)
			again := lobby.Reservation{Room: room, Players: party("bo"), Wait: time.Hour}
			_, err := w.host.Reserve(ctx, again)
			assert.ErrorIs(t, err, wire.ErrUnavailable)
			assert.Equal(t, append(party("ann"), lobby.Player{}), must(w.host.Inspect(ctx, room)).Players[:2], "the seat is free again")
			store.reason.Store(nil)
			_, err = w.host.Reserve(ctx, again)
			assert.NoError(t, err)
		})
	}
}
