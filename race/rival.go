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
func (c Cockpit) Rival(n int) (rival Rival, found bool) {
	if !c.race.traffic.scattered || n == 0 {
		found = c.neighbour(n, &rival) != nil
		return rival, found
	}
	way := 1
	if n < 0 {
		way = -1
	}
	for next := way; n != 0; next += way {
		other := c.neighbour(next, &rival)
		if other == nil {
			return Rival{}, false
		}
		if c.measure(&rival, other) {
			n -= way
		}
	}
	return rival, true
}

// neighbour returns the car that is some places further round the lap, or nil. It fills in how that lies by the two cars' spots.
func (c Cockpit) neighbour(n int, rival *Rival) *car {
	t, tangible, slot := c.race.track, c.race.traffic.tangible, c.car.slot
	if slot < 0 || n == 0 || n >= len(tangible) || n <= -len(tangible) {
		return nil
	}
	lap := 0
	slot += n
	if t.Open() && (slot < 0 || slot >= len(tangible)) {
		return nil
	}
	if slot >= len(tangible) {
		slot, lap = slot-len(tangible), 1
	} else if slot < 0 {
		slot, lap = slot+len(tangible), -1
	}
	other, laps := tangible[slot], 0
	if !t.Open() {
		laps = other.Lap - c.car.Lap - lap
	}
	rival.Car, rival.Laps = other.Number, laps
	rival.Gap, rival.Offset = other.Spot.Distance-c.car.Spot.Distance+float64(float64(lap)*t.Length()), other.Spot.Offset
	rival.Length, rival.Width = other.spec.Length, other.spec.Width
	if t.IsRoute() {
		rival.moves(other.bearingIn(other.road(t)))
	} else {
		rival.moves(other.planBearing(t.Direction(other.Spot)))
	}
	return other
}

func (r *Rival) moves(b bearing) {
	r.Speed, r.Drift = b.vel.X, b.vel.Y
	r.Facing = b.facing
}

// measure corrects a rival where spots mislead, and reports whether it is one.
func (c Cockpit) measure(rival *Rival, other *car) bool {
	t, own := c.race.track, c.car
	if math.Abs(rival.Gap) > t.Length()/2 && !t.Open() { // it is nearer the other way round
		return sameRoad(t, own, other)
	}
	between := other.solid.pos().Sub(own.solid.pos())
	if sameRoad(t, own, other) {
		if side := other.Spot.Offset - own.Spot.Offset; t.Branch(own.Spot) > 0 { // whose distances are not metres
			rival.Gap = math.Copysign(math.Sqrt(max(between.Dot(between)-float64(side*side), 0)), rival.Gap)
		}
		return true
	}
	road := own.road(t)
	place := road.flatten(between)
	rival.Gap, rival.Offset = place.X, own.Spot.Offset+place.Y
	rival.moves(other.bearingIn(road))
	return between.Len() < nearRival && math.Abs(between.Dot(road.along.Cross(road.left))) < levelRival
}
