package ai

import (
	"cmp"
	"math"

	"github.com/racekit-go/racekit/physics"
	"github.com/racekit-go/racekit/sim"
)

const (
	yawDamping = 0.5 // of the error in the rate of turn
	// overAsk times the car's grip is the most to steer for: more lock only scrubs.
	overAsk = 1.15
	// The front tyres need more slip than when cornering briskly: saturation more at their
	// limit, and powerPush more when full throttle takes the weight off them.
	saturation, powerPush = 1.0, 0.25
	// The driver steers into counterSteer of any slide beyond freeSlide.
	counterSteer, freeSlide = 0.7, 0.05
	// It starts to ease off at these slips, and is off the pedals at twice them.
	usefulWheelspin, usefulSlide = 0.12, 0.075
	throttleRate, throttleEase   = 8, 0.5 // 1/s at which it opens, and the share of a change made in a tick
	// The most that it asks of a pedal, as a share of the car's limit, is a floor and so much of the grip that the bend leaves.
	brakeFloor, brakeSpare = 0.5, 1.3
	exitFloor, exitSpare   = 0.35, 1.4
	brakeGain              = 1.15  // makes up for what anti-lock lets go
	scrub                  = 0.033 // of its grip, which a car loses as drag when it corners at the limit
	// halfWheelbase is as a share of a car's length.
	halfWheelbase = 0.31
)

// hands turns what a driver wants of the car into inputs.
type hands struct {
	Throttle float64
	Residue  float64 // of the steering, which an input was too coarse to carry
}

// rearSlide returns the tangent of the rear axle's slip angle, positive to the left.
func rearSlide(spec *physics.Spec, body *physics.Body) float64 {
	vel := body.Vel.Unrotate(body.Facing)
	return (vel.Y - float64(body.Spin*spec.Length*halfWheelbase)) / max(vel.X, crawl)
}

// fullBrake returns the m/s² that the pedal asks for when it is fully down.
func fullBrake(spec *physics.Spec) float64 { return cmp.Or(spec.Brakes, spec.Braking) }

// gripShare returns the car's grip at a square of speed, as a share of its Spec's.
func gripShare(c *view, square float64) float64 {
	return float64(max(c.Footing(), 0.1) * c.ground * (1 + float64(c.Spec().Downforce*square)))
}

// steer returns the input that gives the car's path a curvature.
func (h *hands) steer(c *view, bend float64) int8 {
	body := &c.body
	spec, speed := c.Spec(), max(body.Speed(), slowest)
	square := float64(speed * speed)
	perGrip := square / gripShare(c, square)
	usage := sim.Clamp(bend*perGrip/spec.Grip, -overAsk, overAsk)
	bend = usage * spec.Grip / perGrip
	slip := float64(spec.Understeer * perGrip * (1 + float64(saturation*usage*usage) + float64(powerPush*h.Throttle)))
	bend += float64(yawDamping * (bend - body.Spin/speed))
	bend = float64(bend * (1 + slip))
	if spec.TurnRate == 0 { // steered wheels are pointed into a slide
		bend += counterSteer * sim.Approach(rearSlide(spec, body), 0, freeSlide) / (2 * halfWheelbase * spec.Length)
	}
	lock := sim.Clamp(-bend/spec.Lock(speed), -1, 1) + h.Residue
	steer := physics.Axis(lock)
	h.Residue = sim.Clamp(lock-float64(float64(steer)/physics.Full), -1.0/physics.Full, 1.0/physics.Full)
	return steer
}

// pedals returns the inputs for an acceleration, in m/s², as far as the bend leaves grip for it.
// A driver at less than full pace, which is 1, waits longer before it opens the throttle.
func (h *hands) pedals(c *view, bend, pace, demand float64) (throttle, brake int8) {
	body := &c.body
	spec, speed := c.Spec(), max(body.Speed(), crawl)
	square := float64(body.Speed() * body.Speed())
	grip := gripShare(c, square)
	usage := bend * square / (spec.Grip * grip)
	taken := float64(usage * usage)
	slide := math.Abs(rearSlide(spec, body))
	if c.place != nil {
		demand += float64(c.place.climb * body.Facing.X)
	}
	demand += float64(spec.Drag*square) + float64(scrub*min(taken, 1)*grip*spec.Grip)
	if demand < 0 {
		h.Throttle = 0
		calm := sim.Clamp(2-float64(slide/usefulSlide), 0.15, 1)
		most := float64(spec.Braking * grip * (float64(max(1-taken, 0)*brakeSpare) + brakeFloor))
		return 0, physics.Axis(float64(min(min(-demand*brakeGain, most)/fullBrake(spec), 1) * calm))
	}
	usage /= pace * pace
	demand = min(demand, float64(spec.Traction*grip*(float64((1-float64(usage*usage))*exitSpare)+exitFloor)))
	most := min(2-float64(slide/usefulSlide), 2-float64(c.slip()/usefulWheelspin), demand/min(spec.Traction, spec.Power/(spec.Mass*speed)))
	h.Throttle = sim.Clamp(sim.Lerp(h.Throttle, sim.Clamp(most, -1, 2), throttleEase), 0, min(h.Throttle+float64(throttleRate*sim.Dt*c.ticks), 1))
	return physics.Axis(h.Throttle), 0
}
