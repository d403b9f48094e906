package postgres

import (
	"context"

	"github.com/jackc/pgx/v5"
)

// session is a connection from the pool, which points statements at the schema and sends them in a way that its path can carry.
type session struct {
	db   *DB
	conn *pgx.Conn
	// direct is whether the connection has one server process for its whole life. Behind a pooler such as PgBouncer, each
	// transaction may get another, so nothing can be left there: no prepared statement, and no lock.
	direct bool
}

// task is one try at some work. Its context ends if the server falls silent.
type task func(context.Context, session) error

// directKey is where a connection keeps [session.direct].
const directKey = "racekit.direct"

// newSession finds out whether a connection is direct, unless it knows. A pooler gives its client a process id of its own making.
func (db *DB) newSession(ctx context.Context, conn *pgx.Conn) (session, error) {
	notes := conn.PgConn().CustomData()
	direct, known := notes[directKey].(bool)
	if !known {
		var process uint32
		if err := conn.QueryRow(ctx, `SELECT pg_backend_pid()`, pgx.QueryExecModeExec).Scan(&process); err != nil {
			return session{}, err
		}
		direct = process == conn.PgConn().PID()
		notes[directKey] = direct
	}
	return session{db, conn, direct}, nil
}

// begin sets the isolation that the locks are designed for, whatever the database's default.
// Its timeout frees the locks of a process that has frozen.
func (s session) begin(ctx context.Context) (pgx.Tx, error) {
	return s.conn.BeginTx(ctx, pgx.TxOptions{
		BeginQuery: `BEGIN ISOLATION LEVEL READ COMMITTED; SET LOCAL idle_in_transaction_session_timeout = '10s'`,
	})
}

// withMode keeps pgx from preparing a statement behind a pooler.
func (s session) withMode(args []any) []any {
	if s.direct {
		return args
	}
	return append([]any{pgx.QueryExecModeExec}, args...)
}

func (s session) exec(ctx context.Context, statement string, args ...any) error {
	_, err := s.conn.Exec(ctx, s.db.sql(statement), s.withMode(args)...)
	return err
}

func (s session) row(ctx context.Context, statement string, args ...any) pgx.Row {
	return s.conn.QueryRow(ctx, s.db.sql(statement), s.withMode(args)...)
}

// collect returns the rows of a statement, or nil if it has none.
func collect[T any](ctx context.Context, s session, scan pgx.RowToFunc[T], statement string, args ...any) ([]T, error) {
	rows, err := s.conn.Query(ctx, s.db.sql(statement), s.withMode(args)...)
	if err != nil {
		return nil, err
	}
	return pgx.AppendRows([]T(nil), rows, scan)
}
