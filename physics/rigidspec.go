package physics

import "github.com/racekit-go/racekit/sim"

// usableGrip is the share of an axle's grip that turns the car. The rest is lost because the
// front tyres pull partly backwards, and the two are never at their best angle together.
const usableGrip = 0.95

// describeRigid amends the limits that the car shares with a flat one.
func (c *RigidCar) describeRigid() error {
	s, height := &c.spec, c.leverage()
	front, rear := &c.mounts[0], &c.mounts[2]

	// As the body rolls its weight moves outwards, and leans on the tyres as if it were higher.
	lean := c.config.Mass * sim.Gravity * height / (2 * (front.rollStiffness() + rear.rollStiffness()))
	s.Grip = float64(usableGrip * c.sideGrip(height/(1-min(lean, 0.3))))
	s.Steering = float64(spareSteering * s.Grip)
	s.Braking = c.braking(height)

	push := float64(c.engine.force[1] * torqueShare(c.config.TorqueCurve, launchRevs))
	s.Traction = c.straightLine(float64(push*front.drive), float64(push*rear.drive), c.peakRatio(), height)
	s.TopSpeed = c.topSpeed()
	s.Downforce = c.downforce(s.TopSpeed)
	return s.Validate()
}

// topSpeed returns the m/s at which the gearbox's last useful gear runs out of revs or of pull, in full shelter.
func (c *RigidCar) topSpeed() float64 {
	const step = 0.25 // m/s
	e, gear := &c.engine, 1
	rolling := float64(Tarmac().Patch(sim.Vec2{}).Drag)
	speed := step
	for speed < e.redline[gear] {
		if gear < len(c.config.Gears) && speed*e.revs[gear] >= c.config.ShiftAt {
			gear++
		}
		pull := float64(e.force[gear] * torqueShare(c.config.TorqueCurve, max(float64(speed*e.revs[gear]), launchRevs)))
		air := float64(c.spec.Drag * c.config.Mass * (1 - c.config.Tow) * speed * speed)
		if pull < air+float64(rolling*(float64(c.config.Mass*sim.Gravity)+c.downforceAt(speed))) {
			break
		}
		speed += step
	}
	return speed
}
