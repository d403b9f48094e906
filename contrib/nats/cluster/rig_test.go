package cluster

import (
	"context"
	"errors"
	"log/slog"
	"net"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/nats-io/nats-server/v2/server"
	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
	"github.com/stretchr/testify/require"

	"github.com/racekit-go/racekit/lobby/raceset"
	"github.com/racekit-go/racekit/netplay/client"
	"github.com/racekit-go/racekit/netplay/host"
	"github.com/racekit-go/racekit/netplay/wire"
	"github.com/racekit-go/racekit/netplay/ws"
	"github.com/racekit-go/racekit/scoring"
)

// rig is one NATS server in this process, for nodes whose lease is a second.
type rig struct {
	*testing.T
	options          *server.Options
	server           *server.Server
	url              string
	js               jetstream.JetStream // the operator's
	tombstones       time.Duration
	lease, isolation time.Duration
}

// readSettings reads a server's settings, from a file that has nats.conf beside it.
func readSettings(t *testing.T, text string) *server.Options {
	folder := t.TempDir()
	require.NoError(t, os.WriteFile(filepath.Join(folder, "nats.conf"), must(os.ReadFile("../nats.conf")), 0o600))
	require.NoError(t, os.WriteFile(filepath.Join(folder, "server.conf"), []byte(text), 0o600))
	return must(server.ProcessConfigFile(filepath.Join(folder, "server.conf")))
}

func newRig(t *testing.T, settings string) *rig {
	t.Parallel()
	o := readSettings(t, settings)
	o.Host, o.Port, o.NoSigs, o.JetStream, o.StoreDir = "127.0.0.1", server.RANDOM_PORT, true, true, t.TempDir()
	r := &rig{T: t, options: o, tombstones: tombstoneTime, lease: time.Second, isolation: DefaultConfig("").Isolation}
	t.Cleanup(r.stopServer)
	r.startServer()
	r.url, o.Port = r.server.ClientURL(), r.server.Addr().(*net.TCPAddr).Port
	conn := must(nats.Connect(r.url))
	t.Cleanup(conn.Close)
	r.js = must(jetstream.New(conn))
	return r
}

func (r *rig) startServer() {
	r.server = must(server.NewServer(r.options.Clone()))
	r.server.Start()
	require.True(r, r.server.ReadyForConnections(30*time.Second))
}

func (r *rig) stopServer() {
	r.server.Shutdown()
	r.server.WaitForShutdown()
}

func (r *rig) stream(name string) jetstream.Stream {
	return must(r.js.Stream(r.Context(), "racekit_"+name))
}

func (r *rig) await(what string, done func() bool) {
	r.Helper()
	require.Eventually(r, done, 20*time.Second, 10*time.Millisecond, "waiting for %s", what)
}

// cable is a node's way to NATS, which can be cut.
type cable struct {
	mu   sync.Mutex
	conn net.Conn
	down bool
}

func (c *cable) Dial(network, address string) (conn net.Conn, err error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.down {
		return nil, errors.New("the cable is cut")
	}
	conn, err = net.Dial(network, address)
	if err == nil {
		c.conn = conn
	}
	return conn, err
}

func (c *cable) cut(down bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.down = down
	if down {
		_ = c.conn.Close()
	}
}

type logbook struct {
	mu   sync.Mutex
	text strings.Builder
}

func (l *logbook) Write(p []byte) (int, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.text.Write(p)
}

func (l *logbook) String() string {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.text.String()
}

// peer is a node on a rig, and its host once it has started.
type peer struct {
	*Node
	rig   *rig
	web   *httptest.Server
	cable cable
	log   logbook
	board *scoring.Board
	host  *host.Host
	stop  func()
}

func (r *rig) open(options ...nats.Option) *peer {
	p := &peer{rig: r, web: httptest.NewUnstartedServer(nil)}
	r.Cleanup(p.web.Close)
	options = append([]nats.Option{nats.SetCustomDialer(&p.cable), nats.MaxReconnects(-1), nats.ReconnectWait(20 * time.Millisecond)}, options...)
	conn := must(nats.Connect(r.url, options...))
	r.Cleanup(conn.Close)
	config := DefaultConfig("ws://" + p.web.Listener.Addr().String())
	config.Replicas, config.Lease, config.Logger = 1, r.lease, slog.New(slog.NewTextHandler(&p.log, nil))
	config.Isolation = r.isolation
	p.Node = must(open(r.Context(), conn, config, r.tombstones))
	p.board = must(scoring.NewDailyBoard(p.Keyed(), "rally"))
	r.Cleanup(func() {
		_ = p.Close()
		if r.Failed() {
			r.Log(p.log.String())
		}
	})
	return p
}

func (r *rig) start(changes ...func(*host.Config)) *peer {
	p := r.open()
	config := p.HostConfig(raceset.Mode("rally", raceset.DefaultConfig()))
	for _, change := range changes {
		change(&config)
	}
	p.host = must(host.New(config))
	p.web.Config.Handler = ws.Handler{Serve: p.host.Serve}
	p.web.Start()
	var running sync.WaitGroup
	ctx, stop := context.WithCancel(r.Context())
	running.Go(func() { _ = p.Run(ctx, p.host) })
	p.stop = func() {
		stop()
		running.Wait()
	}
	r.Cleanup(func() {
		p.cable.cut(false) // so that it can drain
		running.Wait()
	})
	return p
}

// openRoom has a player open a listed room, and returns once it is saved.
func (p *peer) openRoom() (c *client.Client, room host.Summary) {
	c = must(client.New(client.DefaultConfig(ws.Dial, p.config.URL)))
	p.rig.Cleanup(func() { _ = c.Close() })
	require.NoError(p.rig, c.Join(p.rig.Context(), wire.Join{Way: wire.JoinHost, Mode: "rally", Name: "Ann"}))
	require.NoError(p.rig, c.Command(wire.Command{Kind: wire.CommandList, On: true}))
	p.rig.await("the room to be listed and saved", func() bool {
		var v client.View
		c.View(&v)
		for _, each := range p.host.Rooms() {
			if v.State != nil && each.Listing.Code == v.State.Code {
				room = each
				return len(p.checkpoints(room.ID)) > 0
			}
		}
		return false
	})
	return c, room
}

func (p *peer) checkpoints(id string) [][]byte {
	all, _ := checkpoints{p.Node}.Load(context.Background(), id)
	return all
}

// awaitListing waits for the node to list just the rooms with these codes, which are in order.
func (p *peer) awaitListing(codes ...string) {
	p.rig.Helper()
	want := strings.Join(codes, "")
	p.rig.await("the listing "+want, func() bool {
		listed, err := router{p.Node}.Listed(context.Background())
		got := ""
		for _, l := range listed {
			got += l.Code
		}
		return err == nil && got == want
	})
}

// awaitRoute waits for the node to send a room's players to its owner.
func (p *peer) awaitRoute(room host.Summary, owner *peer) {
	p.rig.Helper()
	p.rig.await("a route to "+room.Code, func() bool {
		url, _ := router{p.Node}.Route(context.Background(), wire.Join{Way: wire.JoinCode, Code: room.Code}, "")
		return url == owner.config.URL
	})
}

// awaitBoard waits for a day's board to have just these players, in this order.
func (p *peer) awaitBoard(players ...string) {
	p.rig.Helper()
	want := strings.Join(players, "")
	p.rig.await("the board "+want, func() bool {
		ctx, cancel := context.WithTimeout(context.Background(), time.Second)
		defer cancel()
		top, err := p.board.Top(ctx, today, 100)
		got := ""
		for _, placing := range top {
			got += placing.Player
		}
		return err == nil && got == want
	})
}

const today = 20812

func (p *peer) record(player string, points int) {
	p.rig.Helper()
	require.NoError(p.rig, p.board.Record(p.rig.Context(), scoring.Entry{Day: today, Player: player, Points: points}))
}

func (p *peer) awaitNATS() {
	p.rig.Helper()
	p.rig.await("a connection", func() bool { return p.directory.js.Conn().Flush() == nil })
}

func (p *peer) awaitLog(text string) {
	p.rig.Helper()
	p.rig.await("a line with "+text, func() bool { return strings.Contains(p.log.String(), text) })
}
