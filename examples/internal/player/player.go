// Package player stands in for a person at the controls, using only what a client is shown.
package player

import (
	"github.com/racekit-go/racekit/physics"
	"github.com/racekit-go/racekit/race"
	"github.com/racekit-go/racekit/sim"
	"github.com/racekit-go/racekit/track"
)

// Drive steers a truck at the road ahead, fires nitro on straights, and backs out when it has stopped.
func Drive(t *track.Track, tick sim.Tick, car *race.CarView) physics.Input {
	towards := func(ahead float64) sim.Vec2 {
		return t.Point(t.SpotAt(car.Spot.Distance+ahead, 0)).Sub(car.Body.Pos).Unrotate(car.Body.Facing).Unit()
	}
	speed := car.Body.Speed()
	aim := towards(8 + 0.4*max(speed, 0))
	in := physics.Input{Steer: physics.Axis(-2.5 * aim.Y), Throttle: physics.Full, Nitro: speed > 30 && min(aim.X, towards(60).X, towards(110).X) > 0.99}
	if speed < 1 && tick%180 > 140 {
		in.Steer, in.Throttle = -in.Steer, -physics.Full
	}
	return in
}
