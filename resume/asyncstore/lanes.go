package asyncstore

import "time"

const (
	workers = 8 // in each lane
	// slowCall is how long a worker's call may take before another worker takes its place in the lane.
	slowCall = time.Second
)

// lane is the keys that are waiting for some workers. A key is in one lane, with one worker, or waiting to be tried again.
type lane struct {
	keys    []string
	workers int
}

// laneOf returns the lane for what a job is to do next, or nil if it is done.
func (s *Saver) laneOf(j *job) *lane {
	switch {
	case j.data == nil && len(j.then) == 0 && !j.remove:
		return nil
	case j.hung:
		return &s.hanging
	case j.ready > 0 || j.data == nil && len(j.then) > 0:
		return &s.following
	}
	return &s.storing
}

func (s *Saver) schedule(key string) {
	switch l := s.laneOf(s.jobs[key]); {
	case l == nil:
		delete(s.jobs, key)
		if len(s.jobs) == 0 {
			close(s.idle)
		}
	case s.ctx.Err() == nil:
		l.keys = append(l.keys, key)
		s.addWorker(l)
	}
}

func (s *Saver) addWorker(l *lane) {
	if l.workers < workers && s.ctx.Err() == nil {
		l.workers++
		s.running.Go(func() { s.work(l) })
	}
}

func (s *Saver) work(l *lane) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for len(l.keys) > 0 && s.ctx.Err() == nil {
		key := l.keys[0]
		l.keys = l.keys[1:]
		if s.laneOf(s.jobs[key]) != l {
			s.schedule(key)
			continue
		}
		replaced := s.takeTurn(l, key)
		if replaced {
			return
		}
	}
	l.workers--
}

// takeTurn makes one attempt for a key, and reports whether that was so slow that the worker has been replaced.
func (s *Saver) takeTurn(l *lane, key string) (replaced bool) {
	calling := true
	slow := time.AfterFunc(slowCall, func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		if calling && l != &s.hanging {
			replaced = true
			l.workers--
			s.addWorker(l)
		}
	})
	defer slow.Stop()
	settled := s.attempt(key)
	calling = false
	if settled {
		s.schedule(key)
		return replaced
	}
	time.AfterFunc(s.pause(key), func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.schedule(key)
	})
	return replaced
}
