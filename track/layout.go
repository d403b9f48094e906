package track

import (
	"fmt"

	"github.com/racekit-go/racekit/internal/check"
	"github.com/racekit-go/racekit/sim"
)

// Limits on a layout.
const (
	MaxWaypoints = 100_000
	MinLength    = 100     // m
	MaxLength    = 100_000 // m

	minWaypoints  = 3
	maxCoordinate = 1e7    // m, which admits UTM coordinates
	minSide       = 1.5    // m from the centre line to an edge: a car must fit
	maxSide       = 100    // m
	maxHeight     = 10_000 // m
)

// Waypoint is one point of a road's centre line.
type Waypoint struct {
	Pos         sim.Vec2 // m
	Left, Right float64  // m of road to each side
	Height      float64  // m
	Bank        float64  // rise per metre towards the left
	Surface     Surface  // of the road from here to the next waypoint
}

// Layout is everything that defines a track.
type Layout struct {
	// Waypoints run in the direction of the race. The first is on the start
	// line, and the last joins the first.
	Waypoints []Waypoint
	Kerb      float64 // m of kerb beside the road in bends, at most Verge
	Verge     float64 // m from each edge of the road to its wall
	Outside   Surface // of the verge
}

// Validate reports the first value that is out of range.
func (l Layout) Validate() error {
	if err := check.First("track",
		check.Range("the number of Waypoints", len(l.Waypoints), minWaypoints, MaxWaypoints),
		check.Range("Verge", l.Verge, 0, maxSide),
		check.Range("Kerb", l.Kerb, 0, l.Verge),
		check.Range("Outside", uint8(l.Outside), 0, uint8(surfaceCount-1)),
	); err != nil {
		return err
	}
	for i, w := range l.Waypoints {
		if err := w.validate(); err != nil {
			return fmt.Errorf("track: Waypoints[%d]: %w", i, err)
		}
	}
	return nil
}

func (w Waypoint) validate() error {
	for _, err := range [...]error{
		check.Range("Pos.X", w.Pos.X, -maxCoordinate, maxCoordinate),
		check.Range("Pos.Y", w.Pos.Y, -maxCoordinate, maxCoordinate),
		check.Range("Left width", w.Left, minSide, maxSide),
		check.Range("Right width", w.Right, minSide, maxSide),
		check.Range("Height", w.Height, -maxHeight, maxHeight),
		check.Range("Bank", w.Bank, -0.7, 0.7),
		check.Range("Surface", uint8(w.Surface), 0, uint8(surfaceCount-1)),
	} {
		if err != nil {
			return err
		}
	}
	return nil
}
