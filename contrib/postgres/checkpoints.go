package postgres

import (
	"cmp"
	"context"
	"sync/atomic"

	"github.com/jackc/pgx/v5"

	"github.com/racekit-go/racekit/internal/check"
	"github.com/racekit-go/racekit/resume"
)

// Checkpoints returns the store of one host, which keeps three checkpoints a key. A host restores every room in its
// store, so give each running host a name of its own, and give that name to the process that replaces it.
//
// The first Keys, Save or Delete takes the name for the DB's pool, until that is closed or its process ends. While another
// pool has the name, they give an error that matches [resume.ErrNotOwner]. Load takes nothing, and is never refused.
func (db *DB) Checkpoints(host string) resume.Store {
	return &checkpoints{db: db, host: host, invalid: checkName("the host's name", host)}
}

type checkpoints struct {
	db      *DB
	host    string
	invalid error       // if the name is
	taken   atomic.Bool // and never taken again: once a rival has had the name, this store's rooms are out of date
}

// asHolder takes the name if need be, and runs a statement that calls keep_host.
func (c *checkpoints) asHolder(ctx context.Context, run func() error) error {
	if c.invalid != nil {
		return c.invalid
	}
	if !c.taken.Load() {
		if err := c.db.takeHost(ctx, c.host); err != nil {
			return err
		}
		c.taken.Store(true)
	}
	err := run()
	if code(err) == codeNotHolder {
		return nameInUse(c.host)
	}
	return err
}

// addCheckpoint begins a statement that saves $3 under host $1 and key $2. It leaves out a
// checkpoint that is the same as the newest, so that trying again cannot push out the older ones.
const addCheckpoint = `
	WITH kept AS (
		SELECT number, data FROM racekit.checkpoints WHERE host = $1 AND key = $2 ORDER BY number DESC LIMIT 2
	), added AS (
		INSERT INTO racekit.checkpoints (host, key, data) SELECT $1, $2, $3::bytea
		WHERE $3::bytea IS DISTINCT FROM (SELECT data FROM kept ORDER BY number DESC LIMIT 1) RETURNING 1
	), dropped AS (
		DELETE FROM racekit.checkpoints
		WHERE host = $1 AND key = $2 AND number < (SELECT min(number) FROM kept) AND EXISTS (SELECT FROM added)
	)
	`

func checkKey(key string) error {
	return check.First("postgres", check.Range("the length of the key", len(key), 1, resume.MaxKeyBytes))
}

func (c *checkpoints) Save(ctx context.Context, key string, data []byte) error {
	if err := cmp.Or(c.invalid, checkKey(key)); err != nil {
		return err
	}
	return c.asHolder(ctx, func() error {
		return c.db.exec(ctx, "saving a checkpoint", addCheckpoint+`SELECT racekit.keep_host($1, $4)`, c.host, []byte(key), present(data), c.db.holder)
	})
}

func (c *checkpoints) Load(ctx context.Context, key string) ([][]byte, error) {
	if c.invalid != nil {
		return nil, c.invalid
	}
	return c.db.loadCheckpoints(ctx, c.host, key)
}

func (db *DB) loadCheckpoints(ctx context.Context, host, key string) ([][]byte, error) {
	return query(ctx, db, "loading checkpoints", pgx.RowTo[[]byte],
		`SELECT data FROM racekit.checkpoints WHERE host = $1 AND key = $2 ORDER BY number DESC`, host, []byte(key))
}

// Keys is for the holder alone, since it is a host's first call: a second host is refused before it restores any room.
func (c *checkpoints) Keys(ctx context.Context) (keys []string, err error) {
	err = c.asHolder(ctx, func() error {
		return c.db.transact(ctx, "listing checkpoints", func(ctx context.Context, s session) (err error) {
			if err := s.exec(ctx, `SELECT racekit.keep_host($1, $2)`, c.host, c.db.holder); err != nil {
				return err
			}
			keys, err = collect(ctx, s, bytesToString, `SELECT DISTINCT key FROM racekit.checkpoints WHERE host = $1 ORDER BY key`, c.host)
			return err
		})
	})
	return keys, err
}

func (c *checkpoints) Delete(ctx context.Context, key string) error {
	return c.asHolder(ctx, func() error {
		return c.db.exec(ctx, "deleting checkpoints",
			`WITH dropped AS (DELETE FROM racekit.checkpoints WHERE host = $1 AND key = $2) SELECT racekit.keep_host($1, $3)`,
			c.host, []byte(key), c.db.holder)
	})
}
