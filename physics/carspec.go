package physics

import (
	"github.com/racekit-go/racekit/internal/codec"
	"github.com/racekit-go/racekit/sim"
)

const (
	carKind        = "car"
	ownTyreCarKind = "car on other tyres"
)

// carSettings is what identifies a car. A tyre that is not a curve is known by its forces.
type carSettings struct {
	Config CarConfig
	Curve  TyreCurve
	Forces sim.Hash
}

// describe works out the car's limits from its settings and its tyre.
func (c *Car) describe() error {
	config := &c.config
	e := &c.engine
	tyre := c.config.Tyre
	settings, kind := carSettings{Config: *config}, carKind
	if curve, ok := tyre.(TyreCurve); ok {
		settings.Curve = curve
	} else {
		kind = ownTyreCarKind
		for slip := 0.01; slip < 2; slip += slip {
			settings.Forces = settings.Forces.Vec(tyre.Force(Slip{slip, 0.05, 1})).Vec(tyre.Force(Slip{0, slip, 1.5}))
		}
	}
	encoded, err := codec.AppendShort(nil, &settings)
	if err != nil {
		return err
	}

	front, rear := &c.mounts[0], &c.mounts[2]
	friction := min(config.Front.Grip, config.Rear.Grip)
	driven := 1.0 // the share of the weight on the driven wheels, once it has moved back
	if config.Drivetrain == RearDrive {
		driven = min(1, config.Front.Offset/max(config.wheelbase()-float64(friction*config.CentreHeight), 0.1))
	}
	revs := float64(config.ShiftAt * 0.92) // the middle of a gear's range
	power := e.force[1] * torqueShare(revs) * revs * e.redline[1]
	top := e.redline[len(config.Gears)]
	for top > 2 && airDensity/2*config.DragArea*(1-config.Tow)*top*top*top > 1.1*power {
		top--
	}
	c.spec = Spec{
		Kind: kind, Settings: string(encoded),
		Mass: config.Mass, Length: config.Length, Width: config.Width,
		TopSpeed:   top,
		Grip:       min(c.sideGrip(front, rear), c.sideGrip(rear, front)),
		Traction:   min(e.force[1]/config.Mass, float64(friction*driven*sim.Gravity)),
		Braking:    min(config.Brakes, float64(0.88*friction*sim.Gravity)),
		Power:      float64(power),
		TurnRadius: config.wheelbase() / c.lock,
		Understeer: max(0, c.slipPerAcceleration(front)-c.slipPerAcceleration(rear)) / config.wheelbase(),
		Brakes:     config.Brakes, Drag: airDensity / 2 * config.DragArea / config.Mass, Downforce: c.downforce(top), Tow: config.Tow,
	}
	return c.spec.Validate()
}

// Peaks returns what the car can do for a moment, where its [Spec] has what it can keep up: the
// m/s² that its best tyres give in any direction on level tarmac, and the W at its wheels at the best revs.
func (c *Car) Peaks() (grip, power float64) {
	for revs := peakRevs; revs < 1; revs += 0.01 {
		power = max(power, float64(c.engine.force[1]*torqueShare(revs)*revs*c.engine.redline[1]))
	}
	force := 1.0
	for slip := 0.02; slip < 0.6; slip += 0.02 {
		force = max(force, c.config.Tyre.Force(Slip{slip, 0, 1}).Len(), c.config.Tyre.Force(Slip{0, slip, 1}).Len())
	}
	return float64(max(c.config.Front.Grip, c.config.Rear.Grip) * force * sim.Gravity), power
}

// downforce returns the share of grip gained for each m²/s². A tyre makes less of each
// newton than of the last, so it is measured at the top speed, where it is least.
func (c *Car) downforce(top float64) float64 {
	const slip = 0.14
	square, tyre := float64(top*top), c.config.Tyre
	load := min(1+airDensity/2*c.config.LiftArea*square/(c.config.Mass*sim.Gravity), maxLoad)
	return sim.Clamp((tyre.Force(Slip{0, slip, load}).Y/tyre.Force(Slip{0, slip, 1}).Y-1)/square, 0, 1)
}

// sideGrip returns the most that one axle can corner at, in m/s², once the roll has moved its load outwards.
func (c *Car) sideGrip(m, other *mount) float64 {
	// An axle takes the rolling moment in proportion to its stiffness in roll.
	own := float64(m.stiffness * m.at.Y * m.at.Y)
	share := own / (own + float64(other.stiffness*other.at.Y*other.at.Y))
	transfer := share * c.config.Mass * c.config.CentreHeight / (2 * m.at.Y * m.rest) // for each m/s²
	grip := 0.0
	for range 3 {
		moved, peak := min(1, float64(grip*transfer)), 0.0
		for angle := 0.02; angle < 0.6; angle += 0.02 {
			peak = max(peak, c.config.Tyre.Force(Slip{0, angle, 1 + moved}).Y+c.config.Tyre.Force(Slip{0, angle, 1 - moved}).Y)
		}
		grip = float64(peak / 2 * m.side * m.grip * m.perRest * sim.Gravity)
	}
	return min(grip, sim.Gravity*m.at.Y/c.config.CentreHeight)
}

// slipPerAcceleration returns an axle's slip angle, in radians for each m/s² of brisk cornering.
func (c *Car) slipPerAcceleration(m *mount) float64 {
	const slip = 0.06
	return slip / (m.cornering * c.config.Tyre.Force(Slip{0, slip, 1}).Y * m.side * m.grip * m.perRest * sim.Gravity)
}
