package race

import (
	"github.com/racekit-go/racekit/internal/check"
	"github.com/racekit-go/racekit/physics"
)

// flatOnRoute refuses a vehicle that needs a road between two walls.
func flatOnRoute(v physics.Vehicle) error {
	if v == nil {
		return check.First("race", check.Invalid("the Vehicle is nil"))
	}
	return check.First("race", check.Invalid("the vehicle %q is flat, and cannot drive a route in three dimensions", v.Spec().Kind))
}
