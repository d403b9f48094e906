package race

import (
	"github.com/racekit-go/racekit/physics"
	"github.com/racekit-go/racekit/sim"
	"github.com/racekit-go/racekit/track"
)

// This file flattens a car's motion for whatever works in two dimensions. Seen from
// above, a car that goes round a loop would stop, turn about and stop again.

// bearing is a car's motion with X along a road and Y to its left.
type bearing struct{ vel, facing sim.Vec2 }

// bearingAt returns the car's on the road at a spot.
func (c *car) bearingAt(t *track.Track, spot track.Spot) bearing {
	if t.IsRoute() {
		return bearingOn(t.Pose(spot).Rot, c.pose())
	}
	road := t.Direction(spot)
	return bearing{c.body.Vel.Unrotate(road), c.body.Facing.Unrotate(road)}
}

// bearingOn returns that of a pose on a road that has an orientation.
func bearingOn(road sim.Quat, pose sim.Pose) bearing {
	return bearing{road.Unrotate(pose.Vel).Plan(), road.Unrotate(pose.Rot.Rotate(sim.Vec3{X: 1})).Plan().Unit()}
}

// levelled returns the car's body as it would be with its nose brought level, and its velocity turned with it.
func (c *car) levelled() physics.Body {
	body := *c.body
	if c.solid != nil {
		pose := c.solid.chassis.Pose()
		body.Vel = sim.Vec2{X: pose.Vel.Dot(pose.Rot.Rotate(sim.Vec3{X: 1})), Y: body.Facing.Cross(body.Vel)}.Rotate(body.Facing)
		body.Spin = pose.Rot.Unrotate(c.solid.chassis.Spin()).Z
	}
	return body
}

// setLevelled changes the car's motion so that its levelled body has a velocity and a spin.
func (c *car) setLevelled(vel sim.Vec2, spin float64) {
	if c.solid == nil {
		c.body.Vel, c.body.Spin = vel, spin
		return
	}
	chassis, was := c.solid.chassis, c.levelled()
	pose, change, left := chassis.Pose(), vel.Sub(was.Vel).Unrotate(was.Facing), was.Facing.Left()
	pose.Vel = pose.Vel.Add(pose.Rot.Rotate(sim.Vec3{X: change.X})).AddScaled(sim.Vec3{X: left.X, Y: left.Y}, change.Y)
	chassis.Set(pose, chassis.Spin().Add(pose.Rot.Rotate(sim.Vec3{Z: spin - was.Spin})))
}

// sameRoad reports whether two cars' spots tell where they are from each other.
func sameRoad(t *track.Track, a, b *car) bool {
	return t.Branch(a.Spot) == t.Branch(b.Spot) && !a.missedGate() && !b.missedGate()
}

// apart returns the metres between two cars' centres.
func apart(a, b *car) float64 {
	if a.solid != nil && b.solid != nil {
		return b.solid.pos().Sub(a.solid.pos()).Len()
	}
	return b.body.Pos.Sub(a.body.Pos).Len()
}
