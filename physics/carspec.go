package physics

import (
	"github.com/racekit-go/racekit/internal/codec"
	"github.com/racekit-go/racekit/sim"
)

const (
	carKind, rigidCarKind = "car", "rigid car"
	// onOwnTyres ends the kind of a car whose tyre is not a TyreCurve.
	onOwnTyres = " on other tyres"
)

// carSettings is what identifies a car. A tyre that is not a curve is known by its forces.
type carSettings struct {
	Config CarConfig
	Curve  TyreCurve
	Forces sim.Hash
}

// describe works out the car's limits from its settings and its tyre.
func (c *machine) describe(kind string) error {
	config := &c.config
	e := &c.engine
	tyre := c.config.Tyre
	settings := carSettings{Config: *config}
	if curve, ok := tyre.(TyreCurve); ok {
		settings.Curve = curve
	} else {
		kind += onOwnTyres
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
	switch config.Drivetrain {
	case RearDrive:
		driven = min(1, config.Front.Offset/max(config.wheelbase()-float64(friction*config.CentreHeight), 0.1))
	case FrontDrive:
		driven = -config.Rear.Offset / (config.wheelbase() + float64(friction*config.CentreHeight))
	}
	revs := float64(config.ShiftAt * 0.92) // the middle of a gear's range
	power := e.force[1] * torqueShare(config.TorqueCurve, revs) * revs * e.redline[1]
	top := e.redline[len(config.Gears)]
	for top > 2 && airDensity/2*config.DragArea*(1-config.Tow)*top*top*top > 1.1*power {
		top--
	}
	c.spec = Spec{
		Kind: kind, Settings: string(encoded),
		Mass: config.Mass, Length: config.Length, Width: config.Width,
		TopSpeed:   top,
		Grip:       c.sideGrip(config.CentreHeight),
		Traction:   min(e.force[1]/config.Mass, float64(friction*driven*sim.Gravity)),
		Braking:    min(config.Brakes, float64(0.88*friction*sim.Gravity)),
		Power:      float64(power),
		TurnRadius: config.wheelbase() / c.lock,
		Understeer: max(0, c.slipPerAcceleration(front)-c.slipPerAcceleration(rear)) / config.wheelbase(),
		Brakes:     config.Brakes, Drag: airDensity / 2 * config.DragArea / config.Mass, Downforce: c.downforce(top), Tow: config.Tow,
	}
	if config.BrakeBias != 0 {
		c.spec.Braking = min(c.spec.Braking, c.braking(config.CentreHeight))
	}
	return c.spec.Validate()
}

// Peaks returns what the car can do for a moment, where its [Spec] has what it can keep up: the
// m/s² that its best tyres give in any direction on level tarmac, and the W at its wheels at the best revs.
func (c *Car) Peaks() (grip, power float64) {
	lowest := peakRevs // below which the usual curve has less power
	if len(c.config.TorqueCurve) > 0 {
		lowest = idleRevs
	}
	for revs := lowest; revs < 1; revs += 0.01 {
		power = max(power, float64(c.engine.force[1]*torqueShare(c.config.TorqueCurve, revs)*revs*c.engine.redline[1]))
	}
	force := 1.0
	for slip := 0.02; slip < 0.6; slip += 0.02 {
		force = max(force, c.config.Tyre.Force(Slip{slip, 0, 1}).Len(), c.config.Tyre.Force(Slip{0, slip, 1}).Len())
	}
	return float64(max(c.config.Front.Grip, c.config.Rear.Grip) * force * sim.Gravity), power
}

// downforce returns the share of grip gained for each m²/s². A tyre makes less of each
// newton than of the last, so it is measured at the top speed, where it is least.
func (c *machine) downforce(top float64) float64 {
	const slip = 0.14
	square, tyre := float64(top*top), c.config.Tyre
	load := min(1+airDensity/2*c.config.LiftArea*square/(c.config.Mass*sim.Gravity), maxLoad)
	return sim.Clamp((tyre.Force(Slip{0, slip, load}).Y/tyre.Force(Slip{0, slip, 1}).Y-1)/square, 0, 1)
}

// sideGrip returns the most that the car can corner at, in m/s², if its weight leans on the tyres from a height.
func (c *machine) sideGrip(height float64) float64 {
	front, rear := &c.mounts[0], &c.mounts[2]
	return min(c.axleGrip(front, rear, height), c.axleGrip(rear, front, height))
}

// rollStiffness returns the wheel's part of the car's, in N·m/rad.
func (m *mount) rollStiffness() float64 {
	return float64((m.stiffness + m.antiRoll + m.antiRoll) * m.at.Y * m.at.Y)
}

// axleGrip is sideGrip for one axle, once the roll has moved its load outwards.
func (c *machine) axleGrip(m, other *mount, height float64) float64 {
	// An axle takes the rolling moment in proportion to its stiffness in roll.
	share := m.rollStiffness() / (m.rollStiffness() + other.rollStiffness())
	transfer := share * c.config.Mass * height / (2 * m.at.Y * m.rest) // for each m/s²
	grip := 0.0
	for range 3 {
		moved, peak := min(1, float64(grip*transfer)), 0.0
		for angle := 0.02; angle < 0.6; angle += 0.02 {
			peak = max(peak, c.config.Tyre.Force(Slip{0, angle, 1 + moved}).Y+c.config.Tyre.Force(Slip{0, angle, 1 - moved}).Y)
		}
		grip = float64(peak / 2 * m.side * m.grip * m.perRest * sim.Gravity)
	}
	return min(grip, sim.Gravity*m.at.Y/height)
}

// slipPerAcceleration returns an axle's slip angle, in radians for each m/s² of brisk cornering.
func (c *machine) slipPerAcceleration(m *mount) float64 {
	const slip = 0.06
	return slip / (m.cornering * c.config.Tyre.Force(Slip{0, slip, 1}).Y * m.side * m.grip * m.perRest * sim.Gravity)
}

// peakRatio returns the slip ratio at which the tyre grips best.
func (c *machine) peakRatio() (ratio float64) {
	best := 0.0
	for try := 0.02; try < 0.51; try += 0.005 {
		if force := c.config.Tyre.Force(Slip{try, 0, 1}).X; force > best {
			best, ratio = force, try
		}
	}
	return ratio
}

// straightLine returns the m/s² that the car gains, or loses if negative, when each front and each rear wheel is
// asked for a force in N, and its tyre is at no more than a slip ratio. The car's weight leans on them from a height.
func (c *machine) straightLine(front, rear, ratio, height float64) float64 {
	gain := 0.0
	for range 12 {
		moved := float64(gain * c.config.Mass * height / c.config.wheelbase() / 2) // N, from each front wheel to the rear
		force := c.mounts[0].pull(c.config.Tyre, front, ratio, -moved) + c.mounts[2].pull(c.config.Tyre, rear, ratio, moved)
		gain = sim.Lerp(gain, 2*force/c.config.Mass, 0.7)
	}
	return gain
}

// pull returns as much of a force as a tyre can give at a slip ratio, with some load added.
func (m *mount) pull(tyre Tyre, force, ratio, added float64) float64 {
	most := float64(tyre.Force(Slip{ratio, 0, sim.Clamp(1+float64(added*m.perRest), 0, maxLoad)}).X * m.grip)
	return sim.Clamp(force, -most, most)
}

// braking returns the m/s² that the pedal gives, with the tyres at their best under anti-lock and sliding without it.
func (c *machine) braking(height float64) float64 {
	ratio := 1.0
	if c.config.AntiLock {
		ratio = c.peakRatio()
	}
	return -c.straightLine(-c.mounts[0].brake, -c.mounts[2].brake, ratio, height)
}
