//go:build unix

package cluster

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
	"github.com/stretchr/testify/require"

	"github.com/racekit-go/racekit/contrib/nats/internal/embedded"
	"github.com/racekit-go/racekit/lobby"
	"github.com/racekit-go/racekit/lobby/raceset"
	"github.com/racekit-go/racekit/netplay/host"
	"github.com/racekit-go/racekit/netplay/ws"
	"github.com/racekit-go/racekit/scoring"
)

const roleVariable = "RACEKIT_TEST_ROLE"

// role is what a child process is to be: one of the plan's NATS servers, or else a host.
type role struct {
	Plan   embedded.Plan
	Server *int
	// Deliveries, if it is set, is the folder in which a host's hooks keep what they are given.
	Deliveries string
}

func TestMain(m *testing.M) {
	var r role
	if json.Unmarshal([]byte(os.Getenv(roleVariable)), &r) != nil {
		must(0, flag.Set("test.parallel", "4")) // whatever the cores: these tests mostly wait
		os.Exit(m.Run())
	}
	go func() { // it goes when the test that started it does
		_, _ = io.Copy(io.Discard, os.Stdin)
		os.Exit(1)
	}()
	if r.Server == nil {
		beHost(r)
		return
	}
	must(r.Plan.Start(*r.Server))
	fmt.Println("started")
	select {}
}

// status is what a host says of itself.
type status struct {
	Rooms     []host.Summary
	Published int32
	// Offered is the matches that the Results hook has been given, in order of id.
	Offered []string
}

type counting struct {
	scoring.KeyedStore
	updates *atomic.Int32
}

func (c counting) Update(ctx context.Context, key, player string, change func(scoring.Entry, bool) scoring.Change) error {
	c.updates.Add(1)
	return c.KeyedStore.Update(ctx, key, player, change)
}

// shortSet is two races of 8 s each.
func shortSet() raceset.Config {
	set := raceset.DefaultConfig()
	set.Races, set.Race.Countdown, set.Race.TimeLimit, set.Banner, set.Break, set.Standings = 2, time.Second/2, 8*time.Second, 0, 0, 0
	return set
}

// keep adds a line to a file, which outlives the process.
func keep(file string, line []byte) error {
	f, err := os.OpenFile(file, os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o600)
	if err != nil {
		return err
	}
	_, err = f.Write(append(line, '\n'))
	return errors.Join(err, f.Close())
}

// lenient ranks a player who has completed no lap, as none can in so short a set.
type lenient struct{ lobby.Game }

func lenientMode(name string, set raceset.Config) lobby.Mode {
	mode := raceset.Mode(name, set)
	newSet := mode.NewGame
	mode.NewGame = func() (lobby.Game, error) { return lenient{must(newSet())}, nil }
	return mode
}

func (g lenient) Scores() []lobby.Score {
	scores := slices.Clone(g.Game.Scores())
	for i := range scores {
		scores[i].Unranked = false
	}
	return scores
}

// beHost serves short sets, in the mode "rally" and with their recordings in pieces as "recorded".
func beHost(r role) {
	ctx, stop := signal.NotifyContext(context.Background(), syscall.SIGTERM)
	defer stop()
	mux := http.NewServeMux()
	web := httptest.NewServer(mux)
	conn := must(nats.Connect(r.Plan.URL(), nats.MaxReconnects(-1)))
	mux.HandleFunc("/cut", func(http.ResponseWriter, *http.Request) { conn.Close() })
	node := must(Open(ctx, conn, DefaultConfig(web.URL)))
	recorded := shortSet()
	recorded.KeepReplay, recorded.PieceTime = true, 3*time.Second
	config := node.HostConfig(lenientMode("rally", shortSet()), lenientMode("recorded", recorded))
	var published atomic.Int32
	config.Boards["rally"] = must(scoring.NewDailyBoard(counting{node.Keyed(), &published}, "rally"))
	var hook payer
	config.Results = hook.take
	if r.Deliveries != "" {
		config.Results = func(_ context.Context, result lobby.Result) error {
			return keep(filepath.Join(r.Deliveries, "results"), must(json.Marshal(result)))
		}
		config.Pieces = func(_ context.Context, piece lobby.Piece) error {
			return keep(filepath.Join(r.Deliveries, "pieces"), must(json.Marshal(piece)))
		}
	}
	mux.HandleFunc("/jam", func(http.ResponseWriter, *http.Request) { hook.jammed.Store(true) })
	h := must(host.New(config))
	mux.HandleFunc("/drain", func(_ http.ResponseWriter, request *http.Request) {
		deadline, cancel := context.WithTimeout(request.Context(), 3*time.Second)
		defer cancel()
		_ = h.Drain(deadline) // games that are still on move with the rest
	})
	mux.Handle("/", ws.Handler{Serve: h.Serve})
	mux.HandleFunc("/status", func(w http.ResponseWriter, _ *http.Request) {
		_ = json.NewEncoder(w).Encode(status{h.Rooms(), published.Load(), hook.offers()})
	})
	fmt.Println(web.URL)
	must(0, node.Run(ctx, h))
}

type process struct {
	*exec.Cmd
	url string
}

// spawn runs these tests in a role.
func spawn(t *testing.T, r role) *process {
	p, err := launch(r, t.Output())
	require.NoError(t, err)
	t.Cleanup(p.kill)
	return p
}

func launch(r role, log io.Writer) (*process, error) {
	p := &process{Cmd: exec.Command(os.Args[0])}
	p.Env, p.Stderr = append(os.Environ(), roleVariable+"="+string(must(json.Marshal(r)))), log
	must(p.StdinPipe())
	out := bufio.NewReader(must(p.StdoutPipe()))
	if err := p.Start(); err != nil {
		return nil, err
	}
	line, err := out.ReadString('\n')
	if err != nil {
		p.kill()
		return nil, err
	}
	p.url = strings.TrimSpace(line)
	return p, nil
}

func (p *process) kill() {
	_ = p.Process.Kill()
	_ = p.Wait()
}

func (p *process) status() (s status) {
	response := must(http.Get(p.url + "/status"))
	defer response.Body.Close()
	must(0, json.NewDecoder(response.Body).Decode(&s))
	return s
}

// site is three NATS servers and two hosts.
type site struct {
	*testing.T
	plan    embedded.Plan
	servers []*process
	a, b    *process
}

func newSite(t *testing.T) *site {
	s := newServers(t)
	s.a, s.b = spawn(t, role{Plan: s.plan}), spawn(t, role{Plan: s.plan})
	return s
}

// newServers returns a site that has no hosts yet.
func newServers(t *testing.T) *site {
	if testing.Short() {
		t.Skip("it runs in real time")
	}
	t.Parallel()
	s := &site{T: t, plan: must(embedded.NewPlan(t.TempDir(), 3))}
	s.plan.Discreet = true
	for i := range s.plan.Ports {
		s.servers = append(s.servers, spawn(t, role{Plan: s.plan, Server: &i}))
	}
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	require.NoError(t, s.plan.Await(ctx))
	return s
}

func (s *site) leader(stream string) *process {
	conn := must(nats.Connect(s.plan.URL()))
	defer conn.Close()
	info := must(must(jetstream.New(conn)).Stream(s.Context(), stream)).CachedInfo()
	require.Len(s, info.Cluster.Replicas, 2)
	return s.servers[must(strconv.Atoi(info.Cluster.Leader))]
}

// epochs returns how many owners each live room has had.
func (s *site) epochs() (all []uint64) {
	directory := servedBy(s.plan)(s.T, "racekit").directory
	for _, id := range must(directory.keys(s.Context(), roomKey)) {
		l, _, err := fetch[lease](s.Context(), directory, roomKey+id)
		require.NoError(s, err)
		if l.exists() {
			all = append(all, l.Epoch)
		}
	}
	return all
}

func (s *site) await(what string, done func() bool) {
	s.Helper()
	start := time.Now()
	for !done() {
		require.Less(s, time.Since(start), time.Minute, "waiting for %s", what)
		time.Sleep(20 * time.Millisecond)
	}
}
