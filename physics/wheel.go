package physics

import (
	"math"

	"github.com/racekit-go/racekit/sim"
)

const (
	// wheelShare of the car's mass stands for the inertia of each wheel and what turns with it.
	wheelShare = 0.015
	// slowestSlip, in m/s, is the least speed that slip is measured against.
	slowestSlip = 3
	// maxLoad is the most that a tyre makes use of, in units of its load at rest.
	maxLoad = 3
	// The rear tyres take up side force in a smaller angle than the fronts, and do
	// less of the braking. Both keep the car straight when its load moves forward.
	rearCornering         = 1.7
	frontBrakes           = 0.7
	frontLock, rearLock   = 0.12, 0.04 // the slip ratios at which anti-lock lets go
	handbrakeStrength     = 3          // times the tyre's grip at rest
	frontDrive, rearDrive = 0.4, 0.6   // of four-wheel drive
)

// Wheel is one wheel of a [Car] after a step.
type Wheel struct {
	Load        float64 // N; 0 in the air
	Compression float64 // m from the middle of its travel
	Slip        float64 // m/s by which the tread outruns the ground; negative under braking
}

// mount is the settings of one wheel.
type mount struct {
	at                         sim.Vec2 // m from the centre of mass
	rest, perRest              float64  // the load at rest in N, and its reciprocal
	stroke, stiffness, damping float64  // the stroke is half the travel
	grip                       float64  // N at rest on tarmac
	side, cornering            float64  // scale the side force and the slip angle
	drive                      float64  // its share of the engine's force
	brake, handbrake           float64  // N
	lock                       float64  // the slip ratio that the pedal can reach
}

func newMounts(c *CarConfig) (mounts [4]mount) {
	for i := range mounts {
		front := i < 2
		axle, other := c.Rear, c.Front
		if front {
			axle, other = other, axle
		}
		rest := float64(c.Mass * sim.Gravity / 2 * math.Abs(other.Offset) / c.wheelbase())
		m := mount{
			at:   sim.Vec2{X: axle.Offset, Y: float64(axle.Track * (0.5 - float64(i%2)))},
			rest: rest, perRest: 1 / rest, grip: float64(rest * axle.Grip),
			stroke: float64(axle.Travel / 2), stiffness: axle.Stiffness, damping: axle.Damping,
			side: 1, cornering: rearCornering, drive: 0.5, lock: rearLock,
			brake:     float64(c.Mass * c.Brakes * (1 - frontBrakes) / 2),
			handbrake: float64(handbrakeStrength * rest * axle.Grip),
		}
		if front {
			m.side, m.cornering, m.drive, m.lock = 1-c.Understeer, 1, 0, frontLock
			m.brake, m.handbrake = float64(c.Mass*c.Brakes*frontBrakes/2), 0
		}
		if c.Drive == FourWheelDrive {
			m.drive = [...]float64{frontDrive / 2, rearDrive / 2}[i/2]
		}
		if !c.AntiLock {
			m.lock = 1
		}
		mounts[i] = m
	}
	return mounts
}

func slipReference(speed float64) float64 { return sim.Clamp(math.Abs(speed), slowestSlip, maxSpeed) }

// roll turns one wheel for a step, and adds its tyre's force to the effort.
func (c *Car) roll(e *effort, i int, d *demand, vel sim.Vec2, steer float64, patch *Patch) {
	m, w := &c.mounts[i], &c.state.Wheels[i]
	vel = vel.AddScaled(m.at.Left(), c.state.Body.Spin)
	heading := sim.Vec2{X: 1}
	if m.at.X > 0 && steer != 0 { // Ackermann geometry: both wheels turn about one point
		wheelbase := c.config.wheelbase()
		heading = sim.Vec2{X: wheelbase - float64(m.at.Y*steer), Y: float64(wheelbase * steer)}.Unit()
		vel = vel.Unrotate(heading)
	}
	reference := slipReference(vel.X)
	perSpeed := 1 / reference
	load, grip := sim.Clamp(float64(w.Load*m.perRest), 0, maxLoad), float64(m.grip*float64(patch.Friction))
	slip := sim.Vec2{X: float64(w.Slip * perSpeed), Y: float64(-vel.Y * perSpeed * m.cornering)}

	// A wheel is so light that it settles within a step, so its speed is solved for
	// implicitly, with the tyre as a damper as firm as it is at the last slip.
	if slip.X < 1e-3 && slip.X > -1e-3 {
		slip.X = 1e-3
	}
	firmness := sim.Clamp(c.config.Tyre.Force(slip, load).X*grip*perSpeed/slip.X, 0, c.firmest)
	inertia := float64(c.config.Mass * (wheelShare * sim.TickRate))
	give := 1 / (inertia + firmness)
	tread := vel.X + float64(w.Slip*inertia*give)
	if (d.limit-tread)*d.limit > 0 {
		tread = sim.Approach(tread, d.limit, float64(d.push*m.drive*give))
	}

	brake := float64(d.brake*m.brake) + float64(d.overrun*m.drive)
	if slowest := sim.Approach(vel.X, 0, float64(m.lock*reference)); (tread-slowest)*tread > 0 {
		tread = sim.Approach(tread, slowest, float64(brake*give))
	}
	drag := float64(d.handbrake*m.handbrake) + float64(w.Load*float64(patch.Drag))
	w.Slip = sim.Approach(tread, 0, float64(drag*give)) - vel.X

	// No force may do more than stop the slip that causes it, or a slow car would judder.
	slip.X = float64(w.Slip * perSpeed)
	force := c.config.Tyre.Force(slip, load).Scale(grip)
	along, across := float64(math.Abs(w.Slip)*c.firmest), float64(math.Abs(vel.Y)*c.firmest)
	force = sim.Vec2{X: sim.Clamp(force.X, -along, along), Y: sim.Clamp(float64(force.Y*m.side), -across, across)}.Rotate(heading)

	hold := float64(grip * load)
	e.grip, e.yaw, e.hold = e.grip.Add(force), e.yaw+m.at.Cross(force), e.hold+hold
	e.braking += sim.Clamp(brake+drag, 0, hold)
}
