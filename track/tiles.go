package track

import (
	"math"

	"github.com/racekit-go/racekit/internal/check"
	"github.com/racekit-go/racekit/sim"
)

// TileSize is the side of one tile, in metres.
const TileSize = 20

// Tiles generates flat rally tracks on a square grid, with straights, hairpins,
// S-bends, sweepers, a section through the infield and a change of surface. No
// two parts of the road share a tile, so it never touches itself.
type Tiles struct {
	MinLength, MaxLength float64 // m a lap
	Width                float64 // m of road
}

// DefaultTiles returns laps of 600 to 1,200 m on a road 14 m wide.
func DefaultTiles() Tiles { return Tiles{MinLength: 600, MaxLength: 1200, Width: 14} }

const (
	tileVerge = 1.5 // m
	// minLengthRange leaves room to land between the limits, as a lap grows by whole tiles.
	minLengthRange = 200
	sweeperChance  = 0.55
	startRunUp     = 2 // straight tiles behind the start line
)

// Validate reports the first setting that is out of range.
func (g Tiles) Validate() error {
	return check.First("track: Tiles",
		check.Range("MinLength", g.MinLength, 400, 4000),
		check.Range("MaxLength", g.MaxLength, g.MinLength+minLengthRange, 5000),
		check.Range("Width", g.Width, 8, TileSize-2*tileVerge-1),
	)
}

// Generate returns the track for a seed, in bounded time.
func (g Tiles) Generate(seed uint64) (*Track, error) {
	if err := g.Validate(); err != nil {
		return nil, err
	}
	random := sim.NewRand(seed, "tiles", 0)
	route := designLoop(&random, g.MinLength, g.MaxLength)
	if random.Chance(0.5) {
		route.reverse()
	}
	route.startOnLongestStraight()
	points := g.pave(route, route.pickSweepers(&random, g.MinLength))
	resurface(points, &random)
	return New(Layout{Waypoints: points, Verge: tileVerge, Outside: Grass})
}

// pave lays a centre line from the edge where the route enters each tile to the
// edge where it leaves. A sweeper takes in the tile either side of its corner.
func (g Tiles) pave(route loop, sweepers []bool) []Waypoint {
	var points []Waypoint
	add := func(p sim.Vec2) {
		points = append(points, Waypoint{Pos: p, Left: float64(g.Width / 2), Right: float64(g.Width / 2)})
	}
	for i, at := range route {
		heading, turn := route.heading(i-1).vec(), float64(route.turn(i))
		centre := at.vec().Scale(TileSize)
		switch {
		case sweepers[route.wrap(i-1)] || sweepers[route.wrap(i+1)]:
		case turn == 0:
			for step := -TileSize / 2; step < TileSize/2; step += TileSize / 4 {
				add(centre.AddScaled(heading, float64(step)))
			}
		default:
			radius, pieces := TileSize/2.0, 6
			if sweepers[i] {
				radius, pieces = 1.5*TileSize, 12
			}
			entry := centre.AddScaled(heading, -radius)
			for piece := range pieces {
				sin, cos := sim.SinCos(float64(math.Pi / 2 * float64(piece) / float64(pieces)))
				add(entry.AddScaled(heading, radius*sin).AddScaled(heading.Left(), turn*radius*(1-cos)))
			}
		}
	}
	return points
}

// resurface picks the road's surface, and lays stretches of others, clear of the grid.
func resurface(points []Waypoint, random *sim.Rand) {
	themes := [...][3]Surface{{Tarmac, Dirt, Sand}, {Tarmac, Dirt, Snow}, {Dirt, Tarmac, Sand}, {Dirt, Tarmac, Snow}}
	theme := themes[random.IntN(len(themes))]
	for i := range points {
		points[i].Surface = theme[0]
	}
	third := len(points) / 3
	for k, surface := range theme[1:] {
		length := third/3 + random.IntN(third/3)
		first := third/2 + k*third + random.IntN(third-length)
		for i := range length {
			points[first+i].Surface = surface
		}
	}
}
