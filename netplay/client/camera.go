package client

import (
	"math"
	"time"

	"github.com/racekit-go/racekit/race"
	"github.com/racekit-go/racekit/sim"
)

// Chase is a camera behind a car. Only its heading is eased, so the car never slips out of the picture.
type Chase struct {
	Rate           float64 // 1/s at which it swings round
	Behind, Height float64 // m
	Ahead, Aim     float64 // m in front of the car, and above it, of what it looks at

	heading sim.Vec2
}

// DefaultChase returns a camera 7 m behind and 2.6 m up.
func DefaultChase() Chase { return Chase{Rate: 4, Behind: 7, Height: 2.6, Ahead: 4, Aim: 1} }

// Follow moves the camera on by the time since the last picture. It returns where it is and what it looks at, in metres, with Z up.
func (c *Chase) Follow(car *race.CarView, elapsed time.Duration) (eye, target sim.Vec3) {
	facing := car.Body.Facing.Unit()
	if c.heading == (sim.Vec2{}) {
		c.heading = facing
	}
	share := 1 - math.Exp(-c.Rate*max(elapsed, 0).Seconds())
	c.heading = c.heading.Rotate(sim.Direction(share * facing.Unrotate(c.heading).Angle())).Unit()
	place := func(ahead, above float64) sim.Vec3 {
		pos := car.Body.Pos.AddScaled(c.heading, ahead)
		return sim.Vec3{X: pos.X, Y: pos.Y, Z: car.Gauges.Height + above}
	}
	return place(-c.Behind, c.Height), place(c.Ahead, c.Aim)
}
