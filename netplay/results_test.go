package netplay_test

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/racekit-go/racekit/drag"
	"github.com/racekit-go/racekit/lobby"
	"github.com/racekit-go/racekit/lobby/raceset"
	"github.com/racekit-go/racekit/netplay/host"
	"github.com/racekit-go/racekit/netplay/wire"
	"github.com/racekit-go/racekit/race"
	"github.com/racekit-go/racekit/resume"
	"github.com/racekit-go/racekit/resume/memstore"
	"github.com/racekit-go/racekit/scoring"
	"github.com/racekit-go/racekit/sim"
)

// ledger is a studio's receiver of results.
type ledger struct {
	mu    sync.Mutex
	fault func(context.Context) error
	paid  []lobby.Result
}

func (l *ledger) receive(ctx context.Context, r lobby.Result) error {
	l.mu.Lock()
	fault := l.fault
	l.mu.Unlock()
	if fault != nil {
		return fault(ctx)
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	l.paid = append(l.paid, r)
	return nil
}

func (l *ledger) fail(fault func(context.Context) error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.fault = fault
}

func (l *ledger) results() []lobby.Result {
	l.mu.Lock()
	defer l.mu.Unlock()
	return slices.Clone(l.paid)
}

func ledgerDown(context.Context) error { return errors.New("the ledger is down") }

// stored returns a copy of what the host has saved so far.
func (w *world) stored() resume.Store {
	ctx, store := w.t.Context(), new(memstore.Store)
	for _, id := range must(w.config.Checkpoints.Keys(ctx)) {
		require.NoError(w.t, store.Save(ctx, id, must(w.config.Checkpoints.Load(ctx, id))[0]))
	}
	return store
}

// crashTo replaces the host with one that has only a store, and nothing that the old one saves as it stops.
func (w *world) crashTo(store resume.Store) {
	_ = w.halt() // which names what it could not deliver
	w.config.Checkpoints = store
	w.start()
}

func allAt(phase string, players ...*player) func() bool {
	return func() bool { return !slices.ContainsFunc(players, func(p *player) bool { return !p.at(phase) }) }
}

func TestTheHookGetsEveryKindOfRoomsResultOnce(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		books := new(ledger)
		w := newWorld(t, 1, func(c *host.Config) {
			oneRace(c, func(c *raceset.Config) { c.KeepReplay = true })
			c.Results = books.receive
		})
		booking := must(w.host.Reserve(t.Context(), lobby.Reservation{Mode: "rally", Kind: lobby.Booked, Players: []lobby.Player{{ID: "booked"}}}))
		all := []*player{
			w.join("private", hosting("rally")), w.join("quick", quick("rally")), w.join("drag", quick("drag")),
			w.join("rookie", wire.Join{Way: wire.JoinQuick, Mode: "rally", Rookie: true}), w.join("booked", byToken(booking.Tokens[0])),
		}
		all[0].do(wire.CommandStart)
		w.until(allAt("finished", all...), all...)
		w.play(time.Second, all...)
		w.crashTo(w.stored())
		w.play(5*time.Second, all...)

		var got []string
		for _, r := range books.results() {
			got = append(got, fmt.Sprint(r.Players[0].ID, " in ", r.Kind, " ", r.Mode))
			require.Len(t, r.Replays, 1)
			if r.Mode == "drag" {
				var log drag.Log
				assert.NoError(t, errors.Join(log.UnmarshalBinary(r.Replays[0]), log.Verify()))
			} else {
				var replay race.Replay
				assert.NoError(t, errors.Join(replay.UnmarshalBinary(r.Replays[0]), replay.Verify(nil)))
			}
		}
		assert.ElementsMatch(t, []string{
			"private in private rally", "quick in quick rally", "drag in quick drag", "rookie in rookie rally", "booked in booked rally",
		}, got)
	})
}

func TestAResultOutlastsFailuresItsRoomAndItsHost(t *testing.T) {
	for _, mode := range []string{"rally", "drag"} {
		synctest.Test(t, func(t *testing.T) {
			books := &ledger{fault: ledgerDown}
			w := newWorld(t, 1, func(c *host.Config) {
				oneRace(c, nil)
				c.Results = books.receive
			})
			a := w.join("a", quick(mode))
			w.until(allAt("playing", a), a)
			w.play(5*time.Second, a)
			match := must(w.host.Inspect(t.Context(), a.view.State.Room)).Match
			w.crashTo(w.stored())
			w.until(allAt("finished", a), a)

			for _, fault := range []func(context.Context) error{
				func(context.Context) error { return sim.ErrInvalid },
				func(context.Context) error { panic("in the hook") },
				func(ctx context.Context) error { <-ctx.Done(); return ctx.Err() },
			} {
				books.fail(fault)
				failed := w.host.Counters().StoreErrors
				w.play(12*time.Second, a)
				assert.Greater(t, w.host.Counters().StoreErrors, failed)
			}
			lateness := w.host.Counters().Lateness
			assert.Equal(t, make([]int64, 100), lateness[1:], "no tick waited for the hook")
			a.do(wire.CommandLeave)
			w.play(time.Second, a)
			require.Zero(t, w.host.Counters().Rooms)

			w.crashTo(w.stored())
			books.fail(nil)
			w.play(12 * time.Second)
			require.Len(t, books.results(), 1, mode)
			assert.Equal(t, match, books.results()[0].Match)
			assert.Empty(t, must(w.config.Checkpoints.Keys(t.Context())))
		})
	}
}

func TestAGameThatEndsTwiceHasOneIDAndTheNextHasAnother(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		books := new(ledger)
		w := newWorld(t, 1, func(c *host.Config) {
			oneRace(c, nil)
			c.Results = books.receive
		})
		a := w.join("a", hosting("rally"))
		a.do(wire.CommandStart)
		w.until(allAt("banner", a), a)
		before := w.stored()
		w.until(func() bool { return len(books.results()) == 1 }, a)
		w.crashTo(before)
		w.until(func() bool { return len(books.results()) == 2 }, a)
		a.do(wire.CommandStart)
		w.until(func() bool { return len(books.results()) == 3 }, a)
		paid := books.results()
		assert.Equal(t, paid[0].Match, paid[1].Match)
		assert.NotEqual(t, paid[0].Match, paid[2].Match)
	})
}

func TestAHostThatStopsNamesAResultThatItCouldNotDeliver(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		w := newWorld(t, 1, func(c *host.Config) { c.Results, c.Checkpoints = (&ledger{fault: ledgerDown}).receive, nil })
		a := w.join("a", quick("drag"))
		w.until(allAt("finished", a), a)
		match := must(w.host.Inspect(t.Context(), a.view.State.Room)).Match
		assert.ErrorContains(t, w.halt(), match)
	})
}

// soleHost is a cluster that gives its one host every room.
type soleHost struct{}

func (soleHost) Route(context.Context, wire.Join, string) (string, error) { return "", nil }
func (soleHost) Claim(context.Context, host.Summary) error                { return nil }
func (soleHost) Listed(context.Context) ([]wire.Listing, error)           { return nil, nil }
func (soleHost) List(context.Context) ([]host.Summary, error)             { return nil, nil }
func (soleHost) Book(_ context.Context, _, _, room string, _ time.Duration) (string, error) {
	return room, nil
}
func (soleHost) Gathering(string, string) []host.Summary             { return nil }
func (soleHost) Ask(context.Context, string, []byte) ([]byte, error) { return nil, wire.ErrNoRoom }

// refusingStore fails to save for as long as it has a reason.
type refusingStore struct {
	memstore.Store
	reason atomic.Pointer[error]
}

func (s *refusingStore) Save(ctx context.Context, key string, data []byte) error {
	if reason := s.reason.Load(); reason != nil {
		return *reason
	}
	return s.Store.Save(ctx, key, data)
}

func TestInAClusterAResultWaitsForItsCheckpointUnlessThatCanNeverBeSaved(t *testing.T) {
	for _, c := range []struct {
		reason        error
		during, after int
	}{{errors.New("no quorum"), 0, 1}, {resume.ErrNotOwner, 0, 0}, {sim.ErrInvalid, 1, 1}} {
		synctest.Test(t, func(t *testing.T) {
			books, store := new(ledger), new(refusingStore)
			w := newWorld(t, 1, func(c *host.Config) { c.Cluster, c.Checkpoints, c.Results = soleHost{}, store, books.receive })
			a := w.join("a", quick("drag"))
			store.reason.Store(&c.reason)
			w.until(allAt("finished", a), a)
			w.play(3*time.Second, a)
			assert.Len(t, books.results(), c.during, c.reason)
			store.reason.Store(nil)
			w.play(3*time.Second, a)
			assert.Len(t, books.results(), c.after, c.reason)
		})
	}
}

type deadBoard struct{ scoring.KeyedStore }

func (deadBoard) Update(context.Context, string, string, func(scoring.Entry, bool) scoring.Change) error {
	return errors.New("the board is down")
}

func TestALeaderboardThatIsDownDoesNotHoldUpTheHook(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		books := new(ledger)
		w := newWorld(t, 1, func(c *host.Config) {
			oneRace(c, nil)
			c.Cluster, c.Results, c.Boards["rally"] = soleHost{}, books.receive, must(scoring.NewBoard(deadBoard{}))
		})
		w.finishASet("a")
		assert.Len(t, books.results(), 1)
		assert.Error(t, w.halt())
	})
}
