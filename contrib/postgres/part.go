package postgres

import (
	"context"
	"fmt"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/racekit-go/racekit/internal/check"
	"github.com/racekit-go/racekit/netplay/server"
)

// Part has a server keep its boards, ratings, replays and tracks in a schema of the database at a URL. Its rooms go
// there too, unless it is in a cluster. Servers that share a schema take over the rooms of any of them that has gone.
func Part(url, schema string) server.Part {
	return func(ctx context.Context, s *server.Server) error {
		if err := check.First("postgres", check.That(url != "", "the database's URL is empty")); err != nil {
			return err
		}
		config, err := pgxpool.ParseConfig(url)
		if err != nil {
			return fmt.Errorf("postgres: %w", err)
		}
		if config.ConnConfig.ConnectTimeout == 0 { // or a connection that is not answered keeps its place in the pool for minutes
			config.ConnConfig.ConnectTimeout = 5 * time.Second
		}
		pool, err := pgxpool.NewWithConfig(context.WithoutCancel(ctx), config)
		if err != nil {
			return fmt.Errorf("postgres: %w", err)
		}
		s.Defer(func() error {
			pool.Close()
			return nil
		})
		db, err := Open(ctx, pool, schema)
		if err != nil {
			return err
		}
		s.Scores, s.Tracks = db.Keyed(), db.Tracks()
		s.Replays = db.Replays().Save
		if s.Pieces == nil {
			s.Pieces = db.Replays().SavePiece
		}
		if s.Cluster == nil {
			s.Checkpoints = db.SharedCheckpoints()
		}
		return nil
	}
}
