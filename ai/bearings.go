package ai

import (
	"math"

	"github.com/racekit-go/racekit/physics"
	"github.com/racekit-go/racekit/race"
	"github.com/racekit-go/racekit/sim"
)

const (
	// A car that has gone movedBy m further than its speed could take it has been put there.
	movedBy = 0.5
	// samePlace is the metres of the lap within which two respawns are for the same trouble.
	samePlace = 60
	// A driver looks at its choice of way every reviewTicks.
	reviewTicks = 8 * routeTicks
	// evenChoice is the share of a lap's time within which one way is as good as another.
	evenChoice = 0.015
)

// attempt is how a driver goes at a place.
type attempt struct {
	pace, runUp float64 // shares of its usual speed in bends, and of that which a leap or a loop needs
	aside       float64 // m to the left of its path
}

// attempts are tried in turn, each time that a driver fails at one place. The survey may be wrong in any direction.
var attempts = [...]attempt{
	{1, 1, 0}, {0.95, 1.1, 0}, {0.8, 1, 0}, {1, 1.25, 0}, {0.9, 1, 1}, {0.9, 1, -1},
	{1.2, 1.2, 0}, {0.6, 0.85, 0}, {1.1, 1.1, 2}, {1.1, 1.1, -2},
}

// bearings is where a driver is on a route, and where it has been in trouble.
type bearings struct {
	Way, Favourite uint8 // among the line's choices
	Place          int32
	Last           sim.Vec3 // where the car was when the driver last looked
	Reach          float64  // m that it could have gone since
	Reached        float64  // m of the race that it had covered
	Trouble        float64  // m of the race at which it was last put back
	Failures       uint8    // that it has had there
	// Held is the input that the driver last gave.
	Held physics.Input
}

// findSelf fills in the view from a car on a route, and reports whether the driver must start afresh there.
func (d *Circuit) findSelf(v *view, c race.Cockpit, justTookOver bool) (afresh bool) {
	b := &d.state.Bearings
	pose := c.Pose()
	off := pose.Pos.Sub(b.Last)
	moved := off.Dot(off) > b.Reach*b.Reach
	switch {
	case justTookOver || int(b.Way) >= len(d.line.choices) || b.Place < 0 || int(b.Place) >= len(d.line.choices[b.Way].way.places):
		*b = bearings{Favourite: d.favourite()}
		d.chooseWay(c, pose.Pos)
		afresh = true
	case moved:
		if pose.Vel.Len() < stoppedSpeed {
			d.noteFailure()
		}
		d.chooseWay(c, pose.Pos)
		afresh = true
	case len(d.line.choices) > 1 && (c.Tick()+sim.Tick(c.Number()))%reviewTicks == 0:
		afresh = d.reviewWay(c, pose.Pos)
	}
	line := d.line.choices[b.Way]
	f := line.locate(pose.Pos, int(b.Place))
	b.Place, b.Last = int32(f.place), pose.Pos
	b.Reach, b.Reached = float64(pose.Vel.Len()*(routeTicks*sim.Dt))+movedBy, c.Distance()

	nose, left := pose.Rot.Rotate(sim.Vec3{X: 1}), pose.Rot.Rotate(sim.Vec3{Y: 1})
	facing, here := f.flatten(nose).Unit(), &line.way.places[f.place]
	v.Cockpit, v.line = c, line
	v.body.Pos, v.body.Facing = sim.Vec2{Y: f.spot.Offset}, facing
	v.body.Vel, v.body.Spin = sim.Vec2{X: pose.Vel.Dot(nose), Y: pose.Vel.Dot(left)}.Rotate(facing), c.Body().Spin
	v.spot, v.side = f.spot, d.state.Side
	v.place, v.ground = here, here.ground
	v.attempt, v.ticks = d.attempt(), routeTicks
	return afresh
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

// attempt returns how the driver is to go at the road that it is on.
func (d *Circuit) attempt() attempt {
	const approach = 2 * samePlace // m
	if b := &d.state.Bearings; d.inTrouble() && b.Reached > b.Trouble-approach {
		return attempts[int(b.Failures)%len(attempts)]
	}
	return attempts[0]
}

// attemptAside returns as much of the attempt's move from the path as there is room for.
func (v *view) attemptAside() float64 {
	if v.attempt.aside == 0 {
		return 0
	}
	path, half := v.line.offset(v.side, v.spot.Distance), float64(v.Spec().Width/2)+leastBerth
	return sim.Clamp(v.attempt.aside, min(v.place.room.Lo+half-path, 0), max(v.place.room.Hi-half-path, 0))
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
