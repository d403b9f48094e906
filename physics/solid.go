package physics

import (
	"sync"

	"github.com/racekit-go/racekit/internal/check"
	"github.com/racekit-go/racekit/physics/internal/impact"
	"github.com/racekit-go/racekit/sim"
	"github.com/racekit-go/racekit/sim/mesh"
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

// StepSolid advances a solid by one tick over a [Ground], so that it can join flat vehicles in a [World].
func StepSolid(v Solid, in Input, ground Ground) {
	c, spec := v.Chassis(), v.Spec()
	c.followFacing()
	v.Drive(in, Terrain{ground: ground})

	lone := loneSolvers.Get().(*loneSolver)
	defer loneSolvers.Put(lone)
	box, solver := &lone.box, &lone.solver
	*box = v.Hull().box(&spec)
	box.Set(c.pos(), c.Rot, c.vel(), c.Spin())
	floor := floorAt(ground, c.Body.Pos)
	// A Ground is solid all the way down.
	box.Pos = box.Pos.AddScaled(floor.Normal, max(floor.Corners[0].Sub(box.Pos).Dot(floor.Normal), 0))
	solver.Begin()
	for range impact.Rounds {
		if box.Unswept {
			solver.MeetFace(box, &floor)
			box.Unswept = false
		}
		solver.Solve()
	}
	solver.Separate()
	box.Move(nil)
	solver.Finish()
	c.Set(box.Pose, box.Spin)
}

// loneSolver is the room that StepSolid works in. It holds nothing from one call to the next.
type loneSolver struct {
	box    impact.Box
	solver impact.Solver
}

var loneSolvers = sync.Pool{New: func() any {
	lone := new(loneSolver)
	lone.solver.Reserve(1)
	return lone
}}

// floorAt returns a triangle that touches the ground at a point, and is far larger than any vehicle.
func floorAt(ground Ground, at sim.Vec2) mesh.Face {
	const size = 100 // m
	patch := ground.Patch(at)
	floor := mesh.Face{Normal: patch.normal()}
	for i, way := range [...]sim.Vec2{{X: size}, {X: -size, Y: size}, {X: -size, Y: -size}} {
		floor.Corners[i] = sim.Vec3{X: at.X + way.X, Y: at.Y + way.Y, Z: patch.Height + patch.Slope.Dot(way)}
	}
	return floor
}
