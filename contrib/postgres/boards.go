package postgres

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/racekit-go/racekit/scoring"
	"github.com/racekit-go/racekit/sim"
)

// Keyed returns the store of the leaderboards. [scoring.Boards.Daily] makes a daily board's store from it.
//
// If the connection is lost as an Update commits, it returns the error and does not try again, since the
// change may have been made. Recording a result again is harmless.
func (db *DB) Keyed() scoring.KeyedStore { return keyed{db} }

type keyed struct{ db *DB }

const entryColumns = `player, name, day, points, time_ns, at_ms, estimated`

// scanEntry reads entryColumns, and then any others.
func scanEntry(row pgx.Row, others ...any) (e scoring.Entry, err error) {
	var player []byte
	var day int32
	var nanoseconds, at int64
	err = row.Scan(append([]any{&player, &e.Name, &day, &e.Points, &nanoseconds, &at, &e.Estimated}, others...)...)
	e.Player = string(player)
	e.Day = sim.Day(day)
	e.Time = time.Duration(nanoseconds)
	e.At = time.UnixMilli(at).UTC()
	return e, err
}

func about(key string) string { return fmt.Sprintf("board %q", key) }

func (k keyed) Update(ctx context.Context, key, player string, change func(scoring.Entry, bool) scoring.Change) error {
	var crowded bool
	err := k.db.transactOnce(ctx, about(key), func(ctx context.Context, s session) (written bool, err error) {
		crowded = false
		old, found, err := lockEntry(ctx, s, key, player)
		if err != nil {
			return false, err
		}
		c := change(old, found)
		if c.Write {
			crowded, err = writeEntry(ctx, s, key, player, c)
		}
		return c.Write, err
	})
	if err == nil && crowded {
		k.recut(ctx, key)
	}
	return err
}

// recut divides a board's crowded spans. Every entry is safe and every rank is right even if it fails.
// The span's next writer tries again.
func (k keyed) recut(ctx context.Context, key string) {
	_ = k.db.transact(ctx, about(key), func(ctx context.Context, s session) error {
		return s.exec(ctx, `SELECT racekit.recut($1)`, key)
	})
}

// lockEntry has a player's entry to itself until the transaction ends, whether or not there is one yet, and returns it.
func lockEntry(ctx context.Context, s session, key, player string) (old scoring.Entry, found bool, err error) {
	old, err = scanEntry(s.row(ctx, `SELECT `+entryColumns+` FROM racekit.lock_entry($1, $2)`, key, []byte(player)))
	if errors.Is(err, pgx.ErrNoRows) {
		return scoring.Entry{}, false, nil
	}
	return old, err == nil, err
}

// writeEntry makes a change, and reports whether the entry's span is now due to be divided.
func writeEntry(ctx context.Context, s session, key, player string, c scoring.Change) (crowded bool, err error) {
	if c.KeepReplay || len(c.Replay) == 0 {
		c.Replay = nil
	}
	e := c.Entry
	err = s.row(ctx, `
		INSERT INTO racekit.entries AS e (board, `+entryColumns+`, replay) VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9)
		ON CONFLICT (player, board) DO UPDATE SET name = $3, day = $4, points = $5, time_ns = $6, at_ms = $7, estimated = $8,
			replay = CASE WHEN $10 THEN e.replay ELSE excluded.replay END
		RETURNING coalesce((
			SELECT size >= 2 * racekit.span_size() FROM racekit.spans
			WHERE board = $1 AND start <= e.place ORDER BY start DESC LIMIT 1), false)`,
		key, []byte(player), e.Name, int32(e.Day), e.Points, int64(e.Time), e.At.UnixMilli(), e.Estimated, c.Replay, c.KeepReplay).Scan(&crowded)
	return crowded, err
}

func (k keyed) Remove(ctx context.Context, key, player string) error {
	return k.db.transact(ctx, about(key), func(ctx context.Context, s session) error {
		if _, found, err := lockEntry(ctx, s, key, player); !found {
			return err
		}
		return s.exec(ctx, `DELETE FROM racekit.entries WHERE board = $1 AND player = $2`, key, []byte(player))
	})
}

// Claim takes the prints in order, so that rivals wait for each other and cannot deadlock.
func (k keyed) Claim(ctx context.Context, key, player string, prints []uint64) (holders []string, err error) {
	signed := make([]int64, len(prints))
	for i, p := range prints {
		signed[i] = int64(p)
	}
	err = k.db.transact(ctx, about(key), func(ctx context.Context, s session) error {
		err := s.exec(ctx, `
			INSERT INTO racekit.claims (board, print, player)
			SELECT $1, print, $2 FROM racekit.share_board($1), unnest($3::bigint[]) print ORDER BY print
			ON CONFLICT DO NOTHING`, key, []byte(player), signed)
		if err != nil {
			return err
		}
		holders, err = collect(ctx, s, bytesToString, `
			SELECT (SELECT player FROM racekit.claims c WHERE board = $1 AND c.print = asked.print)
			FROM unnest($2::bigint[]) WITH ORDINALITY asked (print, turn) ORDER BY turn`, key, signed)
		return err
	})
	if err != nil {
		return nil, err
	}
	return holders, nil
}

// Drop deletes the spans first, which spares the counting of each entry out of its span.
func (k keyed) Drop(ctx context.Context, key string) error {
	return k.db.transact(ctx, about(key), func(ctx context.Context, s session) error {
		for _, statement := range []string{
			`SELECT racekit.take_board($1)`,
			`DELETE FROM racekit.spans WHERE board = $1`,
			`DELETE FROM racekit.entries WHERE board = $1 AND place >= ''`,
			`DELETE FROM racekit.claims WHERE board = $1`,
		} {
			if err := s.exec(ctx, statement, key); err != nil {
				return err
			}
		}
		return nil
	})
}

// Range skips whole spans by their counts, and the rest in the index alone.
func (k keyed) Range(ctx context.Context, key string, skip, count int) ([]scoring.Entry, error) {
	scan := func(row pgx.CollectableRow) (scoring.Entry, error) { return scanEntry(row) }
	return query(ctx, k.db, about(key), scan, `
		WITH span AS (
			SELECT start, $2::bigint - (through - size) AS skip
			FROM (SELECT start, size, sum(size) OVER (ORDER BY start ROWS UNBOUNDED PRECEDING)::bigint AS through FROM racekit.spans WHERE board = $1) spans
			WHERE through > $2::bigint ORDER BY start LIMIT 1
		), first AS (
			SELECT place FROM racekit.entries WHERE board = $1 AND place >= (SELECT start FROM span)
			ORDER BY place OFFSET (SELECT skip FROM span) LIMIT 1
		)
		SELECT `+entryColumns+` FROM racekit.entries WHERE board = $1 AND place >= (SELECT place FROM first) ORDER BY place LIMIT $3`,
		key, max(skip, 0), max(count, 0))
}

func (k keyed) Find(ctx context.Context, key string, players []string) ([]scoring.Placing, error) {
	scan := func(row pgx.CollectableRow) (p scoring.Placing, err error) {
		entry, err := scanEntry(row, &p.Rank)
		p.Entry = entry
		return p, err
	}
	return query(ctx, k.db, about(key), scan, `
		SELECT `+entryColumns+`, 1
			+ (SELECT coalesce(sum(size), 0)::bigint FROM racekit.spans WHERE board = $1 AND start < span.start)
			+ (SELECT count(*) FROM racekit.entries WHERE board = $1 AND place >= span.start AND place < e.place)
		FROM racekit.entries e,
			LATERAL (SELECT start FROM racekit.spans WHERE board = $1 AND start <= e.place ORDER BY start DESC LIMIT 1) span
		WHERE board = $1 AND player = ANY($2)`, key, asBytes(players))
}

func (k keyed) Count(ctx context.Context, key string) (int, error) {
	counts, err := query(ctx, k.db, about(key), pgx.RowTo[int], `SELECT coalesce(sum(size), 0)::bigint FROM racekit.spans WHERE board = $1`, key)
	if err != nil {
		return 0, err
	}
	return counts[0], nil
}

func (k keyed) Replay(ctx context.Context, key, player string) ([]byte, error) {
	replays, err := query(ctx, k.db, about(key), pgx.RowTo[[]byte], `SELECT replay FROM racekit.entries WHERE board = $1 AND player = $2`, key, []byte(player))
	if len(replays) == 0 {
		return nil, err
	}
	return replays[0], nil
}

func (k keyed) Keys(ctx context.Context, prefix string) ([]string, error) {
	return query(ctx, k.db, "listing boards", pgx.RowTo[string],
		`SELECT DISTINCT board FROM racekit.spans WHERE board >= $1 AND starts_with(board, $1) AND size > 0 ORDER BY board`, prefix)
}
