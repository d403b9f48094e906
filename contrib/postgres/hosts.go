package postgres

import (
	"context"
	"errors"
	"fmt"
	"hash/maphash"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/jackc/puddle/v2"

	"github.com/racekit-go/racekit/resume"
)

// A checkpoint name is held by a row of the table hosts, which every write locks and checks. A rival may take the row when
// the holder's advisory lock has gone with its sessions. That lock cannot be had behind a pooler, and outlives a lost machine,
// so the row is also a lease, which the holder renews.
const (
	renewal    = time.Second
	lease      = 5 * time.Second
	rivalPause = 50 * time.Millisecond

	codeNotHolder = "RK001" // raised by keep_host, keep_key and take_key
)

var processSeed = maphash.MakeSeed()

// holderOf returns a number that is the same for every DB on a pool, and differs between pools and between processes.
func holderOf(pool *pgxpool.Pool) int64 { return int64(maphash.Comparable(processSeed, pool)) }

func nameInUse(host string) error {
	return fmt.Errorf("postgres: the checkpoint name %q is in use: %w", host, resume.ErrNotOwner)
}

// takeHost waits until a name's holder has gone, or has shown that it is alive. A process that has just been killed
// may have one renewal still on its way, so that takes two.
func (db *DB) takeHost(ctx context.Context, host string) error {
	var lastSeen time.Time
	for sightings := 0; sightings <= 2; {
		var seen *time.Time
		err := db.transact(ctx, "taking the checkpoint name "+host, func(ctx context.Context, s session) error {
			return s.row(ctx, `SELECT racekit.take_host($1, $2, $3, $4)`, host, db.holder, s.direct, lease).Scan(&seen)
		})
		if err != nil {
			return err
		}
		if seen == nil {
			db.renewing.Do(func() { go db.keepRenewing(context.WithoutCancel(ctx)) })
			return nil
		}
		if !seen.Equal(lastSeen) {
			lastSeen = *seen
			sightings++
		}
		select {
		case <-ctx.Done():
			return fmt.Errorf("postgres: waiting for the holder of the checkpoint name %q: %w", host, ctx.Err())
		case <-time.After(rivalPause):
		}
	}
	return nameInUse(host)
}

// keepRenewing holds the pool's names until it is closed. A failure is left for the stores' own calls to report.
func (db *DB) keepRenewing(ctx context.Context) {
	renew := func(ctx context.Context, s session) error {
		return s.exec(ctx, `SELECT racekit.renew_hosts($1, $2)`, db.holder, s.direct)
	}
	for range time.Tick(renewal) {
		if err := db.persist(ctx, "renewing checkpoint names", renew); errors.Is(err, puddle.ErrClosedPool) {
			return
		}
	}
}
