package impact

import (
	"math"

	"github.com/racekit-go/racekit/sim"
	"github.com/racekit-go/racekit/sim/mesh"
)

const (
	fastest     = 500 // m/s
	fastestSpin = 15  // rad/s
	// margin is how near, in metres, two things must come to have a contact.
	margin = 0.02
)

// Box is a rigid body during one step.
type Box struct {
	// These never change.
	Number     int
	Half       sim.Vec3 // m from the box's centre to its faces
	Rise       float64  // m from the centre of mass up to the box's centre
	PerMass    float64
	PerInertia sim.Vec3 // about its own axes

	sim.Pose          // of the centre of mass
	Spin     sim.Vec3 // rad/s about the world's axes
	Unswept  bool     // its path has changed since contacts were last sought along it

	frame  Frame    // at the start of the step
	centre sim.Vec3 // likewise
	shift  sim.Vec3 // m by which it is to be moved out of whatever it overlaps

	sweptVel, sweptSpin sim.Vec3
	nearMesh            bool // some triangle is near its path
	manifolds           int  // in which it is the first box
	jolts               int  // counts changes to its motion
}

// Set begins a step.
func (b *Box) Set(pos sim.Vec3, rot sim.Quat, vel, spin sim.Vec3) {
	b.Pos, b.Rot = pos, rot
	b.Vel, b.Spin = vel, spin
	b.limit()
	b.frame.Set(rot)
	b.centre = pos.AddScaled(b.frame.Z, b.Rise)
	b.shift = sim.Vec3{}
	b.sweptVel, b.sweptSpin = b.Vel, b.Spin
	b.Unswept, b.nearMesh = true, false
	b.manifolds, b.jolts = 0, 0
}

func (b *Box) limit() {
	if b.Vel.Dot(b.Vel) > fastest*fastest || b.Spin.Dot(b.Spin) > fastestSpin*fastestSpin {
		b.Vel, b.Spin = shortened(b.Vel, fastest), shortened(b.Spin, fastestSpin)
	}
}

// Reach returns the distance from the centre of mass to the furthest corner.
func (b *Box) Reach() float64 { return b.Half.Add(abs(sim.Vec3{Z: b.Rise})).Len() }

// swing returns how far the step's turn can carry a corner along each of the box's axes.
func (b *Box) swing() sim.Vec3 {
	turn, arm := abs(b.frame.In(b.Spin)).Scale(sim.Dt), b.Half.Add(abs(sim.Vec3{Z: b.Rise}))
	return sim.Vec3{
		X: float64(turn.Y*arm.Z) + float64(turn.Z*arm.Y),
		Y: float64(turn.Z*arm.X) + float64(turn.X*arm.Z),
		Z: float64(turn.X*arm.Y) + float64(turn.Y*arm.X),
	}
}

// review notes whether contacts have sent the box further from its path than their margin allows for.
func (b *Box) review() {
	vel, spin := b.Vel.Sub(b.sweptVel), b.Spin.Sub(b.sweptSpin)
	if vel.Dot(vel)+float64(spin.Dot(spin)*b.Half.Dot(b.Half)) > margin*margin*sim.TickRate*sim.TickRate {
		b.Unswept = true
		b.sweptVel, b.sweptSpin = b.Vel, b.Spin
	}
}

// turnFrom returns the spin that an angular impulse gives.
func (b *Box) turnFrom(moment sim.Vec3) sim.Vec3 {
	return b.frame.Out(Times(b.frame.In(moment), b.PerInertia))
}

// giveAbout returns the product of an angular impulse and the spin that it gives.
func (b *Box) giveAbout(moment sim.Vec3) float64 {
	moment = b.frame.In(moment)
	return Times(moment, moment).Dot(b.PerInertia)
}

// Move moves and turns the box by one tick. However hard it is crushed, its centre
// never crosses the probe's mesh, so contacts always push it out on the side that it came from.
func (b *Box) Move(probe *mesh.Probe) {
	vel, spin := b.Vel, b.Spin
	if square := spin.Dot(spin); square > fastestSpin*fastestSpin {
		// A blow has spun it faster than a step can follow. Its contacts still hold if it takes only part of the step.
		part := fastestSpin / math.Sqrt(square)
		vel, spin = vel.Scale(part), spin.Scale(part)
	}
	pos, rot := b.Pos.AddScaled(vel, sim.Dt), Turn(b.Rot, spin)
	pos = pos.Add(b.shift)
	if probe != nil && (b.nearMesh || b.Unswept || b.shift != sim.Vec3{}) {
		if hit, found := probe.Ray(b.centre, pos.Add(rot.Rotate(sim.Vec3{Z: b.Rise}))); found {
			b.Vel = b.Vel.AddScaled(hit.Normal, max(-b.Vel.Dot(hit.Normal), 0))
			b.Spin = sim.Vec3{}
			return
		}
	}
	b.Pos, b.Rot = pos, rot
}
