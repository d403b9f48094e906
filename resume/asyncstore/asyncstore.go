// Package asyncstore saves checkpoints in the background, so that saving never blocks a tick.
package asyncstore

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/racekit-go/racekit/internal/check"
	"github.com/racekit-go/racekit/internal/hang"
	"github.com/racekit-go/racekit/resume"
	"github.com/racekit-go/racekit/sim"
)

const (
	timeout = 10 * time.Second // of one call
	retry   = time.Second
)

// Saver queues work for a [resume.Store]. It holds one job a key: a newer replaces one
// that is still waiting, so a slow store costs freshness and never memory. What fails is
// tried again after a second, unless with [resume.ErrNotOwner] or [sim.ErrInvalid], which
// waiting cannot mend. A panic is a failure like any other, and so is a call that takes 10 s,
// which is left running if it ignores its context. It is safe for concurrent use.
type Saver struct {
	store  resume.Store
	failed func(key string, err error)

	mu   sync.Mutex
	jobs map[string]*job
	// Work from Then has a lane of its own, so that it cannot hold up other keys' checkpoints.
	storing, following lane
	// hanging is for keys whose last call hung, so that trying them again holds up no others.
	hanging lane
	strays  map[string]*strays // by key
	idle    chan struct{}      // closed when there are no jobs
	ctx     context.Context
	stop    context.CancelFunc
	running sync.WaitGroup
}

// job is what is left to do for a key, in this order unless some work is ready.
type job struct {
	data   []byte
	then   []followUp
	remove bool
	// ready is how many of then may go ahead of data, as the checkpoints that they waited for are stored.
	ready int
	// discarded says that what a worker has in hand is not to be tried again.
	discarded bool
	hung      bool // the last call did
	// since is when the data or the removal was queued, or the first that it replaced. inHand is that of what a worker has, or zero.
	since, inHand time.Time
}

// followUp is work from Then.
type followUp struct {
	do    func(context.Context) error
	since time.Time
}

// queue notes the time of a checkpoint or a removal that is about to be queued.
func (j *job) queue() {
	if j.data == nil && !j.remove {
		j.since = time.Now()
	}
}

// New returns a saver for a store. It calls failed, if that is not nil, from its own goroutines.
func New(store resume.Store, failed func(key string, err error)) *Saver {
	s := &Saver{store: store, failed: failed, jobs: map[string]*job{}, strays: map[string]*strays{}, idle: make(chan struct{})}
	s.ctx, s.stop = context.WithCancel(context.Background())
	close(s.idle)
	return s
}

// Save queues a copy of a checkpoint, and in the same step any work for once it is stored, as [Saver.Then] does.
// That work is dropped if the store refuses the checkpoint for good.
func (s *Saver) Save(key string, data []byte, then ...func(context.Context) error) {
	data = append([]byte{}, data...)
	s.amend(key, func(j *job) {
		j.queue()
		j.data, j.remove = data, false
		for _, do := range then {
			j.then = append(j.then, followUp{do, time.Now()})
		}
	})
}

// Then queues work for once the key's latest checkpoint is stored, such as publishing
// a result that it holds. It may be tried again, so it must be safe to repeat.
func (s *Saver) Then(key string, do func(context.Context) error) {
	s.amend(key, func(j *job) { j.then = append(j.then, followUp{do, time.Now()}) })
}

// Delete queues the removal of a key's checkpoints, after any work from Then.
func (s *Saver) Delete(key string) {
	s.amend(key, func(j *job) {
		j.queue()
		j.remove = true
		if len(j.then) == 0 {
			j.data = nil
		}
	})
}

// Discard drops all that is queued for a key. An attempt that is under way finishes, but is not repeated.
func (s *Saver) Discard(key string) {
	s.amend(key, func(j *job) {
		*j = job{discarded: true}
		if left := s.strays[key]; left != nil {
			left.overtaking = nil
		}
	})
}

func (s *Saver) amend(key string, change func(*job)) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.amendLocked(key, change)
}

func (s *Saver) amendLocked(key string, change func(*job)) {
	if j := s.jobs[key]; j != nil {
		change(j)
	} else if s.ctx.Err() == nil {
		if len(s.jobs) == 0 {
			s.idle = make(chan struct{})
		}
		s.jobs[key] = new(job)
		change(s.jobs[key])
		s.schedule(key)
	}
}

// attempt does the next part of a key's job, without the lock, and reports false if that is to be tried again.
func (s *Saver) attempt(key string) bool {
	j := s.jobs[key]
	part := job{since: j.since}
	j.discarded = false
	switch {
	case j.data != nil && j.ready == 0:
		part.data, j.data = j.data, nil
		part.ready = len(j.then)
	case len(j.then) > 0:
		part.then, j.then = j.then[:1], j.then[1:]
		j.ready = max(j.ready-1, 0)
		part.since = part.then[0].since
	default:
		part.remove, j.remove = true, false
	}
	j.inHand = part.since
	if left := s.strays[key]; left != nil && part.then == nil {
		left.overtaking = &part
	}
	s.mu.Unlock()
	err := s.call(key, part)
	if err != nil && s.failed != nil {
		_ = check.Try(func() { s.failed(key, err) }) // there is nobody else to tell
	}
	s.mu.Lock()
	j.inHand = time.Time{}
	j.hung = errors.Is(err, hang.ErrHung)

	switch {
	case j.discarded:
	case err == nil:
		j.ready += part.ready
	case errors.Is(err, resume.ErrNotOwner) || errors.Is(err, sim.ErrInvalid):
		if part.data != nil && j.data == nil { // what was to follow it must not
			j.then = nil
		}
	default:
		j.ready = 0 // or work that keeps failing would hold up the checkpoints
		j.then = slices.Concat(part.then, j.then)
		if j.data == nil { // nothing newer replaces it
			j.data, j.remove = part.data, j.remove || part.remove
		}
		if part.then == nil {
			j.since = part.since
		}
		return false
	}
	return true
}

func (s *Saver) do(ctx context.Context, key string, part job) error {
	switch {
	case part.data != nil:
		return s.store.Save(ctx, key, part.data)
	case part.remove:
		return s.store.Delete(ctx, key)
	}
	return part.then[0].do(ctx)
}

// Lag returns how long the oldest work that is not yet done has been waiting, or zero if there is none.
// A checkpoint that replaces one that was still waiting takes over its age.
func (s *Saver) Lag() (lag time.Duration) {
	s.mu.Lock()
	defer s.mu.Unlock()
	now := time.Now()
	for _, j := range s.jobs {
		if j.data != nil || j.remove {
			lag = max(lag, now.Sub(j.since))
		}
		if len(j.then) > 0 {
			lag = max(lag, now.Sub(j.then[0].since))
		}
		if !j.inHand.IsZero() {
			lag = max(lag, now.Sub(j.inHand))
		}
	}
	return lag
}

// Wait waits until nothing is queued, or until ctx is done.
func (s *Saver) Wait(ctx context.Context) {
	s.mu.Lock()
	idle := s.idle
	s.mu.Unlock()
	select {
	case <-idle:
	case <-ctx.Done():
	}
}

// Close calls Wait, and then stops the saver. If ctx is done first, the error names the keys whose work was left undone.
func (s *Saver) Close(ctx context.Context) error {
	s.Wait(ctx)
	err := ctx.Err()
	s.mu.Lock()
	s.stop()
	s.mu.Unlock()
	s.running.Wait()
	s.mu.Lock()
	defer s.mu.Unlock()
	if err == nil || len(s.jobs) == 0 {
		return nil
	}
	return fmt.Errorf("asyncstore: %w, with work left undone for %q", err, slices.Sorted(maps.Keys(s.jobs)))
}
