package world

import (
	"math"

	"github.com/racekit-go/racekit/physics"
	"github.com/racekit-go/racekit/sim"
)

// wallMargin allows for a wall that curves towards a corner of the body, in metres.
const wallMargin = 0.5

// meetWall keeps the body out of the wall that is near its centre. A wall is a
// half-space and not a thin line, so no speed can carry a body through it.
func (a *Actor) meetWall(clearance float64, normal sim.Vec2, hits []physics.Hit) []physics.Hit {
	b := a.body
	// The point of a hairpin can come between two corners, so the flank goes first.
	if clearance < a.half.Y {
		hits = a.bounce(normal.Scale(-a.half.Y), normal, a.half.Y-clearance, hits)
		clearance = a.half.Y
	}
	into := normal.Unrotate(b.Facing)
	nose, side := math.Copysign(a.half.X, -into.X), math.Copysign(a.half.Y, -into.Y)
	for _, corner := range [...]sim.Vec2{{X: nose, Y: side}, {X: -nose, Y: side}, {X: nose, Y: -side}} {
		if clearance+corner.Dot(into) > wallMargin {
			continue
		}
		arm := corner.Rotate(b.Facing)
		if gap, out := a.ground.Wall(b.Pos.Add(arm)); gap < 0 {
			hits = a.bounce(arm, out, -gap, hits)
		}
	}
	return hits
}

// bounce resolves one point of the body, at arm from its centre, against a wall.
func (a *Actor) bounce(arm, normal sim.Vec2, depth float64, hits []physics.Hit) []physics.Hit {
	a.body.Pos = a.body.Pos.AddScaled(normal, depth)
	hits, hit := appendHit(hits, a.index, physics.WallHit, a.body.Pos.Add(arm))
	arm = arm.Unrotate(normal)
	if relative := a.velocityAt(arm, normal); relative.X < 0 {
		impulse := a.complianceAt(arm).impulse(relative)
		hit.Speed, hit.Impulse = -relative.X, impulse.Rotate(normal).Scale(-1)
		a.push(impulse.Rotate(normal), arm.Cross(impulse))
	}
	return hits
}
