package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"net"
	"net/http"
	"slices"
	"sync"
	"time"

	"github.com/nats-io/nats.go"

	"github.com/racekit-go/racekit/contrib/nats/cluster"
	"github.com/racekit-go/racekit/drag"
	"github.com/racekit-go/racekit/lobby/dragmatch"
	"github.com/racekit-go/racekit/lobby/raceset"
	"github.com/racekit-go/racekit/netplay/host"
	"github.com/racekit-go/racekit/netplay/ws"
	"github.com/racekit-go/racekit/physics"
)

// server is one host. In production each is a process of its own, and serve is its main.
type server struct {
	url   string
	host  *host.Host
	drain func() error
}

func (f *fleet) serve(ctx context.Context, conn *nats.Conn, listener net.Listener) (*server, error) {
	config := cluster.DefaultConfig("ws://" + listener.Addr().String())
	config.Replicas = f.replicas
	node, err := cluster.Open(ctx, conn, config)
	if err != nil {
		return nil, err
	}
	h, err := host.New(node.HostConfig(
		raceset.Mode("rally", raceset.DefaultConfig()), raceset.Mode("circuit", raceset.CircuitConfig(physics.RacerCar())), dragmatch.Mode("drag", drag.DefaultConfig()),
	))
	if err != nil {
		return nil, errors.Join(err, node.Close())
	}
	web := &http.Server{Handler: ws.Handler{Serve: h.Serve, Origins: []string{"127.0.0.1:*", "localhost:*"}}, ReadHeaderTimeout: 10 * time.Second}
	go func() { _ = web.Serve(listener) }()

	ctx, stop := context.WithCancel(context.WithoutCancel(ctx))
	drained := make(chan error)
	go func() { drained <- node.Run(ctx, h) }()
	return &server{config.URL, h, func() error {
		defer conn.Close()
		stop()
		return errors.Join(<-drained, web.Close(), node.Close())
	}}, nil
}

// fleet is the hosts, and the load balancer in front of them.
type fleet struct {
	nats     string
	replicas int
	out      io.Writer

	mu      sync.Mutex
	servers []*server
}

func (f *fleet) add(ctx context.Context) error {
	conn, err := nats.Connect(f.nats, nats.MaxReconnects(-1))
	if err != nil {
		return fmt.Errorf("connecting to NATS: %w", err)
	}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		conn.Close()
		return err
	}
	s, err := f.serve(ctx, conn, listener)
	if err != nil {
		conn.Close()
		return errors.Join(err, listener.Close())
	}
	fmt.Fprintln(f.out, "A host is up at", s.url)
	f.mu.Lock()
	defer f.mu.Unlock()
	f.servers = append(f.servers, s)
	return nil
}

func (f *fleet) drainBusiest() error {
	f.mu.Lock()
	s := slices.MaxFunc(f.servers, func(a, b *server) int { return cmp.Compare(a.host.Counters().Rooms, b.host.Counters().Rooms) })
	f.servers = slices.DeleteFunc(f.servers, func(other *server) bool { return other == s })
	f.mu.Unlock()
	fmt.Fprintf(f.out, "Draining %s (rooms: %d)\n", s.url, s.host.Counters().Rooms)
	return s.drain()
}

func (f *fleet) close() (err error) {
	for len(f.servers) > 0 {
		err = errors.Join(err, f.drainBusiest())
	}
	return err
}

// ServeHTTP gives a connection to any host.
func (f *fleet) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	var handler ws.Handler
	f.mu.Lock()
	if len(f.servers) > 0 {
		handler.Serve = f.servers[rand.N(len(f.servers))].host.Serve
	}
	f.mu.Unlock()
	handler.ServeHTTP(w, r)
}
