package timing

import (
	"time"

	"github.com/racekit-go/racekit/internal/check"
)

const (
	maxCars      = 1000
	maxSectors   = 16
	maxMarks     = 2_000_000
	maxLaps      = 100_000
	maxNameBytes = 256
	maxTime      = 1000 * time.Hour

	// never is later than any time in a session.
	never = 2 * maxTime
)

// An Order is what a session ranks its cars by.
type Order uint8

const (
	// ByDistance is a race: most laps, then the first to complete them. The first
	// lap is timed from the start. Cars that cross together keep the order of the
	// last lap that parted them.
	ByDistance Order = iota
	// ByBestLap is practice or qualifying. Of equal laps the one set earlier
	// wins, and cars without a time come last. A car's first crossing of the line
	// ends its out lap, which has no time.
	ByBestLap
)

// Config is the rules of a session. With neither Laps nor Duration, every
// crossing counts. With both, the first to be reached ends the session.
type Config struct {
	Order Order
	// Laps is the distance of a race. By best lap it is how many each car may
	// complete, its out lap included.
	Laps int
	// Duration is the length in time. In a race the flag falls when the leader next
	// crosses the line. By best lap it falls at once, and a lap begun may be finished.
	Duration time.Duration
	// ExtraLaps is how many more a race runs after the lap on which its time is up.
	ExtraLaps int
	// Sectors is how many a lap has. With 0 or 1 there are no splits.
	Sectors int
	// MinLap is less than any real lap. A car that crosses one point again sooner
	// has been read twice.
	MinLap time.Duration
	// MustFinish places a race's cars that stopped behind all that did not.
	// Otherwise they keep the place that their laps earn.
	MustFinish bool
	// NoGrid is for a race whose every crossing ends a lap, however soon after the start.
	// Otherwise the session tells from the field's times which cars were only leaving the grid.
	NoGrid bool `since:"2"`
}

// DefaultConfig is a race without an end or splits, whose laps take 3 s or more.
func DefaultConfig() Config { return Config{MinLap: 3 * time.Second} }

// Validate reports the first setting that is out of range.
func (c Config) Validate() error {
	return check.First("timing",
		check.Range("Order", c.Order, ByDistance, ByBestLap),
		check.Range("Laps", c.Laps, 0, maxLaps),
		check.Range("Duration", c.Duration, 0, maxTime),
		check.Range("ExtraLaps", c.ExtraLaps, 0, maxLaps),
		check.Range("Sectors", c.Sectors, 0, maxSectors),
		check.Range("MinLap", c.MinLap, 0, maxTime),
	)
}

// sectors is how many sector times a lap has.
func (c Config) sectors() int {
	if c.Sectors < 2 {
		return 0
	}
	return c.Sectors
}
