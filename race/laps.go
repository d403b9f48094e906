package race

import (
	"cmp"
	"slices"
	"time"

	"github.com/racekit-go/racekit/sim"
)

// crossing is a car completing a lap during this step.
type crossing struct {
	car  *car
	time time.Duration
}

// followCars finds each car on the track, and notes those that completed a lap.
func (r *Race) followCars() {
	length := r.track.Length()
	half := float64(length / 2)
	r.crossings = r.crossings[:0]
	for _, c := range r.cars {
		before := c.Spot.Distance
		c.Spot = c.ground.Follow(c.body.Pos)
		switch moved := c.Spot.Distance - before; {
		case c.Finished:
		case moved > half:
			c.Lap--
		case moved < -half:
			// A lap is timed once, however often the car backs over the line and returns.
			if c.Lap++; c.Lap > c.Counted && !c.Retired {
				past := sim.Clamp(c.Spot.Distance/(moved+length), 0, 1)
				r.crossings = append(r.crossings, crossing{c, r.clock() - time.Duration(past*float64(sim.Tick(1).Duration()))})
			}
		}
	}
}

// countLaps times the laps that ended in this step, and waves the flag, in the
// order that the cars reached the line.
func (r *Race) countLaps(events []Event) []Event {
	if len(r.crossings) > 1 {
		slices.SortStableFunc(r.crossings, func(a, b crossing) int { return cmp.Compare(a.time, b.time) })
	}
	s := &r.state
	for _, crossed := range r.crossings {
		c := crossed.car
		var lapTime time.Duration
		if c.Lap > c.Untimed {
			lapTime = crossed.time - c.LapStart
			c.LapTimes, c.BestLap = append(c.LapTimes, lapTime), min(cmp.Or(c.BestLap, lapTime), lapTime)
		}
		c.Counted, c.LapStart = c.Lap, crossed.time
		events = append(events, Event{Kind: LapDone, Car: c.number, Lap: c.Lap, Time: crossed.time, LapTime: lapTime})

		timed := r.config.Duration > 0
		if s.WinningLaps == 0 && (c.Lap == r.config.Laps || timed && crossed.time >= r.config.Duration && r.leads(c)) {
			s.WinningLaps, s.WinningTime = c.Lap, crossed.time
		}
		if s.WinningLaps > 0 && (c.Lap >= s.WinningLaps || timed || r.config.FlagAll) {
			c.Finished, c.Astray = true, 0
			events = append(events, Event{Kind: Finished, Car: c.number, Lap: c.Lap, Time: crossed.time})
		}
	}
	return events
}

// leads reports whether the car is the first still in the race to have timed the lap that it just did.
func (r *Race) leads(c *car) bool {
	return !slices.ContainsFunc(r.cars, func(other *car) bool {
		return other != c && !other.Retired && other.Counted >= c.Lap && other.Lap >= c.Lap
	})
}
