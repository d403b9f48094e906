package physics

import (
	"github.com/racekit-go/racekit/internal/check"
	"github.com/racekit-go/racekit/physics/internal/impact"
	"github.com/racekit-go/racekit/sim"
)

// Solid is a [Vehicle] in three dimensions, which a [Space] can move. Its saved state must include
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

func (h Hull) validate(mass float64) error {
	least, most := float64(mass*0.001), float64(mass*1000)
	return check.First("physics: Hull",
		check.Range("Floor", h.Floor, -10, 10),
		check.Range("Roof", h.Roof, h.Floor+0.25, h.Floor+10),
		check.Range("Inertia.X", h.Inertia.X, least, most),
		check.Range("Inertia.Y", h.Inertia.Y, least, most),
		check.Range("Inertia.Z", h.Inertia.Z, least, most),
	)
}

func (h Hull) box(spec *Spec) impact.Box {
	return impact.Box{
		Half: sim.Vec3{X: spec.Length, Y: spec.Width, Z: h.Roof - h.Floor}.Scale(0.5), Rise: float64((h.Roof + h.Floor) / 2),
		PerMass: 1 / spec.Mass, PerInertia: reciprocals(h.Inertia),
	}
}

func reciprocals(v sim.Vec3) sim.Vec3 { return sim.Vec3{X: 1 / v.X, Y: 1 / v.Y, Z: 1 / v.Z} }
