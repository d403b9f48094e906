package netplay_test

import (
	"context"
	"fmt"
	"log/slog"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/racekit-go/racekit/lobby"
	"github.com/racekit-go/racekit/netplay"
	"github.com/racekit-go/racekit/netplay/host"
	"github.com/racekit-go/racekit/netplay/wire"
	"github.com/racekit-go/racekit/resume"
	"github.com/racekit-go/racekit/scoring"
	boards "github.com/racekit-go/racekit/scoring/memstore"
	"github.com/racekit-go/racekit/sim"
)

// trap holds each call that meets it while it is set, whatever that call's context does, until it is sprung.
type trap struct {
	set    atomic.Bool
	sprung chan struct{}
	spring func()
	log    lockedBuffer
}

func newTrap() *trap {
	tr := &trap{sprung: make(chan struct{})}
	tr.spring = sync.OnceFunc(func() { close(tr.sprung) })
	return tr
}

func (tr *trap) meet() {
	if tr.set.Load() {
		<-tr.sprung
	}
}

// trapped is a tally that meets a trap in one of its methods.
type trapped struct {
	tally
	trap   *trap
	method string
}

func (g *trapped) meet(method string) {
	if g.method == method {
		g.trap.meet()
	}
}

func (g *trapped) Advance(_ time.Duration, events []lobby.Event) ([]lobby.Event, error) {
	g.meet("Advance")
	return events, nil
}

func (g *trapped) Apply(seat int, c lobby.Command) error {
	g.meet("Apply")
	return g.tally.Apply(seat, c)
}

func (g *trapped) AppendBinary(b []byte) ([]byte, error) {
	g.meet("AppendBinary")
	return g.tally.AppendBinary(b)
}

func (g *trapped) UnmarshalBinary(b []byte) error {
	g.meet("UnmarshalBinary")
	return g.tally.UnmarshalBinary(b)
}

func (g *trapped) Scores() []lobby.Score {
	if g.tally.Scores() == nil {
		return nil
	}
	return []lobby.Score{{Points: 1, Time: time.Second, Earned: true}}
}

// trapWorld has two shards, and ranked modes of a game that ends at once when it is told to.
// Those of "free" never hang. Each other mode is named for the method in which its games meet the trap.
func trapWorld(t *testing.T, tr *trap, change func(*host.Config)) *world {
	return newWorld(t, 1, func(c *host.Config) {
		c.Lobby.Modes, c.Boards = nil, map[string]*scoring.Board{"free": must(scoring.NewDailyBoard(new(boards.Keyed), "free"))}
		for _, name := range []string{"free", "Advance", "Apply", "AppendBinary", "UnmarshalBinary"} {
			c.Lobby.Modes = append(c.Lobby.Modes, lobby.Mode{
				Name: name, Seats: 1, Empty: time.Hour, Ranked: true,
				NewGame: func() (lobby.Game, error) { return &trapped{trap: tr, method: name}, nil },
			})
		}
		c.Shards, c.Logger = 2, slog.New(slog.NewTextHandler(&tr.log, nil))
		if change != nil {
			change(c)
		}
	})
}

// win plays a game of a trapWorld to its end.
func (w *world) win(id string) *player {
	p := w.join(id, quick("free"))
	require.NoError(w.t, p.Custom([]byte("abc")))
	w.until(allAt("finished", p), p)
	return p
}

func (w *world) winners() []scoring.Placing {
	return must(w.config.Boards["free"].Top(w.t.Context(), sim.DayOf(time.Now().UTC()), 100))
}

// promptly returns what do does, and fails the test if that takes a minute.
func promptly(t *testing.T, do func() error) error {
	t.Helper()
	done := make(chan error, 1)
	go func() { done <- do() }()
	select {
	case err := <-done:
		return err
	case <-time.After(time.Minute):
		require.FailNow(t, "the call has not returned")
		return nil
	}
}

func TestAStalledShardHoldsUpNoResultNoEvictionAndNoStop(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		tr, books := newTrap(), &ledger{fault: ledgerDown}
		defer tr.spring()
		w := trapWorld(t, tr, func(c *host.Config) { c.Results = books.receive })
		for i := range 40 {
			w.win(fmt.Sprint(i))
		}
		stuck := w.join("stuck", quick("Advance"))
		room := stuck.view.State.Room
		tr.set.Store(true)
		w.play(3 * time.Second)
		books.fail(nil)
		w.win("late")
		w.play(3 * time.Second)
		assert.Len(t, books.results(), 41)

		assert.ErrorIs(t, promptly(t, func() error { return w.host.Kick(t.Context(), room, 0) }), wire.ErrUnavailable)
		assert.ErrorIs(t, promptly(t, func() error { return w.host.Drain(t.Context()) }), wire.ErrUnavailable)
		start := time.Now()
		_ = promptly(t, func() error { w.host.Evict(room); return nil })
		assert.Zero(t, time.Since(start))
		assert.Len(t, w.host.Rooms(), 41)
		assert.ErrorContains(t, promptly(t, w.halt), "a shard has stalled")
	})
}

func TestARoomThatIsEvictedFromAStalledShardCanBeAdoptedAndIsNeverSavedFromThere(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		tr := newTrap()
		defer tr.spring()
		w := trapWorld(t, tr, nil)
		p := w.join("a", quick("Apply"))
		room := p.view.State.Room
		tr.set.Store(true)
		require.NoError(t, p.Custom([]byte("abc")))
		w.play(3*time.Second, p)
		tr.set.Store(false)
		_ = promptly(t, func() error { w.host.Evict(room); return nil })
		require.NoError(t, w.host.Adopt(t.Context(), room))
		tr.spring() // and the old copy ends its game
		w.play(20*time.Second, p)
		w.crashTo(w.stored())
		assert.Equal(t, lobby.Playing, must(w.host.Inspect(t.Context(), room)).Phase)
	})
}

func TestAPlayerWhoHasLeftARoomIsNotHeldByItsShard(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		tr := newTrap()
		defer tr.spring()
		w := trapWorld(t, tr, func(c *host.Config) { c.Shards = 1 })
		w.join("stuck", quick("Advance"))
		r := w.raw(t, "a", quick("free"))
		r.send(wire.Request{Command: &wire.Command{Kind: wire.CommandLeave}})
		w.play(time.Second)
		tr.set.Store(true)
		w.play(2 * time.Second)
		r.send(wire.Request{Command: &wire.Command{Kind: wire.CommandBoard, Mode: "free"}})
		_ = promptly(t, func() error {
			r.await(func(m *wire.Message) bool { return m.Board != nil })
			return nil
		})
	})
}

func TestAGameThatHangsInTheBackendsCallHoldsUpNeitherThatNorTheStop(t *testing.T) {
	for method, call := range map[string]func(context.Context, *host.Host, string) error{
		"Apply": func(ctx context.Context, h *host.Host, room string) error {
			return h.Direct(ctx, room, wire.Request{Custom: []byte("a")})
		},
		"AppendBinary": func(ctx context.Context, h *host.Host, room string) error {
			return h.Offer(ctx, room, func([]byte) bool { panic("after Offer has returned") })
		},
	} {
		synctest.Test(t, func(t *testing.T) {
			tr := newTrap()
			defer tr.spring()
			w := trapWorld(t, tr, nil)
			room := w.join("a", quick(method)).view.State.Room
			w.play(100 * time.Millisecond)
			tr.set.Store(true)
			assert.ErrorIs(t, promptly(t, func() error { return call(t.Context(), w.host, room) }), wire.ErrUnavailable)
			assert.Contains(t, tr.log.text(), `msg="shard has stalled" room=`+room)
			assert.ErrorContains(t, promptly(t, w.halt), room)
		})
	}
}

// trappedStore meets a trap in one method, for one key or else for all.
type trappedStore struct {
	resume.Store
	trap        *trap
	method, key string
}

func (s trappedStore) meet(method, key string) {
	if s.method == method && (s.key == "" || s.key == key) {
		s.trap.meet()
	}
}

func (s trappedStore) Save(ctx context.Context, key string, data []byte) error {
	s.meet("Save", key)
	return s.Store.Save(ctx, key, data)
}

func (s trappedStore) Load(ctx context.Context, key string) ([][]byte, error) {
	s.meet("Load", key)
	return s.Store.Load(ctx, key)
}

func (s trappedStore) Keys(ctx context.Context) ([]string, error) {
	s.meet("Keys", "")
	return s.Store.Keys(ctx)
}

func TestARoomThatHangsAsItIsRestoredKeepsNoOtherAway(t *testing.T) {
	for _, method := range []string{"Load", "UnmarshalBinary"} {
		synctest.Test(t, func(t *testing.T) {
			tr := newTrap()
			defer tr.spring()
			mode := map[string]string{"Load": "free", "UnmarshalBinary": "UnmarshalBinary"}[method]
			w := trapWorld(t, tr, func(c *host.Config) { c.Shards = 3 })
			stuck, free := w.join("a", quick(mode)).view.State.Room, w.join("b", quick("free")).view.State.Room
			w.play(time.Second)
			store := trappedStore{w.stored(), tr, method, stuck}
			tr.set.Store(true)
			w.crashTo(store)
			w.play(11 * time.Second)
			require.NoError(t, w.host.Ready())
			assert.Positive(t, w.host.Counters().Hangs)
			require.Len(t, w.host.Rooms(), 1)
			assert.Equal(t, free, w.host.Rooms()[0].ID)

			tr.spring()
			w.play(time.Second)
			assert.Len(t, w.host.Rooms(), map[string]int{"Load": 2, "UnmarshalBinary": 1}[method], "a load is tried again")
		})
	}
}

func TestAHostWhoseStoreNeverListsItsRoomsSaysSo(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		tr := newTrap()
		defer tr.spring()
		tr.set.Store(true)
		w := trapWorld(t, tr, func(c *host.Config) { c.Checkpoints = trappedStore{c.Checkpoints, tr, "Keys", ""} })
		w.play(time.Minute)
		assert.ErrorContains(t, promptly(t, w.halt), "the checkpoint store")
	})
}

// trappedCluster meets a trap in one method.
type trappedCluster struct {
	trap   *trap
	method string
}

func (c trappedCluster) meet(method string) error {
	if c.method == method {
		c.trap.meet()
	}
	return nil
}

func (c trappedCluster) Claim(context.Context, host.Summary) error      { return c.meet("Claim") }
func (c trappedCluster) Listed(context.Context) ([]wire.Listing, error) { return nil, c.meet("Listed") }
func (c trappedCluster) List(context.Context) ([]host.Summary, error)   { return nil, c.meet("List") }

func (c trappedCluster) Route(context.Context, wire.Join, string) (string, error) {
	return "", c.meet("Route")
}

func (c trappedCluster) Book(_ context.Context, _, _, room string, _ time.Duration) (string, error) {
	return room, c.meet("Book")
}

func (c trappedCluster) Gathering(string, string) []host.Summary {
	_ = c.meet("Gathering")
	return nil
}

func (c trappedCluster) Ask(context.Context, string, []byte) ([]byte, error) {
	return nil, c.meet("Ask")
}

func TestARequestThatMeetsAHangIsToldToComeBack(t *testing.T) {
	join := func(j wire.Join) wire.Request { return wire.Request{Join: &j} }
	for method, request := range map[string]wire.Request{
		"Authenticate": join(quick("free")), "Admit": join(quick("free")), "Claim": join(quick("free")),
		"Route": join(hosting("free")), "Listed": {Command: &wire.Command{Kind: wire.CommandRooms}},
		"Range":  {Command: &wire.Command{Kind: wire.CommandBoard, Mode: "free"}},
		"Update": {Command: &wire.Command{Kind: wire.CommandName, Mode: "free", Name: "Ann"}},
	} {
		synctest.Test(t, func(t *testing.T) {
			tr := newTrap()
			defer tr.spring()
			cluster := trappedCluster{tr, method}
			w := trapWorld(t, tr, func(c *host.Config) {
				c.Cluster, c.Boards["free"] = cluster, boardThatCalls(func(method string) { _ = cluster.meet(method) })
				c.Authenticate = func(context.Context, wire.Hello) (string, error) { return "ann", cluster.meet("Authenticate") }
				c.Admit = func(_ context.Context, a host.Admission) (lobby.Player, error) {
					return a.Player, cluster.meet("Admit")
				}
			})
			tr.set.Store(true)
			r := raw{t, w.direct("")}
			r.send(wire.Request{Hello: &wire.Hello{Version: wire.Version}})
			r.send(request)
			assert.Equal(t, "unavailable", r.refusal().Code, method)
			assert.EqualValues(t, 1, w.host.Counters().Hangs, method)
			assert.Contains(t, tr.log.text(), "call has hung", method)
			assert.NoError(t, promptly(t, w.halt), method)
		})
	}
}

func TestTheBackendGetsRoundAClusterThatHangs(t *testing.T) {
	for _, method := range []string{"List", "Ask", "Gathering"} {
		synctest.Test(t, func(t *testing.T) {
			tr, ctx := newTrap(), t.Context()
			defer tr.spring()
			h := trapWorld(t, tr, func(c *host.Config) { c.Cluster = trappedCluster{tr, method} }).host
			tr.set.Store(true)
			err := promptly(t, func() (err error) {
				switch method {
				case "List":
					_, err = h.List(ctx)
				case "Ask":
					err = h.CloseRoom(ctx, "elsewhere")
				default:
					_, err = h.Reserve(ctx, lobby.Reservation{Mode: "free", Players: party("ann")})
				}
				return err
			})
			if method == "Gathering" {
				assert.NoError(t, err, "the party gets a new room")
			} else {
				assert.ErrorIs(t, err, wire.ErrUnavailable)
			}
			assert.EqualValues(t, 1, h.Counters().Hangs)
		})
	}
}

func TestAReceiverThatHangsHoldsUpNoOtherAndIsTriedAgain(t *testing.T) {
	for _, hanging := range []string{"Results", "Update", "Save"} {
		synctest.Test(t, func(t *testing.T) {
			tr, books := newTrap(), new(ledger)
			defer tr.spring()
			meet := func(method string) { _ = trappedCluster{tr, hanging}.meet(method) }
			w := trapWorld(t, tr, func(c *host.Config) {
				c.Checkpoints, c.Boards["free"] = trappedStore{c.Checkpoints, tr, hanging, ""}, boardThatCalls(meet)
				c.Results = func(ctx context.Context, r lobby.Result) error {
					meet("Results")
					return books.receive(ctx, r)
				}
			})
			tr.set.Store(true)
			for i := range 20 {
				w.win(fmt.Sprint(i))
			}
			w.play(16 * time.Second)
			if hanging != "Results" {
				assert.Len(t, books.results(), 20, hanging)
			}
			if hanging != "Update" {
				assert.Len(t, w.winners(), 20, hanging)
			}
			assert.GreaterOrEqual(t, w.host.Counters().Hangs, int64(20))
			assert.Contains(t, tr.log.text(), "the call has hung")

			tr.set.Store(false) // but the calls that it holds never return
			w.play(15 * time.Second)
			assert.Len(t, books.results(), 20, hanging)
			assert.Len(t, w.winners(), 20, hanging)
			assert.Len(t, must(w.config.Checkpoints.Keys(t.Context())), 20)

			tr.set.Store(true)
			last := w.win("last").view.State.Room
			assert.ErrorContains(t, promptly(t, w.halt), last, hanging)
			if hanging == "Save" {
				assert.Len(t, books.results(), 21, "a host that stops does not keep a result for a store that hangs")
			}
		})
	}
}

func TestAPiecesHookThatHangsIsTriedAgain(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		tr := newTrap()
		defer tr.spring()
		w, b, _ := recordingWorld(t, nil)
		w.stop()
		w.config.Pieces = func(ctx context.Context, p lobby.Piece) error {
			first := tr.set.Swap(false)
			if first {
				<-tr.sprung
			}
			return b.put(ctx, p)
		}
		tr.set.Store(true)
		w.start()
		ann := w.join("ann", quick("rally"))
		w.until(allAt("finished", ann), ann)
		w.play(time.Second, ann)
		b.verified()
		assert.EqualValues(t, 1, w.host.Counters().Hangs)
	})
}

func TestAPrepareThatHangsHoldsUpNeitherTheStartNorAnotherMode(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		tr := newTrap()
		defer tr.spring()
		tr.set.Store(true)
		var prepared atomic.Int32
		w := trapWorld(t, tr, func(c *host.Config) {
			c.Lobby.Modes[0].Prepare = func(sim.Day, uint64) { prepared.Add(1) }
			c.Lobby.Modes[1].Prepare = func(sim.Day, uint64) { tr.meet() }
		})
		w.play(11 * time.Second)
		require.NoError(t, w.host.Ready())
		before := prepared.Load()
		w.join("a", hosting("free"))
		assert.Equal(t, before+1, prepared.Load())
		assert.Contains(t, tr.log.text(), "the Prepare of Advance")
		assert.NoError(t, promptly(t, w.halt))
	})
}

// trappedConn meets a trap as it writes.
type trappedConn struct {
	netplay.Conn
	trap *trap
}

func (c trappedConn) Write(message []byte) error {
	c.trap.meet()
	return c.Conn.Write(message)
}

type trappedLog struct {
	slog.Handler
	trap *trap
}

func (l trappedLog) Handle(ctx context.Context, record slog.Record) error {
	l.trap.meet()
	return l.Handler.Handle(ctx, record)
}

func TestATransportOrALogThatHangsHoldsUpNoResultAndNoStop(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		tr, books := newTrap(), &ledger{fault: ledgerDown}
		defer tr.spring()
		w := trapWorld(t, tr, func(c *host.Config) {
			c.Results, c.Logger = books.receive, slog.New(trappedLog{c.Logger.Handler(), tr})
		})
		tr.set.Store(true)
		near, far := netplay.Pipe()
		go w.host.Serve(t.Context(), trappedConn{far, tr}, "")
		raw{t, near}.send(wire.Request{Hello: &wire.Hello{Version: wire.Version}})
		w.win("a")
		w.play(3 * time.Second)
		books.fail(nil)
		w.play(3 * time.Second)
		assert.Len(t, books.results(), 1)
		assert.NoError(t, promptly(t, w.halt))
		assert.EqualValues(t, 2, w.host.Counters().Hangs)
		tr.spring()
		synctest.Wait()
		assert.Contains(t, tr.log.text(), "the ledger is down")
	})
}
