// Package units rounds SI values to the wire's integers.
package units

import (
	"math"

	"github.com/racekit-go/racekit/sim"
)

// Scaled returns x in a unit of which there are so many in one, rounded and held within range.
func Scaled(x, perUnit float64) int32 {
	return int32(sim.Clamp(math.Round(x*perUnit), -math.MaxInt32, math.MaxInt32))
}
