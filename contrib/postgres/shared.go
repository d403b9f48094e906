package postgres

import (
	"context"
	"fmt"
	"sync/atomic"

	"github.com/jackc/pgx/v5"

	"github.com/racekit-go/racekit/resume"
)

// sharedName is what shared checkpoints are stored under. No host can have it as its name.
const sharedName = ""

// SharedCheckpoints returns a store that any number of hosts share, with no names. Each room belongs to the pool that
// saved it first. Once that pool is closed, or its process has ended or been unheard for 5 s, another host may take the room.
func (db *DB) SharedCheckpoints() resume.SharedStore { return &sharedCheckpoints{db: db} }

type sharedCheckpoints struct {
	db       *DB
	enrolled atomic.Bool
}

// asOwner has the pool show that it is alive from now on, and runs a statement that may call keep_key.
func (c *sharedCheckpoints) asOwner(ctx context.Context, key string, run func() error) error {
	if !c.enrolled.Load() {
		if err := c.db.takeHost(ctx, fmt.Sprint(sharerPrefix, c.db.holder)); err != nil {
			return err
		}
		if err := c.db.exec(ctx, "forgetting hosts that have gone", forgetSharers, sharerPrefix+"%"); err != nil {
			return err
		}
		c.enrolled.Store(true)
	}
	err := run()
	if code(err) == codeNotHolder {
		return fmt.Errorf("postgres: room %q: %w", key, resume.ErrNotOwner)
	}
	return err
}

// A pool that shares checkpoints holds a name of its own, only to be seen by.
const (
	sharerPrefix  = "shared by "
	forgetSharers = `DELETE FROM racekit.hosts WHERE host LIKE $1 AND seen < now() - interval '30 days'`
)

func (c *sharedCheckpoints) Save(ctx context.Context, key string, data []byte) error {
	if err := checkKey(key); err != nil {
		return err
	}
	return c.asOwner(ctx, key, func() error {
		return c.db.exec(ctx, "saving a checkpoint", addCheckpoint+`SELECT racekit.keep_key($2, $4)`, sharedName, []byte(key), present(data), c.db.holder)
	})
}

func (c *sharedCheckpoints) Load(ctx context.Context, key string) ([][]byte, error) {
	return c.db.loadCheckpoints(ctx, sharedName, key)
}

func (c *sharedCheckpoints) Keys(ctx context.Context) (keys []string, err error) {
	err = c.asOwner(ctx, "", func() error {
		keys, err = query(ctx, c.db, "listing checkpoints", bytesToString, `SELECT key FROM racekit.owners WHERE holder = $1 ORDER BY key`, c.db.holder)
		return err
	})
	return keys, err
}

func (c *sharedCheckpoints) Delete(ctx context.Context, key string) error {
	return c.asOwner(ctx, key, func() error {
		return c.db.exec(ctx, "deleting checkpoints", `SELECT racekit.drop_key($1, $2)`, []byte(key), c.db.holder)
	})
}

func (c *sharedCheckpoints) Abandoned(ctx context.Context) ([]string, error) {
	return query(ctx, c.db, "listing abandoned rooms", bytesToString, `
		WITH holders AS MATERIALIZED (SELECT DISTINCT holder FROM racekit.owners WHERE holder <> $1)
		SELECT key FROM racekit.owners WHERE holder IN (SELECT holder FROM holders WHERE racekit.has_gone(holder, $2)) ORDER BY key`,
		c.db.holder, lease)
}

func (c *sharedCheckpoints) Take(ctx context.Context, key string) (taken bool, err error) {
	err = c.asOwner(ctx, key, func() error {
		return c.db.transact(ctx, "taking a room", func(ctx context.Context, s session) error {
			now, err := collect(ctx, s, pgx.RowTo[bool], `SELECT racekit.take_key($1, $2, $3)`, []byte(key), c.db.holder, lease)
			taken = taken || err == nil && now[0] // as an earlier try's commit may have been made, though it failed
			return err
		})
	})
	return taken && err == nil, err
}
