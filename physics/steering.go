package physics

import (
	"math"
)

const (
	// spareSteering is how much full lock asks of a [RigidCar], as a multiple of its grip. A tyre near its
	// limit needs about twice the angle that it would if it kept the stiffness that it starts with.
	spareSteering = 2.3
	// freeSlide is the tangent of the angle by which the nose can slide before the steering opens up to catch it.
	freeSlide = 0.08
)

// lockAt returns the tangent of the wheels' angle on full lock. That falls with
// speed, so that the steering's steps are spread over what the tyres can use.
func (c *RigidCar) lockAt(speed float64) float64 {
	return float64(c.spec.Lock(speed) * c.config.wheelbase())
}

// steer returns the tangent of the wheels' angle, positive to the left, for a position
// of the steering. In a slide there is always enough lock to point the wheels into it.
func (c *RigidCar) steer(position float64, m *motion) float64 {
	if position == 0 {
		return 0
	}
	lock := c.lockAt(m.vel.X)
	drift := m.vel.Y + float64(m.spin.Z*c.config.Front.Offset) // m/s of the front axle, to the left
	if excess := math.Abs(drift) - float64(freeSlide*m.vel.X); excess > 0 && drift*position < 0 && m.vel.X > slowestSlip && m.vel.Y*position < 0 {
		lock = min(lock+excess/m.vel.X, c.lock)
	}
	return float64(-position * lock)
}
