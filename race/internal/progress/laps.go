package progress

import (
	"cmp"
	"math"
	"slices"
	"time"

	"github.com/racekit-go/racekit/track"
)

// crossing is a car completing a lap during this step, or crossing the line where that could finish its race.
type crossing struct {
	car  *Car
	time time.Duration
}

// Move takes where each car is after a step, and notes who has crossed the line.
func (s *Sheet) Move(spots []track.Spot, clock time.Duration, racing bool) {
	length, open := s.Config.Track.Length(), s.Config.Track.Open()
	half := float64(length / 2)
	s.crossings = s.crossings[:0]
	for number, c := range s.cars {
		c.Moved = spots[number].Distance - c.Spot.Distance
		c.Spot = spots[number]
		switch {
		case c.Finished || c.Stopped:
		case open:
			if c.Spot.Distance >= length && !c.Retired {
				c.Lap = 1
				s.crossings = append(s.crossings, crossing{c, before(clock, (c.Spot.Distance-length)/max(c.Moved, 1e-9))})
			}
		case c.Moved > half:
			c.Lap--
			if s.Config.Switches.CutsCost { // or backing over the line on the grass would gain a lap's time
				c.Moved -= length
			}
		case c.Moved < -half:
			c.Lap++
			c.Moved += length
			mayFinish := s.Config.Switches.FlagWithoutLap && racing && s.FlagsAll()
			if !c.Retired && (c.Lap > c.Counted || mayFinish) {
				s.crossings = append(s.crossings, crossing{c, before(clock, c.Spot.Distance/c.Moved)})
			}
		case c.Lap > c.Counted && c.Lap == c.Untimed && racing && !c.Retired && s.Config.Track.IsRoute(): // it stood on the line for a standing restart
			s.crossings = append(s.crossings, crossing{c, before(clock, 1)})
		}
	}
}

// Put moves a car some metres along the road to a spot, on whichever lap that is. It times nothing.
func (s *Sheet) Put(c *Car, spot track.Spot, moved float64) {
	if !s.Config.Track.Open() && !c.Finished && !c.Stopped {
		c.Lap += int(math.Round((c.Spot.Distance + moved - spot.Distance) / c.length))
	}
	c.Spot, c.Moved = spot, moved
}

// CrossAt gives this step's crossings one time, as when the clock stands still. It reports whether there are any.
func (s *Sheet) CrossAt(clock time.Duration) bool {
	for i := range s.crossings {
		s.crossings[i].time = clock
	}
	return len(s.crossings) > 0
}

// CrossedAt says at what share of the step a car crossed the line, where that is known better than from its spots.
func (s *Sheet) CrossedAt(c *Car, clock time.Duration, share float64) {
	for i := range s.crossings {
		if s.crossings[i].car == c {
			s.crossings[i].time = before(clock, 1-share)
		}
	}
}

// Crossed reports whether a car has crossed the line in this step, to complete a lap or perhaps its race.
func (s *Sheet) Crossed(c *Car) bool {
	return slices.ContainsFunc(s.crossings, func(crossed crossing) bool { return crossed.car == c })
}

// TakeSplits times the splits that cars have passed in this step. Each is timed once a lap, however
// often a car passes it. The events are valid until the next call to the sheet.
func (s *Sheet) TakeSplits(clock time.Duration) []Event {
	splits, events := s.Config.Splits, s.events[:0]
	if len(splits) == 0 {
		return nil
	}
	for _, c := range s.cars {
		for c.Running() && c.Counted >= c.Untimed && len(c.Splits) < len(splits) {
			reached := c.Distance()
			if s.Config.Track.Open() { // whose finish it may have crossed in this step
				reached = c.Spot.Distance
			}
			past := reached - (float64(float64(c.Counted)*c.length) + splits[len(c.Splits)])
			if past < 0 {
				break
			}
			events = append(events, c.takeSplit(before(clock, past/max(c.Moved, 1e-9))))
		}
	}
	s.events = events
	return events
}

// takeSplit times the car's next split.
func (c *Car) takeSplit(at time.Duration) Event {
	c.Splits = append(c.Splits, at-c.LapStart)
	return Event{Kind: Split, Car: c.Number, Lap: c.Counted, Split: len(c.Splits) - 1, Time: at, LapTime: at - c.LapStart}
}

// CountLaps times the laps that ended in this step, and waves the flag, in the order that
// the cars reached the line. The events are valid until the next call to the sheet.
func (s *Sheet) CountLaps(clock time.Duration) []Event {
	if len(s.crossings) == 0 {
		return nil
	}
	slices.SortStableFunc(s.crossings, func(a, b crossing) int { return cmp.Compare(a.time, b.time) })
	events := s.events[:0]
	for _, crossed := range s.crossings {
		c := crossed.car
		// A lap is timed once, however often the car backs over the line and returns.
		completed := c.Lap > c.Counted
		if completed {
			events = append(events, s.completeLap(c, crossed.time))
		}
		if won := s.State.WinningLaps; won > 0 && (c.Lap >= won || s.FlagsAll()) {
			events = append(events, c.finish(crossed.time))
		} else if completed {
			c.Splits = c.Splits[:0]
		}
	}
	if s.Config.Switches.FinishersPlacedAtOnce && s.placeFinishers() {
		// Whoever is told the events in turn then knows the car's place when it finishes.
		events = slices.Insert(events, 0, Event{Kind: OrderChanged, Car: -1, Time: clock})
	}
	s.events = events
	return events
}

// completeLap times the car's lap, which may win it the race.
func (s *Sheet) completeLap(c *Car, at time.Duration) Event {
	done := c.timeLap(at)
	timeIsUp := s.Config.Duration > 0 && at >= s.Config.Duration
	if s.State.WinningLaps == 0 && c.Lap > 0 && (c.Lap == s.Config.Laps || timeIsUp && s.leads(c)) {
		s.State.WinningLaps, s.State.WinningTime = c.Lap, at
	}
	return done
}

// timeLap counts the lap that the car has completed at a race time.
func (c *Car) timeLap(at time.Duration) Event {
	lap := Lap{Void: c.Void || c.Cutting}
	if c.Lap > c.Untimed {
		lap.Time = at - c.LapStart
		c.Timed = append(c.Timed, lap)
	}
	if lap.Time > 0 && !lap.Void {
		c.BestLap = min(cmp.Or(c.BestLap, lap.Time), lap.Time)
	}
	c.Void = false
	c.Counted = c.Lap
	c.CountedAt, c.LapStart = at, at
	return Event{Kind: LapDone, Car: c.Number, Lap: c.Lap, Time: at, LapTime: lap.Time, Void: lap.Void}
}

// leads reports whether the car is the first still in the race to have timed the lap that it just did.
func (s *Sheet) leads(c *Car) bool {
	return !slices.ContainsFunc(s.cars, func(other *Car) bool {
		return other != c && !other.Retired && other.Counted >= c.Lap && other.Lap >= c.Lap
	})
}
