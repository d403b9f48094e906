// Package version numbers the rules under which races and drag matches run, and turns a
// version into the [Switches] that say how it behaves.
package version

import (
	"cmp"
	"fmt"

	"github.com/racekit-go/racekit/sim"
)

// The versions. Stored formats use these numbers too, but Newest is that of the rules alone.
const (
	One   = 1
	Two   = 2
	Three = 3

	Newest = Three
)

// OrNewest resolves a setting whose zero stands for the newest.
func OrNewest(v int) int { return cmp.Or(v, Newest) }

// Runs refuses stored rules that only a later release knows.
func Runs(v int) error {
	if v > Newest {
		return fmt.Errorf("%w: it has rules version %d, and this release runs up to %d", sim.ErrVersion, v, Newest)
	}
	return nil
}
