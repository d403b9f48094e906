package wireform

import (
	"cmp"
	"math"

	"github.com/racekit-go/racekit/sim"
	"github.com/racekit-go/racekit/track"
)

// Space is a track for a client that reads poses. Its points are along the track's own axes.
type Space struct {
	YUp        bool      `json:"y_up"`
	LeftHanded bool      `json:"left_handed"`
	Unit       int64     `json:"unit"` // micrometres in one of the track's units
	Origin     Point     `json:"origin"`
	Line       []Point   `json:"line"`
	Branches   [][]Point `json:"branches,omitempty"`
	Gates      []Gate    `json:"gates"`
}

// Point is a point of a [Space].
type Point struct {
	X     int32 `json:"x"`
	Y     int32 `json:"y"`
	Z     int32 `json:"z"`
	Width int32 `json:"width,omitempty"`
	Gap   bool  `json:"gap,omitempty"` // there is no ground from here to the next
}

// Gate is a gate of a [Space], with the ends of its reach.
type Gate struct {
	Middle Point `json:"middle"`
	Left   Point `json:"left"`
	Right  Point `json:"right"`
}

// SpaceOf rounds a track for the wire.
func SpaceOf(t *track.Track) *Space {
	axes := t.Axes()
	scale := cmp.Or(axes.Scale, 1)
	place := func(pos sim.Vec3) Point { return pointOf(axes.Out(sim.Pose{Pos: pos}).Pos, scale) }
	space := &Space{YUp: axes.YUp, LeftHanded: axes.LeftHanded, Unit: int64(math.Round(scale * 1e6))}
	if route := t.Layout().Route; route != nil {
		space.Line = roadOf(route.Line, scale)
		for _, branch := range route.Branches {
			space.Branches = append(space.Branches, roadOf(branch, scale))
		}
	} else {
		space.Line = ribbonOf(t)
	}
	for _, gate := range t.Gates() {
		pose := t.Pose(gate.Spot)
		left := pose.Rot.Rotate(sim.Vec3{Y: 1})
		space.Gates = append(space.Gates, Gate{
			Middle: place(pose.Pos),
			Left:   place(pose.Pos.AddScaled(left, gate.Left)),
			Right:  place(pose.Pos.AddScaled(left, -gate.Right)),
		})
	}
	space.Origin = middleOf(space.Line)
	return space
}

func pointOf(pos sim.Vec3, scale float64) Point {
	pos = pos.Scale(scale)
	return Point{X: cm(pos.X), Y: cm(pos.Y), Z: cm(pos.Z)}
}

// roadOf gives each point a width, as a route need not.
func roadOf(points []track.RoutePoint, scale float64) []Point {
	const usualWidth = 1200
	road, width := make([]Point, len(points)), int32(usualWidth)
	for i, p := range points {
		width = cmp.Or(cm(p.Width*scale), width)
		road[i] = pointOf(p.Pos, scale)
		road[i].Width, road[i].Gap = width, p.Gap
	}
	return road
}

// ribbonOf returns the middle of the road at each section between the lines.
func ribbonOf(t *track.Track) (road []Point) {
	for _, s := range t.Sections() {
		if s.Distance >= 0 && s.Distance <= t.Length() {
			point := pointOf(t.Pose(t.SpotAt(s.Distance, (s.Left-s.Right)/2)).Pos, 1)
			point.Width = cm(s.Left + s.Right)
			road = append(road, point)
		}
	}
	return road
}

// middleOf returns the middle of the box round a line. All of the longest track is within a packed position's reach of it.
func middleOf(line []Point) Point {
	low, high := line[0], line[0]
	for _, p := range line {
		low = Point{X: min(low.X, p.X), Y: min(low.Y, p.Y), Z: min(low.Z, p.Z)}
		high = Point{X: max(high.X, p.X), Y: max(high.Y, p.Y), Z: max(high.Z, p.Z)}
	}
	return Point{X: low.X/2 + high.X/2, Y: low.Y/2 + high.Y/2, Z: low.Z/2 + high.Z/2}
}

// Yours lists the cars that a client is to simulate.
type Yours struct {
	Course int   `json:"course"`
	Cars   []int `json:"cars"`
}
