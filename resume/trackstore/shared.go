package trackstore

import (
	"maps"
	"sync"
	"weak"

	"github.com/racekit-go/racekit/internal/memo"
)

// keptUnused is how many values stay in memory when nothing uses them, so that a track outlasts the pause between two rooms.
const keptUnused = 8

// shared has one value for each hash, for as long as anything uses that value. All of them are in the store's bytes too.
type shared[T any] struct {
	recent memo.Memo[string, *T]

	mu    sync.Mutex
	inUse map[string]weak.Pointer[T]
}

func newShared[T any]() *shared[T] {
	return &shared[T]{recent: memo.Memo[string, *T]{Size: keptUnused}, inUse: map[string]weak.Pointer[T]{}}
}

// get returns the value that is in memory, or else calls obtain.
func (s *shared[T]) get(hash string, obtain func() (*T, error)) (*T, error) {
	return s.recent.Get(hash, func() (*T, error) {
		if value := s.find(hash); value != nil {
			return value, nil
		}
		value, err := obtain()
		if err != nil {
			return nil, err
		}
		return s.add(hash, value), nil
	})
}

func (s *shared[T]) find(hash string) *T {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.inUse[hash].Value()
}

// add returns the value, or one that another goroutine has added meanwhile.
func (s *shared[T]) add(hash string, value *T) *T {
	s.mu.Lock()
	defer s.mu.Unlock()
	if first := s.inUse[hash].Value(); first != nil {
		return first
	}
	maps.DeleteFunc(s.inUse, func(_ string, p weak.Pointer[T]) bool { return p.Value() == nil })
	s.inUse[hash] = weak.Make(value)
	return value
}
