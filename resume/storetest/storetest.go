// Package storetest checks that a [resume.Store] behaves as checkpoints need.
package storetest

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/racekit-go/racekit/resume"
	"github.com/racekit-go/racekit/sim"
)

// Run tests the stores that open returns, each of which must be empty.
func Run(t *testing.T, open func(*testing.T) resume.Store) {
	for _, test := range []struct {
		name string
		run  func(suite)
	}{
		{"the newest few are kept", suite.retention}, {"any key", suite.keys}, {"deleting", suite.deleting},
		{"a large checkpoint", suite.large}, {"a damaged newest is passed over", suite.damage}, {"saves are whole", suite.whole},
	} {
		t.Run(test.name, func(t *testing.T) { test.run(suite{t, t.Context(), open(t)}) })
	}
}

type suite struct {
	*testing.T
	ctx   context.Context
	store resume.Store
}

func (s suite) want(ok bool, format string, args ...any) {
	s.Helper()
	if !ok {
		s.Fatalf(format, args...)
	}
}

func (s suite) save(key, text string) {
	s.Helper()
	data := []byte(text)
	err := s.store.Save(s.ctx, key, data)
	s.want(err == nil, "saving %q: %v", key, err)
	clear(data)
}

func (s suite) load(key string) (texts []string) {
	s.Helper()
	all, err := s.store.Load(s.ctx, key)
	s.want(err == nil, "loading %q: %v", key, err)
	for _, data := range all {
		texts = append(texts, string(data))
		clear(data)
	}
	return texts
}

func (s suite) has(want ...string) {
	s.Helper()
	keys, err := s.store.Keys(s.ctx)
	s.want(err == nil && slices.Equal(keys, want), "the keys are %q, %v; want %q", keys, err, want)
}

func (s suite) retention() {
	const saves = 100
	for n := range saves {
		s.save("a", fmt.Sprint(n))
	}
	for range 2 {
		got := s.load("a")
		s.want(len(got) >= 2 && len(got) < saves, "%d checkpoints are kept", len(got))
		for age, text := range got {
			s.want(text == fmt.Sprint(saves-1-age), "the checkpoints are %q", got)
		}
	}
}

func (s suite) keys() {
	s.has()
	keys := []string{"\x00\xff", "*", "..", "../a", "A", "a", "a.b", "a/b", strings.Repeat("z", resume.MaxKeyBytes)}
	for _, key := range keys {
		s.save(key, key)
	}
	for _, key := range keys {
		s.want(slices.Equal(s.load(key), []string{key}), "%q has another's checkpoints", key)
	}
	s.has(keys...)
}

func (s suite) deleting() {
	s.save("a", "1")
	s.save("a", "2")
	s.save("b", "3")
	for range 2 {
		err := s.store.Delete(s.ctx, "a")
		s.want(err == nil && len(s.load("a")) == 0, "deleting: %v, and %q is left", err, s.load("a"))
	}
	s.has("b")
	s.save("a", "4")
	s.want(slices.Equal(s.load("a"), []string{"4"}), "after deleting and saving there is %q", s.load("a"))
}

// large saves as much as a room does once its game has kept all the recordings that it can.
func (s suite) large() {
	data := make([]byte, 25<<20)
	_, _ = rand.NewChaCha8([32]byte{}).Read(data) // which never fails
	text := string(data)
	s.save("a", text)
	s.want(slices.Equal(s.load("a"), []string{text}), "it came back changed")
}

func (s suite) damage() {
	var opened string
	open := func(data []byte) error {
		opened = string(data)
		if opened == "bad" {
			return sim.ErrCorrupt
		}
		return nil
	}
	_, err := resume.Restore(s.ctx, s.store, "a", open)
	s.want(errors.Is(err, resume.ErrNoCheckpoint), "restoring nothing gives %v", err)
	s.save("a", "good")
	s.save("a", "bad")
	damaged, err := resume.Restore(s.ctx, s.store, "a", open)
	s.want(err == nil && len(damaged) == 1 && opened == "good", "restoring opened %q, with %v and %v", opened, damaged, err)
}

func (s suite) whole() {
	const size = 10_000
	var group sync.WaitGroup
	for n := range byte(4) {
		group.Go(func() {
			for range 10 {
				saveErr := s.store.Save(s.ctx, "a", bytes.Repeat([]byte{n}, size))
				all, err := s.store.Load(s.ctx, "a")
				torn := slices.ContainsFunc(all, func(data []byte) bool { return len(data) != size || bytes.Count(data, data[:1]) != size })
				if err := errors.Join(saveErr, err); err != nil || torn || len(all) == 0 {
					s.Errorf("among other saves: error %v, %d checkpoints, torn %v", err, len(all), torn)
				}
			}
		})
	}
	group.Wait()
}
