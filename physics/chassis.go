package physics

import (
	"cmp"

	"github.com/racekit-go/racekit/internal/check"
	"github.com/racekit-go/racekit/internal/impact"
	"github.com/racekit-go/racekit/sim"
)

// Chassis is a [Solid]'s motion in space. Its Body is the part that shows in plan view, so
// whatever moves, turns or pushes the Body between steps does the same to the whole.
type Chassis struct {
	Body   Body
	Height float64  // m, of the centre of mass
	Climb  float64  // m/s
	Rot    sim.Quat // Body.Facing follows it
	Tumble sim.Vec2 // rad/s about the world's X and Y, as Body.Spin is about Z
}

// Pose returns the position and velocity of the centre of mass, and the orientation.
func (c *Chassis) Pose() sim.Pose { return sim.Pose{Pos: c.pos(), Rot: c.Rot, Vel: c.vel()} }

// Spin returns the rad/s about each of the world's axes.
func (c *Chassis) Spin() sim.Vec3 { return sim.Vec3{X: c.Tumble.X, Y: c.Tumble.Y, Z: c.Body.Spin} }

// Set changes the pose and the spin.
func (c *Chassis) Set(pose sim.Pose, spin sim.Vec3) {
	c.put(pose.Pos, pose.Rot)
	c.setMotion(pose.Vel, spin)
}

// Validate reports the first value that no chassis could have.
func (c *Chassis) Validate() error {
	axis := sim.Vec3{X: c.Rot.X, Y: c.Rot.Y, Z: c.Rot.Z}
	return cmp.Or(c.Body.Validate(), check.First("physics: Chassis",
		check.Range("Height", c.Height, -maxCoordinate, maxCoordinate),
		check.Range("Climb", c.Climb, -maxSpeed, maxSpeed),
		check.Range("the length of Rot", sim.Vec2{X: axis.Len(), Y: c.Rot.W}.Len(), 0.99, 1.01),
		check.Range("the length of Tumble", c.Tumble.Len(), 0, maxSpeed),
	))
}

func (c *Chassis) pos() sim.Vec3 { return sim.Vec3{X: c.Body.Pos.X, Y: c.Body.Pos.Y, Z: c.Height} }
func (c *Chassis) vel() sim.Vec3 { return sim.Vec3{X: c.Body.Vel.X, Y: c.Body.Vel.Y, Z: c.Climb} }

func (c *Chassis) put(pos sim.Vec3, rot sim.Quat) {
	c.Body.Pos, c.Height = pos.Plan(), pos.Z
	c.Rot, c.Body.Facing = rot, impact.PlanNose(rot).Unit()
}

func (c *Chassis) setMotion(vel, spin sim.Vec3) {
	c.Body.Vel, c.Climb = vel.Plan(), vel.Z
	c.Tumble, c.Body.Spin = spin.Plan(), spin.Z
}
