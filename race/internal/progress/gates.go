package progress

import (
	"math"

	"github.com/racekit-go/racekit/sim"
	"github.com/racekit-go/racekit/track"
)

// SafeStep is how far a car goes between looks for a safe spot, in metres.
const SafeStep = 8

// Gates is how far a car that moves in space has got by a track's gates. It is a plain value, and judges nothing.
// Call [Gates.Drive] for each move and [Gates.Put] for each respawn, and give the Spot to the sheet.
type Gates struct {
	track.Progress
	// Furthest is the furthest spot that the car has reached, and Safe the furthest at which it was on the road.
	Furthest, Safe Mark
}

// Mark is a spot that a car has been at.
type Mark struct {
	Spot track.Spot
	Past float64 // m along the road that the car is past it now, or negative if it is short of it
}

// GatesAt returns those of a car that stands at a spot.
func GatesAt(t *track.Track, spot track.Spot) Gates {
	return Gates{Progress: t.ProgressAt(spot), Furthest: Mark{Spot: spot}, Safe: Mark{Spot: spot}}
}

// Drive moves the car in a straight line, through any gates on the way. It returns the metres that this is along the road.
func (g *Gates) Drive(t *track.Track, from, to sim.Vec3) (moved float64) {
	moved = g.Follow(t, from, to)
	if g.Safe.Past > SafeStep && g.OnRoad(t, to) {
		g.Secure()
	}
	return moved
}

// Follow is Drive for a caller that judges for itself where the car is safe, and then calls [Gates.Secure].
func (g *Gates) Follow(t *track.Track, from, to sim.Vec3) (moved float64) {
	before := g.Spot.Distance
	g.Progress = t.Advance(g.Progress, from, to)
	moved = t.Gap(before, g.Spot.Distance)
	g.pass(moved)
	return moved
}

// OnRoad reports whether the car, which is at a position, is on the road at its spot.
func (g *Gates) OnRoad(t *track.Track, pos sim.Vec3) bool {
	const onSurface = 4 // m, as a route's line may be a metre or two off its road
	return !g.Missed && !t.InGap(g.Spot) && NearRoad(t, g.Spot, pos, onSurface)
}

// Secure makes the car's spot the safe one, if it is further on.
func (g *Gates) Secure() {
	if g.Safe.Past > 0 {
		g.Safe = Mark{Spot: g.Spot}
	}
}

// Put stands the car at a spot that is some metres along the road from where it is, whatever gates lie between.
func (g *Gates) Put(t *track.Track, spot track.Spot, moved float64) {
	g.Progress = t.ProgressAt(spot)
	g.pass(moved)
}

// Respawn takes the car from a position back to the furthest safe spot, or before it.
// It returns its pose there, and the metres that this is along the road.
func (g *Gates) Respawn(t *track.Track, from sim.Vec3) (pose sim.Pose, moved float64) {
	if g.OnRoad(t, from) {
		g.Secure()
	}
	return g.RespawnFor(t, g.Safe)
}

// RespawnAt is Respawn for the spot of the line that is some metres along the road from the car.
func (g *Gates) RespawnAt(t *track.Track, metres float64) (pose sim.Pose, moved float64) {
	spot := t.SpotAt(g.Spot.Distance+metres, 0)
	if t.Open() {
		metres = spot.Distance - g.Spot.Distance
	}
	return g.RespawnFor(t, Mark{Spot: spot, Past: -metres})
}

// RespawnFor is Respawn for a mark.
func (g *Gates) RespawnFor(t *track.Track, reached Mark) (pose sim.Pose, moved float64) {
	spot, pose := t.Respawn(reached.Spot)
	moved = reached.To(t, spot)
	const rounding = 1                                                             // m
	if moved > rounding-reached.Past && !t.Open() && t.Branch(reached.Spot) == 0 { // the last place with room is over half a lap back
		moved -= t.Length()
	}
	g.Put(t, spot, moved)
	return pose, moved
}

// LineCrossing returns the share of a straight move at which a car reached the line, or zero. The move took it
// some metres along the road from its progress before. Its distances would not tell, for they stand still round
// the outside of a corner of the route, and leap on the inside.
func LineCrossing(t *track.Track, before *track.Progress, moved float64, from, to sim.Vec3) float64 {
	const rounding = 1e-9 // m
	if toLine := t.Length() - before.Spot.Distance; toLine <= 0 || moved < toLine-rounding {
		return 0
	}
	const halvings = 24
	short, past := 0.0, 1.0
	for range halvings {
		middle := float64((short + past) / 2)
		reached := t.Advance(*before, from, from.Lerp(to, middle)).Spot.Distance
		if t.Open() && reached >= t.Length() || !t.Open() && reached < before.Spot.Distance && t.Gap(before.Spot.Distance, reached) > 0 {
			past = middle
		} else {
			short = middle
		}
	}
	if past == 1 { // the car did not get there by this path
		return 0
	}
	return past
}

// To returns how far along the road a spot near the mark is from the car.
func (m Mark) To(t *track.Track, spot track.Spot) float64 {
	return t.Gap(m.Spot.Distance, spot.Distance) - m.Past
}

func (g *Gates) pass(metres float64) {
	g.Safe.Past += metres
	g.Furthest.Past += metres
	if g.Furthest.Past > 0 {
		g.Furthest = Mark{Spot: g.Spot}
	}
}

// NearRoad reports whether a point that has a spot is within some metres of the road's edges, and of its surface.
func NearRoad(t *track.Track, spot track.Spot, p sim.Vec3, metres float64) bool {
	left, right := t.Edges(spot)
	if spot.Offset > left+metres || spot.Offset < -right-metres {
		return false
	}
	off := p.Sub(t.Pose(spot).Pos)
	return off.Dot(off) <= metres*metres
}

// Valid reports whether saved gates are safe to go on from.
func (g *Gates) Valid(t *track.Track) bool {
	const furthest = 1e12 // m
	from, to := t.Extent()
	for _, m := range [...]Mark{{Spot: g.Spot}, g.Furthest, g.Safe} {
		if m.Spot.Distance < from-track.MinLength || m.Spot.Distance > to+track.MinLength || math.Abs(m.Past)+math.Abs(m.Spot.Offset) > furthest {
			return false
		}
	}
	return true
}
