package physics

import (
	"github.com/racekit-go/racekit/sim"
	"github.com/racekit-go/racekit/sim/mesh"
)

// Terrain is what a [Solid] drives on, during one call of its Drive.
type Terrain interface {
	// Ray returns the first ground on the way from one point to another, with the grip that the race's rules leave it.
	// It stands for a wheel or a skid: the vehicle counts as touching whatever it meets. Start it inside the hull.
	Ray(from, to sim.Vec3) (hit mesh.Hit, found bool)
}

// groundTerrain is a [Ground] as a [Terrain].
type groundTerrain struct{ ground Ground }

func (t *groundTerrain) Ray(from, to sim.Vec3) (hit mesh.Hit, found bool) {
	rayOnGround(&hit, t.ground, from, to)
	return hit, hit.Normal != sim.Vec3{}
}

// rayOnGround takes the ground to be even between the ends of the ray.
func rayOnGround(hit *mesh.Hit, ground Ground, from, to sim.Vec3) {
	if ground == nil {
		return
	}
	patch := ground.Patch(to.Plan())
	above, below := from.Z-patch.Height-patch.Slope.Dot(from.Sub(to).Plan()), patch.Height-to.Z
	if below < 0 || above+below <= 0 {
		return
	}
	hit.Share, hit.Normal = max(above/(above+below), 0), patch.normal()
	hit.Material = mesh.Material{Friction: patch.Friction, Drag: patch.Drag}
}

func (p Patch) normal() sim.Vec3 { return sim.Vec3{X: -p.Slope.X, Y: -p.Slope.Y, Z: 1}.Unit() }
