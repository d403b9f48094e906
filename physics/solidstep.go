package physics

import (
	"sync"

	"github.com/racekit-go/racekit/internal/impact"
	"github.com/racekit-go/racekit/sim"
	"github.com/racekit-go/racekit/sim/mesh"
)

// StepSolid advances a solid by one tick over a [Ground], so that it can join flat vehicles in a race.
func StepSolid(v Solid, in Input, ground Ground) {
	c, spec := v.Chassis(), v.Spec()
	lone := loneSolvers.Get().(*loneSolver)
	defer loneSolvers.Put(lone)
	impact.FollowFacing(&c.Rot, c.Body.Facing)
	lone.terrain.ground = ground
	v.Drive(in, &lone.terrain)
	lone.terrain.ground = nil

	hull := v.Hull()
	box, solver := &lone.box, &lone.solver
	*box = impact.NewBox(spec.Length, spec.Width, hull.Floor, hull.Roof, spec.Mass, hull.Inertia)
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
	box     impact.Box
	solver  impact.Solver
	terrain groundTerrain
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
