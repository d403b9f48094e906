package postgres

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"regexp"
	"time"

	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgxpool"
)

const (
	// patience is how long a call keeps trying a database that is away.
	patience              = 10 * time.Second
	firstPause, longPause = 5 * time.Millisecond, 250 * time.Millisecond

	codeReadOnly = "25006" // from a primary that has become a standby
	codePooler   = "08P01" // PgBouncer's, for whatever goes wrong
)

// lastingPoolerRefusal matches what PgBouncer says of a mistake in the settings, which only its words tell from an outage.
var lastingPoolerRefusal = regexp.MustCompile(
	`authentication failed|login rejected|no such (user|database)|does not exist|not allowed|unsupported|SSL required|wrong password`)

// unsureError is a failure after which the work may have been done, and must not be done twice.
type unsureError struct{ error }

func (e unsureError) Unwrap() error { return e.error }

// code returns the SQLSTATE of an error, or "" if the server did not send it.
func code(err error) string {
	var refusal *pgconn.PgError
	if errors.As(err, &refusal) {
		return refusal.Code
	}
	return ""
}

// passing reports whether the same work may succeed in a moment.
func passing(err error) bool {
	var refusal *pgconn.PgError
	switch {
	case errors.As(err, new(unsureError)):
		return false
	case errors.As(err, &refusal):
		return passingRefusal(refusal)
	case errors.Is(err, pgconn.ErrReadOnlyConnection), errors.Is(err, pgconn.ErrStandbyConnection): // no host is the primary yet
		return true
	case errors.Is(err, errSilent), errors.Is(err, io.EOF), errors.Is(err, io.ErrUnexpectedEOF):
		return true
	}
	return errors.As(err, new(net.Error)) || pgconn.SafeToRetry(err)
}

func passingRefusal(refusal *pgconn.PgError) bool {
	switch refusal.Code {
	case "57P01", "57P02", "57P03", codeReadOnly: // stopping, crashed, starting, demoted
		return true
	case "08000", "08003", "08006", "25P03", "57P05": // the connection was lost, or ended for being idle
		return true
	case "40001", "40P01", "53300": // a conflict, a deadlock, too many connections
		return true
	case codePooler:
		return !lastingPoolerRefusal.MatchString(refusal.Message)
	}
	return false
}

// persist repeats work that fails for a passing reason.
func (db *DB) persist(ctx context.Context, what string, work task) error {
	deadline := time.Now().Add(patience)
	for pause := firstPause; ; pause = min(2*pause, longPause) {
		err := db.try(ctx, deadline, work)
		if err == nil {
			return nil
		}
		if !passing(err) || ctx.Err() != nil || time.Until(deadline) < longPause+pause {
			return fmt.Errorf("postgres: %s: %w", what, err)
		}
		select {
		case <-ctx.Done():
			return fmt.Errorf("postgres: %s: %w, after: %w", what, ctx.Err(), err)
		case <-time.After(pause):
		}
	}
}

// try does work once, if it gets a connection by the deadline.
func (db *DB) try(ctx context.Context, deadline time.Time, work task) error {
	conn, err := db.acquire(ctx, deadline)
	if err != nil {
		return err
	}
	defer conn.Release()
	watched, watch := db.watch(ctx)
	defer watch.stop()
	s, err := db.newSession(watched, conn.Conn())
	if err == nil {
		watch.follow(s)
		err = work(watched, s)
	}
	if err == nil {
		return nil
	}
	silent := errors.Is(context.Cause(watched), errSilent)
	if silent || code(err) == codeReadOnly {
		db.pool.Reset() // its other connections lead to the same server, and new ones may find the primary
	}
	switch {
	case silent && errors.As(err, new(unsureError)):
		return unsureError{errSilent}
	case silent:
		return errSilent
	}
	return err
}

// acquire bounds the wait for a connection, since pgx gives a new one two minutes, and the ping of an idle one for ever.
func (db *DB) acquire(ctx context.Context, deadline time.Time) (*pgxpool.Conn, error) {
	brief, cancel := context.WithTimeout(ctx, min(quietTime, time.Until(deadline)))
	defer cancel()
	conn, err := db.pool.Acquire(brief)
	if err == nil || brief.Err() == nil || ctx.Err() != nil {
		return conn, err
	}
	if db.pool.Stat().IdleConns() > 0 { // so the pool is not merely busy
		db.pool.Reset()
	}
	return nil, fmt.Errorf("%w, or all of the pool's connections are in use", errSilent)
}
