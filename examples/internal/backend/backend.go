// Package backend is the host that the server and the load test run, on embedded storage.
package backend

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"os"
	"path/filepath"
	"time"

	"github.com/racekit-go/racekit/drag"
	"github.com/racekit-go/racekit/lobby"
	"github.com/racekit-go/racekit/lobby/dragmatch"
	"github.com/racekit-go/racekit/lobby/raceset"
	"github.com/racekit-go/racekit/netplay/host"
	"github.com/racekit-go/racekit/netplay/server"
	"github.com/racekit-go/racekit/physics"
	"github.com/racekit-go/racekit/scoring"
	"github.com/racekit-go/racekit/scoring/boltstore"
)

// Options say where a backend listens and stores, and how long its races are.
type Options struct {
	Addr, Data string
	Laps       int
	Crowd      bool         // comes from one address, and may open any number of rooms, whatever the load
	Page       http.Handler // at the root, if it is set
	Modes      []lobby.Mode // are hosted besides rally sets, circuit races and drag matches

	// Extend, if it is set, can add to the host and the routes, with boards in the leaderboard's file.
	Extend func(*host.Config, *scoring.Boards, *http.ServeMux) error
	// Beside, if it is set, runs from when the backend listens. Run waits for it to end.
	Beside func(context.Context)
}

// Run serves until it is interrupted. The first line that it prints ends with its URL.
func Run(o Options, out io.Writer) error {
	rally := raceset.DefaultConfig()
	rally.Race.Laps, rally.Race.TimeLimit = o.Laps, max(rally.Race.TimeLimit, time.Duration(o.Laps)*2*time.Minute)
	owned := rally // for the Go client, as the page has no physics
	owned.Authority = raceset.Owner
	config := server.DefaultConfig(append([]lobby.Mode{
		raceset.Mode("rally", rally), raceset.Mode("rally-owner", owned),
		raceset.Mode("circuit", raceset.CircuitConfig(physics.RacerCar())), dragmatch.Mode("drag", drag.DefaultConfig()),
	}, o.Modes...)...)
	config.Guests = true
	config.Address, config.UserData = o.Addr, o.Data
	config.Logger = slog.New(slog.NewTextHandler(os.Stderr, nil))
	if o.Crowd {
		config.Openings, config.MaxLoad = 1_000_000, 0
	}
	if o.Page != nil {
		config.Routes.Handle("GET /", o.Page)
	}
	return server.Run(context.Background(), config, o.openBoards, server.Folder(o.Data), o.runBeside(out))
}

// openBoards keeps every board in leaderboard.db, with the rally's as that file's own daily board.
func (o Options) openBoards(_ context.Context, s *server.Server) error {
	if err := os.MkdirAll(o.Data, 0o700); err != nil {
		return err
	}
	store, err := boltstore.Open(filepath.Join(o.Data, "leaderboard.db"))
	if err != nil {
		return err
	}
	s.Defer(store.Close)
	s.Scores = store
	s.Boards["rally"], err = scoring.NewBoard(store)
	if err != nil || o.Extend == nil {
		return err
	}
	boards, err := scoring.NewBoards(store)
	if err != nil {
		return err
	}
	return o.Extend(&s.Config.Config, boards, s.Routes)
}

// runBeside serves the host's counters, prints the URL, and runs the Options' own task.
func (o Options) runBeside(out io.Writer) server.Part {
	return func(_ context.Context, s *server.Server) error {
		s.Beside(func(ctx context.Context, h *host.Host) error {
			s.Routes.HandleFunc("GET /metrics", func(w http.ResponseWriter, _ *http.Request) {
				w.Header().Set("Content-Type", "application/json")
				_ = json.NewEncoder(w).Encode(h.Counters()) // fails only if the reader has gone
			})
			fmt.Fprintf(out, "Listening on http://%s\n", s.Address)
			if o.Beside != nil {
				o.Beside(ctx)
			}
			return nil
		})
		return nil
	}
}
