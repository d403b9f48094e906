package race

import (
	"math"

	"github.com/racekit-go/racekit/physics"
	"github.com/racekit-go/racekit/sim"
)

// PoseOf returns the pose of a flat car, which moves in plan view and shows its height, pitch and roll on
// its gauges. The gauges have no rate of climb, so the car is taken to move in the plane of its own floor.
func PoseOf(body physics.Body, gauges physics.Gauges) sim.Pose {
	yaw := halfAngle(body.Facing)
	pose := sim.Pose{
		Pos: sim.Vec3{X: body.Pos.X, Y: body.Pos.Y, Z: gauges.Height},
		Rot: sim.Quat{Z: yaw.Y, W: yaw.X},
		Vel: sim.Vec3{X: body.Vel.X, Y: body.Vel.Y},
	}
	if gauges.Pitch == 0 && gauges.Roll == 0 {
		return pose
	}
	// Yaw, then pitch, then roll. The car's Y axis points left, so a turn about it lowers the nose.
	pitch, roll := sim.Direction(float64(-gauges.Pitch/2)), sim.Direction(float64(gauges.Roll/2))
	xy := sim.Vec2{X: float64(pitch.X * roll.Y), Y: float64(pitch.Y * roll.X)}.Rotate(yaw)
	wz := sim.Vec2{X: float64(pitch.X * roll.X), Y: float64(-pitch.Y * roll.Y)}.Rotate(yaw)
	pose.Rot = sim.Quat{X: xy.X, Y: xy.Y, Z: wz.Y, W: wz.X}

	const leastUpright = 0.1 // a floor that is nearly on edge says nothing of the climb
	if roof := pose.Rot.Rotate(sim.Vec3{Z: 1}); roof.Z > leastUpright {
		pose.Vel.Z = -roof.Plan().Dot(body.Vel) / roof.Z
	}
	return pose
}

// pose is in racekit's axes.
func (c *car) pose() sim.Pose {
	switch {
	case c.solid != nil:
		return c.solid.chassis.Pose()
	case c.proxy != nil:
		return c.proxy.Shown.Pose()
	}
	return PoseOf(*c.body, c.entry.Vehicle.Gauges())
}

// halfAngle returns the direction at half the angle of a unit vector.
func halfAngle(v sim.Vec2) sim.Vec2 {
	if v.X < 0 { // where the other formula loses its precision
		return sim.Vec2{X: math.Abs(v.Y), Y: math.Copysign(1-v.X, v.Y)}.Unit()
	}
	return sim.Vec2{X: 1 + v.X, Y: v.Y}.Unit()
}
