// Package progress keeps a race's laps, its live order and its flag, and classifies its cars.
//
// It is told only how far round the lap each car is, so it serves any world and any owner's reports.
// For each step, a race calls [Sheet.Move], [Sheet.TakeSplits], [Sheet.CountLaps] and [Sheet.Reorder], in that order.
package progress

import (
	"cmp"
	"math"
	"slices"
	"time"

	"github.com/racekit-go/racekit/internal/check"
	"github.com/racekit-go/racekit/internal/version"
	"github.com/racekit-go/racekit/scoring/timing"
	"github.com/racekit-go/racekit/sim"
	"github.com/racekit-go/racekit/track"
)

// Config is what a race's settings say of its progress. Each field is as in the race's Config.
type Config struct {
	Track    *track.Track
	Splits   []float64 // m round the lap
	Switches version.Switches
	Order    timing.Order

	Laps     int
	Duration time.Duration
	FlagAll  bool

	TimeLimit, FinishWindow       time.Duration
	ReferencePace, OvertakeMargin float64
}

// State is what is saved of a sheet, besides each car's [Record].
type State struct {
	Order       []int // the live order, leader first
	WinningLaps int   // 0 until the race is won
	WinningTime time.Duration
	// Fallback is, by car, the classification of the race that this one restarted, or nil. It is never written to.
	Fallback []Outcome `since:"3"`
	// Unraced is set if the race was cut short before the field had completed a lap, so that no car is classified.
	Unraced bool `since:"3"`
	// Held are the laps that wait for the flag.
	Held []Held `since:"3"`
}

// Sheet is the progress of one race.
type Sheet struct {
	Config Config
	State  State

	cars      []*Car
	crossings []crossing // of this step
	events    []Event
}

// EventKind says what an [Event] is.
type EventKind uint8

// The kinds of event.
const (
	Split EventKind = iota
	LapDone
	Finished
	OrderChanged
)

// Event is something that a step did to the sheet. Its fields are those of a race's event.
type Event struct {
	Kind            EventKind
	Void            bool
	Car, Lap, Split int
	Time, LapTime   time.Duration
}

// Add enters a car that stands at its Spot, last in the order. It makes room for so many laps, so that timing them need not allocate.
func (s *Sheet) Add(c *Car, laps int) {
	c.length = s.Config.Track.Length()
	c.Timed = make([]Lap, 0, laps)
	c.Splits = make([]time.Duration, 0, len(s.Config.Splits))
	c.LapStart = c.Start
	if c.Spot.Distance > 0 {
		c.Lap = -1
	}
	s.cars = append(s.cars, c)
	s.State.Order = append(s.State.Order, c.Number)

	const eventsPerCar = 4 // a split, a lap, the flag and a change of order
	s.crossings = slices.Grow(s.crossings[:0], len(s.cars))
	s.events = slices.Grow(s.events[:0], eventsPerCar*len(s.cars))
}

// Deadline returns the race time at which the race ends whoever is still running.
func (s *Sheet) Deadline() time.Duration {
	lastStart := s.cars[len(s.cars)-1].Start
	if s.State.WinningLaps > 0 && s.Config.FinishWindow > 0 {
		return lastStart + min(s.wonAt()+s.Config.FinishWindow, s.Config.TimeLimit)
	}
	return lastStart + s.Config.TimeLimit
}

// wonAt returns when the race was won, by whoever leads once penalties are counted.
func (s *Sheet) wonAt() time.Duration {
	if !s.Config.Switches.WaitsOutPenalties {
		return s.State.WinningTime
	}
	first := s.Config.TimeLimit
	for _, c := range s.cars {
		if c.Finished {
			first = min(first, s.HomeAt(c))
		}
	}
	return max(first, s.State.WinningTime)
}

// HomeAt returns the race time until which the race waits for a car that has finished, or zero. A time
// penalty delays the car's finish, so that those behind have as long as it lasts to beat it on the road.
func (s *Sheet) HomeAt(c *Car) time.Duration {
	if !s.Config.Switches.WaitsOutPenalties || s.Config.Order == timing.ByBestLap {
		return 0
	}
	return c.LapStart + c.Penalty.Time
}

// Set makes the state a copy of another, in its own memory.
func (s *State) Set(from *State) {
	own := *from
	own.Order, own.Held = s.Order[:0], s.Held[:0]
	own.Order = append(own.Order, from.Order...)
	own.Held = append(own.Held, from.Held...)
	*s = own
}

// ValidateState refuses a saved state that is not of the sheet's cars.
func (s *Sheet) ValidateState(saved *State) error {
	sorted := slices.Sorted(slices.Values(saved.Order))
	err := check.That(len(sorted) == len(s.cars), "the order is not of every car")
	for car, number := range sorted {
		err = cmp.Or(err, check.That(number == car, "a car is not in the order once"))
	}
	for _, lap := range saved.Held {
		err = cmp.Or(err, check.Range("the car of a held lap", lap.Car, 0, len(s.cars)-1))
	}
	return cmp.Or(err, s.ValidateFallback(saved.Fallback))
}

// ValidateRecord refuses a car's saved record that could make a later step misbehave.
func (s *Sheet) ValidateRecord(saved *Record) error {
	from, to := s.Config.Track.Extent()
	if s.Config.Track.Open() { // a car can be inside the wall at an end
		from, to = from-track.MinLength, to+track.MinLength
	}
	return cmp.Or(
		check.Range("its lap distance", saved.Spot.Distance, from, to),
		check.Range("the number of its splits", len(saved.Splits), 0, track.MaxSplits),
		check.Range("its lap", saved.Lap, math.MinInt32/2, math.MaxInt32/2),
		check.Range("its laps completed", saved.Counted, math.MinInt32/2, math.MaxInt32/2),
		check.Range("its penalty's time", saved.Penalty.Time, 0, mostPenaltyTime),
		check.Range("its penalty's places", saved.Penalty.Places, 0, mostCars),
		check.Range("the eliminations that it outlasted", saved.Outlasted, 0, 2*mostCars),
	)
}

// before returns the race time a share of a step before the clock.
func before(clock time.Duration, share float64) time.Duration {
	return clock - time.Duration(sim.Clamp(share, 0, 1)*float64(sim.Tick(1).Duration()))
}
