package physics

import (
	"math"

	"github.com/racekit-go/racekit/sim"
)

const (
	radiansPerRPM = math.Pi / 30
	efficiency    = 0.85 // of the drivetrain
	reverseGear   = -1

	// These are shares of the maximum rpm.
	idleRevs, launchRevs, peakRevs = 0.13, 0.35, 0.58
	reverseRevs                    = 0.45 // the limit in reverse

	torqueFall    = 1.6  // how steeply the curve falls away from its peak
	engineBraking = 0.08 // of the peak torque, at maximum rpm
	// shiftMargin keeps a change down clear of the revs that would change up again.
	shiftMargin = 0.9
	// engageSpeed, in m/s, is the most at which the gearbox changes direction.
	engageSpeed = 1
)

// engine is the settings of the drivetrain, by gear from 1.
type engine struct {
	force     [maxGears + 1]float64 // N at the tread, at peak torque
	revs      [maxGears + 1]float64 // the share of the maximum rpm for each m/s
	redline   [maxGears + 1]float64 // m/s
	shiftTime sim.Tick
}

func newEngine(c *CarConfig) engine {
	e := engine{shiftTime: sim.Ticks(c.ShiftTime)}
	for i, ratio := range c.Gears {
		e.force[i+1] = c.Torque * efficiency * ratio / c.WheelRadius
		e.redline[i+1] = c.MaxRPM * radiansPerRPM * c.WheelRadius / ratio
		e.revs[i+1] = 1 / e.redline[i+1]
	}
	return e
}

// torqueShare reads an engine's curve, or the usual one if it has none, at a share of its maximum rpm from 0 to 1.
func torqueShare(curve []float64, revs float64) float64 {
	if len(curve) < 2 {
		return 1 - float64(torqueFall*(revs-peakRevs)*(revs-peakRevs))
	}
	place := float64(revs * float64(len(curve)-1))
	i := min(int(place), len(curve)-2)
	return sim.Lerp(curve[i], curve[i+1], place-float64(i))
}

type gearbox struct {
	Gear     int
	Shifting sim.Tick // until the clutch bites again
	RPM      float64
}

// demand is what the drivetrain and the driver ask of the wheels.
type demand struct {
	push             float64 // N, over all the driven wheels
	limit            float64 // m/s of tread that the push works towards; negative in reverse
	overrun          float64 // N of engine braking
	brake, handbrake float64 // 0 to 1
}

// drive works the gearbox and the engine for one step.
// The paddles are those that were down in the last step, and it brings them up to date.
func (c *machine) drive(d *demand, g *gearbox, paddles *uint16, wheels *[4]Wheel, in Input, speed float64) {
	throttle := stick(in.Throttle)
	brake := pedal(in.Brake)
	if throttle*speed < 0 && math.Abs(speed) > engageSpeed {
		throttle, brake = 0, max(brake, math.Abs(throttle)) // the car must stop before it goes the other way
	}
	manual := c.config.Paddles && in.Buttons&ManualGears != 0
	if c.config.Paddles {
		c.shiftByPaddles(g, paddles, in.Buttons, speed)
	}
	c.shift(g, throttle, speed, manual)
	gear := max(g.Gear, 1)
	throttle = math.Abs(throttle)

	tread := speed
	for i := range c.mounts {
		tread += float64(wheels[i].Slip * c.mounts[i].drive)
	}
	// The clutch slips for as long as the wheels would stall the engine.
	turning := float64(math.Abs(tread) * c.engine.revs[gear])
	revs := sim.Clamp(turning, sim.Lerp(idleRevs, launchRevs, throttle), 1)
	g.RPM = float64(revs * c.config.MaxRPM)

	d.brake, d.handbrake = brake, pedal(in.Handbrake)
	d.limit = c.engine.redline[gear]
	if g.Gear == reverseGear {
		d.limit = float64(-reverseRevs * d.limit)
	}
	if g.Shifting == 0 {
		d.push = float64(c.engine.force[gear] * throttle * torqueShare(c.config.TorqueCurve, revs))
		d.overrun = float64(c.engine.force[gear] * (1 - throttle) * engineBraking * turning)
	}
}

// shiftByPaddles changes gear at a new press, if the driver has the gearbox.
func (c *machine) shiftByPaddles(g *gearbox, paddles *uint16, buttons uint16, speed float64) {
	pressed := buttons &^ *paddles & (ShiftUp | ShiftDown)
	*paddles = buttons & (ShiftUp | ShiftDown)
	switch {
	case buttons&ManualGears == 0:
	case pressed == ShiftUp && g.Gear >= 1 && g.Gear < len(c.config.Gears):
		g.Gear, g.Shifting = g.Gear+1, c.engine.shiftTime+1 // this step counts one off
	case pressed == ShiftDown && g.Gear > 1 && speed <= c.engine.redline[g.Gear-1]:
		g.Gear, g.Shifting = g.Gear-1, c.engine.shiftTime+1
	}
}

// shift goes by the speed over the ground, so that wheelspin does not change gear.
func (c *machine) shift(g *gearbox, throttle, speed float64, manual bool) {
	e := &c.engine
	switch {
	case g.Shifting > 0:
		g.Shifting--
	case throttle < 0:
		g.Gear = reverseGear
	case g.Gear == reverseGear:
		if throttle > 0 {
			g.Gear = 1
		}
	case manual:
	case g.Gear < len(c.config.Gears) && speed*e.revs[g.Gear] >= c.config.ShiftAt:
		g.Gear, g.Shifting = g.Gear+1, e.shiftTime
	case g.Gear > 1 && speed*e.revs[g.Gear-1] < c.config.ShiftAt*shiftMargin:
		g.Gear, g.Shifting = g.Gear-1, e.shiftTime
	}
}
