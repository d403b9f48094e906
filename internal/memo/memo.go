// Package memo remembers the last few results of something slow, for many goroutines.
package memo

import (
	"slices"
	"sync"
)

// Memo keeps the Size results that were last asked for. Whoever computes one holds up only those who want the same.
type Memo[K comparable, V any] struct {
	Size int
	// Weigh, if it is set, says how many of the Size places a key's result takes. The latest is always kept.
	Weigh func(K) int

	mu      sync.Mutex
	entries []*entry[K, V] // the latest last
}

type entry[K comparable, V any] struct {
	key K

	mu    sync.Mutex
	known bool
	value V
}

// Get returns a key's result, computing it if need be. It does not remember a failure.
func (m *Memo[K, V]) Get(key K, compute func() (V, error)) (_ V, err error) {
	e := m.entry(key)
	e.mu.Lock()
	defer e.mu.Unlock()
	if !e.known {
		e.value, err = compute()
		e.known = err == nil
	}
	return e.value, err
}

func (m *Memo[K, V]) entry(key K) *entry[K, V] {
	m.mu.Lock()
	defer m.mu.Unlock()
	var e *entry[K, V]
	if i := slices.IndexFunc(m.entries, func(e *entry[K, V]) bool { return e.key == key }); i >= 0 {
		e = m.entries[i]
		m.entries = slices.Delete(m.entries, i, i+1)
	} else {
		e = &entry[K, V]{key: key}
		m.makeRoom(m.weight(key))
	}
	m.entries = append(m.entries, e)
	return e
}

// makeRoom forgets the oldest results until some places are free, or none is left.
func (m *Memo[K, V]) makeRoom(places int) {
	for i, e := range slices.Backward(m.entries) {
		places += m.weight(e.key)
		if places > m.Size {
			m.entries = slices.Delete(m.entries, 0, i+1)
			return
		}
	}
}

func (m *Memo[K, V]) weight(key K) int {
	if m.Weigh == nil {
		return 1
	}
	return m.Weigh(key)
}
