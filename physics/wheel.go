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
	frontShare, rearShare = 0.4, 0.6   // of four-wheel drive
)

// Wheel is one wheel of a [Car] or a [RigidCar] after a step.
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
	antiRoll                   float64
	grip                       float64 // N at rest on tarmac
	side, cornering            float64 // scale the side force and the slip angle
	drive                      float64 // its share of the engine's force
	brake, handbrake           float64 // N
	lock                       float64 // the slip ratio that the pedal can reach
}

func newMounts(c *CarConfig) (mounts [4]mount) {
	frontBias, rearBias := frontBrakes, 1-frontBrakes
	if c.BrakeBias != 0 {
		frontBias, rearBias = c.BrakeBias, 1-c.BrakeBias
	}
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
			stroke: float64(axle.Travel / 2), stiffness: axle.Stiffness, damping: axle.Damping, antiRoll: axle.AntiRoll,
			side: 1, cornering: rearCornering, drive: 0.5, lock: rearLock,
			brake:     float64(c.Mass * c.Brakes * rearBias / 2),
			handbrake: float64(handbrakeStrength * rest * axle.Grip),
		}
		if front {
			m.side = 1 - c.Understeer
			m.cornering = 1
			m.drive = 0
			m.lock = frontLock
			m.brake, m.handbrake = float64(c.Mass*c.Brakes*frontBias/2), 0
		}
		switch c.Drivetrain {
		case FourWheelDrive:
			m.drive = [...]float64{frontShare / 2, rearShare / 2}[i/2]
		case FrontDrive:
			m.drive = 0.5 - m.drive
		}
		if axle.Cornering != 0 {
			const small = 1e-3 // rad
			m.cornering = axle.Cornering * small / (c.Tyre.Force(Slip{0, small, 1}).Y * axle.Grip * m.side)
		}
		if !c.AntiLock {
			m.lock = 1
		}
		mounts[i] = m
	}
	return mounts
}

// twistBars moves load across each axle by its anti-roll bar, and returns what each wheel gained. A wheel with no load gains none.
func (c *machine) twistBars(wheels *[4]Wheel) (gained [4]float64) {
	for i := range wheels {
		if w := &wheels[i]; w.Load > 0 {
			gained[i] = max(float64(c.mounts[i].antiRoll*(w.Compression-wheels[i^1].Compression)), -w.Load)
			w.Load += gained[i]
		}
	}
	return gained
}

func slipReference(speed float64) float64 { return sim.Clamp(math.Abs(speed), slowestSlip, maxSpeed) }
