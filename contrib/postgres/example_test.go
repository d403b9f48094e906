package postgres_test

import (
	"context"
	"log"
	"os"

	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/racekit-go/racekit/contrib/postgres"
	"github.com/racekit-go/racekit/lobby/raceset"
	"github.com/racekit-go/racekit/netplay/host"
	"github.com/racekit-go/racekit/scoring"
)

// This host keeps its daily board, its checkpoints and its replays in one database.
func Example() {
	ctx := context.Background()
	pool, err := pgxpool.New(ctx, os.Getenv("DATABASE_URL"))
	if err != nil {
		log.Fatal(err)
	}
	db, err := postgres.Open(ctx, pool, "racekit")
	if err != nil {
		log.Fatal(err)
	}

	rules := raceset.DefaultConfig()
	rules.KeepReplay = true
	config := host.DefaultConfig(raceset.Mode("rally", rules))
	config.Checkpoints = db.Checkpoints("host-1")
	config.Results, config.Pieces = db.Replays().Save, db.Replays().SavePiece
	config.Boards["rally"], err = scoring.NewDailyBoard(db.Keyed(), "rally")
	if err != nil {
		log.Fatal(err)
	}
	h, err := host.New(config)
	if err != nil {
		log.Fatal(err)
	}
	log.Print(h.Run(ctx))
}
