package race

import (
	"fmt"

	"github.com/racekit-go/racekit/internal/check"
	"github.com/racekit-go/racekit/physics"
	"github.com/racekit-go/racekit/track"
)

// checkOnMesh refuses a field that cannot race on a track's mesh.
func checkOnMesh(t *track.Track, entries []Entry) error {
	for i, e := range entries {
		var err error
		switch {
		case isProxy(e.Vehicle):
			err = errStrayProxy()
		case !isSolid(e.Vehicle):
			err = flatOnRoute(e.Vehicle)
		case t.Mesh() == nil:
			err = check.First("race", check.Invalid("the vehicle %q needs ground to drive on, and the route has no mesh", e.Vehicle.Spec().Kind))
		}
		if err != nil {
			return fmt.Errorf("race: entry %d: %w", i, err)
		}
	}
	return nil
}

func errStrayProxy() error {
	return check.First("race", check.Invalid("the Vehicle is a Proxy, and the first car's is not"))
}

// flatOnRoute refuses a vehicle that needs a road between two walls.
func flatOnRoute(v physics.Vehicle) error {
	if v == nil {
		return check.First("race", check.Invalid("the Vehicle is nil"))
	}
	return check.First("race", check.Invalid("the vehicle %q is flat, and cannot drive a route in three dimensions", v.Spec().Kind))
}

// pastTheLine reports whether a car's place on a route's grid is beyond the start line, and not most of a lap behind it.
func pastTheLine(t *track.Track, spot track.Spot, slot int) bool {
	const longestRow = 8 // m
	return t.IsRoute() && spot.Distance < t.Length()/8 && float64(slot*longestRow) < t.Length()/2
}
