package physics

import (
	"math"

	"github.com/racekit-go/racekit/sim"
)

// tread is where one tyre meets the ground during a step. A car fills in the ground and the velocity, and then calls
// aimWheels, spinWheels and pressTyres. Each of those is a long chain of dependent arithmetic, so it is run for all four
// wheels before the next: the CPU can then work on them side by side.
type tread struct {
	friction, drag float32  // of the ground
	vel            sim.Vec2 // m/s over the ground: in the car's frame, and after aimWheels in the wheel's

	heading    sim.Vec2 // the wheel's direction in the car's frame
	perSpeed   float64  // the reciprocal of the speed that slip is measured against
	slipAngle  float64  // as a tangent
	load, grip float64  // in units of the load at rest, and N for each unit of the tyre's force
	lock       float64  // the slip ratio that the pedal can reach

	force sim.Vec2 // N, in the car's frame
}

// hold is what the tyres could do to keep a car still, in N.
type hold struct {
	grip    float64
	braking float64 // as much of that as the brakes and rolling resistance could use
}

// aimWheels finds how each wheel moves over the ground.
func (c *machine) aimWheels(treads *[4]tread, wheels *[4]Wheel, steer float64) {
	wheelbase := c.config.wheelbase()
	for i := range treads {
		t, m := &treads[i], &c.mounts[i]
		heading, vel := sim.Vec2{X: 1}, t.vel
		if i < 2 && steer != 0 { // Ackermann geometry: both wheels turn about one point
			heading = sim.Vec2{X: wheelbase - float64(m.at.Y*steer), Y: float64(wheelbase * steer)}.Unit()
			vel = vel.Unrotate(heading)
		}
		t.heading = heading
		t.vel = vel
		t.perSpeed = 1 / slipReference(vel.X)
		t.slipAngle = float64(-vel.Y * t.perSpeed * m.cornering)
		t.load = sim.Clamp(float64(wheels[i].Load*m.perRest), 0, maxLoad)
		t.grip = float64(m.grip * float64(t.friction))
		t.lock = m.lock
	}
}

// spinWheels applies the engine and the brakes. A wheel is so light that it settles
// within a step, so its speed is solved for implicitly, with the tyre taken as a
// damper that is as firm as it was in the last step.
func (c *machine) spinWheels(treads *[4]tread, wheels *[4]Wheel, firmness *[4]float64, d *demand) (h hold) {
	inertia := float64(c.config.Mass * (wheelShare * sim.TickRate))
	for i := range treads {
		t := &treads[i]
		m := &c.mounts[i]
		w := &wheels[i]
		give := 1 / (inertia + firmness[i])
		speed := t.vel.X + float64(w.Slip*inertia*give)
		if push := float64(d.push * m.drive); push > 0 && (d.limit-speed)*d.limit > 0 {
			speed = sim.Approach(speed, d.limit, float64(push*give))
		}
		brake := float64(d.brake*m.brake) + float64(d.overrun*m.drive)
		if brake > 0 {
			if slowest := sim.Approach(t.vel.X, 0, float64(t.lock*slipReference(t.vel.X))); (speed-slowest)*speed > 0 {
				speed = sim.Approach(speed, slowest, float64(brake*give))
			}
		}
		drag := float64(d.handbrake*m.handbrake) + float64(w.Load*float64(t.drag))
		w.Slip = sim.Approach(speed, 0, float64(drag*give)) - t.vel.X

		grip := float64(t.grip * t.load)
		h.grip, h.braking = h.grip+grip, h.braking+sim.Clamp(brake+drag, 0, grip)
	}
	return h
}

// pressTyres finds the tyres' forces. None may do more than stop the slip that causes
// it, or a slow car would judder.
func (c *machine) pressTyres(treads *[4]tread, wheels *[4]Wheel, firmness *[4]float64) {
	const leastSlip = 1e-9 // m/s, so that a wheel without any still has a firmness
	for i := range treads {
		t, slip := &treads[i], wheels[i].Slip
		if math.Abs(slip) < leastSlip {
			slip = leastSlip
		}
		perSlip := 1 / slip
		force := c.tyre.Force(Slip{float64(slip * t.perSpeed), t.slipAngle, t.load}).Scale(t.grip)
		t.force, firmness[i] = force, sim.Clamp(float64(force.X*perSlip), 0, c.firmest.X)
	}
	for i := range treads {
		t, m := &treads[i], &c.mounts[i]
		along, across := float64(math.Abs(wheels[i].Slip)*c.firmest.X), float64(math.Abs(t.vel.Y)*c.firmest.Y)
		t.force = sim.Vec2{X: sim.Clamp(t.force.X, -along, along), Y: sim.Clamp(float64(t.force.Y*m.side), -across, across)}.Rotate(t.heading)
	}
}
