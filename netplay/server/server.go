package server

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"slices"

	"github.com/racekit-go/racekit/internal/check"
	"github.com/racekit-go/racekit/lobby"
	"github.com/racekit-go/racekit/netplay"
	"github.com/racekit-go/racekit/netplay/host"
	"github.com/racekit-go/racekit/scoring"
	"github.com/racekit-go/racekit/scoring/rating"
)

// Part adds something to a server that is about to start. Parts are called in order, and an error stops the start.
type Part func(context.Context, *Server) error

// Server is what a [Part] is given to change. Its Address has the port that it listens on.
// Do not change it, or call its methods, once the part has returned.
type Server struct {
	Config
	// Scores keeps the boards. Each ranked mode that has none in Boards gets a daily one there, under its name.
	// Each ladder in Ratings that has no Store is kept there too.
	Scores scoring.KeyedStore
	// Replays keeps the replays of a result, before the Results hook is given it.
	Replays func(context.Context, lobby.Result) error

	host    *host.Host
	tasks   []func(context.Context, *host.Host) error
	closers []func() error
}

// Beside has a task run on a goroutine of its own, for as long as the host does. It is how your code gets
// the host, as for reservations. The task must return once its context is done. An error from it stops the server.
func (s *Server) Beside(task func(context.Context, *host.Host) error) {
	s.tasks = append(s.tasks, task)
}

// Defer has a function called when the server has stopped, or has failed to start. The latest is called first.
func (s *Server) Defer(closer func() error) { s.closers = append(s.closers, closer) }

// Run serves until it is told to stop. Clients connect at /play, and health checks are at /healthz and /readyz.
//
// On SIGTERM it first lets the games under way finish, for up to DrainTime. On an interrupt, a second signal
// or the end of ctx, it saves them as they stand for the next start. The error names anything that is unsaved.
//
// Whatever the parts give no store for goes in the [Folder] racekit-data.
func Run(ctx context.Context, config Config, parts ...Part) (err error) {
	if err := config.validate(); err != nil {
		return err
	}
	orders := listenForSignals(ctx)
	defer orders.close()
	listener, err := net.Listen("tcp", config.Address)
	if err != nil {
		return fmt.Errorf("server: %w", err)
	}
	defer listener.Close()

	s := &Server{Config: config.detached()}
	defer func() {
		for _, closer := range slices.Backward(s.closers) {
			err = errors.Join(err, contained(closer))
		}
	}()
	s.Address = withPort(config.Address, listener)
	s.Socket.Logger = cmp.Or(s.Socket.Logger, s.Logger)
	s.Socket.Serve = func(ctx context.Context, conn netplay.Conn, address string) { s.host.Serve(ctx, conn, address) }
	if err := s.assemble(orders.drain, parts); err != nil {
		return err
	}
	return s.serve(orders, listener)
}

// withPort returns an address with the port that the system has picked for it.
func withPort(address string, listener net.Listener) string {
	name, _, _ := net.SplitHostPort(address) // which Listen has done too
	_, port, _ := net.SplitHostPort(listener.Addr().String())
	return net.JoinHostPort(name, port)
}

func contained(do func() error) (err error) {
	defer check.Contain(&err)
	return do()
}

// assemble applies the parts, and makes the host.
func (s *Server) assemble(ctx context.Context, parts []Part) (err error) {
	for _, part := range append(slices.Clone(parts), Folder("racekit-data")) {
		if err := contained(func() error { return part(ctx, s) }); err != nil {
			return err
		}
	}
	if err := s.validate(); err != nil {
		return err
	}
	if err := cmp.Or(s.addBoards(), s.addLadders()); err != nil {
		return err
	}
	s.keepReplays()
	s.host, err = host.New(s.Config.Config)
	return err
}

func (s *Server) addBoards() (err error) {
	for _, m := range s.Lobby.Modes {
		if m.Ranked && s.Boards[m.Name] == nil {
			s.Boards[m.Name], err = scoring.NewDailyBoard(s.Scores, m.Name)
			if err != nil {
				return fmt.Errorf("server: the leaderboard of mode %q: %w", m.Name, err)
			}
		}
	}
	return nil
}

func (s *Server) addLadders() error {
	store, keepsRatings := s.Scores.(rating.Store)
	for mode, ladder := range s.Ratings {
		if ladder.Store != nil {
			continue
		} else if !keepsRatings {
			return check.First("server", check.Invalid("mode %q is rated, and the store of boards cannot keep ratings: use PostgreSQL", mode))
		}
		ladder.Store = store
		s.Ratings[mode] = ladder
	}
	return nil
}

// keepReplays puts the store of replays before the studio's hook.
func (s *Server) keepReplays() {
	hook := s.Results
	s.Results = func(ctx context.Context, result lobby.Result) error {
		if err := s.Replays(ctx, result); err != nil || hook == nil {
			return err
		}
		return hook(ctx, result)
	}
}
