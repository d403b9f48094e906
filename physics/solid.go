package physics

import (
	"github.com/racekit-go/racekit/sim"
)

// Solid is a [Vehicle] in three dimensions, which a race can move over a mesh. Its saved state must include
// its Chassis, and its Body is that of its Chassis. Its Step can be a call of [StepSolid].
type Solid interface {
	Vehicle
	// Chassis returns the same pointer every time.
	Chassis() *Chassis
	// Hull never changes.
	Hull() Hull
	// Drive changes the chassis's velocity and spin by one tick of every force but
	// contacts, gravity included. It does not move the chassis, and must not allocate.
	Drive(in Input, terrain Terrain)
}

// Hull is the box with which a [Solid] meets the mesh and other vehicles. It has
// the Length and Width of the vehicle's [Spec], with the centre of mass in the middle of both.
type Hull struct {
	Floor, Roof float64  // m above the centre of mass; negative below it
	Inertia     sim.Vec3 // kg·m², in roll, pitch and yaw
}

func reciprocals(v sim.Vec3) sim.Vec3 { return sim.Vec3{X: 1 / v.X, Y: 1 / v.Y, Z: 1 / v.Z} }
