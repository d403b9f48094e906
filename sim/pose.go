package sim

import "math"

// Pose is a car's position, orientation and velocity in space.
type Pose struct {
	Pos Vec3 // m
	Rot Quat
	Vel Vec3 // m/s
}

// Lerp returns the pose a share t of the way to another, for drawing between two ticks.
func (p Pose) Lerp(to Pose, t float64) Pose {
	return Pose{Pos: p.Pos.Lerp(to.Pos, t), Rot: p.Rot.lerp(to.Rot, t), Vel: p.Vel.Lerp(to.Vel, t)}
}

// Quat is an orientation, as a unit quaternion. Quat{W: 1} is a car with its nose along X and its roof along Z.
type Quat struct{ X, Y, Z, W float64 }

// Facing returns the orientation whose nose points along forward, with its roof as near to up as that allows.
func Facing(forward, up Vec3) Quat {
	const parallel = 1e-9
	x := forward.Unit()
	y := up.Unit().Cross(x)
	for _, other := range [...]Vec3{{Z: 1}, {X: 1}} {
		if y.Len() < parallel {
			y = other.Cross(x)
		}
	}
	y = y.Unit()
	z := x.Cross(y)
	// Shepperd's method: each case is four times the quaternion's largest part, times the quaternion.
	switch {
	case x.X+y.Y+z.Z > 0:
		return Quat{y.Z - z.Y, z.X - x.Z, x.Y - y.X, 1 + x.X + y.Y + z.Z}.Unit()
	case x.X > y.Y && x.X > z.Z:
		return Quat{1 + x.X - y.Y - z.Z, y.X + x.Y, z.X + x.Z, y.Z - z.Y}.Unit()
	case y.Y > z.Z:
		return Quat{y.X + x.Y, 1 + y.Y - x.X - z.Z, z.Y + y.Z, z.X - x.Z}.Unit()
	default:
		return Quat{z.X + x.Z, z.Y + y.Z, 1 + z.Z - x.X - y.Y, x.Y - y.X}.Unit()
	}
}

// Rotate takes v from the car's own axes into the world's.
func (q Quat) Rotate(v Vec3) Vec3 {
	axis := Vec3{q.X, q.Y, q.Z}
	across := axis.Cross(v)
	across = across.Add(across)
	return v.AddScaled(across, q.W).Add(axis.Cross(across))
}

// Unrotate is the inverse of Rotate.
func (q Quat) Unrotate(v Vec3) Vec3 { return Quat{q.X, q.Y, q.Z, -q.W}.Rotate(v) }

// Unit returns q at length 1. The zero Quat gives Quat{W: 1}, so that the result is always an orientation.
func (q Quat) Unit() Quat {
	length := math.Sqrt(q.dot(q))
	if length == 0 {
		return Quat{W: 1}
	}
	return q.scale(1 / length)
}

func (q Quat) dot(r Quat) float64 {
	return float64(q.X*r.X) + float64(q.Y*r.Y) + float64(q.Z*r.Z) + float64(q.W*r.W)
}

func (q Quat) scale(k float64) Quat {
	return Quat{float64(q.X * k), float64(q.Y * k), float64(q.Z * k), float64(q.W * k)}
}

// lerp turns by the shorter way.
func (q Quat) lerp(to Quat, t float64) Quat {
	if q.dot(to) < 0 {
		to = to.scale(-1)
	}
	return Quat{Lerp(q.X, to.X, t), Lerp(q.Y, to.Y, t), Lerp(q.Z, to.Z, t), Lerp(q.W, to.W, t)}.Unit()
}
