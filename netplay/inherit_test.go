package netplay_test

import (
	"context"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/racekit-go/racekit/lobby"
	"github.com/racekit-go/racekit/netplay"
	"github.com/racekit-go/racekit/netplay/client"
	"github.com/racekit-go/racekit/netplay/host"
	"github.com/racekit-go/racekit/netplay/wire"
	"github.com/racekit-go/racekit/resume"
	"github.com/racekit-go/racekit/resume/memstore"
)

// commons is the checkpoints that several hosts share.
type commons struct {
	memstore.Store
	owners sync.Map // of *sharer, by key
	hosts  atomic.Uint64
}

// sharer is one host's use of them.
type sharer struct {
	*commons
	gone atomic.Bool
}

func (s *sharer) Keys(context.Context) ([]string, error) { return nil, nil }

func (s *sharer) Save(ctx context.Context, key string, data []byte) error {
	if owner, _ := s.owners.LoadOrStore(key, s); owner != s {
		return resume.ErrNotOwner
	}
	return s.Store.Save(ctx, key, data)
}

func (s *sharer) Delete(ctx context.Context, key string) error {
	s.owners.Delete(key)
	return s.Store.Delete(ctx, key)
}

func (s *sharer) Abandoned(context.Context) (keys []string, _ error) {
	for key, owner := range s.owners.Range {
		if owner != s && owner.(*sharer).gone.Load() {
			keys = append(keys, key.(string))
		}
	}
	return keys, nil
}

func (s *sharer) Take(_ context.Context, key string) (bool, error) {
	owner, found := s.owners.Load(key)
	if !found || owner == s {
		return false, nil
	} else if !owner.(*sharer).gone.Load() || !s.owners.CompareAndSwap(key, owner, s) {
		return false, resume.ErrNotOwner
	}
	return true, nil
}

func (c *commons) host(t *testing.T, books *ledger) (*world, *sharer) {
	store := &sharer{commons: c}
	return newWorld(t, c.hosts.Add(1), func(config *host.Config) { config.Checkpoints, config.Results = store, books.receive }), store
}

// balanced returns a player whose connections go to each host in turn.
func balanced(t *testing.T, hosts ...*world) *player {
	var turn atomic.Int64
	config := client.DefaultConfig(func(ctx context.Context, url string) (netplay.Conn, error) {
		return hosts[int(turn.Add(1)-1)%len(hosts)].dial(ctx, url)
	}, "the load balancer")
	p := &player{Client: must(client.New(config))}
	t.Cleanup(func() { _ = p.Close() })
	return p
}

func TestPlayersFindTheirRaceOnWhicheverHostTakesIt(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		shared, books := new(commons), new(ledger)
		old, store := shared.host(t, books)
		a, _ := shared.host(t, books)
		b, _ := shared.host(t, books)
		ann, bo := balanced(t, old, a, b), balanced(t, old, b, a)
		require.NoError(t, ann.Join(t.Context(), quick("drag")))
		require.NoError(t, bo.Join(t.Context(), quick("drag")))
		old.until(allAt("playing", ann, bo), ann, bo)
		assert.ErrorIs(t, a.raw(t, "cy", hosting("drag")).refusalOf(byToken(ann.view.Token)), wire.ErrUnavailable, "its host is there")

		old.stop()
		store.gone.Store(true)
		old.until(allAt("finished", ann, bo), ann, bo)
		assert.Empty(t, append(ann.refusals(), bo.refusals()...))
		old.play(time.Second)
		require.Len(t, books.results(), 1)
		assert.False(t, books.results()[0].Abandoned)
	})
}

// refusalOf leaves the client's room, and returns the refusal of a join.
func (r raw) refusalOf(j wire.Join) error {
	r.send(wire.Request{Command: &wire.Command{Kind: wire.CommandLeave}})
	r.send(wire.Request{Join: &j})
	return r.refusal()
}

func TestARoomThatNobodyAsksForIsTakenLaterAndItsOldHostLetsItGo(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		shared, books := new(commons), new(ledger)
		cutOff, store := shared.host(t, books)
		heir, _ := shared.host(t, books)
		booking := must(cutOff.host.Reserve(t.Context(), lobby.Reservation{Mode: "drag", Kind: lobby.Private, Players: party("ann"), Wait: time.Hour}))
		heir.play(time.Second)
		store.gone.Store(true)
		heir.play(8 * time.Second)
		assert.Empty(t, heir.host.Rooms(), "as its host may be back")
		heir.play(7 * time.Second)
		assert.NoError(t, heir.tryJoin("bo", byCode(booking.Code)))

		_ = cutOff.tryJoin("cy", byCode(booking.Code))
		heir.play(time.Second)
		assert.Empty(t, cutOff.host.Rooms())
	})
}
