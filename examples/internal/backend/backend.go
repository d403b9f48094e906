// Package backend is the host that the server and the load test run, on embedded storage.
package backend

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net"
	"net/http"
	"os"
	"os/signal"
	"path/filepath"
	"runtime"
	"sync"
	"syscall"
	"time"

	"github.com/racekit-go/racekit/drag"
	"github.com/racekit-go/racekit/lobby"
	"github.com/racekit-go/racekit/lobby/dragmatch"
	"github.com/racekit-go/racekit/lobby/raceset"
	"github.com/racekit-go/racekit/netplay/host"
	"github.com/racekit-go/racekit/netplay/ws"
	"github.com/racekit-go/racekit/physics"
	"github.com/racekit-go/racekit/resume/filestore"
	"github.com/racekit-go/racekit/scoring"
	"github.com/racekit-go/racekit/scoring/boltstore"
)

// Options say where a backend listens and stores, and how long its races are.
type Options struct {
	Addr, Data string
	Laps       int
	Crowd      bool         // comes from one address, which may then open any number of rooms
	Page       http.Handler // at the root, if it is set
	Modes      []lobby.Mode // are hosted besides rally sets, circuit races and drag matches

	// Extend, if it is set, can add to the host and the routes, with boards in the leaderboard's file.
	Extend func(*host.Config, *scoring.Boards, *http.ServeMux) error
	// Beside, if it is set, runs from when the backend listens. Run waits for it to end.
	Beside func(context.Context)
}

// Run serves until it is interrupted. The first line that it prints ends with its URL.
func Run(o Options, out io.Writer) (err error) {
	checkpoints, err := filestore.Open(filepath.Join(o.Data, "rooms"))
	if err != nil {
		return err
	}
	store, err := boltstore.Open(filepath.Join(o.Data, "leaderboard.db"))
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, store.Close()) }()
	board, err := scoring.NewBoard(store)
	if err != nil {
		return err
	}

	rally := raceset.DefaultConfig()
	rally.Race.Laps, rally.Race.TimeLimit = o.Laps, max(rally.Race.TimeLimit, time.Duration(o.Laps)*2*time.Minute)
	owned := rally // for the Go client, as the page has no physics
	owned.Authority = raceset.Owner
	config := host.DefaultConfig(append([]lobby.Mode{
		raceset.Mode("rally", rally), raceset.Mode("rally-owner", owned),
		raceset.Mode("circuit", raceset.CircuitConfig(physics.RacerCar())), dragmatch.Mode("drag", drag.DefaultConfig()),
	}, o.Modes...)...)
	config.Shards = runtime.GOMAXPROCS(0)
	config.Lobby.PrivateGrace = 10 * time.Minute // for a host who has gone to send the invite code
	config.Checkpoints, config.UserData, config.Boards["rally"] = checkpoints, o.Data, board
	config.Logger = slog.New(slog.NewTextHandler(os.Stderr, nil))
	if o.Crowd {
		config.Openings, config.MaxLoad = 1_000_000, 0
	}
	mux := http.NewServeMux()
	boards, err := scoring.NewBoards(store)
	if err == nil && o.Extend != nil {
		err = o.Extend(&config, boards, mux)
	}
	if err != nil {
		return err
	}
	h, err := host.New(config)
	if err != nil {
		return err
	}

	mux.Handle("GET /play", ws.Handler{Serve: h.Serve})
	mux.HandleFunc("GET /metrics", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		_ = json.NewEncoder(w).Encode(h.Counters()) // fails only if the reader has gone
	})
	if o.Page != nil {
		mux.Handle("GET /", o.Page)
	}
	return Serve(o.Addr, mux, out, func(ctx context.Context) error {
		var beside sync.WaitGroup
		defer beside.Wait()
		ctx, stop := context.WithCancel(ctx)
		defer stop()
		if o.Beside != nil {
			beside.Go(func() { o.Beside(ctx) })
		}
		return h.Run(ctx)
	})
}

// Serve listens, prints its URL, and serves for as long as run runs. An interrupt ends run's context.
func Serve(addr string, handler http.Handler, out io.Writer, run func(context.Context) error) error {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	listener, err := net.Listen("tcp", addr)
	if err != nil {
		return err
	}
	server, served := &http.Server{Handler: handler, ReadHeaderTimeout: 10 * time.Second, IdleTimeout: time.Minute}, make(chan error, 1)
	go func() {
		served <- server.Serve(listener)
		stop()
	}()
	fmt.Fprintf(out, "Listening on http://%s\n", listener.Addr())
	err = errors.Join(run(ctx), server.Close())
	if failure := <-served; !errors.Is(failure, http.ErrServerClosed) {
		return failure
	}
	return err
}
