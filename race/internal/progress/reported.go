package progress

import (
	"cmp"
	"slices"
	"time"

	"github.com/racekit-go/racekit/sim"
	"github.com/racekit-go/racekit/track"
)

// This file times cars whose moves come late, and each with a time of its own. For those a race calls
// [Sheet.Reach] with each move and [Sheet.WaveFlag] in each step, in place of Move, TakeSplits and CountLaps.
//
// A lap is timed at once. Whether it ends the car's race may depend on a crossing that
// has yet to be heard of, so it is held until every car that could have crossed before it is accounted for.

// Held is a lap that may have ended a car's race.
type Held struct {
	Car, Lap int
	Time     time.Duration
}

// Home reports whether the car has done all the laps that the race has, although it may be waiting for the flag.
func (s *Sheet) Home(c *Car) bool { return s.Config.Laps > 0 && c.Counted >= s.Config.Laps }

// Reach moves a running car some metres along the road to a spot, between two race times. It times the splits and the
// lap that this completes, which ends at the time line unless that is zero. The events are valid until the next call to the sheet.
func (s *Sheet) Reach(c *Car, spot track.Spot, moved float64, from, to, line time.Duration) []Event {
	open := s.Config.Track.Open()
	s.Put(c, spot, moved)
	reached := float64(float64(c.Lap)*c.length) + spot.Distance
	if open && reached >= c.length {
		c.Lap = 1
	}
	timeAt := func(metres float64) time.Duration {
		past := reached - (float64(float64(c.Counted)*c.length) + metres)
		return to - time.Duration(sim.Clamp(past/max(moved, 1e-9), 0, 1)*float64(to-from))
	}

	events := s.events[:0]
	for !s.Home(c) {
		split := len(c.Splits)
		if c.Crossed {
			split = 0
		}
		if splits := s.Config.Splits; c.Counted >= c.Untimed && split < len(splits) && reached >= float64(float64(c.Counted)*c.length)+splits[split] {
			c.driveOn()
			events = append(events, c.takeSplit(timeAt(splits[split])))
			continue
		}
		if c.Lap <= c.Counted {
			break
		}
		events = append(events, c.timeLap(cmp.Or(line, timeAt(c.length))))
		s.hold(c)
	}
	s.events = events
	return events
}

// hold keeps the lap that a car has just completed for WaveFlag, unless it is sure not to be its last.
func (s *Sheet) hold(c *Car) {
	c.Crossed = true
	onLastLap := func(other *Car) bool { return other.Counted >= s.Config.Laps-1 }
	switch {
	case s.Home(c), s.State.WinningLaps > 0 && s.FlagsAll():
	case s.Config.Duration > 0 && c.CountedAt >= s.Config.Duration:
	case s.Config.Duration == 0 && s.Config.FlagAll && slices.ContainsFunc(s.cars, onLastLap):
	case s.State.WinningLaps > 0 && c.Counted >= s.State.WinningLaps:
	default:
		c.driveOn()
		return
	}
	s.State.Held = append(s.State.Held, Held{c.Number, c.Counted, c.CountedAt})
}

// driveOn starts the next lap of a car that was waiting for the flag.
func (c *Car) driveOn() {
	if c.Crossed {
		c.Crossed, c.Splits = false, c.Splits[:0]
	}
}

// WaveFlag settles the held laps in the order of their times, up to a race time before
// which no other is expected. The events are valid until the next call to the sheet.
func (s *Sheet) WaveFlag(until, clock time.Duration) []Event {
	held := s.State.Held
	slices.SortFunc(held, func(a, b Held) int { return cmp.Or(cmp.Compare(a.Time, b.Time), cmp.Compare(a.Car, b.Car)) })
	events, reordered, settled := s.events[:0], false, 0
	for _, lap := range held {
		if lap.Time > until {
			break
		}
		settled++
		c := s.cars[lap.Car]
		if c.Finished {
			continue
		}
		if s.takesFlag(lap) {
			c.finishFirstAfter(lap.Time)
		}
		if !c.Finished {
			c.driveOn()
			continue
		}
		c.Crossed = false
		c.Retired, c.Stopped = false, false // if it has retired, that was after its finish
		reordered = s.PlaceFinisher(c) || reordered
		events = append(events, Event{Kind: Finished, Car: c.Number, Lap: c.Laps(), Time: c.LapStart})
	}
	s.State.Held = slices.Delete(held, 0, settled)
	if reordered {
		events = slices.Insert(events, 0, Event{Kind: OrderChanged, Car: -1, Time: clock})
	}
	s.events = events
	return events
}

// takesFlag reports whether a lap ends its car's race, and notes if it wins it.
func (s *Sheet) takesFlag(lap Held) bool {
	state := &s.State
	timeIsUp := s.Config.Duration > 0 && lap.Time >= s.Config.Duration
	if lap.Lap > 0 && (lap.Lap == s.Config.Laps || timeIsUp && s.firstThrough(lap)) {
		if state.WinningLaps == 0 || lap.Lap >= state.WinningLaps && lap.Time < state.WinningTime { // the winner may be heard of last
			state.WinningLaps, state.WinningTime = lap.Lap, lap.Time
		}
	}
	return state.WinningLaps > 0 && (lap.Lap >= state.WinningLaps || s.FlagsAll() && lap.Time >= state.WinningTime)
}

// firstThrough reports whether no car that is still in the race completed a lap sooner.
func (s *Sheet) firstThrough(lap Held) bool {
	return !slices.ContainsFunc(s.cars, func(other *Car) bool {
		at, known := other.endOf(lap.Lap)
		return other.Number != lap.Car && !other.Retired && other.Counted >= lap.Lap && (!known || at < lap.Time)
	})
}
