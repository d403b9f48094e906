package track

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/racekit-go/racekit/internal/check"
	"github.com/racekit-go/racekit/sim"
)

// Limits on a route.
const (
	minRouteLength     = 20   // m
	maxRouteWidth      = 1000 // m
	maxBranches        = 64
	maxMarks           = 1000 // gates, places on the grid, or respawns
	minScale, maxScale = 1e-4, 1e4
)

// Route says where a race goes in three dimensions. It has no ground and no walls: those are the studio's engine's, or a mesh's.
type Route struct {
	Axes Axes // of all its points
	// Line runs in the direction of the race. Its first point is on the start line, and its last
	// joins the first, unless the layout is Open. The road is straight from each point to the next.
	Line []RoutePoint
	// Branches are other ways to go. Each runs from on or near the line, or an earlier branch, to another such place.
	Branches [][]RoutePoint
	// Gates are what a car must drive through, in any order here. Each stands square to the
	// road that is nearest to it. If there are none, they are made so that no cut pays.
	Gates []RoutePoint
	// Grid is where the cars start, from pole. If it is empty, they start in rows behind the line.
	Grid []RoutePoint
	// Respawns are where a car may be put back. If there are none, any safe place on the road will do.
	Respawns []RoutePoint
}

// RoutePoint is a point of a [Route], in the route's axes and units.
type RoutePoint struct {
	Pos sim.Vec3
	// Width is that of the road or the gate. On a road, zero is the width of the
	// point before, or 12 m. A gate with none is as wide as one that is made.
	Width float64
	// Up points away from the road's surface, at any length. Zero is the world's up, or in a loop the way to its middle.
	Up  sim.Vec3
	Gap bool // there is no ground from here to the next point
}

// IsRoute reports whether the track was built from a [Route], and so has no ground for a flat vehicle to drive on.
func (t *Track) IsRoute() bool { return t.layout.Route != nil }

func (r *Route) clone() *Route {
	if r == nil {
		return nil
	}
	c := Route{r.Axes, slices.Clone(r.Line), slices.Clone(r.Branches), slices.Clone(r.Gates), slices.Clone(r.Grid), slices.Clone(r.Respawns)}
	for i, branch := range c.Branches {
		c.Branches[i] = slices.Clone(branch)
	}
	return &c
}

func (r *Route) validate() error {
	points := len(r.Line)
	for _, branch := range r.Branches {
		points += len(branch)
	}
	err := check.First("track",
		check.Range("the scale", r.Axes.scale(), minScale, maxScale),
		check.Range("the number of points in the line", len(r.Line), 2, maxWaypoints),
		check.Range("the number of branches", len(r.Branches), 0, maxBranches),
		check.Range("the number of points in the line and its branches", points, 2, maxWaypoints),
		check.Range("the number of gates", len(r.Gates), 0, maxMarks),
		check.Range("the number of places on the grid", len(r.Grid), 0, maxMarks),
		check.Range("the number of respawns", len(r.Respawns), 0, maxMarks),
	)
	if err != nil {
		return err
	}
	err = r.validatePoints(r.Line, "point %d of the line")
	for i, branch := range r.Branches {
		name := fmt.Sprintf("branch %d", i+1)
		err = cmp.Or(err,
			check.First("track", check.Range("the number of points in "+name, len(branch), 2, maxWaypoints)),
			r.validatePoints(branch, "point %d of "+name))
	}
	return cmp.Or(err, r.validatePoints(r.Gates, gateName), r.validatePoints(r.Grid, slotName), r.validatePoints(r.Respawns, respawnName))
}

// What errors call a route's points. They are counted from 1.
const (
	gateName    = "gate %d"
	slotName    = "place %d of the grid"
	respawnName = "respawn %d"
)

func pointError(name string, index int, err error) error {
	return fmt.Errorf("track: %s: %w", fmt.Sprintf(name, index+1), err)
}

func (r *Route) validatePoints(points []RoutePoint, name string) error {
	farthest, widest := maxCoordinate/r.Axes.scale(), maxRouteWidth/r.Axes.scale()
	for i, p := range points {
		if err := cmp.Or(
			check.Range("x", p.Pos.X, -farthest, farthest),
			check.Range("y", p.Pos.Y, -farthest, farthest),
			check.Range("z", p.Pos.Z, -farthest, farthest),
			check.Range("the width", p.Width, 0, widest),
			check.That(p.Up.Len() <= math.MaxFloat64, "the up vector is not finite"),
		); err != nil {
			return pointError(name, i, err)
		}
	}
	return nil
}

// convert returns a copy of points in racekit's axes, with each up vector zero or of unit length.
func (a Axes) convert(points []RoutePoint) []RoutePoint {
	converted := make([]RoutePoint, len(points))
	for i, p := range points {
		converted[i] = RoutePoint{Pos: a.in(p.Pos).Scale(a.scale()), Width: float64(p.Width * a.scale()), Gap: p.Gap}
		if p.Up.Len() > 0 {
			converted[i].Up = a.in(p.Up).Unit()
		}
	}
	return converted
}
