package world

import (
	"math"

	"github.com/racekit-go/racekit/physics"
	"github.com/racekit-go/racekit/sim"
)

// Stand puts an actor at rest on the ground nearest to a pose, up to 4 m above or below it along the pose's own up,
// facing the pose's way. If there is none it stands the vehicle at the pose itself, and returns false.
// It does nothing with a pose that is not a number.
func (s *Space) Stand(actor int, at sim.Pose) bool {
	const (
		furthest = 1e9 // m
		search   = 4   // m
		steeper  = 0.5 // the cosine from the pose's up beyond which a surface is a wall
	)
	a := s.actor(actor)
	rot := at.Rot.Unit()
	up := rot.Rotate(sim.Vec3{Z: 1})
	if a == nil || !(at.Pos.Add(up).Len() < furthest) {
		return false
	}
	a.forget()
	a.solid.Place(sim.Vec2{}, sim.Vec2{X: 1}, physics.Tarmac())
	height := a.chassis.Height

	below, hasBelow := s.mesh.Ray(at.Pos, at.Pos.AddScaled(up, -search))
	above, hasAbove := s.mesh.Ray(at.Pos, at.Pos.AddScaled(up, search))
	hasBelow = hasBelow && math.Abs(below.Normal.Dot(up)) > steeper
	hasAbove = hasAbove && math.Abs(above.Normal.Dot(up)) > steeper
	fits := float64((above.Share+below.Share)*search) > height+a.solid.Hull().Roof
	ground, normal := at.Pos, up
	switch {
	case hasAbove && (!hasBelow || above.Share < below.Share || !fits):
		ground, normal = at.Pos.AddScaled(up, above.Share*search), above.Normal
	case hasBelow:
		ground, normal = at.Pos.AddScaled(up, -below.Share*search), below.Normal
	}
	normal = normal.Scale(math.Copysign(1, normal.Dot(up)))
	forward := rot.Rotate(sim.Vec3{X: 1})
	*a.chassis = physics.Chassis{}
	a.chassis.Set(sim.Pose{Pos: ground.AddScaled(normal, height), Rot: sim.Facing(forward.AddScaled(normal, -forward.Dot(normal)), normal)}, sim.Vec3{})
	return hasAbove || hasBelow
}
