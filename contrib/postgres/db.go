package postgres

import (
	"context"
	"regexp"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/racekit-go/racekit/internal/check"
)

const maxNameBytes = 256

var schemaName = regexp.MustCompile(`^[a-z_][a-z0-9_]{0,62}$`)

// DB is racekit's tables in one schema of a database. It and its stores are safe for concurrent use, by any number of processes.
type DB struct {
	pool     *pgxpool.Pool
	schema   string    // quoted
	holder   int64     // stands for the pool in the table of checkpoint names
	renewing sync.Once // from when it first takes a name
}

// Open creates a schema's tables, or brings them up to date. Several processes may do so at once.
// Tables of a later release are refused, with an error that matches sim.ErrVersion. The pool stays yours to close.
func Open(ctx context.Context, pool *pgxpool.Pool, schema string) (*DB, error) {
	if err := check.First("postgres", check.That(pool != nil, "the pool is nil")); err != nil {
		return nil, err
	}
	if !schemaName.MatchString(schema) {
		return nil, check.First("postgres", check.Invalid("the schema is %.70q, and must be 1 to 63 of a-z, 0-9 and _, with no digit first", schema))
	}
	db := &DB{pool: pool, schema: pgx.Identifier{schema}.Sanitize(), holder: holderOf(pool)}
	if err := db.transact(ctx, "opening schema "+schema, db.migrate); err != nil {
		return nil, err
	}
	return db, nil
}

// sql points a statement at the schema.
func (db *DB) sql(statement string) string {
	return strings.ReplaceAll(statement, "racekit.", db.schema+".")
}

// checkName refuses what a text column cannot hold.
func checkName(what, name string) error {
	return check.First("postgres",
		check.Range("the length of "+what, len(name), 1, maxNameBytes),
		check.That(utf8.ValidString(name) && !strings.Contains(name, "\x00"), what+" is not UTF-8, or has a zero byte"),
	)
}

// exec runs a statement that is safe to repeat.
func (db *DB) exec(ctx context.Context, what, statement string, args ...any) error {
	return db.persist(ctx, what, func(ctx context.Context, s session) error { return s.exec(ctx, statement, args...) })
}

// transact runs a transaction that is safe to repeat.
func (db *DB) transact(ctx context.Context, what string, work task) error {
	return db.persist(ctx, what, func(ctx context.Context, s session) error {
		tx, err := s.begin(ctx)
		if err != nil {
			return err
		}
		defer func() { _ = tx.Rollback(ctx) }() // a connection on which this fails is closed
		if err := work(ctx, s); err != nil {
			return err
		}
		return tx.Commit(ctx)
	})
}

// transactOnce runs a transaction that must not be committed twice, so it does not try again after a commit that fails.
func (db *DB) transactOnce(ctx context.Context, what string, work func(context.Context, session) (written bool, err error)) error {
	return db.persist(ctx, what, func(ctx context.Context, s session) error {
		tx, err := s.begin(ctx)
		if err != nil {
			return err
		}
		defer func() { _ = tx.Rollback(ctx) }() // a connection on which this fails is closed
		written, err := work(ctx, s)
		if err != nil || !written {
			return err
		}
		if err := tx.Commit(ctx); err != nil {
			return unsureError{err}
		}
		return nil
	})
}

// query returns the rows of a statement.
func query[T any](ctx context.Context, db *DB, what string, scan pgx.RowToFunc[T], statement string, args ...any) (all []T, err error) {
	err = db.persist(ctx, what, func(ctx context.Context, s session) (err error) {
		all, err = collect(ctx, s, scan, statement, args...)
		return err
	})
	return all, err
}

// bytesToString scans text that is stored as bytes, since it may not be UTF-8.
func bytesToString(row pgx.CollectableRow) (string, error) {
	data, err := pgx.RowTo[[]byte](row)
	return string(data), err
}

// asBytes returns ids as they are stored.
func asBytes(ids []string) [][]byte {
	all := make([][]byte, len(ids))
	for i, id := range ids {
		all[i] = []byte(id)
	}
	return all
}

// present returns data that pgx will not store as NULL.
func present(data []byte) []byte {
	if data == nil {
		return []byte{}
	}
	return data
}
