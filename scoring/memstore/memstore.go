// Package memstore keeps leaderboards and ratings in memory.
package memstore

import (
	"bytes"
	"context"
	"slices"
	"strings"
	"sync"

	"github.com/racekit-go/racekit/scoring"
)

// Keyed is a [scoring.KeyedStore] and a rating.Store. The zero Keyed is empty and ready to use.
// Recording and ranking take logarithmic time.
type Keyed struct {
	mu     sync.RWMutex
	tables map[string]*table // the boards that are not empty
}

// read calls do with a board, if there is one.
func (k *Keyed) read(key string, do func(*table)) {
	k.mu.RLock()
	defer k.mu.RUnlock()
	if t := k.tables[key]; t != nil {
		do(t)
	}
}

// write calls do with a board, which may be new.
func (k *Keyed) write(ctx context.Context, key string, do func(*table)) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	k.mu.Lock()
	defer k.mu.Unlock()
	k.writeLocked(key, do)
	return nil
}

func (k *Keyed) writeLocked(key string, do func(*table)) {
	t := k.tables[key]
	if t == nil {
		t = newTable()
	}
	do(t)
	if len(t.byPlayer) == 0 && len(t.holders) == 0 {
		delete(k.tables, key)
		return
	}
	if k.tables == nil {
		k.tables = map[string]*table{}
	}
	k.tables[key] = t
}

// Update implements [scoring.KeyedStore].
func (k *Keyed) Update(ctx context.Context, key, player string, change func(scoring.Entry, bool) scoring.Change) error {
	return k.write(ctx, key, func(t *table) { t.apply(player, change(t.entry(player))) })
}

// UpdateAll implements rating.Store.
func (k *Keyed) UpdateAll(ctx context.Context, keys, players []string, edit func([]scoring.Change) error) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	k.mu.Lock()
	defer k.mu.Unlock()
	changes := make([]scoring.Change, len(keys))
	for i, key := range keys {
		if t := k.tables[key]; t != nil {
			changes[i].Entry, _ = t.entry(players[i])
			changes[i].Replay = bytes.Clone(t.replays[players[i]])
		}
	}
	if err := edit(changes); err != nil {
		return err
	}
	for i, key := range keys {
		k.writeLocked(key, func(t *table) { t.apply(players[i], changes[i]) })
	}
	return nil
}

// Remove implements [scoring.KeyedStore].
func (k *Keyed) Remove(ctx context.Context, key, player string) error {
	return k.write(ctx, key, func(t *table) { t.remove(player) })
}

// Claim implements [scoring.KeyedStore].
func (k *Keyed) Claim(ctx context.Context, key, player string, prints []uint64) (holders []string, err error) {
	err = k.write(ctx, key, func(t *table) {
		for _, p := range prints {
			if _, held := t.holders[p]; !held {
				t.holders[p] = player
			}
			holders = append(holders, t.holders[p])
		}
	})
	return holders, err
}

// Drop implements [scoring.KeyedStore].
func (k *Keyed) Drop(ctx context.Context, key string) error {
	return k.write(ctx, key, func(t *table) { *t = *newTable() })
}

// Range implements [scoring.KeyedStore].
func (k *Keyed) Range(_ context.Context, key string, skip, count int) (entries []scoring.Entry, _ error) {
	k.read(key, func(t *table) { entries = t.page(skip, count) })
	return entries, nil
}

// Find implements [scoring.KeyedStore].
func (k *Keyed) Find(_ context.Context, key string, players []string) (placings []scoring.Placing, _ error) {
	k.read(key, func(t *table) {
		for _, player := range players {
			if placing, found := t.placing(player); found {
				placings = append(placings, placing)
			}
		}
	})
	return placings, nil
}

// Count implements [scoring.KeyedStore].
func (k *Keyed) Count(_ context.Context, key string) (count int, _ error) {
	k.read(key, func(t *table) { count = len(t.byPlayer) })
	return count, nil
}

// Replay implements [scoring.KeyedStore].
func (k *Keyed) Replay(_ context.Context, key, player string) (replay []byte, _ error) {
	k.read(key, func(t *table) { replay = bytes.Clone(t.replays[player]) })
	return replay, nil
}

// Keys implements [scoring.KeyedStore].
func (k *Keyed) Keys(_ context.Context, prefix string) (keys []string, _ error) {
	k.mu.RLock()
	defer k.mu.RUnlock()
	for key, t := range k.tables {
		if strings.HasPrefix(key, prefix) && len(t.byPlayer) > 0 {
			keys = append(keys, key)
		}
	}
	slices.Sort(keys)
	return keys, nil
}
