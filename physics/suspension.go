package physics

import (
	"math"

	"github.com/racekit-go/racekit/sim"
)

const (
	maxRoll = math.Pi / 6
	// The steepest that the body leans, as rise per metre: 30° sideways and 45° lengthways.
	maxRollTilt, maxPitchTilt = 0.5773502691896257, 1
	// bumpStop is the damping, in 1/s for the mass that a wheel carries, at the end of its travel.
	bumpStop = 15
	// airDamping, in 1/s, steadies a flying body.
	airDamping = 2
)

// sprung is the body's motion out of the plane.
type sprung struct {
	Height float64 // m, of the centre of mass
	Climb  float64 // m/s
	// Tilt is the floor's rise per metre east and north. Kept in the world's frame,
	// it turns from pitch into roll by itself as a car spins on a hill.
	Tilt, TiltRate sim.Vec2
}

// suspend finds the ground under each wheel, and the load on it. It takes the velocity in the body's frame.
func (c *Car) suspend(e *effort, treads *[4]tread, vel sim.Vec2, ground Ground) {
	b, s := &c.state.Body, &c.state.Sprung
	floor := s.Height - c.config.CentreHeight
	var downhill sim.Vec2
	for i := range c.mounts {
		m, w := &c.mounts[i], &c.state.Wheels[i]
		arm := m.at.Rotate(b.Facing)
		patch := ground.Patch(b.Pos.Add(arm))
		treads[i].vel = vel.AddScaled(m.at.Left(), b.Spin)
		treads[i].friction, treads[i].drag = patch.Friction, patch.Drag
		squeeze := patch.Height - floor - s.Tilt.Dot(arm)
		closing := patch.Slope.Dot(b.Vel) - s.Climb - s.TiltRate.Dot(arm)
		if squeeze < -m.stroke {
			w.Load, w.Compression = 0, -m.stroke
			continue
		}
		damping := m.damping
		if squeeze > m.stroke {
			e.sunk, squeeze = max(e.sunk, squeeze-m.stroke), m.stroke
			if closing > 0 {
				damping = max(damping, float64(m.rest*(bumpStop/sim.Gravity)))
			}
		}
		load := m.rest + float64(m.stiffness*squeeze) + float64(damping*closing)
		if load < 0 {
			load = 0
		}
		w.Load, w.Compression = load, squeeze
		e.load += load
		e.lean = e.lean.AddScaled(m.at, load)
		downhill = downhill.AddScaled(patch.Slope, -load)
	}
	if c.hasBars {
		downhill = downhill.Add(c.leanOnBars(e, ground))
	}
	e.slope = downhill.Unrotate(b.Facing)
}

// leanOnBars adds the anti-roll bars to the effort, and returns what that adds to the pull down the slope.
func (c *Car) leanOnBars(e *effort, ground Ground) (downhill sim.Vec2) {
	added := 0.0
	for i, load := range c.twistBars(&c.state.Wheels) {
		added += load
		e.lean = e.lean.AddScaled(c.mounts[i].at, load)
	}
	e.load += added
	return ground.Patch(c.state.Body.Pos).Slope.Scale(-added)
}

// heave moves the body on its springs. The tyres' force acts at the ground, below
// the centre of mass, which is what transfers load.
func (c *Car) heave(e *effort, grip sim.Vec2) {
	s, facing := &c.state.Sprung, c.state.Body.Facing
	s.Climb += float64((float64((e.load-e.downforce)*c.perMass) - sim.Gravity) * sim.Dt)
	// A body that has bottomed out is lifted clear and not thrown, so a landing gains no speed.
	s.Height += float64(s.Climb*sim.Dt) + e.sunk

	moment := e.lean.AddScaled(grip, c.config.CentreHeight)
	rate := s.TiltRate.Unrotate(facing)
	rate = rate.AddScaled(sim.Vec2{X: float64(moment.X * c.perInertia.Y), Y: float64(moment.Y * c.perInertia.X)}, sim.Dt)
	if e.load == 0 {
		rate = rate.Scale(1 - airDamping*sim.Dt)
	}
	tilt := s.Tilt.Unrotate(facing).AddScaled(rate, sim.Dt)
	if pitch := sim.Clamp(tilt.X, -maxPitchTilt, maxPitchTilt); pitch != tilt.X {
		tilt.X, rate.X = pitch, 0
	}
	if roll := sim.Clamp(tilt.Y, -maxRollTilt, maxRollTilt); roll != tilt.Y {
		tilt.Y, rate.Y = roll, 0
	}
	s.Tilt, s.TiltRate = tilt.Rotate(facing), rate.Rotate(facing)
}
