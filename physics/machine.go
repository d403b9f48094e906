package physics

import (
	"cmp"
	"math"
	"slices"

	"github.com/racekit-go/racekit/internal/check"
	"github.com/racekit-go/racekit/sim"
)

const (
	airDensity = 1.2 // kg/m³
	// Below stickSpeed, in m/s, slip means nothing: the tyres roll or stand still.
	stickSpeed = 0.4
)

// machine is all that a [Car] and a [RigidCar] have in common: everything but the body that it carries.
// It has their settings, and its methods are given the parts of their state that they work on.
type machine struct {
	config  CarConfig
	spec    Spec
	mounts  [4]mount
	engine  engine
	tyre    Tyre
	hasBars bool // against roll

	lock       float64 // the tangent of the steering angle
	perMass    float64
	perInertia sim.Vec3 // in roll, pitch and yaw
	// firmest is the force, in N for each m/s of slip along a wheel and across it, that would stop the slip in one step.
	firmest sim.Vec2
	shelter float64 // from the air, in the next step only
}

func (c *machine) build(config CarConfig, kind string) error {
	if err := config.Validate(); err != nil {
		return err
	}
	config.Gears = slices.Clone(config.Gears)
	config.TorqueCurve = append([]float64(nil), config.TorqueCurve...) // an empty curve is stored as none
	*c = machine{
		config: config, mounts: newMounts(&config), engine: newEngine(&config), tyre: config.Tyre,
		hasBars: config.Front.AntiRoll+config.Rear.AntiRoll > 0,
		perMass: 1 / config.Mass, perInertia: reciprocals(config.inertia()),
	}
	if curve, ok := config.Tyre.(TyreCurve); ok {
		prepared := curve.prepare()
		c.tyre = &prepared
	}
	steer, spread := sim.Direction(config.SteerAngle), config.spread()
	c.lock = steer.Y / steer.X
	firmest := float64(min(config.Mass/4, config.inertia().Z/(spread.X+spread.Y)) * sim.TickRate)
	c.firmest = sim.Vec2{X: firmest, Y: firmest}
	return c.describe(kind)
}

// rest sets the gearbox and the wheels of a car that stands still.
func (c *machine) rest(g *gearbox, wheels *[4]Wheel, firmness *[4]float64) {
	*g = gearbox{Gear: 1, RPM: float64(idleRevs * c.config.MaxRPM)}
	for i := range c.mounts {
		wheels[i], firmness[i] = Wheel{Load: c.mounts[i].rest}, c.firmest.X
	}
}

// downforceAt returns the N with which the air presses the car down.
func (c *machine) downforceAt(speed float64) float64 {
	if speed <= 0 {
		return 0
	}
	return float64(airDensity / 2 * c.config.LiftArea * speed * speed)
}

// takeDrag uses up the shelter, and returns the step's drag. A velocity is divided by one more than that, so it is never reversed.
func (c *machine) takeDrag(speed float64) float64 {
	drag := float64(airDensity / 2 * c.config.DragArea * speed * float64(c.perMass*sim.Dt))
	drag = float64(drag * (1 - float64(c.config.Tow*c.shelter)))
	c.shelter = 0
	return drag
}

// stick is static friction. It moves a crawling car as its wheels point, and holds a braked one quite still.
func (c *machine) stick(vel sim.Vec2, yaw, steer float64, h hold) (sim.Vec2, float64) {
	perStep := float64(c.perMass * sim.Dt)
	vel.X = sim.Approach(vel.X, 0, float64(h.braking*perStep))
	rolling, most := vel.X*steer/c.config.wheelbase(), float64(h.grip*perStep)
	vel.Y = sim.Approach(vel.Y, float64(-rolling*c.config.Rear.Offset), most)
	return vel, sim.Approach(yaw, rolling, float64(most/c.config.Length))
}

// read fills in the gauges that do not depend on the body.
func (g *Gauges) read(box *gearbox, wheels *[4]Wheel, speed float64) {
	down, slip := 0, 0.0
	for i := range wheels {
		if wheels[i].Load > 0 {
			down++
		}
		slip = max(slip, wheels[i].Slip)
	}
	g.Speed, g.RPM = speed, box.RPM
	g.Gear, g.WheelsDown = box.Gear, down
	g.Wheelspin = slip / slipReference(speed)
}

// validateRunning checks a restored gearbox and wheels.
func (c *machine) validateRunning(g *gearbox, wheels *[4]Wheel, firmness *[4]float64) error {
	slip := 0.0
	for _, w := range wheels {
		slip += math.Abs(w.Slip)
	}
	return cmp.Or(
		check.Range("the slip of the wheels", slip, 0, 10*maxSpeed),
		check.That(slices.Min(firmness[:]) >= 0, "a tyre's firmness is negative"),
		check.Range("Gear", g.Gear, reverseGear, len(c.config.Gears)),
		check.That(g.Gear != 0, "Gear is 0"),
	)
}
