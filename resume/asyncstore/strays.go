package asyncstore

import (
	"context"
	"time"

	"github.com/racekit-go/racekit/internal/hang"
)

// strays are the calls for one key that were left running, and have yet to return.
type strays struct {
	count int
	// overtaking is the latest save or removal to begin beside them. A stray may still land on top of it.
	overtaking *job
}

// call does a part of a job, and leaves it running if it hangs. The saver must not be locked.
func (s *Saver) call(key string, part job) error {
	var returned, strayed bool // guarded by the lock
	err := hang.Do(s.ctx, timeout, func(ctx context.Context) error {
		defer func() {
			s.mu.Lock()
			defer s.mu.Unlock()
			returned = true
			if strayed {
				s.strayReturned(key, part)
			}
		}()
		return s.do(ctx, key, part)
	})
	s.mu.Lock()
	defer s.mu.Unlock()
	if !returned {
		strayed = true
		if s.strays[key] == nil {
			s.strays[key] = new(strays)
		}
		s.strays[key].count++
	}
	return err
}

// strayReturned repeats a write that the stray may have undone, unless a newer one is queued.
func (s *Saver) strayReturned(key string, stray job) {
	left := s.strays[key]
	left.count--
	if left.count == 0 {
		delete(s.strays, key)
	}
	if stray.then != nil || left.overtaking == nil {
		return
	}
	s.amendLocked(key, func(j *job) {
		if j.data == nil && !j.remove {
			j.queue()
			j.data, j.remove = left.overtaking.data, left.overtaking.remove
		}
	})
}

// pause is the wait before a key is tried again. Each stray lengthens it, so that they pile up ever more slowly.
func (s *Saver) pause(key string) time.Duration {
	if left := s.strays[key]; left != nil {
		return retry * time.Duration(left.count)
	}
	return retry
}
