package progress

import (
	"time"

	"github.com/racekit-go/racekit/scoring"
	"github.com/racekit-go/racekit/track"
)

const (
	mostCars        = 128
	mostPenaltyTime = 100 * time.Hour
)

// Car is one line of a sheet. The race fills in its Number, Name, Class, Start and Spot before adding it.
type Car struct {
	Record
	Number      int
	Name, Class string
	Start       time.Duration // after the green
	Moved       float64       // m along the road in the last step
	// Violations may be nil for a clean car, as most are.
	Violations *scoring.Violations
	// InLaps is the part of the Penalty's Time that may cost laps.
	InLaps time.Duration

	length float64 // m of a lap
}

// Record is what is saved of a car's progress.
type Record struct {
	Spot track.Spot
	// Lap counts crossings of the line, backward ones against. It starts at -1
	// behind the line, so every car finishes at the same place.
	Lap int
	// Counted is the most laps that it has completed. A restart gave it Given of them,
	// and those up to Untimed, which is the formation lap, have no time.
	Counted, Given, Untimed int

	Timed     []Lap         // the last of which is lap Counted
	CountedAt time.Duration // the clock when that lap ended
	LapStart  time.Duration // the same, until the car finishes, and then the clock at its finish
	BestLap   time.Duration
	Splits    []time.Duration // of this lap, from its start
	// Void is set once this lap has gained by leaving the road, and Cutting while the car is off the road with a gain.
	Void, Cutting bool

	Finished, Retired bool
	// A retired car is Stopped: its Lap stands, and it stays StoppedAt m round that lap however far it rolls.
	Stopped   bool
	StoppedAt float64
	// Outlasted is 2 for each elimination that the car was still in the race after, and 1 for its own.
	Outlasted int
	Penalty   scoring.Penalty

	// EarlierBest is the best of the laps that are not in Timed, such as those before a restart.
	EarlierBest time.Duration `since:"3"`
	LeftGrid    bool          `since:"3"`
	// Crossed is set while its last lap is [Held]. It counts as being on the line, and keeps that lap's Splits.
	Crossed bool `since:"3"`
}

// Lap is one that was timed.
type Lap struct {
	Time time.Duration
	Void bool
}

// Set makes the record a copy of another, in its own memory.
func (r *Record) Set(from *Record) {
	own := *from
	own.Timed, own.Splits = r.Timed[:0], r.Splits[:0]
	own.Timed = append(own.Timed, from.Timed...)
	own.Splits = append(own.Splits, from.Splits...)
	*r = own
}

// Distance returns how far the car is past the start line, in metres. A
// finisher's or a retired car's stays where its race ended, however far it goes on.
func (c *Car) Distance() float64 {
	laps := float64(float64(c.Lap) * c.length)
	switch {
	case c.Finished || c.Crossed:
		return laps
	case c.Stopped:
		return laps + c.StoppedAt
	}
	return laps + c.Spot.Distance
}

// Running reports whether the car has neither finished nor retired.
func (c *Car) Running() bool { return !c.Finished && !c.Retired }

// Laps returns how many the car has to its name.
func (c *Car) Laps() int { return max(c.Lap, c.Given, 0) }

// LastLap returns the time of the latest lap that had one, or zero.
func (c *Car) LastLap() time.Duration {
	if len(c.Timed) == 0 {
		return 0
	}
	return c.Timed[len(c.Timed)-1].Time
}

// Elapsed returns the car's own race time, which stops when it finishes.
func (c *Car) Elapsed(clock time.Duration) time.Duration {
	if c.Finished {
		clock = c.LapStart
	}
	return clock - c.Start
}

// GiveBack credits a car on the grid with the laps of an interrupted race. The lap that follows has no time.
func (c *Car) GiveBack(laps int, clock time.Duration) {
	c.Given, c.Counted = laps, laps
	c.Untimed = laps + 1
	c.LeftGrid = laps >= 0
	c.LapStart, c.CountedAt = clock, clock
	c.Lap += laps
}

// Penalize adds to the car's penalty. A negative Time or Places takes back what was given before.
func (c *Car) Penalize(p scoring.Penalty) {
	sum := &c.Penalty
	sum.Time = min(max(sum.Time+p.Time, 0), mostPenaltyTime)
	sum.Places = min(max(sum.Places+p.Places, 0), mostCars)
	sum.Disqualify = sum.Disqualify || p.Disqualify
	sum.CostsLaps = sum.CostsLaps || p.CostsLaps
	if p.CostsLaps {
		c.InLaps += p.Time
	}
	c.InLaps = min(max(c.InLaps, 0), sum.Time)
}

// endOf returns the clock when the car completed a lap, if that is known.
func (c *Car) endOf(lap int) (at time.Duration, known bool) {
	later := c.Counted - lap
	if later < 0 || later > len(c.Timed) || lap <= max(c.Given, 0) {
		return 0, false
	}
	at = c.CountedAt
	for _, timed := range c.Timed[len(c.Timed)-later:] {
		at -= timed.Time
	}
	return at, true
}
