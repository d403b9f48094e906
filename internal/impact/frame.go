package impact

import (
	"math"

	"github.com/racekit-go/racekit/sim"
)

// Frame is a body's own axes in the world's: out of its nose, its left side and its roof.
type Frame struct{ X, Y, Z sim.Vec3 }

// Set turns the frame to an orientation.
func (f *Frame) Set(q sim.Quat) {
	axis := sim.Vec3{X: q.X, Y: q.Y, Z: q.Z}
	twice := axis.Add(axis)
	x, y, w := twice.Scale(q.X), twice.Scale(q.Y), twice.Scale(q.W)
	zz := float64(twice.Z * q.Z)
	f.X = sim.Vec3{X: 1 - y.Y - zz, Y: x.Y + w.Z, Z: x.Z - w.Y}
	f.Y = sim.Vec3{X: x.Y - w.Z, Y: 1 - x.X - zz, Z: y.Z + w.X}
	f.Z = sim.Vec3{X: x.Z + w.Y, Y: y.Z - w.X, Z: 1 - x.X - y.Y}
}

// In takes a vector from the world's axes into the frame's.
func (f *Frame) In(v sim.Vec3) sim.Vec3 { return sim.Vec3{X: f.X.Dot(v), Y: f.Y.Dot(v), Z: f.Z.Dot(v)} }

// Out is the inverse of In.
func (f *Frame) Out(v sim.Vec3) sim.Vec3 {
	return sim.Vec3{
		X: float64(f.X.X*v.X) + float64(f.Y.X*v.Y) + float64(f.Z.X*v.Z),
		Y: float64(f.X.Y*v.X) + float64(f.Y.Y*v.Y) + float64(f.Z.Y*v.Z),
		Z: float64(f.X.Z*v.X) + float64(f.Y.Z*v.Y) + float64(f.Z.Z*v.Z),
	}
}

// Times multiplies two vectors part by part.
func Times(v, w sim.Vec3) sim.Vec3 {
	return sim.Vec3{X: float64(v.X * w.X), Y: float64(v.Y * w.Y), Z: float64(v.Z * w.Z)}
}

// Turn returns an orientation after one tick of a spin, in rad/s about the world's axes.
func Turn(q sim.Quat, spin sim.Vec3) sim.Quat {
	// A tick's turn is small enough for a short series, and one Newton step keeps the length at 1.
	half := spin.Scale(sim.Dt / 2)
	square := half.Dot(half)
	sin, cos := half.Scale(1-float64(square*(1.0/6))), 1-float64(square*0.5)
	axis := sim.Vec3{X: q.X, Y: q.Y, Z: q.Z}
	w := float64(cos*q.W) - sin.Dot(axis)
	axis = sin.Cross(axis).AddScaled(axis, cos).AddScaled(sin, q.W)
	scale := 1.5 - float64(0.5*(axis.Dot(axis)+float64(w*w)))
	axis = axis.Scale(scale)
	return sim.Quat{X: axis.X, Y: axis.Y, Z: axis.Z, W: float64(w * scale)}
}

func abs(v sim.Vec3) sim.Vec3 { return sim.Vec3{X: math.Abs(v.X), Y: math.Abs(v.Y), Z: math.Abs(v.Z)} }

// shortened returns a vector at no more than a length.
func shortened(v sim.Vec3, length float64) sim.Vec3 {
	if square := v.Dot(v); square > length*length {
		return v.Scale(length / math.Sqrt(square))
	}
	return v
}
