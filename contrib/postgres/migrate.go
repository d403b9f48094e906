package postgres

import (
	"context"
	_ "embed" // for the schema
	"fmt"

	"github.com/racekit-go/racekit/internal/check"
	"github.com/racekit-go/racekit/sim"
)

//go:embed schema/1.sql
var firstSchema string

//go:embed schema/2.sql
var secondSchema string

// migrations take a schema from each version to the next. The table of the same name has a row for each that was applied.
var migrations = []string{firstSchema, secondSchema}

// migrate changes nothing in a schema that is up to date, so that needs no right to create.
func (db *DB) migrate(ctx context.Context, s session) error {
	if err := s.exec(ctx, `SELECT pg_advisory_xact_lock(hashtextextended($1, 0))`, "racekit migration "+db.schema); err != nil {
		return err
	}
	applied, err := db.prepare(ctx, s)
	if err != nil {
		return err
	}
	if applied > len(migrations) {
		return fmt.Errorf("it is at version %d, and this release knows up to %d: %w", applied, len(migrations), sim.ErrVersion)
	}
	for applied < len(migrations) {
		if err := s.exec(ctx, migrations[applied]); err != nil {
			return fmt.Errorf("migrating to version %d: %w", applied+1, err)
		}
		if err := s.exec(ctx, `INSERT INTO racekit.migrations (version) VALUES ($1)`, applied+1); err != nil {
			return err
		}
		applied++
	}
	return nil
}

// prepare makes the schema and its table of migrations if they are missing, and returns its version.
func (db *DB) prepare(ctx context.Context, s session) (version int, err error) {
	var encoding string
	var hasSchema, hasTable bool
	// These read the catalogue's tables, since its caches may be from before the wait for the lock.
	if err := s.row(ctx, `
		WITH ours AS (SELECT oid FROM pg_namespace WHERE '"' || nspname || '"' = $1)
		SELECT current_setting('server_encoding'), EXISTS (SELECT FROM ours),
			EXISTS (SELECT FROM pg_class WHERE relnamespace = (SELECT oid FROM ours) AND relname = 'migrations')`,
		db.schema).Scan(&encoding, &hasSchema, &hasTable); err != nil {
		return 0, err
	}
	if encoding != "UTF8" {
		return 0, check.Invalid("the database's encoding is %s, and players' names need UTF8", encoding)
	}
	if !hasSchema {
		if err := s.exec(ctx, `CREATE SCHEMA `+db.schema); err != nil {
			return 0, err
		}
	}
	if !hasTable {
		return 0, s.exec(ctx, `CREATE TABLE racekit.migrations (version integer PRIMARY KEY, applied timestamptz NOT NULL DEFAULT now())`)
	}
	err = s.row(ctx, `SELECT coalesce(max(version), 0) FROM racekit.migrations`).Scan(&version)
	return version, err
}
