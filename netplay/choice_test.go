package netplay_test

import (
	"context"
	"errors"
	"fmt"
	"math"
	"runtime"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/racekit-go/racekit/internal/wireform"
	"github.com/racekit-go/racekit/lobby"
	"github.com/racekit-go/racekit/lobby/raceset"
	"github.com/racekit-go/racekit/netplay/host"
	"github.com/racekit-go/racekit/netplay/wire"
	"github.com/racekit-go/racekit/netplay/workshop"
	"github.com/racekit-go/racekit/resume/memstore"
	"github.com/racekit-go/racekit/resume/trackstore"
	boards "github.com/racekit-go/racekit/scoring/memstore"
	"github.com/racekit-go/racekit/sim"
	"github.com/racekit-go/racekit/track/roadfile"
)

// slowShelf holds uploaded tracks, and takes two seconds to read one.
type slowShelf struct {
	memstore.Store
	index boards.Keyed
	down  atomic.Bool
}

func (s *slowShelf) Load(ctx context.Context, key string) ([][]byte, error) {
	if s.down.Load() {
		return nil, errors.New("the password is wrong")
	}
	time.Sleep(2 * time.Second)
	return s.Store.Load(ctx, key)
}

// open returns a workshop with nothing in memory, as in a new process.
func (s *slowShelf) open() *workshop.Workshop {
	return must(workshop.New(trackstore.New(s), &s.index, raceset.DefaultConfig()))
}

func (s *slowShelf) upload(name string, radius float64) string {
	file := "x,y\n"
	for i := range 60 {
		sin, cos := math.Sincos(float64(i) * math.Pi / 30)
		file += fmt.Sprintf("%.2f,%.2f\n", radius*cos, radius*sin)
	}
	return must(s.open().Upload(context.Background(), lobby.Player{ID: "secret", Name: "<i>Ann</i>"}, name, strings.NewReader(file), roadfile.Options{})).ID
}

func (s *slowShelf) configure(c *host.Config, allowed ...string) {
	config := raceset.DefaultConfig()
	config.Store, config.Races, config.Race.Laps = s.open(), 1, 1
	mode := raceset.Mode("own", config)
	mode.HostTracks = func(id string) bool { return strings.Contains(strings.Join(allowed, " "), id) }
	c.Lobby.Modes, c.Boards, c.Shards = []lobby.Mode{mode}, nil, 0
}

func assertNoTickWaited(t *testing.T, h *host.Host) {
	counters := h.Counters()
	assert.Zero(t, counters.TotalLateness)
	assert.Zero(t, counters.Failures)
}

func TestAHostsTrackIsShownAndOutlivesARestartWhileItsStoreIsDown(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		store, results := new(slowShelf), make(chan lobby.Result, 2)
		const name = `<b>"Ring"</b> ../x`
		ring, other := store.upload(name, 100), store.upload("Other", 120)
		w := newWorld(t, 1, func(c *host.Config) {
			store.configure(c, ring)
			c.Results = func(_ context.Context, result lobby.Result) error {
				results <- result
				return nil
			}
		})
		ann := w.join("ann", wire.Join{Way: wire.JoinHost, Mode: "own"})
		bob := w.join("bobo", wire.Join{Way: wire.JoinCode, Code: ann.view.State.Code})
		choose := func(p *player, id string) {
			require.NoError(t, p.Command(wire.Command{Kind: wire.CommandTrack, Track: id}))
			w.play(3*time.Second, ann, bob)
		}
		choose(bob, ring)
		choose(ann, other)
		store.down.Store(true)
		choose(ann, ring)
		store.down.Store(false)
		assert.Equal(t, []string{"not_host"}, bob.refusals())
		assert.Equal(t, []string{"invalid", "unavailable"}, ann.refusals())
		assert.Zero(t, bob.view.State.Track)

		require.NoError(t, ann.Command(wire.Command{Kind: wire.CommandList, On: true}))
		choose(ann, ring)
		shown := wireform.Track{ID: ring, Name: name, Author: "<i>Ann</i>"}
		assert.Equal(t, []wireform.Track{shown, shown, shown}, []wireform.Track{ann.view.State.Track, bob.view.State.Track, w.host.Rooms()[0].Listing.Track})
		ann.do(wire.CommandStart)
		w.until(func() bool { return ann.view.Race.Clock > 5*time.Second }, ann, bob)
		assertNoTickWaited(t, w.host)

		w.stop()
		store.configure(&w.config)
		store.down.Store(true)
		w.start()
		w.play(12*time.Second, ann, bob)
		require.Empty(t, w.host.Rooms())
		store.down.Store(false)
		runtime.GC()
		w.until(func() bool { return len(results) > 0 }, ann, bob)
		assert.InDelta(t, 200*math.Pi, ann.view.Track.Length(), 1)
		assert.Equal(t, shown, bob.view.State.Track)
		result := <-results
		assert.Equal(t, ring, result.Track)
		assert.False(t, result.Abandoned)
		assertNoTickWaited(t, w.host)
	})
}

func TestABackendChoosesATrackOffTheTick(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		store := new(slowShelf)
		first, second := store.upload("First", 100), store.upload("Second", 120)
		h, ctx := newWorld(t, 1, func(c *host.Config) { store.configure(c) }).host, t.Context()
		asked := lobby.Reservation{Mode: "own", Kind: lobby.Booked, Players: []lobby.Player{{ID: "ann"}}, Track: lobby.Track{ID: first}}
		booking := must(h.Reserve(ctx, asked))
		assert.Equal(t, booking, must(h.Reserve(ctx, asked)))
		assert.Equal(t, "First", must(h.Inspect(ctx, booking.Room)).Track.Name)

		choice := wire.Request{Command: &wire.Command{Kind: wire.CommandTrack, Track: second}}
		require.NoError(t, h.Direct(ctx, booking.Room, choice))
		assert.Equal(t, "Second", must(h.Inspect(ctx, booking.Room)).Track.Name)
		assert.ErrorIs(t, h.Direct(ctx, "elsewhere", choice), wire.ErrNoRoom)

		asked.Track.ID = strings.Repeat("0", 64)
		_, err := h.Reserve(ctx, asked)
		assert.ErrorIs(t, err, sim.ErrInvalid)
		asked.Track.ID, asked.Kind = first, lobby.Quick
		_, err = h.Reserve(ctx, asked)
		assert.ErrorContains(t, err, "private or booked")
		assert.Len(t, h.Rooms(), 1)
		assertNoTickWaited(t, h)
	})
}
