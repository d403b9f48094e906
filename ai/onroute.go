package ai

import (
	"math"

	"github.com/racekit-go/racekit/physics"
	"github.com/racekit-go/racekit/race"
	"github.com/racekit-go/racekit/sim"
)

// This file is what a [Circuit] driver does on a route that it need not do on a flat track.

const (
	// A driver moves the controls every routeTicks, and glances at the traffic every routeGlanceTicks.
	routeTicks, routeGlanceTicks = 4, 12
	// In the air it uses airGain of full lock for each radian that the car points away from its flight, and airTurn for each rad/s that it should turn at.
	airGain, airTurn = 3, 0.7
	// Cars fall into single file narrowsTime s and narrowsGap m before they must be.
	narrowsTime, narrowsGap = 2.5, 12
)

// driveRoute is [Circuit.Drive] on a route.
func (d *Circuit) driveRoute(c race.Cockpit, justTookOver bool) physics.Input {
	s := &d.state
	if !justTookOver && (c.Tick()+sim.Tick(c.Number()))%routeTicks != 0 {
		s.Recovery.Driven = c.Tick()
		return s.Bearings.Held
	}
	var v view
	afresh := d.findSelf(&v, c, justTookOver)
	grounded := v.feelWheels()
	s.Bearings.Held = d.drive(&v, afresh)
	if !grounded && v.body.Speed() > slowest {
		s.Bearings.Held = v.fly()
	}
	return s.Bearings.Held
}

// feelWheels notes the wheelspin, and reports whether any wheel is down.
func (v *view) feelWheels() (grounded bool) {
	wheels, found := v.Wheels()
	if !found {
		gauges := v.Gauges()
		v.wheelspin = gauges.Wheelspin
		return gauges.WheelsDown > 0
	}
	load, slip := 0.0, 0.0
	for i := range wheels {
		load, slip = load+wheels[i].Load, max(slip, wheels[i].Slip)
	}
	v.wheelspin = slip / max(math.Abs(v.body.Speed()), slowest)
	return load > 0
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
	return crawl * 0.75
}

// turnRound returns the curvature to steer for. A car that points straight back turns towards the side with more room.
func (v *view) turnRound(bend float64) float64 {
	const backwards = -0.8 // a cosine
	if v.body.Facing.X > backwards {
		return bend
	}
	middle := float64((v.place.room.Lo + v.place.room.Hi) / 2)
	return math.Copysign(1/v.Spec().TurnRadius, v.spot.Offset-middle-float64(v.body.Facing.Y*v.Spec().Length))
}

// floor returns the m/s that the road ahead needs of a car at a distance, on the driver's path.
func (v *view) floor(distance float64) float64 {
	i, _, _ := v.line.place(distance)
	floors := &v.line.way.places[i].floors
	return float64(sim.Lerp(floors[wholeRoad], floors[halfOf(v.side)], math.Abs(v.side)) * v.attempt.runUp)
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
