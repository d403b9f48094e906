package race

import (
	"time"

	"github.com/racekit-go/racekit/internal/check"
	"github.com/racekit-go/racekit/internal/version"
	"github.com/racekit-go/racekit/physics"
	"github.com/racekit-go/racekit/track"
)

// Limits on a race.
const (
	MaxCars     = 128
	MaxLaps     = 10_000
	MaxDuration = 100 * time.Hour
)

// Config is the rules of a race.
type Config struct {
	Countdown time.Duration

	// A race is measured in Laps or by Duration: set one and leave the other zero.
	// A timed race is won at the leader's first crossing after that time. An open road is always one lap.
	Laps     int
	Duration time.Duration
	// FlagAll finishes every car at its next crossing once the race is won, so that
	// lapped cars do fewer laps. A timed race always does so.
	FlagAll bool

	// TimeLimit ends the race even if nobody finishes.
	TimeLimit time.Duration
	// FinishWindow ends the race this long after it is won. Zero waits for every car.
	FinishWindow time.Duration
	// FinishNotice is how much of the end of that window the view counts down.
	FinishNotice time.Duration
	// ReferencePace, in m/s, turns the distance that a car had left into a time.
	ReferencePace float64

	// OvertakeMargin is how far ahead, in metres, a car must be to take a place in
	// the live order, which is published once every OrderInterval at most, and at a finish.
	OvertakeMargin float64
	OrderInterval  time.Duration

	// GhostTime is how long others drive through a car that was put back on the road,
	// at the least: it then stays a ghost until it is clear of them.
	GhostTime time.Duration
	// StuckTime is how long a [Driver] may go without progress before its car is
	// put back on the road. Zero leaves it where it is. A car that no run-up helps
	// is retired, unless the race is waiting for it as a person's.
	StuckTime time.Duration
	// Bump is how cars take a hit while a [Driver] has them.
	Bump physics.Bump

	// Version is that of the rules: how cars move, and how the race is run. Zero is the newest.
	// An earlier one races exactly as the release that brought it did, faults and all.
	Version int `since:"2"`

	// Sectors divides the road evenly for split times, unless its layout has splits of its own.
	Sectors int `since:"2"`
	// Interval starts the cars one at a time from the pole slot, this far apart. Each is timed
	// from its own start, and the race waits for every one. Zero starts them together.
	Interval time.Duration `since:"2"`
	// Ghosts lets every car drive through every other.
	Ghosts bool `since:"2"`
	// ByBestLap classifies the cars by their best laps, as in practice or qualifying. A car's first lap does not count.
	ByBestLap bool `since:"3"`
}

// DefaultConfig returns the rules of a three-lap rally race.
func DefaultConfig() Config {
	return Config{
		Countdown: 3 * time.Second, Laps: 3,
		TimeLimit: 10 * time.Minute, FinishWindow: 30 * time.Second, FinishNotice: 30 * time.Second, ReferencePace: 25,
		OvertakeMargin: 5, OrderInterval: 250 * time.Millisecond,
		GhostTime: time.Second, StuckTime: 5 * time.Second,
	}
}

// Validate reports the first setting that is out of range.
func (c Config) Validate() error {
	return check.First("race: Config",
		check.Range("Countdown", c.Countdown, 0, time.Hour),
		check.Range("Laps", c.Laps, 0, MaxLaps),
		check.Range("Duration", c.Duration, 0, MaxDuration),
		check.That((c.Laps == 0) != (c.Duration == 0), "set one of Laps and Duration, and leave the other zero"),
		check.Range("TimeLimit", c.TimeLimit, c.Duration+time.Second, 2*MaxDuration),
		check.Range("FinishWindow", c.FinishWindow, 0, MaxDuration),
		check.Range("FinishNotice", c.FinishNotice, 0, MaxDuration),
		check.Range("ReferencePace", c.ReferencePace, 1, 200),
		check.Range("OvertakeMargin", c.OvertakeMargin, 0, 100),
		check.Range("OrderInterval", c.OrderInterval, time.Millisecond, time.Minute),
		check.Range("GhostTime", c.GhostTime, 0, time.Minute),
		check.Range("StuckTime", c.StuckTime, 0, time.Hour),
		check.Range("Bump", c.Bump, physics.BumpMomentum, physics.BumpShed),
		check.Range("Version", c.Version, 0, version.Newest),
		check.Range("Sectors", c.Sectors, 0, track.MaxSplits+1),
		check.Range("Interval", c.Interval, 0, time.Hour),
		check.That(c.Interval == 0 || c.Duration == 0 && !c.FlagAll, "with an Interval every car does the same Laps, so Duration and FlagAll must be unset"),
	)
}
