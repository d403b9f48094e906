package cluster

import (
	"bytes"
	"context"
	"crypto/rand"
	"fmt"
	"log/slog"
	"sync/atomic"
	"testing"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/racekit-go/racekit/contrib/nats/internal/embedded"
	"github.com/racekit-go/racekit/lobby"
	"github.com/racekit-go/racekit/lobby/raceset"
	"github.com/racekit-go/racekit/netplay/host"
	"github.com/racekit-go/racekit/netplay/wire"
	"github.com/racekit-go/racekit/resume"
	checkpointtest "github.com/racekit-go/racekit/resume/storetest"
	"github.com/racekit-go/racekit/scoring"
	boardtest "github.com/racekit-go/racekit/scoring/storetest"
	"github.com/racekit-go/racekit/sim"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// servers starts three in this process, and returns a function that opens a node of a named cluster on them.
func servers(t testing.TB) func(t testing.TB, name string) *Node {
	plan := must(embedded.NewPlan(t.TempDir(), 3))
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	t.Cleanup(must(plan.StartAll(ctx)))
	return servedBy(plan)
}

func servedBy(plan embedded.Plan) func(t testing.TB, name string) *Node {
	return func(t testing.TB, name string) *Node {
		conn := must(nats.Connect(plan.URL()))
		t.Cleanup(conn.Close)
		config := DefaultConfig("ws://nowhere.invalid")
		config.Name, config.Logger = name, slog.New(slog.DiscardHandler)
		n := must(Open(t.Context(), conn, config))
		t.Cleanup(func() { _ = n.Close() })
		return n
	}
}

// claiming claims each key as a room before its first save, as a host does.
type claiming struct{ checkpoints }

func (c claiming) Save(ctx context.Context, key string, data []byte) error {
	c.mu.Lock()
	if c.held[key] == nil {
		c.held[key] = &holding{id: key, epoch: 1}
	}
	c.mu.Unlock()
	return c.checkpoints.Save(ctx, key, data)
}

func takeOver(t *testing.T, n *Node) *holding {
	const id = "r"
	l, revision, err := fetch[lease](t.Context(), n.directory, roomKey+id)
	require.NoError(t, err)
	return must(n.acquire(t.Context(), id, l, revision))
}

func TestOnReplicatedStreams(t *testing.T) {
	t.Parallel()
	open, ctx := servers(t), t.Context()
	var serial atomic.Int32
	fresh := func() string { return fmt.Sprint("c", serial.Add(1)) }

	t.Run("checkpoints conform", func(t *testing.T) {
		checkpointtest.Run(t, func(t *testing.T) resume.Store { return claiming{checkpoints{open(t, fresh())}} })
	})
	t.Run("boards conform", func(t *testing.T) {
		boardtest.RunKeyed(t, func(t *testing.T) scoring.KeyedStore { return open(t, fresh()).Keyed() })
	})

	t.Run("every node has the same board, and modes are apart", func(t *testing.T) {
		name := fresh()
		a, b := must(scoring.NewDailyBoard(open(t, name).Keyed(), "rally")), must(scoring.NewDailyBoard(open(t, name).Keyed(), "rally"))
		for i := range 60 {
			require.NoError(t, []*scoring.Board{a, b}[i%2].Record(ctx, scoring.Entry{Day: 7, Player: fmt.Sprint(i % 25), Points: i * 7 % 30}))
			must(a.Top(ctx, 7, 1))
		}
		late := open(t, name)
		want := must(must(scoring.NewDailyBoard(late.Keyed(), "rally")).Top(ctx, 7, 100))
		require.Len(t, want, 25)
		require.EventuallyWithT(t, func(t *assert.CollectT) {
			assert.Equal(t, want, must(a.Top(ctx, 7, 100)))
			assert.Equal(t, want, must(b.Top(ctx, 7, 100)))
		}, 10*time.Second, 10*time.Millisecond)
		assert.Empty(t, must(must(scoring.NewDailyBoard(late.Keyed(), "drag")).Days(ctx)))
	})

	t.Run("a board that is deleted is made again, on as many servers", func(t *testing.T) {
		name := fresh()
		n := open(t, name)
		b := must(scoring.NewDailyBoard(n.Keyed(), "rally"))
		require.NoError(t, b.Record(ctx, scoring.Entry{Day: 7, Player: "Old"}))
		require.Len(t, must(b.Top(ctx, 7, 10)), 1)
		require.NoError(t, n.saves.js.DeleteStream(ctx, name+"_boards"))
		require.EventuallyWithT(t, func(t *assert.CollectT) {
			require.NoError(t, b.Record(ctx, scoring.Entry{Day: 7, Player: "New"}))
			top, err := b.Top(ctx, 7, 10)
			require.Len(t, top, 1, err)
			assert.Equal(t, "New", top[0].Player)
		}, 20*time.Second, 50*time.Millisecond)
		assert.Equal(t, 3, must(n.saves.js.Stream(ctx, name+"_boards")).CachedInfo().Config.Replicas)
	})

	// These nodes do not follow the directory, so only revisions can stop them.
	t.Run("only the latest owner can write, whenever the others wake", func(t *testing.T) {
		name := fresh()
		a, b, c := checkpoints{open(t, name)}, checkpoints{open(t, name)}, checkpoints{open(t, name)}
		a.directory.close()
		b.directory.close()
		require.NoError(t, router(a).Claim(ctx, host.Summary{ID: "r", Code: "CCCCCC"}))
		assert.ErrorIs(t, router(c).Claim(ctx, host.Summary{ID: "r"}), wire.ErrUnavailable)
		assert.ErrorIs(t, router(c).Claim(ctx, host.Summary{ID: "other", Code: "CCCCCC"}), wire.ErrUnavailable)
		require.NoError(t, a.Save(ctx, "r", []byte("1")))
		a.holding("r").saved-- // as if the answer to that save had been lost
		require.NoError(t, a.Save(ctx, "r", []byte("2")))

		slow, quick := takeOver(t, b.Node), takeOver(t, c.Node)
		must(c.fence(ctx, quick))
		_, err := b.fence(ctx, slow)
		assert.ErrorIs(t, err, resume.ErrNotOwner)
		stale := a.holding("r")
		for _, write := range []func() error{
			func() error { return a.Save(ctx, "r", []byte("stale")) },
			func() error { return a.Delete(ctx, "r") },
			func() error { return a.release(ctx, stale) },
		} {
			a.held["r"] = stale
			assert.ErrorIs(t, write(), resume.ErrNotOwner)
		}
		assert.Equal(t, [][]byte{[]byte("2"), []byte("1")}, must(c.Load(ctx, "r")))

		require.NoError(t, c.Delete(ctx, "r"))
		a.held["r"] = stale
		assert.ErrorIs(t, a.Save(ctx, "r", []byte("stale")), resume.ErrNotOwner)
		assert.NoError(t, router(c).Claim(ctx, host.Summary{ID: "next", Code: "CCCCCC"}))
	})

	t.Run("a room that no host can restore is unlisted, and at last given up", func(t *testing.T) {
		n := open(t, fresh())
		running := must(host.New(n.HostConfig(raceset.Mode("rally", raceset.DefaultConfig()))))
		foreign := must(lobby.New(lobby.DefaultConfig(raceset.Mode("other", raceset.DefaultConfig())), rand.Reader, time.Now()))
		require.NoError(t, router{n}.Claim(ctx, host.Summary{ID: "r", Listing: wire.Listing{People: 1}}))
		require.NoError(t, checkpoints{n}.Save(ctx, "r", must(must(foreign.Host("other", lobby.Player{})).Room.AppendBinary(nil))))
		assert.NotZero(t, n.adopt(ctx, running, n.holding("r")).refused)
		h := takeOver(t, n)
		assert.Zero(t, h.lease.People)
		h.lease.Refused -= 601
		n.adopt(ctx, running, h)
		l, _, err := fetch[lease](ctx, n.directory, roomKey+"r")
		assert.True(t, l.Ended, err)
		assert.NotEmpty(t, must(checkpoints{n}.Load(ctx, "r")))
	})

	t.Run("checkpoints over max_payload move with their room, and leave nothing behind", func(t *testing.T) {
		name := fresh()
		a, b := checkpoints{open(t, name)}, checkpoints{open(t, name)}
		a.saves.config.MaxMsgSize = 4 << 10 // so that a small checkpoint has parts
		large := func(n byte) []byte { return bytes.Repeat([]byte{n}, 2*a.saves.largestRow()+1) }
		parts := func() []string { return must(b.saves.keys(ctx, partKey)) }
		require.NoError(t, router(a).Claim(ctx, host.Summary{ID: "r"}))
		for n := range byte(6) {
			require.NoError(t, a.Save(ctx, "r", large(n)))
		}
		assert.Len(t, parts(), 3*keptCheckpoints)
		assert.Equal(t, []string{"r"}, must(b.Keys(ctx)))
		assert.Equal(t, [][]byte{large(5), large(4), large(3)}, must(b.Load(ctx, "r")))

		stale := a.holding("r")
		must(b.fence(ctx, takeOver(t, b.Node)))
		for range keptCheckpoints {
			assert.ErrorIs(t, stale.do(func(h *holding) error {
				body := must(a.bodyFor(ctx, h, large(9)))
				return a.fenced(ctx, h, func() error { return a.write(ctx, h, body, h.saved) })
			}), resume.ErrNotOwner)
		}
		assert.Equal(t, [][]byte{large(5), large(4)}, must(b.Load(ctx, "r")))

		newest := must(decode[link](must(b.saves.latest(ctx, escape("r")))))
		must(b.saves.put(ctx, row{key: newest.prefix(partsFolder("r")) + "1", data: []byte("damage")}))
		loaded := must(b.Load(ctx, "r"))
		assert.Contains(t, string(loaded[0]), newest.Name, "the link stands for a damaged checkpoint")
		assert.Equal(t, large(4), loaded[1])

		require.NoError(t, b.Delete(ctx, "r"))
		assert.Empty(t, parts())
	})
}

func TestAConfigNamesWhatIsWrong(t *testing.T) {
	for field, spoil := range map[string]func(*Config){
		"URL": func(c *Config) { c.URL = "" }, "Name": func(c *Config) { c.Name = "a.>" }, "Replicas": func(c *Config) { c.Replicas = 0 },
		"Lease": func(c *Config) { c.Lease = 0 }, "Isolation": func(c *Config) { c.Isolation = time.Second }, "connection": func(*Config) {},
	} {
		config := DefaultConfig("ws://nowhere.invalid")
		spoil(&config)
		_, err := Open(t.Context(), nil, config)
		assert.ErrorIs(t, err, sim.ErrInvalid)
		assert.ErrorContains(t, err, field)
	}
}

// Rows of version 1, which every release must read.
func TestStoredRowsStillOpen(t *testing.T) {
	stored := func(text string) row { return row{revision: 1, data: []byte(text)} }
	assert.Equal(t, result{Name: "Ann", Points: 26, Time: 95 * time.Second, At: 1798156800000},
		must(decode[result](stored(`{"version":1,"value":{"name":"Ann","points":26,"time_ns":95000000000,"at_ms":1798156800000}}`))))
	assert.Equal(t, lease{Host: "H", Epoch: 2, Mode: "rally", Code: "CCCCCC", Kind: lobby.Private, HostName: "Ann", People: 3},
		must(decode[lease](stored(`{"version":1,"value":{"host":"H","epoch":2,"mode":"rally","code":"CCCCCC","host_name":"Ann","people":3}}`))))
	assert.Equal(t, lease{Host: "H", Epoch: 1, Mode: "rally", Bracket: "gold", Gathering: true},
		must(decode[lease](stored(`{"version":1,"value":{"host":"H","epoch":1,"fleet":true,"mode":"rally","bracket":"gold","gathering_in_bracket":true}}`))))
	assert.Equal(t, "entry.=cmFsbHk.20812.=YQ", idOf("rally/2026-12-25").entry("a"))
	_, err := decode[result](stored(`{"version":2}`))
	assert.ErrorIs(t, err, sim.ErrVersion)
}
