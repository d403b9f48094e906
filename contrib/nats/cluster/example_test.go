package cluster_test

import (
	"context"
	"log"

	"github.com/racekit-go/racekit/contrib/nats/cluster"
	"github.com/racekit-go/racekit/lobby/raceset"
	"github.com/racekit-go/racekit/netplay/server"
)

func ExamplePart() {
	ctx, config := context.Background(), server.DefaultConfig(raceset.Mode("rally", raceset.DefaultConfig()))
	config.Guests = true
	config.Socket.Origins = []string{"game.example.com"}
	err := server.Run(ctx, config, cluster.Part("nats://a,nats://b,nats://c", cluster.DefaultConfig("wss://host-1.example.com/play")))
	if err != nil {
		log.Fatal(err)
	}
}
