package postgres

import (
	"context"

	"github.com/jackc/pgx/v5"

	"github.com/racekit-go/racekit/scoring"
	"github.com/racekit-go/racekit/scoring/rating"
)

// Ratings returns the boards of [DB.Keyed] as the store of a [rating.Ladder].
//
// If the connection is lost as a match commits, Record returns the error. Recording the match again is harmless.
func (db *DB) Ratings() rating.Store { return keyed{db} }

// UpdateAll has its boards to itself. Locks on entries alone would let two calls take the same spans in opposite orders.
func (k keyed) UpdateAll(ctx context.Context, keys, players []string, edit func([]scoring.Change) error) error {
	var crowded map[string]bool
	err := k.db.transactOnce(ctx, "changing entries together", func(ctx context.Context, s session) (written bool, err error) {
		crowded = map[string]bool{}
		if err := s.exec(ctx, `SELECT racekit.take_boards($1)`, keys); err != nil {
			return false, err
		}
		changes, err := readEntries(ctx, s, keys, players)
		if err != nil {
			return false, err
		}
		if err := edit(changes); err != nil {
			return false, err
		}
		for i, c := range changes {
			if !c.Write {
				continue
			}
			full, err := writeEntry(ctx, s, keys[i], players[i], c)
			if err != nil {
				return false, err
			}
			written = true
			if full {
				crowded[keys[i]] = true
			}
		}
		return written, nil
	})
	if err != nil {
		return err
	}
	for key := range crowded {
		k.recut(ctx, key)
	}
	return nil
}

// readEntries returns a Change that writes nothing for each pair of a key and a player, with any entry and replay.
func readEntries(ctx context.Context, s session, keys, players []string) ([]scoring.Change, error) {
	changes := make([]scoring.Change, len(keys))
	scan := func(row pgx.CollectableRow) (turn int, err error) {
		var replay []byte
		entry, err := scanEntry(row, &replay, &turn)
		if err == nil {
			changes[turn-1] = scoring.Change{Entry: entry, Replay: replay}
		}
		return turn, err
	}
	_, err := collect(ctx, s, scan, `
		SELECT `+entryColumns+`, replay, turn FROM unnest($1::text[], $2::bytea[]) WITH ORDINALITY asked (key, id, turn),
			LATERAL (SELECT * FROM racekit.entries WHERE board = key AND player = id LIMIT 1) e`, keys, asBytes(players))
	return changes, err
}
