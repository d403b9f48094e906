package server

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"slices"
	"sync"
	"time"

	"github.com/racekit-go/racekit/netplay/host"
)

// serve runs the host, and beside it the listener and the parts' tasks. Those go on until the host has
// stopped, since a player who drops during a drain must be able to come back.
func (s *Server) serve(orders *orders, listener net.Listener) error {
	alive, end := context.WithCancel(context.WithoutCancel(orders.stop))
	tasks := append(slices.Clone(s.tasks),
		func(ctx context.Context, _ *host.Host) error { return s.serveHTTP(ctx, listener) },
		func(ctx context.Context, _ *host.Host) error { return s.drainWhenTold(ctx, orders) },
	)
	failures := make([]error, len(tasks))
	var running sync.WaitGroup
	for i, task := range tasks {
		running.Go(func() {
			err := contained(func() error { return task(alive, s.host) })
			if err != nil && (alive.Err() == nil || !errors.Is(err, context.Canceled)) {
				failures[i] = err
				orders.stopNow()
			}
		})
	}
	err := s.runHost(orders.stop)
	end()
	running.Wait()
	return errors.Join(err, errors.Join(failures...))
}

// runner is a cluster that runs its host itself, so that it can hand the rooms on afterwards.
type runner interface {
	Run(context.Context, *host.Host) error
}

func (s *Server) runHost(ctx context.Context) error {
	if cluster, ok := s.Cluster.(runner); ok {
		return cluster.Run(ctx, s.host)
	}
	return s.host.Run(ctx)
}

func (s *Server) drainWhenTold(alive context.Context, orders *orders) error {
	select {
	case <-alive.Done():
	case <-orders.drain.Done():
	}
	if alive.Err() != nil || orders.stop.Err() != nil {
		return nil
	}
	defer orders.stopNow()
	s.Logger.Info("draining; signal again to save the games and stop at once", "limit", s.DrainTime)
	patience, cancel := context.WithTimeout(orders.stop, s.DrainTime)
	defer cancel()
	if err := s.host.Drain(patience); err != nil {
		s.Logger.Warn("stopping with games under way, which are saved", "error", err)
	}
	return nil
}

func (s *Server) serveHTTP(ctx context.Context, listener net.Listener) (err error) {
	web := &http.Server{
		Handler: s.routes(), TLSConfig: s.TLS.Clone(), ReadHeaderTimeout: 10 * time.Second, IdleTimeout: time.Minute, MaxHeaderBytes: 64 << 10,
		ErrorLog: slog.NewLogLogger(s.Logger.Handler(), slog.LevelWarn),
	}
	defer context.AfterFunc(ctx, func() { _ = web.Close() })()
	if s.TLS == nil {
		s.Logger.Info("listening", "url", "http://"+listener.Addr().String())
		err = web.Serve(listener)
	} else {
		s.Logger.Info("listening", "url", "https://"+listener.Addr().String())
		err = web.ServeTLS(listener, "", "")
	}
	if errors.Is(err, http.ErrServerClosed) {
		return nil
	}
	return fmt.Errorf("server: %w", err)
}

// routes puts the server's own paths before any of the studio's patterns that are less exact.
func (s *Server) routes() http.Handler {
	own := map[string]http.Handler{"/play": s.Socket, "/healthz": probe(s.host.Healthy), "/readyz": probe(s.host.Ready)}
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		handler := own[r.URL.Path]
		if _, pattern := s.Routes.Handler(r); handler == nil || pattern == r.URL.Path || pattern == r.Method+" "+r.URL.Path {
			handler = s.Routes
		}
		handler.ServeHTTP(w, r)
	})
}

// probe answers 200, or 503 and the reason.
type probe func() error

func (p probe) ServeHTTP(w http.ResponseWriter, _ *http.Request) {
	w.Header().Set("Cache-Control", "no-store")
	if err := p(); err != nil {
		http.Error(w, err.Error(), http.StatusServiceUnavailable)
		return
	}
	_, _ = fmt.Fprintln(w, "ok")
}
