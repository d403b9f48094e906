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

// frame is the way along a road and the way to its left, in space.
type frame struct {
	along, left sim.Vec3
	segment     int32 // of the track
}

// road returns the frame of the segment that the car is on. It is kept while the car stays there, which changes no result.
func (c *car) road(t *track.Track) *frame {
	f := c.frame
	if segment := c.Spot.Segment; f.segment != segment {
		rot := t.Pose(track.Spot{Segment: segment}).Rot // at one end of it or the other
		*f = frame{noseOf(rot), rot.Rotate(sim.Vec3{Y: 1}), segment}
	}
	return f
}

func (f *frame) flatten(v sim.Vec3) sim.Vec2 { return sim.Vec2{X: v.Dot(f.along), Y: v.Dot(f.left)} }

// bearing returns the car's on its own road.
func (c *car) bearing(t *track.Track) bearing {
	if t.IsRoute() {
		return c.bearingIn(c.road(t))
	}
	return c.planBearing(t.Direction(c.Spot))
}

func (c *car) planBearing(road sim.Vec2) bearing {
	return bearing{c.body.Vel.Unrotate(road), c.body.Facing.Unrotate(road)}
}

func (c *car) bearingIn(road *frame) bearing {
	if s := c.solid; s != nil { // without the cost of a pose
		return bearing{road.flatten(s.vel()), road.flatten(noseOf(s.chassis.Rot)).Unit()}
	}
	pose := c.pose()
	return bearing{road.flatten(pose.Vel), road.flatten(noseOf(pose.Rot)).Unit()}
}

// noseOf and roofOf are an orientation's X and Z, at half the cost of rotating them.
func noseOf(q sim.Quat) sim.Vec3 {
	return sim.Vec3{X: 0.5 - float64(q.Y*q.Y) - float64(q.Z*q.Z), Y: float64(q.X*q.Y) + float64(q.W*q.Z), Z: float64(q.X*q.Z) - float64(q.W*q.Y)}.Scale(2)
}

func roofOf(q sim.Quat) sim.Vec3 {
	return sim.Vec3{X: float64(q.X*q.Z) + float64(q.W*q.Y), Y: float64(q.Y*q.Z) - float64(q.W*q.X), Z: 0.5 - float64(q.X*q.X) - float64(q.Y*q.Y)}.Scale(2)
}

// levelled returns the car's body as it would be with its nose brought level, and its velocity turned with it.
func (c *car) levelled() physics.Body {
	if c.solid == nil {
		return *c.body
	}
	return c.solid.levelled()
}

func (s *solid) levelled() physics.Body {
	c, b := s.chassis, &s.chassis.Body
	vel := sim.Vec2{X: s.vel().Dot(noseOf(c.Rot)), Y: b.Facing.Cross(b.Vel)}.Rotate(b.Facing)
	return physics.Body{Pos: b.Pos, Facing: b.Facing, Vel: vel, Spin: c.Spin().Dot(roofOf(c.Rot)), Knock: b.Knock}
}

// setLevelled changes the car's motion so that its levelled body has a velocity and a spin.
func (c *car) setLevelled(vel sim.Vec2, spin float64) {
	if c.solid == nil {
		c.body.Vel, c.body.Spin = vel, spin
		return
	}
	chassis, was := c.solid.chassis, c.levelled()
	pose, change, left := chassis.Pose(), vel.Sub(was.Vel).Unrotate(was.Facing), was.Facing.Left()
	pose.Vel = pose.Vel.AddScaled(noseOf(pose.Rot), change.X).AddScaled(sim.Vec3{X: left.X, Y: left.Y}, change.Y)
	chassis.Set(pose, chassis.Spin().AddScaled(roofOf(pose.Rot), spin-was.Spin))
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
