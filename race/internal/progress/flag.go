package progress

import (
	"cmp"
	"slices"
	"time"

	"github.com/racekit-go/racekit/scoring/timing"
)

// flagsAll reports whether every car finishes at its next crossing once the race is won.
func (s *Sheet) flagsAll() bool { return s.Config.Duration > 0 || s.Config.FlagAll }

// finish gives the car the flag at a race time.
func (c *Car) finish(at time.Duration) Event {
	c.Finished, c.LapStart = true, at
	return Event{Kind: Finished, Car: c.Number, Lap: c.Laps(), Time: at}
}

// Finish gives a car the flag where it is, and credits it with the winner's laps. The first to finish wins the race.
func (s *Sheet) Finish(c *Car, clock time.Duration) Event {
	if s.State.WinningLaps == 0 {
		leaders := 0
		for _, other := range s.cars {
			leaders = max(leaders, other.Lap)
		}
		s.State.WinningLaps, s.State.WinningTime = cmp.Or(s.Config.Laps, leaders+1), clock
	}
	// Of two that finish in one step, the first to be told to is ahead. A result's Time of zero would mean none.
	at := max(clock, time.Nanosecond)
	for _, other := range s.cars {
		if other.Finished {
			at = max(at, other.LapStart+time.Nanosecond)
		}
	}
	c.Lap = s.State.WinningLaps
	return c.finish(at)
}

// Retire takes a car out of the race.
func (s *Sheet) Retire(c *Car) {
	c.Retired = true
	if s.Config.Switches.RetiredCarsStop {
		c.Stopped, c.StoppedAt = true, c.Spot.Distance
	}
}

// Eliminate places a car that has just retired by when it went out and not by distance: behind
// every car that is still in the race, and ahead of every car that has retired before.
func (s *Sheet) Eliminate(c *Car) {
	c.Outlasted++
	for _, other := range s.cars {
		if !other.Retired {
			other.Outlasted += 2
		}
	}
}

// CutShort takes the race back to the last of the leader's laps that the field has completed, as if the flag
// had fallen there. So no car loses a lap for being just short of the line. With no such lap, no car finishes.
// By best lap nothing is taken back, and every running car that has done a lap finishes.
func (s *Sheet) CutShort() {
	if s.Config.Order == timing.ByBestLap {
		for _, c := range s.cars {
			if c.Running() && c.Counted > 0 {
				c.finish(c.CountedAt)
			}
		}
		return
	}
	lap := 0
	for _, c := range s.cars {
		if !c.Retired {
			lap = max(lap, c.Counted)
		}
	}
	if !s.fieldHasCompleted(lap) {
		lap--
	} else if s.State.WinningLaps > 0 {
		return // the flag has fallen, and every car that is lapping has taken it
	}
	flag, known := s.firstToComplete(lap)
	if !known {
		return
	}
	s.State.WinningLaps, s.State.WinningTime = lap, flag
	for _, c := range s.cars {
		c.finishFirstAfter(flag)
	}
}

// firstToComplete returns when a lap was first completed, if that is known.
func (s *Sheet) firstToComplete(lap int) (first time.Duration, found bool) {
	for _, c := range s.cars {
		if at, known := c.endOf(lap); known && (!found || at < first) {
			first, found = at, true
		}
	}
	return first, found
}

// fieldHasCompleted reports whether every car that was lapping has crossed the line since a lap was first completed.
// A car that has not crossed it for a whole lap of the leader's is not waited for, nor is one that has never left the grid.
func (s *Sheet) fieldHasCompleted(lap int) bool {
	began, _ := s.firstToComplete(lap - 1)
	ended, _ := s.firstToComplete(lap)
	return !slices.ContainsFunc(s.cars, func(c *Car) bool {
		return c.Running() && c.Distance() > 0 && c.CountedAt >= began && c.CountedAt < ended
	})
}

// finishFirstAfter finishes the car at its first crossing from a time on, if it has made one, and forgets its later laps.
func (c *Car) finishFirstAfter(flag time.Duration) {
	if at, known := c.endOf(c.Counted); !known || at < flag {
		return
	}
	for {
		at, known := c.endOf(c.Counted - 1)
		if !known || at < flag {
			break
		}
		c.Counted--
		c.CountedAt, c.Timed = at, c.Timed[:len(c.Timed)-1]
	}
	c.Lap = c.Counted
	c.finish(c.CountedAt)
}
