package progress

import (
	"cmp"
	"time"
)

// FlagsAll reports whether every car finishes at its next crossing once the race is won.
func (s *Sheet) FlagsAll() bool { return s.Config.Duration > 0 || s.Config.FlagAll }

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
