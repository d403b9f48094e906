package boltstore

import (
	"bytes"
	"context"
	"encoding/binary"

	"github.com/racekit-go/racekit/scoring"
)

// read and write may call do twice, if the file needs repair.
func (s *Store) read(key string, do func(board)) error {
	return s.transact(false, func(t *transaction) { do(t.board(key)) })
}

func (s *Store) write(key string, do func(board)) error {
	return s.transact(true, func(t *transaction) { do(t.board(key)) })
}

// inTurn runs one write at a time, unless ctx is done by its turn.
func (s *Store) inTurn(ctx context.Context, write func() error) error {
	s.writing.Lock()
	defer s.writing.Unlock()
	if err := ctx.Err(); err != nil {
		return err
	}
	return write()
}

// Update implements [scoring.KeyedStore].
func (s *Store) Update(ctx context.Context, key, player string, change func(scoring.Entry, bool) scoring.Change) error {
	return s.inTurn(ctx, func() error {
		var old scoring.Entry
		var found bool
		if err := s.read(key, func(b board) { old, found = b.entry(player) }); err != nil {
			return err
		}
		c := change(old, found) // outside any transaction, where a panic would be taken for damage
		if !c.Write {
			return nil
		}
		return s.write(key, func(b board) { b.apply(player, c) })
	})
}

// UpdateAll implements rating.Store.
func (s *Store) UpdateAll(ctx context.Context, keys, players []string, edit func([]scoring.Change) error) error {
	return s.inTurn(ctx, func() error {
		changes := make([]scoring.Change, len(keys))
		if err := s.transact(false, func(t *transaction) {
			for i, key := range keys {
				b := t.board(key)
				changes[i].Entry, _ = b.entry(players[i])
				changes[i].Replay = bytes.Clone(b.replays().get([]byte(players[i])))
			}
		}); err != nil {
			return err
		}
		if err := edit(changes); err != nil {
			return err
		}
		return s.transact(true, func(t *transaction) {
			for i, key := range keys {
				t.board(key).apply(players[i], changes[i])
			}
		})
	})
}

// Remove implements [scoring.KeyedStore].
func (s *Store) Remove(ctx context.Context, key, player string) error {
	return s.inTurn(ctx, func() error {
		return s.write(key, func(b board) { b.remove(player) })
	})
}

// Claim implements [scoring.KeyedStore].
func (s *Store) Claim(ctx context.Context, key, player string, prints []uint64) ([]string, error) {
	holders := make([]string, len(prints))
	err := s.inTurn(ctx, func() error {
		return s.write(key, func(b board) {
			for i, p := range prints {
				name := binary.BigEndian.AppendUint64(nil, p)
				holder := b.claims().get(name)
				if holder == nil {
					holder = []byte(player)
					b.claims().put(name, holder)
				}
				holders[i] = string(holder)
			}
		})
	})
	return unlessFailed(holders, err)
}

// Drop implements [scoring.KeyedStore].
func (s *Store) Drop(ctx context.Context, key string) error {
	return s.inTurn(ctx, func() error {
		return s.write(key, func(b board) {
			for _, name := range rowBuckets {
				b.table(name, b.prefix).clear()
			}
		})
	})
}

// Range implements [scoring.KeyedStore].
func (s *Store) Range(_ context.Context, key string, skip, count int) (entries []scoring.Entry, err error) {
	err = s.read(key, func(b board) {
		entries = nil
		b.ladder().each(max(skip, 0), count, func(place, data []byte) {
			entries = append(entries, b.decode(playerAt(place), data))
		})
	})
	return unlessFailed(entries, err)
}

// Find implements [scoring.KeyedStore].
func (s *Store) Find(_ context.Context, key string, players []string) (placings []scoring.Placing, err error) {
	err = s.read(key, func(b board) {
		placings = nil
		for _, player := range players {
			if entry, found := b.entry(player); found {
				_, before := b.ladder().approach(placeOf(entry))
				placings = append(placings, scoring.Placing{Rank: before + 1, Entry: entry})
			}
		}
	})
	return unlessFailed(placings, err)
}

// Count implements [scoring.KeyedStore].
func (s *Store) Count(_ context.Context, key string) (count int, err error) {
	err = s.read(key, func(b board) { count = b.ladder().len() })
	return unlessFailed(count, err)
}

// Replay implements [scoring.KeyedStore].
func (s *Store) Replay(_ context.Context, key, player string) (replay []byte, err error) {
	err = s.read(key, func(b board) { replay = bytes.Clone(b.replays().get([]byte(player))) })
	return unlessFailed(replay, err)
}

// Keys implements [scoring.KeyedStore].
func (s *Store) Keys(_ context.Context, prefix string) (keys []string, err error) {
	err = s.transact(false, func(t *transaction) { keys = t.keys(prefix) })
	return unlessFailed(keys, err)
}

// unlessFailed withholds what a failed transaction read.
func unlessFailed[T any](value T, err error) (T, error) {
	if err != nil {
		var none T
		return none, err
	}
	return value, nil
}
