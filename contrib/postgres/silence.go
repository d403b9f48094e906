package postgres

import (
	"context"
	"errors"
	"sync/atomic"
	"time"

	"github.com/jackc/pgx/v5"
)

// quietTime is how long a try goes unanswered before the server is asked about it, and how long the server then has to reply.
const quietTime = 3 * time.Second

var errSilent = errors.New("the server does not answer")

// watch ends a try whose server has fallen silent. A plain timeout would also end those that are only slow, such as a
// migration or the dropping of a large board, and they would then never succeed. So it asks, on another connection.
type watch struct {
	db      *DB
	timer   *time.Timer
	cancel  context.CancelCauseFunc
	process atomic.Uint32 // the server's process for the try, or zero if that is unknown
}

// watch returns a context that ends with the cause errSilent.
func (db *DB) watch(ctx context.Context) (context.Context, *watch) {
	w := &watch{db: db}
	ctx, w.cancel = context.WithCancelCause(ctx)
	w.timer = time.AfterFunc(quietTime, func() { w.keepAsking(ctx) })
	return ctx, w
}

// follow says which session the try is on.
func (w *watch) follow(s session) {
	if s.direct {
		w.process.Store(s.conn.PgConn().PID())
	}
}

func (w *watch) stop() {
	w.timer.Stop()
	w.cancel(nil)
}

func (w *watch) keepAsking(ctx context.Context) {
	for waited := quietTime; w.serverIsAtWork(ctx, waited < patience); waited += quietTime {
		select {
		case <-ctx.Done():
			return
		case <-time.After(quietTime):
		}
	}
	w.cancel(errSilent)
}

// serverIsAtWork reports whether the server replies, and still has the try's process. That may be idle
// only while a large value could be on its way: after that, the path to it has been lost.
func (w *watch) serverIsAtWork(ctx context.Context, mayBeIdle bool) bool {
	ctx, cancel := context.WithTimeout(ctx, quietTime)
	defer cancel()
	config := w.db.pool.Config()
	if config.BeforeConnect != nil && config.BeforeConnect(ctx, config.ConnConfig) != nil {
		return mayBeIdle
	}
	conn, err := pgx.ConnectConfig(ctx, config.ConnConfig) // not from the pool, which may be full of tries that wait
	if err != nil {
		return code(err) != "" // a refusal is a reply
	}
	defer conn.Close(ctx)
	var atWork bool
	err = conn.QueryRow(ctx, `SELECT $1::bigint = 0 OR EXISTS (SELECT FROM pg_stat_activity WHERE pid = $1 AND ($2 OR state IS DISTINCT FROM 'idle'))`,
		pgx.QueryExecModeExec, w.process.Load(), mayBeIdle).Scan(&atWork)
	return atWork || code(err) != ""
}
