package postgres

import (
	"context"

	"github.com/jackc/pgx/v5"

	"github.com/racekit-go/racekit/resume/trackstore"
)

// Tracks returns a store of the tracks that all of the database's hosts share. Call it once, as each store has copies of its own in memory.
func (db *DB) Tracks() *trackstore.Store { return trackstore.New(trackBytes{db}) }

// trackBytes keeps one copy a key. A key is the hash of its content, so a new copy can only mend the old.
type trackBytes struct{ db *DB }

func (t trackBytes) Save(ctx context.Context, key string, data []byte) error {
	return t.db.exec(ctx, "saving "+key,
		`INSERT INTO racekit.tracks (key, data) VALUES ($1, $2) ON CONFLICT (key) DO UPDATE SET data = excluded.data`, key, data)
}

func (t trackBytes) Load(ctx context.Context, key string) ([][]byte, error) {
	return query(ctx, t.db, "loading "+key, pgx.RowTo[[]byte], `SELECT data FROM racekit.tracks WHERE key = $1`, key)
}
