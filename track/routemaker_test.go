package track_test

import (
	"math"
	"slices"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/racekit-go/racekit/sim"
	"github.com/racekit-go/racekit/track"
)

func xyz(x, y, z float64) sim.Vec3 { return sim.Vec3{X: x, Y: y, Z: z} }

func through(width float64, places ...sim.Vec3) []track.RoutePoint {
	points := make([]track.RoutePoint, len(places))
	for i, p := range places {
		points[i] = track.RoutePoint{Pos: p, Width: width}
	}
	return points
}

// oblong is a lap of 1,200 m, anticlockwise from the middle of a long side.
func oblong() *track.Route {
	return &track.Route{Line: through(10, xyz(0, 0, 0), xyz(200, 0, 0), xyz(200, 200, 0), xyz(-200, 200, 0), xyz(-200, 0, 0))}
}

func build(t require.TestingT, route *track.Route, open bool) *track.Track {
	road, err := track.New(track.Layout{Route: route, Open: open})
	require.NoError(t, err)
	return road
}

// pen draws a route's line from the origin.
type pen struct {
	points         []track.RoutePoint
	heading, slope float64
	spacing        float64
}

func newPen(width, spacing float64) *pen {
	return &pen{points: through(width, sim.Vec3{}), spacing: spacing}
}

func (p *pen) step(ahead, left, up float64) *pen {
	last := p.points[len(p.points)-1]
	plan := sim.Vec2{X: ahead, Y: left}.Rotate(sim.Direction(p.heading))
	p.points = append(p.points, track.RoutePoint{Pos: last.Pos.Add(xyz(plan.X, plan.Y, up)), Width: last.Width})
	return p
}

func (p *pen) straight(length float64) *pen { return p.step(length, 0, length*p.slope) }

func (p *pen) bend(radius, angle float64) *pen {
	pieces := math.Ceil(radius * math.Abs(angle) / p.spacing)
	for range int(pieces) {
		p.heading += angle / pieces / 2
		p.straight(2 * radius * math.Sin(math.Abs(angle)/pieces/2))
		p.heading += angle / pieces / 2
	}
	return p
}

func (p *pen) loop(radius, shift float64) *pen {
	pieces := max(8, math.Ceil(2*math.Pi*radius/p.spacing))
	for i := range int(pieces) {
		sin, cos := math.Sincos(2 * math.Pi * (float64(i) + 0.5) / pieces)
		side := 2 * radius * math.Sin(math.Pi/pieces)
		p.step(side*cos, shift/pieces, side*sin)
	}
	return p
}

func (p *pen) jump(length float64) *pen {
	p.points[len(p.points)-1].Gap = true
	return p.straight(length)
}

// anyRoute draws a lap or an open road with whatever real lines have. It may cross itself, at any height.
func anyRoute(t *rapid.T) *track.Track {
	seed, pieces := rapid.Uint64().Draw(t, "seed"), rapid.IntRange(2, 12).Draw(t, "pieces")
	return seededRoute(t, seed, pieces, rapid.Bool().Draw(t, "open"), rapid.IntRange(0, 3).Draw(t, "branches"))
}

func seededRoute(t require.TestingT, seed uint64, pieces int, open bool, branches int) *track.Track {
	random := sim.NewRand(seed, "route", 0)
	among := func(choices ...float64) float64 { return choices[random.IntN(len(choices))] }
	p := newPen(among(1, 6, 8, 12, 20, 100), among(0.4, 2, 8, 25)).straight(random.Between(20, 100))
	for range pieces {
		p.slope = among(0, 0, 0.1, -0.1, 0.3, -0.3)
		switch random.IntN(9) {
		case 0:
			p.bend(random.Between(3, 25), among(-math.Pi, math.Pi))
		case 1:
			p.heading += random.Between(-2.2, 2.2)
		case 2:
			p.straight(30).loop(random.Between(8, 25), among(-12, 12)).straight(30)
		case 3:
			p.jump(random.Between(10, 60))
		case 4:
			p.step(random.Between(0, 10), 0, -random.Between(5, 60))
		case 5:
			p.straight(0)
		default:
			p.bend(random.Between(10, 120), random.Between(-3, 3))
		}
		p.straight(random.Between(5, 120))
	}
	route := &track.Route{}
	if !open {
		p.bend(40, 1.5)
	}
	route.Line = p.points
	ends := slices.Clone(p.points)
	for range branches {
		from, to := ends[random.IntN(len(ends))].Pos, ends[random.IntN(len(ends))].Pos
		branch := through(8, from, to.Add(xyz(among(0, 0, 3), 0, 0)))
		if random.Chance(0.7) {
			aside := xyz(random.Between(-1, 1), random.Between(-1, 1), 0).Scale(among(10, 40, 150))
			branch = slices.Insert(branch, 1, through(8, from.Lerp(to, 0.3).Add(aside), from.Lerp(to, 0.7).Add(aside))...)
		}
		route.Branches, ends = append(route.Branches, branch), append(ends, branch...)
	}
	return build(t, route, open)
}

// lineSpots returns a spot about every metre between two distances.
func lineSpots(road *track.Track, from, to float64) []track.Spot {
	var spots []track.Spot
	for d := from; d < to; d++ {
		spots = append(spots, road.SpotAt(d, 0))
	}
	return spots
}

// drive moves a car from point to point in steps of up to 2 m. It returns the car's progress,
// the metres that it is credited with, and whether it was ever told of a missed gate.
func drive(road *track.Track, p track.Progress, path ...sim.Vec3) (end track.Progress, gained float64, told bool) {
	for i := 1; i < len(path); i++ {
		steps := math.Ceil(path[i].Sub(path[i-1]).Len() / 2)
		for step := range int(steps) {
			next := road.Advance(p, path[i-1].Lerp(path[i], float64(step)/steps), path[i-1].Lerp(path[i], float64(step+1)/steps))
			gained += road.Gap(p.Spot.Distance, next.Spot.Distance)
			p, told = next, told || next.Missed
		}
	}
	return p, gained, told
}

// driveFrom is drive for a car that is put at the start of its path.
func driveFrom(road *track.Track, path ...sim.Vec3) (end track.Progress, gained float64, told bool) {
	return drive(road, road.ProgressAt(road.Nearest(path[0])), path...)
}
