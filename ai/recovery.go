package ai

import (
	"math"

	"github.com/racekit-go/racekit/physics"
	"github.com/racekit-go/racekit/race"
	"github.com/racekit-go/racekit/race/rules"
	"github.com/racekit-go/racekit/sim"
)

const (
	// Below these speeds, in m/s, a vehicle may be pinned. A slow car pulling away uphill is not.
	pinnedTruck, pinnedCar = 2.5, 0.7

	pinnedTicks  = 40
	reverseTicks = 40
)

// recovery backs a car away from whatever it is pinned against.
type recovery struct {
	Moving sim.Tick // the last tick at which the car was not pinned
	Until  sim.Tick // the end of the reversing
	Driven sim.Tick // the last tick that this driver had the car
}

// reversing reports whether the driver should be in reverse at this tick.
func (r *recovery) reversing(c race.Cockpit, slow bool) bool {
	return r.reversingFor(c, slow, pinnedTicks, reverseTicks)
}

// reversingFor is reversing for a driver who waits for so many ticks, and then backs away for so many.
func (r *recovery) reversingFor(c race.Cockpit, slow bool, wait, back sim.Tick) bool {
	tick := c.Tick()
	if tick < r.Until || tick != r.Driven+1 || !slow || underRedFlag(c) {
		r.Moving = tick
	}
	r.Driven = tick
	if tick-r.Moving >= wait {
		r.Until = tick + back
	}
	return tick < r.Until
}

// backOut returns the input for a car on a route that must stop or reverse, and whether it must. Nothing need be there to pin
// a car at the edge of such a road. So a driver who has been turned round stops short of each edge, and turns in three points.
func (r *recovery) backOut(v *view, bend float64, waiting bool) (physics.Input, bool) {
	const (
		wait, waitAtEdge, back = 30, 1, 80 // ticks
		across                 = 0.75      // the cosine of the angle to the road at which a car is turning round
		aligned                = 0.9
		backSpeed, effort      = 4.0, 0.6 // m/s, and of the throttle
	)
	speed, facing := v.body.Speed(), v.body.Facing
	atEdge, patience := facing.X < across && speed > -pinnedCar && v.runsOut(1), sim.Tick(wait)
	if atEdge {
		patience = waitAtEdge
	}
	if v.Tick() < r.Until && speed < -pinnedCar && facing.X < aligned && v.runsOut(-1) {
		r.Until = v.Tick()
	}
	if r.reversingFor(v.Cockpit, math.Abs(speed) < pinnedCar && !waiting, patience, back) {
		throttle := sim.Clamp(backSpeed+speed, 0, effort)
		return physics.Input{Steer: physics.Axis(float64(bend * v.Spec().TurnRadius * reverseLock)), Throttle: physics.Axis(-throttle)}, true
	}
	if atEdge && speed >= pinnedCar && speed < crawl {
		return physics.Input{Steer: physics.Axis(float64(-bend * v.Spec().TurnRadius)), Brake: physics.Full}, true
	}
	return physics.Input{}, false
}

// runsOut reports whether the car's nose, or its tail for a way of -1, would leave the room that it is in by the time that it stopped.
func (v *view) runsOut(way float64) bool {
	spec, room, offset := v.Spec(), v.place.room, v.spot.Offset
	stop := float64(spec.Length/2) + v.body.Vel.Dot(v.body.Vel)/(spec.Braking+spec.Braking)
	end := offset + float64(way*stop*v.body.Facing.Y)
	return offset > room.Lo && offset < room.Hi && (end < room.Lo || end > room.Hi)
}

// underRedFlag reports whether the stewards are holding every car, so that one which stands still is not pinned.
func underRedFlag(c race.Cockpit) bool {
	stewards := ruleOf[rules.Stewards](c)
	return stewards != nil && stewards.Flag() == rules.Red
}
