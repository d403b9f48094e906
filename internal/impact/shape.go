package impact

import (
	"math"

	"github.com/racekit-go/racekit/sim"
)

// NewBox returns one of a length and a width, whose floor and roof are so far above its centre of mass.
func NewBox(length, width, floor, roof, mass float64, inertia sim.Vec3) Box {
	return Box{
		Half: sim.Vec3{X: length, Y: width, Z: roof - floor}.Scale(0.5), Rise: float64((roof + floor) / 2),
		PerMass: 1 / mass, PerInertia: sim.Vec3{X: 1 / inertia.X, Y: 1 / inertia.Y, Z: 1 / inertia.Z},
	}
}

// SlabInertia is that of a uniform slab, about the vertical, in kg·m².
func SlabInertia(length, width, mass float64) float64 {
	size := sim.Vec2{X: length, Y: width}
	return float64(mass * size.Dot(size) / 12)
}

// PlanNose returns the nose's unit vector as it is seen from above, at half its length.
func PlanNose(q sim.Quat) sim.Vec2 {
	return sim.Vec2{X: 0.5 - float64(q.Y*q.Y) - float64(q.Z*q.Z), Y: float64(q.X*q.Y) + float64(q.W*q.Z)}
}

// FollowFacing turns an orientation about the vertical, if something has changed the way that it should face.
func FollowFacing(rot *sim.Quat, facing sim.Vec2) {
	const rounding = 1e-9
	off := PlanNose(*rot).Unrotate(facing)
	if math.Abs(off.Y) < rounding && off.X > -rounding {
		return
	}
	half := sim.Direction(float64(-off.Angle() / 2))
	xy, wz := sim.Vec2{X: rot.X, Y: rot.Y}.Rotate(half), sim.Vec2{X: rot.W, Y: rot.Z}.Rotate(half)
	*rot = sim.Quat{X: xy.X, Y: xy.Y, Z: wz.Y, W: wz.X}
}
