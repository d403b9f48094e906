package ai

import (
	"math"

	"github.com/racekit-go/racekit/sim"
)

// Side by side.
const (
	elbowRoom = 0.6 // m kept between the cars
	// Room is left from this far out, and this long before the cars draw level.
	roomMargin, roomTime = 1.0, 0.4 // m, and s
	driftTime            = 0.7      // s for which a car that is coming across is expected to go on doing so
	// besideShare of the way out from behind a car, another counts as beside it.
	besideShare = 0.75
	// A car whose centre is less than rightOfWay lengths behind another's need not back out.
	rightOfWay = 0.3
)

// Nose to tail.
const (
	// A follower stays this far behind: so many metres, and so many seconds more.
	followGap                      = 1.0
	straightGap, entryGap, exitGap = 0.005, 0.03, 0.01
	routeGap                       = 0.1 // s more on a route, where a bump may take the brakes away
	gapGain                        = 3.0 // m/s of closing for each metre to spare
	followGain                     = 5.0 // m/s² asked for each m/s of error
	boldness                       = 0.7 // m/s of closing on a car at speed that its brakes could not quite undo
	pullAway                       = 0.5 // of the acceleration of the car ahead, which it matches before a gap opens
	// These are the shares of its braking that it counts on, for a car at racing speed and for one at rest.
	followBraking, hazardBraking = 0.95, 0.5
	creep                        = 1.5 // m/s
	// On a run-up, a car ahead that has runUpShare of the speed that is needed does not slow the driver below it.
	runUpShare = 0.8
)

// Going by.
const (
	// A driver with leastClear m between its side and another's begins to pass, and with fullClear m more it no longer follows.
	leastClear, fullClear = 0.15, 0.5
	// For each metre of clearance it passes at passRate m/s, and for each square metre at passGrowth more.
	passRate, passGrowth = 6.0, 3.0
	// It allows for the other car's drift over the time until they meet, within these seconds.
	leastMeeting, mostMeeting = 0.15, 1.0
)

// drawingLevel reports whether a car is alongside, or about to be.
func (n *neighbour) drawingLevel(margin, seconds float64) bool {
	return n.space < 0 || n.space < margin+float64(max(n.closing, 0)*seconds) && math.Abs(n.across) > float64(n.apart*besideShare)
}

// leaveRoom keeps the driver to its own side of every car that is alongside.
func (v *scene) leaveRoom() {
	for i := range v.count {
		car := &v.cars[i]
		if car.stopped && (car.space > 0 || v.state.Mind.Detour) || !car.drawingLevel(roomMargin, roomTime) {
			continue
		}
		beside, need := car.Offset-car.path, car.apart+elbowRoom
		if car.across > 0 {
			v.lo = max(v.lo, beside+need+float64(max(car.drift, 0)*driftTime))
		} else {
			v.hi = min(v.hi, beside-need+float64(min(car.drift, 0)*driftTime))
		}
	}
}

// clearance returns the space that there will be between the driver's side and a car's, when it gets there.
func (v *scene) clearance(car *neighbour) float64 {
	// Near at hand the car goes where it points, and further on where the driver means it to.
	run := max(car.space, 0)
	meant := v.state.Intent.Aside
	move := math.Abs(meant - v.astray)
	settled := min(run/(3+float64(2*move)+float64(max(v.speed, 0)*(0.4+float64(0.3*move)))), 1)
	pointing := v.astray + float64(v.heading*min(run+float64(v.spec.Length/2), 2*v.spec.Length))
	across := car.path + sim.Lerp(pointing, meant, settled) - car.Offset
	meeting := min(run/max(car.closing, 0.1)+leastMeeting, mostMeeting)
	towards := max(float64(car.drift*math.Copysign(meeting, across)), 0)
	return math.Abs(across) - car.apart - towards
}

// follow limits the driver's acceleration for a car ahead. The driver comes up to one that is
// in its way no faster than it can stop, and goes by another the faster for being further from it.
func (v *scene) follow(car *neighbour, way bool) {
	intent, berth := &v.state.Intent, v.clearance(car)
	if v.singleFile && !car.stopped && car.Offset < v.left+v.spec.Width && car.Offset > v.right-v.spec.Width {
		berth = min(berth, 0)
	} else if car.space < 0 && car.Gap < float64(v.spec.Length*rightOfWay) && !car.stopped {
		return // it is for both to leave room
	}
	pace, free := max(car.Speed, 0), sim.Clamp(float64((berth-leastClear)/fullClear), 0, 1)
	seconds := straightGap
	if v.next.toBraking == 0 { // hanging back into a corner gives it a run out
		seconds = entryGap
	} else if v.usage > straightShare {
		seconds = exitGap
	}
	if v.place != nil {
		seconds += routeGap
	}
	gap := followGap + float64(max(v.speed, 0)*seconds) + float64(max(-car.Speed, 0)*2)
	if car.stopped {
		gap += standOff
	}
	spare := max(car.space, 0) - float64(gap*(1-free))
	passing := max(berth-leastClear, 0)
	allowed := pace + float64(passing*(passRate+float64(passGrowth*passing)))
	// A car that is far off the pace may have stopped where there is little grip left to brake with.
	braking := float64(v.braking * sim.Lerp(hazardBraking, followBraking, min(pace/max(min(car.pace, v.speed), 1), 1)))
	safe := allowed + float64(spare*gapGain)
	if spare > 0 {
		safe = min(safe, approachSpeed(allowed, braking, spare)+float64(boldness*min(pace/30, 1)))
	}
	speed := max(v.speed, 1)
	feed := float64(max(car.slowing, float64(car.slowing*pullAway))*min(allowed/speed, 1)) + max(v.speed-allowed, 0)*braking/speed
	if car.stopped && way && v.state.Mind.Detour && safe < slowest && (car.space > touching || berth > 0) {
		safe, feed = sim.Clamp(car.space, creep, slowest), 0 // it must move to steer
		if berth > 0 {
			safe = slowest
		}
	}
	limit := float64((safe-v.speed)*followGain) - feed
	if v.place != nil && !car.stopped && car.Speed > float64(v.floor(v.distanceAt(car.Gap))*runUpShare) { // a nudge is better than a leap that falls short
		limit = max(limit, v.floorDemand())
	}
	intent.MaxAcceleration = min(intent.MaxAcceleration, limit)
	intent.Waiting = intent.Waiting || safe < creep && (!car.stopped || !way || !v.clearBehind())
}

// clearBehind reports whether there is room to reverse.
func (v *scene) clearBehind() bool {
	for _, car := range v.cars[v.ahead:v.count] {
		if car.space < v.spec.Length && math.Abs(car.across) < car.apart {
			return false
		}
	}
	return true
}
