package timing

import (
	"slices"
	"time"
)

const (
	// gridCleared is how long after the start the first car off a grid behind the line may take to reach it.
	gridCleared = 30 * time.Second
	// A car's opening is its first few crossings of the line, among its first marks.
	openingCrossings = 4
	openingMarks     = 128
)

// gridUntil returns the time before which a car's first crossing of the line is only its leaving the grid. That is 0
// unless the grid is behind the line, as a crossing far too early for a lap shows. A car that stalls there may be a
// long time leaving, so the answer is then nearly the quickest lap. The cars' marks must be in order.
func (s *Session) gridUntil() time.Duration {
	if s.config.Order != ByDistance || s.config.NoGrid {
		return 0
	}
	start := s.restartedAt()
	first, laps := never, s.openingLaps[:0]
	for _, c := range s.cars {
		var crossed time.Duration
		laps, crossed = c.appendOpeningLaps(laps)
		first = min(first, crossed-start)
	}
	s.openingLaps = laps
	tooSoon := first < s.config.MinLap
	switch {
	case len(laps) == 0 && tooSoon:
		return start + gridCleared
	case len(laps) == 0 || !tooSoon && first >= gridCleared:
		return 0
	}
	slices.Sort(laps)
	tooShort := laps[len(laps)/2] / 4 // of the usual lap
	if !tooSoon && first >= tooShort {
		return 0
	}
	quickest, _ := slices.BinarySearch(laps, tooShort) // any before it is a car that was read twice
	return start + laps[quickest]/10*9
}

// restartedAt returns the time at which every car that has been seen was first credited with laps, or else 0.
func (s *Session) restartedAt() time.Duration {
	at := never
	for _, c := range s.cars {
		if len(c.Marks) == 0 {
			continue
		}
		first := c.Marks[0].At
		credit := func(m mark) bool { return m.At == first && m.Point == credited }
		if at != never && first != at || !slices.ContainsFunc(c.Marks[:min(len(c.Marks), openingCrossings)], credit) {
			return 0
		}
		at = first
	}
	if at == never {
		return 0
	}
	return at
}

// appendOpeningLaps appends the times between the car's first crossings of the line. It also returns when the first was, or never.
func (c *car) appendOpeningLaps(laps []time.Duration) (_ []time.Duration, first time.Duration) {
	first = never
	last, crossings := unseen, 0
	for _, m := range c.Marks[:min(len(c.Marks), openingMarks)] {
		if m.Point != Line || c.tooSoon(last, m.At) {
			continue
		}
		if crossings == 0 {
			first = m.At
		} else {
			laps = append(laps, m.At-last)
		}
		last = m.At
		crossings++
		if crossings == openingCrossings {
			break
		}
	}
	return laps, first
}

// setGridUntil charts again whatever a change of gridUntil bears on. The car's marks must be in order.
func (c *car) setGridUntil(until time.Duration) {
	from, to := min(c.gridUntil, until), max(c.gridUntil, until)
	c.gridUntil = until
	if from == to {
		return
	}
	i, _ := slices.BinarySearchFunc(c.Marks, mark{At: from, Point: voided}, compareMarks)
	if i < len(c.Marks) && c.Marks[i].At < to {
		c.rewind(i)
		c.settle()
	}
}
