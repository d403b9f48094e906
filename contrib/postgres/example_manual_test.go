package postgres_test

import (
	"context"
	"os"

	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/racekit-go/racekit/contrib/postgres"
	"github.com/racekit-go/racekit/netplay/host"
	"github.com/racekit-go/racekit/scoring"
)

// The code of docs/postgres.md, which is compiled here and not run.

func _(ctx context.Context, config *host.Config) error {
	pool, err := pgxpool.New(ctx, os.Getenv("DATABASE_URL"))
	if err != nil {
		return err
	}
	db, err := postgres.Open(ctx, pool, "racekit")
	if err != nil {
		return err
	}

	config.Boards["rally"], err = scoring.NewDailyBoard(db.Keyed(), "rally")
	if err != nil {
		return err
	}
	config.Checkpoints = db.SharedCheckpoints()
	config.Results, config.Pieces = db.Replays().Save, db.Replays().SavePiece
	return nil
}
