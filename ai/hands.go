package ai

import (
	"math"

	"github.com/racekit-go/racekit/physics"
	"github.com/racekit-go/racekit/race"
	"github.com/racekit-go/racekit/sim"
)

const (
	yawDamping = 0.7 // of the error in the rate of turn
	// overAsk times the car's grip is the most to steer for: more lock only scrubs.
	overAsk = 1.2
	// saturation is how much more slip a tyre needs at its limit than when cornering briskly.
	saturation = 0.8
	// The driver starts to ease off at these slips, and is off the pedals at twice them.
	usefulWheelspin, usefulSlide = 0.09, 0.06
	throttleRate, throttleEase   = 4, 0.3 // 1/s at which it opens, and the share of a change made in a tick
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

// steer returns the input that gives the car's path a curvature.
func (h *hands) steer(spec *physics.Spec, body *physics.Body, bend float64) int8 {
	speed := max(body.Speed(), slowest)
	square := float64(speed * speed)
	usage := sim.Clamp(bend*square/spec.Grip, -overAsk, overAsk)
	bend = usage * spec.Grip / square
	bend += float64(yawDamping * (bend - body.Spin/speed))
	bend = float64(bend * (1 + float64(spec.Understeer*square*(1+float64(saturation*usage*usage)))))
	if spec.TurnRate == 0 { // steered wheels are pointed into a slide
		bend += sim.Approach(rearSlide(spec, body), 0, usefulSlide) / (2 * halfWheelbase * spec.Length)
	}
	lock := sim.Clamp(-bend/spec.Lock(speed), -1, 1) + h.Residue
	steer := physics.Axis(lock)
	h.Residue = sim.Clamp(lock-float64(float64(steer)/physics.Full), -1.0/physics.Full, 1.0/physics.Full)
	return steer
}

// pedals returns the inputs for an acceleration, in m/s², as far as the bend leaves grip for it.
func (h *hands) pedals(c race.Cockpit, body *physics.Body, bend, demand float64) (throttle, brake int8) {
	spec, speed := c.Spec(), max(body.Speed(), crawl)
	usage := bend * body.Speed() * body.Speed() / spec.Grip
	spare := 1 - float64(usage*usage)
	calm := sim.Clamp(2-float64(math.Abs(rearSlide(spec, body))/usefulSlide), 0, 1)
	if demand < 0 {
		h.Throttle = 0
		return 0, physics.Axis(float64(min(-demand/spec.Braking, max(spare, 0)+0.4, 1) * max(calm, 0.15)))
	}
	demand = min(demand, float64(spec.Traction*(spare+0.1)))
	most := min(calm, 2-float64(c.Gauges().Wheelspin/usefulWheelspin), demand/min(spec.Traction, spec.Power/(spec.Mass*speed)))
	h.Throttle = sim.Clamp(sim.Lerp(h.Throttle, most, throttleEase), 0, min(h.Throttle+throttleRate*sim.Dt, 1))
	return physics.Axis(h.Throttle), 0
}
