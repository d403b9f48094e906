package track

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/racekit-go/racekit/internal/check"
	"github.com/racekit-go/racekit/sim"
	"github.com/racekit-go/racekit/track/internal/survey"
)

// Limits on a layout.
const (
	MinLength = 100     // m
	MaxLength = 100_000 // m
	MaxSplits = 100

	maxWaypoints       = 100_000
	minWaypoints       = survey.MinLapPoints
	maxCoordinate      = survey.MaxCoordinate
	minSide, maxSide   = survey.MinSide, survey.MaxSide
	maxHeight          = survey.MaxHeight
	minApron, maxApron = 20, 2000 // m at each end of an open road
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
	// line, and the last joins the first, unless the road is Open.
	Waypoints []Waypoint
	Kerb      float64 // m of kerb beside the road in bends, at most Verge
	Verge     float64 // m from each edge of the road to its wall
	Outside   Surface // of the verge

	// Open makes the road a stage, whose last waypoint is on the finish line. A straight is added at each
	// end, and closed by a wall: RunIn m for the grid, and RunOff m to stop in. Zero is 70 and 200.
	Open          bool    `since:"2"`
	RunIn, RunOff float64 `since:"2"`
	// Splits are where a race takes intermediate times, in metres from the start line and in order.
	Splits []float64 `since:"2"`
	Pit    Pit       `since:"2"`

	// Route takes the place of Waypoints, for a track in three dimensions whose ground is the studio's own.
	Route *Route `since:"3"`
	// Mesh is the hash of a route's ground, if racekit has that. [NewOn] fills it in.
	Mesh string `since:"3"`
}

// Validate reports the first value that is out of range.
func (l Layout) Validate() error {
	if err := check.First("track",
		l.checkKind(),
		check.Range("Verge", l.Verge, 0, maxSide),
		check.Range("Kerb", l.Kerb, 0, l.Verge),
		check.Range("Outside", uint8(l.Outside), 0, uint8(surfaceCount-1)),
		check.That(l.Open || l.RunIn == 0 && l.RunOff == 0, "RunIn and RunOff are for an Open road"),
		check.Range("RunIn", l.runIn(), minApron, maxApron),
		check.Range("RunOff", l.runOff(), minApron, maxApron),
		check.Range("the number of Splits", len(l.Splits), 0, MaxSplits),
	); err != nil {
		return err
	}
	if l.Route != nil {
		return l.Route.validate()
	}
	for i, w := range l.Waypoints {
		if err := w.validate(); err != nil {
			return fmt.Errorf("track: Waypoints[%d]: %w", i, err)
		}
	}
	return nil
}

// checkKind requires waypoints or a route, and not both.
func (l *Layout) checkKind() error {
	if l.Route == nil {
		return cmp.Or(
			check.That(l.Mesh == "", "a mesh needs a Route: a track of Waypoints makes its own"),
			check.Range("the number of Waypoints", len(l.Waypoints), l.fewestWaypoints(), maxWaypoints),
		)
	}
	return cmp.Or(
		check.That(len(l.Waypoints) == 0, "a layout has Waypoints or a Route, and not both"),
		check.That(l.Pit == Pit{}, noRoutePit),
	)
}

const noRoutePit = "a route has no pit lane"

func (l Layout) clone() Layout {
	l.Waypoints, l.Splits, l.Route = slices.Clone(l.Waypoints), slices.Clone(l.Splits), l.Route.clone()
	return l
}

func (l *Layout) fewestWaypoints() int {
	if l.Open {
		return minWaypoints - 1
	}
	return minWaypoints
}

func (l *Layout) runIn() float64  { return cmp.Or(l.RunIn, 70) }
func (l *Layout) runOff() float64 { return cmp.Or(l.RunOff, 200) }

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
