package physics

import "github.com/racekit-go/racekit/sim"

// Air control turns a flying car at up to these rates.
const (
	airYaw       = 1.2  // rad/s on full lock
	airLevelling = 2    // rad/s for each radian from the attitude that it seeks
	airEffort    = 4    // rad/s² at most, about each axis
	airPitch     = 0.15 // rad that the throttle lifts the nose, and half of what the brake drops it
	// airSpeed, in m/s, is the least at which a car with no wheel down is flying rather than lying somewhere.
	airSpeed = 3
)

// fly is air control. The steering yaws the car, the pedals pitch it, and unless it is upside down it levels itself.
func (m *motion) fly(in Input) {
	up := m.up()
	if up.Z <= 0 || m.vel.Dot(m.vel) < airSpeed*airSpeed {
		return
	}
	nose := float64((stick(in.Throttle) - float64(2*pedal(in.Brake))) * airPitch)
	m.spin.X = sim.Approach(m.spin.X, float64(-up.Y*airLevelling), airEffort*sim.Dt)
	m.spin.Y = sim.Approach(m.spin.Y, float64((up.X-nose)*airLevelling), airEffort*sim.Dt)
	m.spin.Z = sim.Approach(m.spin.Z, float64(-stick(in.Steer)*airYaw), airEffort*sim.Dt)
}
