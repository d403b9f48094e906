package race

import (
	"github.com/racekit-go/racekit/internal/check"
	"github.com/racekit-go/racekit/physics"
	"github.com/racekit-go/racekit/track"
)

// flatOnRoute refuses a vehicle that needs a road between two walls.
func flatOnRoute(v physics.Vehicle) error {
	if v == nil {
		return check.First("race", check.Invalid("the Vehicle is nil"))
	}
	return check.First("race", check.Invalid("the vehicle %q is flat, and cannot drive a route in three dimensions", v.Spec().Kind))
}

// pastTheLine reports whether a car's place on a route's grid is beyond the start line, and not most of a lap behind it.
func pastTheLine(t *track.Track, spot track.Spot, car int) bool {
	const longestRow = 8 // m
	return t.IsRoute() && spot.Distance < t.Length()/8 && float64(car*longestRow) < t.Length()/2
}
