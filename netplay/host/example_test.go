package host_test

import (
	"context"
	"fmt"
	"log"
	"net/http/httptest"

	"github.com/racekit-go/racekit/lobby/raceset"
	"github.com/racekit-go/racekit/netplay/client"
	"github.com/racekit-go/racekit/netplay/host"
	"github.com/racekit-go/racekit/netplay/wire"
	"github.com/racekit-go/racekit/netplay/ws"
)

func Example() {
	h, err := host.New(host.DefaultConfig(raceset.Mode("rally", raceset.DefaultConfig())))
	if err != nil {
		log.Fatal(err)
	}
	web := httptest.NewServer(ws.Handler{Serve: h.Serve})
	ctx, stop := context.WithCancel(context.Background())
	stopped := make(chan error)
	go func() { stopped <- h.Run(ctx) }()

	c, err := client.New(client.DefaultConfig(ws.Dial, web.URL))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(c.Join(ctx, wire.Join{Way: wire.JoinQuick, Mode: "rally", Name: "Ann"}), h.Counters().Rooms)

	_ = c.Close()
	stop()
	fmt.Println(<-stopped)
	web.Close()
	// Output:
	// <nil> 1
	// <nil>
}
