package progress

import (
	"cmp"
	"slices"
	"time"

	"github.com/racekit-go/racekit/internal/check"
	"github.com/racekit-go/racekit/scoring/timing"
)

// This file classifies a race that is cut short.

// CutShort takes the race back to the last of the leader's laps that the field has completed, as if the flag
// had fallen there. So no car loses a lap for being just short of the line. With no such lap, no car is classified.
// A restarted race whose field has raced no lap goes back to its Fallback.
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
	if s.State.Fallback != nil && lap <= s.formationLap() {
		s.fallBack()
		s.State.Unraced = s.State.WinningLaps == 0
		return
	}
	flag, known := s.firstToComplete(lap)
	if !known {
		s.State.Unraced = lap <= 0 && s.State.WinningLaps == 0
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
		c.CountedAt = at
		c.voidAt(len(c.Timed)-1, true)
		c.Timed = c.Timed[:len(c.Timed)-1]
	}
	c.Lap = c.Counted
	c.finish(c.CountedAt)
}

// Outcome is how far a car had got in a race that was cut short.
type Outcome struct {
	Lap       int
	Past      float64       // m round the next lap
	CountedAt time.Duration // the clock when it completed the Lap
	BestLap   time.Duration
	Finished  bool
	LeftGrid  bool
}

// Outcome returns the car's, once its sheet has been cut short.
func (c *Car) Outcome() Outcome {
	past := c.Distance() - float64(float64(c.Lap)*c.length)
	return Outcome{Lap: c.Lap, Past: past, CountedAt: c.CountedAt, BestLap: c.BestLap, Finished: c.Finished, LeftGrid: c.LeftGrid}
}

// Countback returns the cars as [Sheet.CutShort] would leave them. Those of a race that is over stand as they are.
func (s *Sheet) Countback(over bool) []*Car {
	if over {
		return s.cars
	}
	trial := Sheet{Config: s.Config, State: s.State}
	for _, c := range s.cars {
		twin := *c
		twin.Timed = slices.Clone(c.Timed)
		trial.cars = append(trial.cars, &twin)
	}
	trial.CutShort()
	return trial.cars
}

// ValidateFallback refuses outcomes that are not of the sheet's cars.
func (s *Sheet) ValidateFallback(outcomes []Outcome) error {
	const mostLaps, longest = 1_000_000, 2 * mostPenaltyTime
	err := check.That(outcomes == nil || len(outcomes) == len(s.cars), "the stopped race's cars are not this one's")
	for _, o := range outcomes {
		err = cmp.Or(err,
			check.Range("a car's lap in the stopped race", o.Lap, -mostLaps, mostLaps),
			check.Range("a car's time in the stopped race", o.CountedAt, 0, longest),
			check.Range("a car's best lap in the stopped race", o.BestLap, 0, longest),
		)
	}
	return err
}

// formationLap returns the leader's lap that a restart gave without its being raced.
func (s *Sheet) formationLap() (lap int) {
	for _, c := range s.cars {
		lap = max(lap, c.Untimed)
	}
	return lap
}

// fallBack puts every car where it was classified in the race that this one restarted.
func (s *Sheet) fallBack() {
	s.State.WinningLaps, s.State.WinningTime = 0, 0
	for number, c := range s.cars {
		o := s.State.Fallback[number]
		laps := max(o.Lap, 0)
		c.Lap = o.Lap
		c.Counted, c.Given = laps, laps
		c.Untimed = laps
		c.Timed = c.Timed[:0]
		c.CountedAt, c.LapStart = o.CountedAt, o.CountedAt
		c.BestLap, c.EarlierBest = o.BestLap, o.BestLap
		c.Finished = o.Finished
		c.Stopped, c.StoppedAt = !o.Finished, o.Past
		if o.Finished && (laps > s.State.WinningLaps || laps == s.State.WinningLaps && o.CountedAt < s.State.WinningTime) {
			s.State.WinningLaps, s.State.WinningTime = laps, o.CountedAt
		}
	}
}
