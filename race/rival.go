package race

import (
	"math"

	"github.com/racekit-go/racekit/sim"
)

// A car on another road is a rival while it is within nearRival m, and levelRival m above or below the surface of this one.
const nearRival, levelRival = 60, 5

// Rival is another car, as seen along the road.
type Rival struct {
	Car           int
	Gap           float64 // m between the centres, positive ahead
	Offset        float64 // m to the left of the centre line
	Speed         float64 // m/s along the road
	Length, Width float64 // m

	Drift  float64  // m/s to the left
	Facing sim.Vec2 // a unit vector, with X along the road and Y to its left
	// Laps is how many laps further on in the race it is: 1 for a car that is lapping this one, and -1 for one being lapped.
	Laps int
}

// Rival returns a car on the road that is no ghost, whatever lap it is on: 1 is the nearest
// ahead, 2 the next, and -1 the nearest behind. It returns false when there are
// no more that way. A ghost sees none.
//
// A car on another branch, or past a gate that it has missed, is a rival only while it
// is near. It is then measured along this car's own road, as if that ran straight on.
func (c Cockpit) Rival(n int) (Rival, bool) {
	if !c.race.onMesh || n == 0 {
		rival, other := c.neighbour(n)
		return rival, other != nil
	}
	way := n / max(n, -n)
	for next := way; ; next += way {
		rival, other := c.neighbour(next)
		if other == nil {
			return Rival{}, false
		}
		if c.measure(&rival, other) {
			n -= way
		}
		if n == 0 {
			return rival, true
		}
	}
}

// neighbour returns the car that is some places further round the lap, or nil, and how it lies by the two cars' spots.
func (c Cockpit) neighbour(n int) (Rival, *car) {
	t, solid, slot := c.race.track, c.race.traffic.solid, c.car.slot
	if slot < 0 || n == 0 || n >= len(solid) || n <= -len(solid) {
		return Rival{}, nil
	}
	lap := 0
	slot += n
	if t.Open() && (slot < 0 || slot >= len(solid)) {
		return Rival{}, nil
	}
	if slot >= len(solid) {
		slot, lap = slot-len(solid), 1
	} else if slot < 0 {
		slot, lap = slot+len(solid), -1
	}
	other, laps := solid[slot], 0
	if !t.Open() {
		laps = other.Lap - c.car.Lap - lap
	}
	b := other.bearingAt(t, other.Spot)
	return Rival{
		Car: other.Number, Gap: other.Spot.Distance - c.car.Spot.Distance + float64(float64(lap)*t.Length()), Offset: other.Spot.Offset,
		Speed: b.vel.X, Length: other.spec.Length, Width: other.spec.Width,
		Drift: b.vel.Y, Facing: b.facing, Laps: laps,
	}, other
}

// measure corrects a rival where spots mislead, and reports whether it is one.
func (c Cockpit) measure(rival *Rival, other *car) bool {
	t, own := c.race.track, c.car
	if math.Abs(rival.Gap) > t.Length()/2 && !t.Open() { // it is nearer the other way round
		return sameRoad(t, own, other)
	}
	if sameRoad(t, own, other) {
		if t.Branch(own.Spot) > 0 { // whose distances are not metres
			between, side := apart(own, other), other.Spot.Offset-own.Spot.Offset
			rival.Gap = math.Copysign(math.Sqrt(max(float64(between*between)-float64(side*side), 0)), rival.Gap)
		}
		return true
	}
	road, pose := t.Pose(own.Spot).Rot, other.pose()
	place, b := road.Unrotate(pose.Pos.Sub(own.solid.pos())), bearingOn(road, pose)
	rival.Gap, rival.Offset = place.X, own.Spot.Offset+place.Y
	rival.Speed, rival.Drift = b.vel.X, b.vel.Y
	rival.Facing = b.facing
	return place.Len() < nearRival && math.Abs(place.Z) < levelRival
}
