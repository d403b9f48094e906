package timing

import (
	"time"

	"github.com/racekit-go/racekit/scoring"
)

// Flag returns when the chequered flag fell, if it has. By best lap the time is
// known beforehand, and is returned from the start.
func (s *Session) Flag() (at time.Duration, ok bool) {
	s.settle()
	at = s.flag()
	if at == never {
		return 0, false
	}
	return at, true
}

// Over reports whether the session has been ended, or has cars and none is still running.
func (s *Session) Over() bool {
	for _, r := range s.runs() {
		if r.status == scoring.Running {
			return false
		}
	}
	return len(s.cars) > 0 || s.ended != never
}

func (s *Session) flag() time.Duration {
	at := never
	switch {
	case s.flagged != never:
		at = s.flagged
	case s.config.Order == ByBestLap:
		if s.config.Duration > 0 {
			at = s.config.Duration
		}
	default:
		if s.config.Laps > 0 {
			at = s.firstToComplete(s.config.Laps)
		}
		if s.config.Duration > 0 {
			at = min(at, s.flagByTime())
		}
	}
	if at > s.ended {
		return never
	}
	return at
}

// flagByTime finds the first crossing, once time is up, by a car that leads as it crosses.
// A car that has retired leads nobody, so each retirement starts the search afresh.
func (s *Session) flagByTime() time.Duration {
	for from := s.config.Duration; from < never; {
		lead, retirement := 0, never
		for _, c := range s.cars {
			if c.Retired >= from {
				lead = max(lead, c.lapsBefore(from))
				retirement = min(retirement, c.Retired)
			}
		}
		if at := s.firstSince(from, lead+1); at <= retirement {
			return s.firstSince(at, lead+1+s.config.ExtraLaps)
		}
		from = retirement + 1
	}
	return never
}

// firstToComplete returns when a lap was first completed, or never.
func (s *Session) firstToComplete(lap int) time.Duration { return s.firstSince(0, lap) }

// firstSince is firstToComplete among the cars that completed the lap from a time on.
func (s *Session) firstSince(from time.Duration, lap int) time.Duration {
	first := never
	for _, c := range s.cars {
		if lap > len(c.passes) {
			continue
		}
		if at := c.endOf(lap); at >= from && at <= c.Retired {
			first = min(first, at)
		}
	}
	return first
}

// A run is the part of a car's chart that counts.
type run struct {
	*car
	laps   int
	until  time.Duration  // nothing later counts
	status scoring.Status // leaving aside a disqualification
}

// runs returns every car's, in the order added.
func (s *Session) runs() []run {
	s.settle()
	flag := s.flag()
	runs := make([]run, len(s.cars))
	for i, c := range s.cars {
		runs[i] = s.runOf(c, flag)
	}
	if flag == never && s.ended != never {
		s.finishWithoutFlag(runs)
	}
	return runs
}

func (s *Session) runOf(c *car, flag time.Duration) run {
	r := run{car: c, until: min(c.Retired, s.ended)}
	r.laps = c.lapsBy(r.until)
	last := c.lapsBefore(flag) + 1
	if s.config.Order == ByBestLap && s.config.Laps > 0 {
		last = min(last, s.config.Laps)
	}
	switch {
	case r.laps >= last:
		r.laps = last
		r.until = c.endOf(last)
		r.status = scoring.Finished
	case r.neverMoved():
		r.status = scoring.DidNotStart
	case r.until != never:
		r.status = scoring.Retired
	}
	return r
}

// neverMoved reports whether the car's session is over with no sign that it started. Its retirement after the start is one.
func (r run) neverMoved() bool {
	seen := len(r.Marks) > 0 && r.Marks[0].At <= r.until
	return r.until != never && !seen && (r.Retired == 0 || r.Retired > r.until)
}

// finishWithoutFlag counts as finishers the cars that were still lapping at the end.
func (s *Session) finishWithoutFlag(runs []run) {
	var leader run
	for _, r := range runs {
		if r.laps > leader.laps || r.laps > 0 && r.laps == leader.laps && r.endOf(r.laps) < leader.endOf(r.laps) {
			leader = r
		}
	}
	for i, r := range runs {
		if r.laps > 0 && r.Retired > s.ended && r.endOf(r.laps) > leader.endOf(leader.laps-1) {
			runs[i].status = scoring.Finished
		}
	}
}
