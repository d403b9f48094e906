package physics

import "github.com/racekit-go/racekit/sim"

// Bump is how a vehicle takes a hit from another.
type Bump uint8

const (
	// BumpMomentum leaves the vehicle with whatever speed the hit gave it.
	BumpMomentum Bump = iota
	// BumpShed takes that speed away again within a quarter of a second, so that
	// the vehicle is hard to push off its line.
	BumpShed
)

// BumpOn is for a game that changes from [BumpShed] to [BumpMomentum] on the date cutOver.
// It returns BumpShed for an earlier day, so that the day's races stay as they were, and
// BumpMomentum for any other. With a zero cutOver it always returns BumpMomentum.
func BumpOn(day, cutOver sim.Day) Bump {
	if cutOver != 0 && day < cutOver {
		return BumpShed
	}
	return BumpMomentum
}
