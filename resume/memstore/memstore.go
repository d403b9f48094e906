// Package memstore keeps checkpoints in memory.
package memstore

import (
	"bytes"
	"context"
	"maps"
	"slices"
	"sync"

	"github.com/racekit-go/racekit/internal/check"
	"github.com/racekit-go/racekit/resume"
)

const kept = 3

// Store is a [resume.Store] that keeps three checkpoints a key. The zero Store is empty and ready to use.
type Store struct {
	mu    sync.Mutex
	saves map[string][][]byte
}

// Save implements [resume.Store].
func (s *Store) Save(_ context.Context, key string, data []byte) error {
	if err := check.First("memstore", check.Range("the length of the key", len(key), 1, resume.MaxKeyBytes)); err != nil {
		return err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.saves == nil {
		s.saves = map[string][][]byte{}
	}
	older := s.saves[key]
	s.saves[key] = append([][]byte{bytes.Clone(data)}, older[:min(len(older), kept-1)]...)
	return nil
}

// Load implements [resume.Store].
func (s *Store) Load(_ context.Context, key string) (all [][]byte, _ error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, data := range s.saves[key] {
		all = append(all, bytes.Clone(data))
	}
	return all, nil
}

// Keys implements [resume.Store].
func (s *Store) Keys(context.Context) ([]string, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Sorted(maps.Keys(s.saves)), nil
}

// Delete implements [resume.Store].
func (s *Store) Delete(_ context.Context, key string) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	delete(s.saves, key)
	return nil
}
