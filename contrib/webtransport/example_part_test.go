package webtransport_test

import (
	"context"
	"log"

	"github.com/racekit-go/racekit/contrib/webtransport"
	"github.com/racekit-go/racekit/lobby/raceset"
	"github.com/racekit-go/racekit/netplay/server"
)

func ExamplePart() {
	ctx, config := context.Background(), server.DefaultConfig(raceset.Mode("rally", raceset.DefaultConfig()))
	config.Guests = true
	err := server.Run(ctx, config, webtransport.Part())
	if err != nil {
		log.Fatal(err)
	}
}
