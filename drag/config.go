package drag

import (
	"cmp"
	"fmt"
	"time"

	"github.com/racekit-go/racekit/internal/check"
	"github.com/racekit-go/racekit/internal/codec"
	"github.com/racekit-go/racekit/internal/version"
)

// A match has from MinLanes to MaxLanes cars.
const (
	MinLanes = 2
	MaxLanes = 4
)

const (
	maxRuns    = 99
	maxPresses = 1000 // for one lane in one run
)

// Config is the rules of a match.
type Config struct {
	Car  Car
	Runs int // from 1 to 99
	// Pause is between one run's result and the next staging.
	Pause time.Duration
	// RunLimit stops a car where it is, this long after the green.
	RunLimit time.Duration
	// FreeLag is how late a press may arrive and still count from when it was made.
	FreeLag time.Duration
	// ForfeitRuns is how many whole runs in a row a player may be away for. The last costs the seat.
	ForfeitRuns int
	// Silence abandons a match that has been held for this long.
	Silence time.Duration

	Tree Tree

	// Version is that of the rules, and zero is the newest. So far a drag match is the same under every version.
	Version int

	// RedLight has each driver leave the line by a [Shift], with the revs of that moment, and
	// no longer holds the car until the green. One who leaves before it loses the run.
	RedLight bool
	// ProTree, unless it is zero, lights all three ambers with the Tree's first, and the green
	// this long after: from 0.2 to 1 s, and usually 0.4 s.
	ProTree time.Duration
	// SpeedTrap makes the trap speed the average over the last 66 feet, not the speed at the line.
	SpeedTrap bool
}

// Lights returns the lights of one staging, from 1, as a match would show them. The config must be valid.
func (c Config) Lights(seed uint64, staging int) Lights {
	lights := c.Tree.Lights(seed, staging).orderly()
	if c.ProTree == 0 {
		return lights
	}
	amber := min(lights.Ambers[0], latestGreen-c.ProTree)
	return Lights{Ambers: [3]time.Duration{amber, amber, amber}, Green: amber + c.ProTree}
}

// DefaultConfig returns the rules of a three-run match.
func DefaultConfig() Config {
	return Config{
		Car: defaultCar(), Runs: 3, Pause: 5 * time.Second, RunLimit: 20 * time.Second,
		FreeLag: 300 * time.Millisecond, ForfeitRuns: 2, Silence: 5 * time.Minute, Tree: defaultFullTree(),
	}
}

// Validate reports the first setting that is out of range.
func (c Config) Validate() error {
	var tree error
	if t, ok := c.Tree.(interface{ Validate() error }); ok {
		tree = t.Validate()
	}
	return cmp.Or(c.validateRules(), check.First("drag: Config", check.That(c.Tree != nil, "Tree is nil")), tree)
}

// AppendBinary writes the config without its Tree, for a client that predicts its own [Lane].
func (c Config) AppendBinary(b []byte) ([]byte, error) {
	stored := c.stored()
	return codec.Append(b, &stored)
}

// UnmarshalBinary reads every setting but the Tree. It does not validate the settings.
func (c *Config) UnmarshalBinary(data []byte) error {
	var stored storedConfig
	if err := codec.DecodeLoosely(data, &stored); err != nil {
		return fmt.Errorf("drag: %w", err)
	}
	read := stored.config()
	read.Tree = c.Tree
	*c = read
	return nil
}

// validateRules checks every setting but the Tree.
func (c *Config) validateRules() error {
	return cmp.Or(c.Car.validate(), check.First("drag: Config",
		check.Range("Runs", c.Runs, 1, maxRuns),
		millis("Pause", c.Pause, 0, time.Hour),
		millis("RunLimit", c.RunLimit, time.Second, time.Minute),
		millis("FreeLag", c.FreeLag, 0, 5*time.Second),
		check.Range("ForfeitRuns", c.ForfeitRuns, 1, maxRuns+1),
		millis("Silence", c.Silence, time.Second, 24*time.Hour),
		check.Range("Version", c.Version, 0, version.Newest),
		millis("ProTree", cmp.Or(c.ProTree, time.Second), 200*time.Millisecond, time.Second),
	))
}
