package ai

import (
	"math"

	"github.com/racekit-go/racekit/physics"
	"github.com/racekit-go/racekit/race"
	"github.com/racekit-go/racekit/sim"
	"github.com/racekit-go/racekit/track"
)

// view is a cockpit in the terms of a driver's line. On a flat track those are the track's own. On a route
// they are those of the line's way, laid flat and straight, so that the same driver serves for both.
type view struct {
	race.Cockpit
	line    *Line // nil for a crew
	body    physics.Body
	spot    track.Spot
	ground  float64 // the grip here, as a share of that which the driver expects of a flat road
	place   *place  // nil on a flat track
	side    float64 // how far the driver has moved to a half of the road
	attempt attempt
	ticks   float64 // for which the driver's input will be held
	// wheelspin is felt where the wheels are needed anyway, and is otherwise negative.
	wheelspin float64
}

func flatView(c race.Cockpit, line *Line) view {
	return view{Cockpit: c, line: line, body: c.Body(), spot: c.Spot(), ground: 1, attempt: attempts[0], ticks: 1, wheelspin: -1}
}

// glanceTicks returns how often the driver looks at the traffic.
func (v *view) glanceTicks() sim.Tick {
	if v.place == nil {
		return glanceTicks
	}
	return routeGlanceTicks
}

func (v *view) glanceTime() float64 { return float64(float64(v.glanceTicks()) * sim.Dt) }

func (v *view) slip() float64 {
	if v.wheelspin < 0 {
		return v.Gauges().Wheelspin
	}
	return v.wheelspin
}

// distanceAt returns the line's distance that is some metres from the car.
func (v *view) distanceAt(metres float64) float64 {
	if v.place == nil {
		return v.Track().SpotAt(v.spot.Distance+metres, 0).Distance
	}
	distance := v.spot.Distance + metres
	if distance < 0 && !v.Track().Open() {
		distance += float64(len(v.line.way.places)) / v.line.perMetre
	}
	return distance
}

// pathHere returns the position, the direction and the speed of a blended path where it passes the car.
func (v *view) pathHere(side float64) (pos, direction sim.Vec2, speed float64) {
	if v.place == nil {
		p := v.line.beside(side, v.spot.Distance)
		return p.Pos, p.Direction, p.Speed
	}
	g := v.line.glimpse(side, v.spot.Distance)
	return sim.Vec2{Y: g.offset}, sim.Vec2{X: math.Sqrt(max(1-float64(g.slant*g.slant), 0)), Y: g.slant}, g.speed
}

// heeded returns how many cars ahead and behind the driver looks at. Each costs more to measure on a route.
func (v *view) heeded() (ahead, behind int) {
	if v.place == nil {
		return mostAhead, mostBehind
	}
	return 4, 2
}

// direction returns the way that the road runs at the car.
func (v *view) direction() sim.Vec2 {
	if v.place == nil {
		return v.Track().Direction(v.spot)
	}
	return sim.Vec2{X: 1}
}

// edges returns the metres of road to each side of its middle, at the car.
func (v *view) edges() (left, right float64) {
	if v.place == nil {
		return v.Track().Edges(v.spot)
	}
	return v.place.road.Hi, -v.place.road.Lo
}

// crossSection is what a detour needs to know of the road.
type crossSection struct {
	left, right         float64 // m to the edges
	leftWall, rightWall float64
	curvature, friction float64
}

// section returns the road some metres from the car.
func (v *view) section(metres float64) crossSection {
	if v.place == nil {
		s := v.Track().Section(v.spot.Distance + metres)
		return crossSection{s.Left, s.Right, s.LeftWall, s.RightWall, s.Curvature, s.Surface.Friction()}
	}
	i, _, _ := v.line.place(v.distanceAt(metres))
	p := &v.line.way.places[i]
	return crossSection{p.road.Hi, -p.road.Lo, p.room.Hi, -p.room.Lo, v.line.glimpses[wholeRoad][i].road, v.line.corners[i].friction}
}

// towards returns a point of the road, some metres on and at an offset, as it lies from the car.
func (v *view) towards(metres, offset float64) sim.Vec2 {
	if t := v.Track(); v.place == nil {
		return t.Point(t.SpotAt(v.spot.Distance+metres, offset)).Sub(v.body.Pos).Unrotate(v.body.Facing)
	}
	pose := v.Pose()
	return pose.Rot.Unrotate(v.line.point(v.distanceAt(metres), offset).Sub(pose.Pos)).Plan()
}

// translate puts a rival in the line's terms, and reports whether it is on the line's road.
func (v *view) translate(rival *race.Rival, ahead bool) bool {
	const aside, apart = 2, 4 // m off the road, and above or below it
	if v.place == nil {
		return true
	}
	pose := v.PoseOf(rival.Car)
	guess, _, _ := v.line.place(v.distanceAt(rival.Gap))
	f := v.line.locate(pose.Pos, guess)
	gap := f.spot.Distance - v.spot.Distance
	if length := float64(len(v.line.way.places)) / v.line.perMetre; gap-rival.Gap > length/2 {
		gap -= length
	} else if rival.Gap-gap > length/2 {
		gap += length
	}
	if ahead { // the race's order decides, so that two cars agree on it
		rival.Gap = max(gap, 1e-3)
	} else {
		rival.Gap = min(gap, -1e-3)
	}
	vel := f.flatten(pose.Vel)
	rival.Offset, rival.Facing = f.spot.Offset, f.flatten(pose.Rot.Rotate(sim.Vec3{X: 1})).Unit()
	rival.Speed, rival.Drift = vel.X, vel.Y
	room := v.line.way.places[f.place].room
	return rival.Offset > room.Lo-aside && rival.Offset < room.Hi+aside && f.height > -apart && (f.height < apart || pose.Vel.Z != 0 && vel.X > crawl)
}
