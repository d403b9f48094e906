package postgres_test

import (
	"context"
	"log"
	"os"

	"github.com/racekit-go/racekit/contrib/postgres"
	"github.com/racekit-go/racekit/lobby/raceset"
	"github.com/racekit-go/racekit/netplay/server"
)

// This server keeps its rooms, boards and replays in one database.
func ExamplePart() {
	ctx, config := context.Background(), server.DefaultConfig(raceset.Mode("rally", raceset.DefaultConfig()))
	config.Guests = true
	err := server.Run(ctx, config, postgres.Part(os.Getenv("DATABASE_URL"), "racekit"))
	if err != nil {
		log.Fatal(err)
	}
}
