// Package memstore keeps a leaderboard in memory.
package memstore

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"sync"

	"github.com/racekit-go/racekit/scoring"
	"github.com/racekit-go/racekit/sim"
)

// Store is a [scoring.Store]. The zero Store is empty and ready to use.
type Store struct {
	mu   sync.RWMutex
	days map[sim.Day]*table
}

// table is one day. Moving an entry shifts a pointer for each that it passes,
// which takes microseconds for 100,000 of them.
type table struct {
	order    []*scoring.Entry
	byPlayer map[string]*scoring.Entry
}

func compare(a, b *scoring.Entry) int { return scoring.CompareEntries(*a, *b) }

func (t *table) index(e *scoring.Entry) int {
	i, _ := slices.BinarySearchFunc(t.order, e, compare)
	return i
}

// Load replaces a day's entries with the given ones, which are of different players and in any order.
func (s *Store) Load(day sim.Day, entries []scoring.Entry) {
	t := &table{byPlayer: make(map[string]*scoring.Entry, len(entries))}
	for _, e := range entries {
		t.byPlayer[e.Player] = &e
	}
	t.order = slices.SortedFunc(maps.Values(t.byPlayer), compare)
	s.mu.Lock()
	defer s.mu.Unlock()
	if delete(s.days, day); len(entries) > 0 {
		s.put(day, t)
	}
}

func (s *Store) put(day sim.Day, t *table) {
	if s.days == nil {
		s.days = map[sim.Day]*table{}
	}
	s.days[day] = t
}

// Update implements [scoring.Store].
func (s *Store) Update(ctx context.Context, day sim.Day, player string, change func(scoring.Entry, bool) (scoring.Entry, bool)) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	t := s.days[day]
	if t == nil {
		t = &table{byPlayer: map[string]*scoring.Entry{}}
	}
	var old scoring.Entry
	held, found := t.byPlayer[player]
	if found {
		old = *held
	}
	entry, keep := change(old, found)
	if !keep {
		return nil
	}
	if found {
		i := t.index(held)
		t.order = slices.Delete(t.order, i, i+1)
	}
	t.order, t.byPlayer[player] = slices.Insert(t.order, t.index(&entry), &entry), &entry
	s.put(day, t)
	return nil
}

// Range implements [scoring.Store].
func (s *Store) Range(_ context.Context, day sim.Day, skip, count int) ([]scoring.Entry, error) {
	s.mu.RLock()
	defer s.mu.RUnlock()
	t := s.days[day]
	if t == nil {
		return nil, nil
	}
	rest := t.order[min(max(skip, 0), len(t.order)):]
	entries := make([]scoring.Entry, min(max(count, 0), len(rest)))
	for i := range entries {
		entries[i] = *rest[i]
	}
	return entries, nil
}

// Find implements [scoring.Store].
func (s *Store) Find(_ context.Context, day sim.Day, player string) (scoring.Placing, error) {
	s.mu.RLock()
	defer s.mu.RUnlock()
	if t := s.days[day]; t != nil && t.byPlayer[player] != nil {
		return scoring.Placing{Rank: t.index(t.byPlayer[player]) + 1, Entry: *t.byPlayer[player]}, nil
	}
	return scoring.Placing{}, fmt.Errorf("scoring: %w", scoring.ErrNoEntry)
}

// Days implements [scoring.Store].
func (s *Store) Days(context.Context) ([]sim.Day, error) {
	s.mu.RLock()
	defer s.mu.RUnlock()
	return slices.Sorted(maps.Keys(s.days)), nil
}
