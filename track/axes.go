package track

import (
	"cmp"

	"github.com/racekit-go/racekit/sim"
)

// Axes are the conventions of a studio's engine. The zero Axes are racekit's own: Z up, right-handed and in metres.
// A car's nose is its +X when Z is up, and its +Z when Y is up.
type Axes struct {
	YUp        bool    // as in glTF, Godot, three.js and Unity
	LeftHanded bool    // as in Unity and Unreal
	Scale      float64 // metres in one unit, such as 0.01 for Unreal; zero is 1
}

// Axes returns those of the track's route. A track that is made of waypoints has racekit's own.
func (t *Track) Axes() Axes {
	if t.layout.Route == nil {
		return Axes{}
	}
	return t.layout.Route.Axes
}

// In converts a pose from these axes to racekit's, which all of a [Track]'s methods use.
func (a Axes) In(p sim.Pose) sim.Pose {
	scale := a.scale()
	return sim.Pose{Pos: a.in(p.Pos).Scale(scale), Rot: a.turn(p.Rot, a.in), Vel: a.in(p.Vel).Scale(scale)}
}

// Out is the inverse of In.
func (a Axes) Out(p sim.Pose) sim.Pose {
	scale := 1 / a.scale()
	return sim.Pose{Pos: a.out(p.Pos).Scale(scale), Rot: a.turn(p.Rot, a.out), Vel: a.out(p.Vel).Scale(scale)}
}

func (a Axes) scale() float64 { return cmp.Or(a.Scale, 1) }

// in converts a direction. It takes a car's nose to X and its roof to Z, so it serves for the car's axes and the world's alike.
func (a Axes) in(v sim.Vec3) sim.Vec3 {
	if a.YUp {
		v = sim.Vec3{X: v.Z, Y: v.X, Z: v.Y}
	}
	if a.LeftHanded {
		v.Y = -v.Y
	}
	return v
}

func (a Axes) out(v sim.Vec3) sim.Vec3 {
	if a.LeftHanded {
		v.Y = -v.Y
	}
	if a.YUp {
		v = sim.Vec3{X: v.Y, Y: v.Z, Z: v.X}
	}
	return v
}

// turn converts an orientation by its axis. In a mirror, a turn goes the other way round.
func (a Axes) turn(q sim.Quat, convert func(sim.Vec3) sim.Vec3) sim.Quat {
	axis := convert(sim.Vec3{X: q.X, Y: q.Y, Z: q.Z})
	if a.LeftHanded {
		axis = axis.Scale(-1)
	}
	return sim.Quat{X: axis.X, Y: axis.Y, Z: axis.Z, W: q.W}
}
