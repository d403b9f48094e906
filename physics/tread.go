package physics

import (
	"math"

	"github.com/racekit-go/racekit/sim"
)

// tread is where one tyre meets the ground during a step.
type tread struct {
	heading, vel sim.Vec2 // the wheel's direction in the body's frame, and its velocity in its own
	perSpeed     float64  // the reciprocal of the speed that slip is measured against
	slipAngle    float64  // as a tangent
	load, grip   float64  // in units of the load at rest, and N for each unit of the tyre's force
}

// rollWheels turns the wheels for a step, and adds their tyres' forces to the effort.
// Each stage is a long chain of dependent arithmetic, so it is run for all four
// wheels before the next: the CPU can then work on them side by side.
func (c *Car) rollWheels(e *effort, d *demand, vel sim.Vec2, steer float64, patches *[4]Patch) {
	var treads [4]tread
	c.aimWheels(&treads, vel, steer, patches)
	c.spinWheels(e, &treads, d, patches)
	c.sumTyreForces(e, &treads)
}

// aimWheels finds how each wheel moves over the ground.
func (c *Car) aimWheels(treads *[4]tread, vel sim.Vec2, steer float64, patches *[4]Patch) {
	wheelbase := c.config.wheelbase()
	for i := range treads {
		t, m := &treads[i], &c.mounts[i]
		heading, vel := sim.Vec2{X: 1}, vel.AddScaled(m.at.Left(), c.state.Body.Spin)
		if i < 2 && steer != 0 { // Ackermann geometry: both wheels turn about one point
			heading = sim.Vec2{X: wheelbase - float64(m.at.Y*steer), Y: float64(wheelbase * steer)}.Unit()
			vel = vel.Unrotate(heading)
		}
		t.heading = heading
		t.vel = vel
		t.perSpeed = 1 / slipReference(vel.X)
		t.slipAngle = float64(-vel.Y * t.perSpeed * m.cornering)
		t.load = sim.Clamp(float64(c.state.Wheels[i].Load*m.perRest), 0, maxLoad)
		t.grip = float64(m.grip * float64(patches[i].Friction))
	}
}

// spinWheels applies the engine and the brakes. A wheel is so light that it settles
// within a step, so its speed is solved for implicitly, with the tyre taken as a
// damper that is as firm as it was in the last step.
func (c *Car) spinWheels(e *effort, treads *[4]tread, d *demand, patches *[4]Patch) {
	inertia := float64(c.config.Mass * (wheelShare * sim.TickRate))
	for i := range treads {
		t := &treads[i]
		m := &c.mounts[i]
		w := &c.state.Wheels[i]
		give := 1 / (inertia + c.state.Firmness[i])
		speed := t.vel.X + float64(w.Slip*inertia*give)
		if push := float64(d.push * m.drive); push > 0 && (d.limit-speed)*d.limit > 0 {
			speed = sim.Approach(speed, d.limit, float64(push*give))
		}
		brake := float64(d.brake*m.brake) + float64(d.overrun*m.drive)
		if brake > 0 {
			if slowest := sim.Approach(t.vel.X, 0, float64(m.lock*slipReference(t.vel.X))); (speed-slowest)*speed > 0 {
				speed = sim.Approach(speed, slowest, float64(brake*give))
			}
		}
		drag := float64(d.handbrake*m.handbrake) + float64(w.Load*float64(patches[i].Drag))
		w.Slip = sim.Approach(speed, 0, float64(drag*give)) - t.vel.X

		hold := float64(t.grip * t.load)
		e.hold, e.braking = e.hold+hold, e.braking+sim.Clamp(brake+drag, 0, hold)
	}
}

// sumTyreForces sums the tyres' forces. None may do more than stop the slip that causes
// it, or a slow car would judder.
func (c *Car) sumTyreForces(e *effort, treads *[4]tread) {
	const leastSlip = 1e-9 // m/s, so that a wheel without any still has a firmness
	var forces [4]sim.Vec2
	for i := range treads {
		t, slip := &treads[i], c.state.Wheels[i].Slip
		if math.Abs(slip) < leastSlip {
			slip = leastSlip
		}
		perSlip := 1 / slip
		forces[i] = c.tyre.Force(Slip{float64(slip * t.perSpeed), t.slipAngle, t.load}).Scale(t.grip)
		c.state.Firmness[i] = sim.Clamp(float64(forces[i].X*perSlip), 0, c.firmest)
	}
	for i := range treads {
		t, m := &treads[i], &c.mounts[i]
		along, across := float64(math.Abs(c.state.Wheels[i].Slip)*c.firmest), float64(math.Abs(t.vel.Y)*c.firmest)
		force := forces[i]
		force = sim.Vec2{X: sim.Clamp(force.X, -along, along), Y: sim.Clamp(float64(force.Y*m.side), -across, across)}.Rotate(t.heading)
		e.grip, e.yaw = e.grip.Add(force), e.yaw+m.at.Cross(force)
	}
}
