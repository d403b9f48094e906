package cluster_test

import (
	"context"
	"net/http"

	"github.com/nats-io/nats.go"

	"github.com/racekit-go/racekit/contrib/nats/cluster"
	"github.com/racekit-go/racekit/lobby"
	"github.com/racekit-go/racekit/netplay/host"
	"github.com/racekit-go/racekit/netplay/ws"
)

// The code of docs/cluster.md, which is compiled here and not run.

func _(ctx context.Context, urls string, modes []lobby.Mode) error {
	conn, err := nats.Connect(urls, nats.MaxReconnects(-1))
	if err != nil {
		return err
	}
	node, err := cluster.Open(ctx, conn, cluster.DefaultConfig("wss://host-1.example.com/play"))
	if err != nil {
		return err
	}
	h, err := host.New(node.HostConfig(modes...))
	if err != nil {
		return err
	}
	http.Handle("/play", ws.Handler{Serve: h.Serve, Origins: []string{"game.example.com"}})
	err = node.Run(ctx, h)
	if err != nil {
		return err
	}
	return nil
}

func _(deadline context.Context, h *host.Host, stop context.CancelFunc) error {
	err := h.Drain(deadline)
	if err != nil {
		return err
	}
	stop()
	return nil
}
