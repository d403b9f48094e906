//go:build unix && realtime

package postgres_test

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/racekit-go/racekit/contrib/postgres"
	"github.com/racekit-go/racekit/lobby"
	"github.com/racekit-go/racekit/lobby/raceset"
	"github.com/racekit-go/racekit/netplay"
	"github.com/racekit-go/racekit/netplay/client"
	"github.com/racekit-go/racekit/netplay/host"
	"github.com/racekit-go/racekit/netplay/server"
	"github.com/racekit-go/racekit/netplay/wire"
	"github.com/racekit-go/racekit/netplay/ws"
	"github.com/racekit-go/racekit/physics"
	"github.com/racekit-go/racekit/sim"
	"github.com/racekit-go/racekit/track"
)

// These are the table "Before you open" of docs/guides/production.md, on servers that are real processes.

// TestServerProcess is such a server. It prints its address, and ends when its input closes.
func TestServerProcess(t *testing.T) {
	folder := os.Getenv("OPENING_FOLDER")
	if folder == "" {
		t.Skip("only other tests run it")
	}
	go func() {
		_, _ = io.Copy(io.Discard, os.Stdin)
		os.Exit(1)
	}()
	rules := raceset.DefaultConfig()
	rules.Races, rules.Banner, rules.KeepReplay = 1, 0, true
	rules.Race.Countdown, rules.Race.Laps = 0, 1
	ends := []track.Waypoint{{Left: 15, Right: 15}, {Pos: sim.Vec2{X: 200}, Left: 15, Right: 15}}
	rules.Tracks = raceset.Supplied(must(track.New(track.Layout{Open: true, Waypoints: ends}))) // which a car finishes without steering
	mode := raceset.Mode("rally", rules)
	mode.Seats, mode.MinSeats = 2, 0

	config := server.DefaultConfig(mode)
	config.Guests, config.Address = true, "127.0.0.1:0"
	config.CheckpointInterval, config.ReconnectTime = 100*time.Millisecond, time.Minute
	config.Results = payer(folder, os.Getenv("OPENING_FAIL") != "")
	if limit := os.Getenv("OPENING_DRAIN"); limit != "" {
		config.DrainTime = must(time.ParseDuration(limit))
	}
	storage := server.Folder(filepath.Join(folder, "data"))
	if schema := os.Getenv("OPENING_SCHEMA"); schema != "" {
		storage = postgres.Part(os.Getenv("OPENING_DATABASE"), schema)
	}
	require.NoError(t, server.Run(context.Background(), config, storage, func(_ context.Context, s *server.Server) error {
		s.Beside(func(context.Context, *host.Host) error {
			_, err := fmt.Println(s.Address)
			return err
		})
		return nil
	}))
}

// payer pays by making a file for the match, which is as unique as a database's key. It notes each call and each payment.
func payer(folder string, failOnce bool) func(context.Context, lobby.Result) error {
	var calls atomic.Int64
	note := func(what string) { _ = must(os.CreateTemp(folder, what)).Close() }
	return func(_ context.Context, result lobby.Result) error {
		defer note("call")
		err := os.Mkdir(filepath.Join(folder, "match-"+result.Match), 0o700)
		if err == nil && !result.Abandoned {
			note("payment")
		} else if !errors.Is(err, fs.ErrExist) {
			return err
		}
		if calls.Add(1) == 1 && failOnce {
			return errors.New("the reply was lost")
		}
		return nil
	}
}

// opening is a studio's system: its storage, a load balancer that leads to the newest server, and a player.
type opening struct {
	*testing.T
	site   site // zero if it keeps its data in the folder
	folder string
	newest atomic.Pointer[process]
	ann    *client.Client
	view   client.View
	input  physics.Input
	// earliest is the least that the race's clock has shown, in whole fifths of a second, since it was under way.
	earliest time.Duration
}

type process struct {
	*os.Process
	address string
	exited  chan error
}

func newOpening(t *testing.T, storage string) *opening {
	o := &opening{T: t, folder: t.TempDir(), input: physics.Input{Brake: physics.Full}}
	if storage == "postgres" {
		o.site = open(t)
	}
	return o
}

func onEachStorage(t *testing.T, test func(*opening)) {
	t.Parallel()
	for _, storage := range []string{"folder", "postgres"} {
		t.Run(storage, func(t *testing.T) {
			t.Parallel()
			test(newOpening(t, storage))
		})
	}
}

func (o *opening) start(settings ...string) *process {
	child := exec.Command(os.Args[0], "-test.run=^TestServerProcess$")
	child.Dir, child.Stderr = o.folder, o.Output()
	child.Env = append(os.Environ(), "OPENING_FOLDER="+o.folder, "OPENING_SCHEMA="+o.site.schema)
	if o.site.DB != nil {
		child.Env = append(child.Env, "OPENING_DATABASE="+address(o, ""))
	}
	child.Env = append(child.Env, settings...)
	input, output := must(child.StdinPipe()), must(child.StdoutPipe())
	require.NoError(o, child.Start())
	line, _ := bufio.NewReader(output).ReadString('\n')
	p, waited := &process{child.Process, strings.TrimSpace(line), make(chan error, 1)}, make(chan struct{})
	go func() {
		p.exited <- child.Wait()
		close(waited)
	}()
	o.Cleanup(func() {
		_ = input.Close()
		<-waited
	})
	require.Contains(o, p.address, "127.0.0.1:")
	o.until("it is ready", func() bool { return p.status("/readyz") == http.StatusOK })
	o.newest.Store(p)
	return p
}

func (p *process) status(path string) int {
	response, err := http.Get("http://" + p.address + path)
	if err != nil {
		return 0
	}
	defer response.Body.Close()
	return response.StatusCode
}

func (o *opening) player(id string) *client.Client {
	config := client.DefaultConfig(func(ctx context.Context, _ string) (netplay.Conn, error) {
		return ws.Dial(ctx, "ws://"+o.newest.Load().address+"/play")
	}, "the load balancer")
	config.Player, config.Timeout, config.PredictAll = id, time.Minute, false
	c := must(client.New(config))
	o.Cleanup(func() { _ = c.Close() })
	return c
}

func (o *opening) until(what string, done func() bool) {
	o.Helper()
	deadline := time.Now().Add(2 * time.Minute)
	for !done() {
		time.Sleep(20 * time.Millisecond)
		require.True(o, time.Now().Before(deadline), "waiting until %s", what)
		if o.ann != nil {
			_ = o.ann.Drive(o.input) // refused while the link is down
			o.ann.View(&o.view)
		}
		if o.view.Track != nil {
			o.earliest = min(o.earliest, o.view.Race.Clock.Truncate(time.Second/5))
		}
	}
}

// race has Ann sit on the grid for 2 s of a race, and returns its room.
func (o *opening) race() (room string) {
	o.ann = o.player("ann")
	require.NoError(o, o.ann.Join(o.Context(), wire.Join{Way: wire.JoinQuick, Mode: "rally"}))
	require.NoError(o, o.ann.Command(wire.Command{Kind: wire.CommandStart}))
	o.until("the race is on", func() bool { return o.view.Track != nil && o.view.Race.Clock > 2*time.Second })
	o.earliest = o.view.Race.Clock
	return o.view.State.Room
}

func (o *opening) count(what string) int {
	return len(must(filepath.Glob(filepath.Join(o.folder, what+"*"))))
}

// replace waits for a server to exit, calls next, and checks that Ann's race goes on from where it was.
func (o *opening) replace(old *process, room string, next func()) {
	o.until("it exits", func() bool { return len(old.exited) > 0 })
	next()
	o.finish()
	assert.Equal(o, 1, o.count("match-"+room))
	assert.Positive(o, o.earliest, "the race did not begin again")
}

// finish has Ann drive to the flag, and checks that she is paid once and that the replay is stored.
func (o *opening) finish() {
	o.input = physics.Input{Throttle: physics.Full}
	o.until("the result arrives", func() bool { return o.count("call") > 0 })
	assert.Equal(o, 1, o.count("payment"))
	if o.site.DB == nil {
		assert.Equal(o, 1, o.count("data/replays/*/1.replay"))
	} else {
		assert.Equal(o, 1, o.site.number(o, `SELECT count(*) FROM racekit.replays`))
		assert.Zero(o, o.count("racekit-data"))
	}
}

func TestOpeningARaceGoesOnAfterSIGKILL(t *testing.T) {
	onEachStorage(t, func(o *opening) {
		first := o.start()
		room := o.race()
		require.NoError(o, first.Kill())
		o.replace(first, room, func() { o.start() })
	})
}

func TestOpeningAnInterruptSavesTheRaceAndStopsAtOnce(t *testing.T) {
	t.Parallel()
	o := newOpening(t, "folder")
	first := o.start()
	room := o.race()
	require.NoError(o, first.Signal(os.Interrupt))
	o.replace(first, room, func() {
		assert.NoError(o, <-first.exited)
		assert.Zero(o, o.count("call"))
		o.start()
	})
}

func TestOpeningAfterSIGTERMTheRaceFinishesAndAQueuedPlayerIsTold(t *testing.T) {
	onEachStorage(t, func(o *opening) {
		first := o.start()
		o.race()
		bo := o.player("bo")
		require.NoError(o, bo.Join(o.Context(), wire.Join{Way: wire.JoinQuick, Mode: "rally"}))
		require.NoError(o, first.Signal(syscall.SIGTERM))
		o.until("Bo is told", func() bool {
			for _, m := range bo.Notices(nil) {
				if m.Error != nil && errors.Is(m.Error, lobby.ErrSeatLost) {
					return true
				}
			}
			return false
		})
		assert.Equal(o, []int{http.StatusServiceUnavailable, http.StatusOK}, []int{first.status("/readyz"), first.status("/healthz")})

		o.input = physics.Input{Throttle: physics.Full}
		o.until("it exits", func() bool { return len(first.exited) > 0 })
		assert.NoError(o, <-first.exited)
		require.Equal(o, 1, o.count("call"), "before it exited")
		o.finish()
	})
}

func TestOpeningAnotherServerTakesARaceThatOutlastsTheDrain(t *testing.T) {
	t.Parallel()
	o := newOpening(t, "postgres")
	first := o.start("OPENING_DRAIN=200ms")
	room := o.race()
	o.start()
	require.NoError(o, first.Signal(syscall.SIGTERM))
	o.replace(first, room, func() {
		assert.NoError(o, <-first.exited)
		assert.Zero(o, o.count("call"))
	})
}

func TestOpeningARaceGoesOnWhileTheDatabaseIsStopped(t *testing.T) {
	o := newOpening(t, "postgres")
	o.start()
	o.race()
	end := outage(t, shutdown)
	o.input = physics.Input{Throttle: physics.Full}
	o.until("the race ends", func() bool { return o.view.State != nil && o.view.State.Phase == "finished" })
	end()
	o.until("Ann is on the board", func() bool {
		var entries int
		return o.site.pool.QueryRow(o.Context(), o.site.sql(`SELECT count(*) FROM racekit.entries`)).Scan(&entries) == nil && entries == 1
	})
	o.finish()
}

func TestOpeningAHookThatFailsAfterPayingPaysOnce(t *testing.T) {
	onEachStorage(t, func(o *opening) {
		o.start("OPENING_FAIL=1")
		o.race()
		o.finish()
		o.until("it is called again", func() bool { return o.count("call") > 1 })
		assert.Equal(o, 1, o.count("payment"))
	})
}
