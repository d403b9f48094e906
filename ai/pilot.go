package ai

import (
	"math"

	"github.com/racekit-go/racekit/physics"
	"github.com/racekit-go/racekit/race"
	"github.com/racekit-go/racekit/sim"
)

// This file is what a [Circuit] driver does on a route that it need not do on a flat track.

const (
	// A car that is further than movedBy m from where it should have got to has been put there.
	movedBy = 0.5
	// samePlace is the metres of the lap within which two respawns are for the same trouble.
	samePlace = 60
	// It looks at its choice of way this often.
	reviewTicks = 32
	// evenChoice is the share of a lap's time within which one way is as good as another.
	evenChoice = 0.015
	airGain    = 3   // of full lock, for each radian that a flying car points away from its flight
	airTurn    = 0.7 // and for each rad/s that it should turn at
	// Cars fall into single file narrowsTime s and narrowsGap m before they must be.
	narrowsTime, narrowsGap = 2.5, 12
)

// retries are the shares of its usual speed at which a driver tries a place again, each time that it has failed there.
// It goes faster only on a run-up.
var retries = [...]float64{1, 1.1, 0.85, 1.25, 0.65}

// bearings is where a driver is on a route, and where it has been in trouble.
type bearings struct {
	Way, Favourite uint8 // among the line's choices
	Place          int32
	Last           sim.Vec3 // where the car should be at this tick
	Reached        float64  // m of the race, at the last tick
	Trouble        float64  // m of the race at which it was last put back
	Failures       uint8    // that it has had there
}

// findSelf returns the view from a car on a route, and whether the driver must start afresh there.
func (d *Circuit) findSelf(c race.Cockpit, justTookOver bool) (v view, afresh bool) {
	b, pose := &d.state.Bearings, c.Pose()
	off := pose.Pos.Sub(b.Last)
	moved := off.Dot(off) > movedBy*movedBy
	switch {
	case justTookOver || int(b.Way) >= len(d.line.choices) || b.Place < 0 || int(b.Place) >= len(d.line.choices[b.Way].way.places):
		*b = bearings{Favourite: d.favourite()}
		d.chooseWay(c, pose.Pos)
		afresh = true
	case moved:
		d.noteFailure()
		d.chooseWay(c, pose.Pos)
		afresh = true
	case len(d.line.choices) > 1 && (c.Tick()+sim.Tick(c.Number()))%reviewTicks == 0:
		afresh = d.reviewWay(c, pose.Pos)
	}
	line := d.line.choices[b.Way]
	f := line.locate(pose.Pos, int(b.Place))
	b.Place, b.Last = int32(f.place), pose.Pos.AddScaled(pose.Vel, sim.Dt)
	b.Reached = c.Distance()

	nose, left := pose.Rot.Rotate(sim.Vec3{X: 1}), pose.Rot.Rotate(sim.Vec3{Y: 1})
	facing, here := f.flatten(nose).Unit(), &line.way.places[f.place]
	body := physics.Body{
		Pos: sim.Vec2{Y: f.spot.Offset}, Facing: facing, Spin: c.Body().Spin,
		Vel: sim.Vec2{X: pose.Vel.Dot(nose), Y: pose.Vel.Dot(left)}.Rotate(facing),
	}
	return view{Cockpit: c, line: line, body: body, spot: f.spot, ground: here.ground, place: here, side: d.state.Side, retry: d.retry()}, afresh
}

// favourite picks one of the ways that are about as quick as the quickest.
func (d *Circuit) favourite() uint8 {
	choices, count := d.line.choices, 1
	for count < len(choices) && choices[count].way.seconds < float64(choices[0].way.seconds*(1+evenChoice)) {
		count++
	}
	return uint8(d.state.Random.IntN(count))
}

// noteFailure counts a respawn. After two at one place, the driver prefers another way.
func (d *Circuit) noteFailure() {
	b := &d.state.Bearings
	if !d.inTrouble() {
		b.Failures = 0
	}
	b.Trouble = b.Reached
	b.Failures = b.Failures%math.MaxUint8 + 1
	if b.Failures > 1 {
		b.Favourite = uint8((int(b.Way) + 1) % len(d.line.choices))
	}
}

// inTrouble reports whether the car has yet to get past the place where it was last put back.
func (d *Circuit) inTrouble() bool {
	b := &d.state.Bearings
	return b.Failures > 0 && b.Reached < b.Trouble+samePlace
}

// retry returns the share of its usual speed that the driver is to go at.
func (d *Circuit) retry() float64 {
	const approach = 3 * samePlace // m
	if b := &d.state.Bearings; d.inTrouble() && b.Reached > b.Trouble-approach {
		return retries[int(b.Failures)%len(retries)]
	}
	return 1
}

// astray returns the metres by which a point is off the line's road.
func (l *Line) astray(f *fix) float64 {
	const level = 2 // m
	room := l.way.places[f.place].room
	return max(f.spot.Offset-room.Hi, room.Lo-f.spot.Offset, 0) + max(math.Abs(f.height)-level, 0)
}

// chooseWay takes the driver's favourite way if the car is on it, or else the quickest that it is on, or else the nearest.
func (d *Circuit) chooseWay(c race.Cockpit, pos sim.Vec3) {
	const otherRoad = 1 // m that a way counts as further off if the race has the car on another branch
	b, least := &d.state.Bearings, math.MaxFloat64
	for number, line := range d.line.choices {
		f := line.locate(pos, line.near(c.Spot().Distance))
		away := line.astray(&f)
		if line.way.places[f.place].branch != c.Track().Branch(c.Spot()) {
			away += otherRoad
		}
		if away < least || away == least && number == int(b.Favourite) {
			least = away
			b.Way, b.Place = uint8(number), int32(f.place)
		}
	}
}

// reviewWay changes to another way if the car has left its own, or if its favourite has come alongside. It reports whether it did.
func (d *Circuit) reviewWay(c race.Cockpit, pos sim.Vec3) bool {
	const lost, together = 2, 0.5 // m
	b, choices := &d.state.Bearings, d.line.choices
	was, line := b.Way, choices[b.Way]
	own := line.locate(pos, int(b.Place))
	if line.astray(&own) > lost && c.Gauges().WheelsDown > 0 {
		d.chooseWay(c, pos)
	} else if b.Favourite != b.Way && int(b.Favourite) < len(choices) {
		other := choices[b.Favourite]
		f := other.locate(pos, other.near(c.Spot().Distance))
		here, there := &line.way.places[own.place], &other.way.places[f.place]
		if other.astray(&f) == 0 && math.Abs(f.spot.Offset-own.spot.Offset) < together && here.branch == there.branch && f.along.Dot(own.along) > 0.995 {
			b.Way, b.Place = b.Favourite, int32(f.place)
		}
	}
	return b.Way != was
}

// fly keeps a car that is in the air pointing the way that it is going. One that only skips in a bend goes on turning.
func (v *view) fly() physics.Input {
	turning := float64(v.line.glimpse(v.side, v.spot.Distance).curvature * v.body.Speed() * airTurn)
	return physics.Input{Steer: physics.Axis(-turning - float64(airGain*v.body.Facing.Cross(v.body.Vel.Unit())))}
}

// turningSpeed returns the m/s at which a car that points the wrong way turns round.
func (v *view) turningSpeed() float64 {
	if v.place == nil {
		return crawl
	}
	return crawl / 2
}

// floor returns the m/s that the road ahead needs of a car at a distance, on the driver's path.
func (v *view) floor(distance float64) float64 {
	i, _, _ := v.line.place(distance)
	floors := &v.line.way.places[i].floors
	return float64(sim.Lerp(floors[wholeRoad], floors[halfOf(v.side)], math.Abs(v.side)) * v.retry)
}

// floorDemand returns the acceleration that keeps the car at the speed which the road ahead needs.
func (v *view) floorDemand() float64 {
	if v.place == nil || v.place.floors == [pathCount]float64{} {
		return -unlimited
	}
	speed := v.body.Speed()
	floor := max(v.floor(v.spot.Distance), v.floor(v.spot.Distance+float64(max(speed, 0)*anticipation)))
	return float64((floor - speed) * speedGain)
}

// narrowing reports whether cars must soon be in single file.
func (v *scene) narrowing() bool {
	return v.place != nil && v.place.toNarrows < float64(v.speed*narrowsTime)+narrowsGap
}

// keepOnRoad narrows the offsets that keep the car on the road to those that will still do so a little further on.
func (v *scene) keepOnRoad() {
	const seconds, looks, margin = 1.0, 4, 0.4
	for k := range looks + 1 {
		distance := v.spot.Distance + float64((float64(max(v.speed, 0)*seconds)+v.spec.Length)*float64(k)/looks)
		i, _, _ := v.line.place(distance)
		room, shift := v.line.way.places[i].room, v.here.offset-v.line.offset(v.state.Side, distance)
		inset := float64(v.spec.Width/2) + margin
		v.left = min(v.left, max(room.Hi-inset+shift, v.here.offset))
		v.right = max(v.right, min(room.Lo+inset+shift, v.here.offset))
	}
}
