package webtransport_test

import (
	"context"
	"net/http"

	"github.com/racekit-go/racekit/contrib/webtransport"
	"github.com/racekit-go/racekit/netplay/client"
	"github.com/racekit-go/racekit/netplay/host"
)

// The code of docs/webtransport.md, which is compiled here and not run.

func _(ctx context.Context, h *host.Host) error {
	server := &webtransport.Server{Serve: h.Serve}
	routes := http.NewServeMux()
	routes.Handle("/play", server)
	tcp, udp, err := webtransport.Listen(":8080")
	if err != nil {
		return err
	}
	go http.Serve(tcp, routes) //nolint:errcheck // it serves until the process ends
	err = server.ServeUDP(ctx, udp, routes)
	if err != nil {
		return err
	}
	return nil
}

func _() error {
	var dialer webtransport.Dialer
	c, err := client.New(client.DefaultConfig(dialer.Dial, "wss://example.com/play"))
	if err != nil {
		return err
	}
	defer c.Close()
	return nil
}
