package ai

import (
	"github.com/racekit-go/racekit/ai/internal/scout"
	"github.com/racekit-go/racekit/sim"
	"github.com/racekit-go/racekit/track"
)

// lapStep is the metres of the lap for each entry of a way's index.
const lapStep = 4

// way is the road that a [Line] follows over a mesh: the route's line with some choice of branches. The Line's
// distances are along the way and its offsets are from the way's middle, as if the road had been laid flat and straight.
type way struct {
	places []place
	index  []int32 // the place at each multiple of lapStep round the lap
	// seconds is what a lap should take, with an allowance for each place at which it may go wrong.
	seconds float64
}

// place is a way at one of its Line's points.
type place struct {
	scout.Frame
	road, room scout.Span
	ground     float64            // the grip at the line's speed, as a share of that on level tarmac
	climb      float64            // m/s² that the slope takes away
	floors     [pathCount]float64 // m/s without which a leap, a loop or a climb ahead cannot be made
	toNarrows  float64            // m until cars must be in single file
	branch     int
}

// near returns a place of a way that is near a distance round the lap.
func (l *Line) near(distance float64) int {
	from, _ := l.track.Extent()
	return int(l.way.index[int((l.track.SpotAt(distance, 0).Distance-from)/lapStep)])
}

// after returns the place after another, or that one at the end of an open road.
func (l *Line) after(i int) int {
	switch {
	case i+1 < len(l.way.places):
		return i + 1
	case l.track.Open():
		return i
	}
	return 0
}

func (l *Line) before(i int) int {
	switch {
	case i > 0:
		return i - 1
	case l.track.Open():
		return i
	}
	return len(l.way.places) - 1
}

// fix is where a point is on a way.
type fix struct {
	place       int
	spot        track.Spot // along the way
	height      float64    // m above it
	along, left sim.Vec3
}

// locate finds a point by following the way from a place near it.
func (l *Line) locate(p sim.Vec3, i int) fix {
	const mostWalk = 24
	places := l.way.places
	past := places[i].Past(p)
	for walked := 0; past < 0 && walked < mostWalk; walked++ {
		i = l.before(i)
		past = places[i].Past(p)
	}
	next := l.after(i)
	short := -places[next].Past(p)
	for walked := 0; short <= 0 && walked < mostWalk; walked++ {
		i, next = next, l.after(next)
		past, short = -short, -places[next].Past(p)
	}
	a, b, share := &places[i], &places[next], sim.Clamp(past/(past+short), 0, 1)
	fromA, fromB := p.Sub(a.Pos), p.Sub(b.Pos)
	return fix{
		place: i, spot: track.Spot{Distance: (float64(i) + share) / l.perMetre, Offset: sim.Lerp(fromA.Dot(a.Left), fromB.Dot(b.Left), share)},
		height: fromA.Dot(a.Up), along: a.Along.Lerp(b.Along, share), left: a.Left.Lerp(b.Left, share),
	}
}

// flatten returns a direction with X along the way and Y to its left.
func (f *fix) flatten(v sim.Vec3) sim.Vec2 { return sim.Vec2{X: v.Dot(f.along), Y: v.Dot(f.left)} }

// point returns where a distance along a way and an offset are.
func (l *Line) point(distance, offset float64) sim.Vec3 {
	i, next, share := l.place(distance)
	a, b := &l.way.places[i], &l.way.places[next]
	return a.Pos.AddScaled(a.Left, offset).Lerp(b.Pos.AddScaled(b.Left, offset), share)
}

// fromAbove is [Line.At] for a route.
func (l *Line) fromAbove(distance float64) LinePoint {
	spot := l.track.SpotAt(distance, 0)
	near, beside := l.near(distance), l.track.Pose(spot).Pos
	if place := &l.way.places[near]; place.branch != 0 {
		beside = place.Pos
	}
	f := l.locate(beside, near)
	point := l.at(wholeRoad, f.spot.Distance)
	pos := l.point(f.spot.Distance, point.Offset)
	point.Pos, point.Offset = pos.Plan(), l.track.Follow(pos, spot).Offset
	point.Direction = f.along.Scale(point.Direction.X).AddScaled(f.left, point.Direction.Y).Plan().Unit()
	return point
}
