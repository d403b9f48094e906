// Package asyncstore saves checkpoints in the background, so that saving never blocks a tick.
package asyncstore

import (
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	"github.com/racekit-go/racekit/resume"
)

const (
	writers = 8
	timeout = 10 * time.Second
	retry   = time.Second
)

// Saver queues work for a [resume.Store]. It holds one job a key: a newer replaces one
// that is still waiting, so a slow store costs freshness and never memory. A job that fails
// is tried again after a second, unless with [resume.ErrNotOwner]. It is safe for concurrent use.
type Saver struct {
	store  resume.Store
	failed func(key string, err error)

	mu      sync.Mutex
	jobs    map[string]*job
	queue   []string // keys whose jobs no writer has
	writers int
	idle    chan struct{} // closed when there are no jobs
	ctx     context.Context
	stop    context.CancelFunc
	running sync.WaitGroup
}

// job is what is left to do for a key, in this order.
type job struct {
	data   []byte
	then   []func(context.Context) error
	remove bool
	// discarded says that what a writer has in hand is not to be tried again.
	discarded bool
}

// New returns a saver for a store. It calls failed, if that is not nil, from its own goroutines.
func New(store resume.Store, failed func(key string, err error)) *Saver {
	s := &Saver{store: store, failed: failed, jobs: map[string]*job{}, idle: make(chan struct{})}
	s.ctx, s.stop = context.WithCancel(context.Background())
	close(s.idle)
	return s
}

// Save queues a copy of a checkpoint.
func (s *Saver) Save(key string, data []byte) {
	data = append([]byte{}, data...)
	s.amend(key, func(j *job) { j.data, j.remove = data, false })
}

// Then queues work for once the key's latest checkpoint is stored, such as publishing
// a result that it holds. It is tried until it succeeds, so it must be safe to repeat.
func (s *Saver) Then(key string, do func(context.Context) error) {
	s.amend(key, func(j *job) { j.then = append(j.then, do) })
}

// Delete queues the removal of a key's checkpoints, after any work from Then.
func (s *Saver) Delete(key string) {
	s.amend(key, func(j *job) {
		if j.remove = true; len(j.then) == 0 {
			j.data = nil
		}
	})
}

// Discard drops all that is queued for a key. An attempt that is under way finishes, but is not repeated.
func (s *Saver) Discard(key string) {
	s.amend(key, func(j *job) { *j = job{discarded: true} })
}

func (s *Saver) amend(key string, change func(*job)) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.ctx.Err() != nil {
		return
	}
	if s.jobs[key] == nil {
		if len(s.jobs) == 0 {
			s.idle = make(chan struct{})
		}
		if s.jobs[key], s.queue = new(job), append(s.queue, key); s.writers < writers {
			s.writers++
			s.running.Go(s.write)
		}
	}
	change(s.jobs[key])
}

func (s *Saver) write() {
	s.mu.Lock()
	defer s.mu.Unlock()
	for len(s.queue) > 0 && s.ctx.Err() == nil {
		key := s.queue[0]
		next, taken := s.jobs[key], *s.jobs[key]
		s.queue, *next = s.queue[1:], job{}
		s.mu.Unlock()
		s.attempt(key, &taken)
		s.mu.Lock()
		if next.discarded {
			taken = job{}
		}
		if next.data == nil { // nothing newer replaces what is left
			next.data, next.remove = taken.data, next.remove || taken.remove
		}
		if next.then = slices.Concat(taken.then, next.then); next.data != nil || len(next.then) > 0 || next.remove {
			s.queue = append(s.queue, key)
		} else if delete(s.jobs, key); len(s.jobs) == 0 {
			close(s.idle)
		}
	}
	s.writers--
}

// attempt leaves in the job what is still to be done.
func (s *Saver) attempt(key string, j *job) {
	err := s.do(key, j)
	if err != nil && s.failed != nil {
		s.failed(key, err)
	}
	if err == nil || errors.Is(err, resume.ErrNotOwner) {
		*j = job{}
		return
	}
	select {
	case <-time.After(retry):
	case <-s.ctx.Done():
	}
}

func (s *Saver) do(key string, j *job) error {
	ctx, cancel := context.WithTimeout(s.ctx, timeout)
	defer cancel()
	if j.data != nil {
		if err := s.store.Save(ctx, key, j.data); err != nil {
			return err
		}
	}
	for j.data = nil; len(j.then) > 0; j.then = j.then[1:] {
		if err := j.then[0](ctx); err != nil {
			return err
		}
	}
	if j.remove {
		return s.store.Delete(ctx, key)
	}
	return nil
}

// Close waits until nothing is queued, or until ctx is done, and then stops the saver.
func (s *Saver) Close(ctx context.Context) (err error) {
	s.mu.Lock()
	idle := s.idle
	s.mu.Unlock()
	select {
	case <-idle:
	case <-ctx.Done():
		err = ctx.Err()
	}
	s.mu.Lock()
	s.stop()
	s.mu.Unlock()
	s.running.Wait()
	return err
}
