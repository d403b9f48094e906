package physics

import (
	"github.com/racekit-go/racekit/sim"
	"github.com/racekit-go/racekit/sim/mesh"
)

// Terrain is what a [Solid] drives on, during one call of its Drive.
type Terrain struct {
	footing *footing // in a Space
	ground  Ground   // anywhere else
}

// footing is one vehicle's hold on a mesh during a step.
type footing struct {
	probe          *mesh.Probe
	grip           float32 // multiplies the mesh's friction
	touched, reset bool    // a ray has met the mesh, and a surface that resets
}

// Ray returns the first ground on the way from one point to another, with the grip that the race's rules leave it.
// It stands for a wheel or a skid: the vehicle counts as touching whatever it meets. Start it inside the hull.
func (t Terrain) Ray(from, to sim.Vec3) (hit mesh.Hit, found bool) {
	f := t.footing
	if f == nil {
		return rayOnGround(t.ground, from, to)
	}
	met, found := f.probe.Ray(from, to)
	f.touched, f.reset = f.touched || found, f.reset || met.Material.Reset
	// Copying the parts is quicker than copying the whole.
	hit.Share, hit.Normal = met.Share, met.Normal
	hit.Material = met.Material
	hit.Material.Friction = float32(met.Material.Friction * f.grip)
	return hit, found
}

// rayOnGround takes the ground to be even between the ends of the ray.
func rayOnGround(ground Ground, from, to sim.Vec3) (mesh.Hit, bool) {
	if ground == nil {
		return mesh.Hit{}, false
	}
	patch := ground.Patch(to.Plan())
	above, below := from.Z-patch.Height-patch.Slope.Dot(from.Sub(to).Plan()), patch.Height-to.Z
	if below < 0 || above+below <= 0 {
		return mesh.Hit{}, false
	}
	material := mesh.Material{Friction: patch.Friction, Drag: patch.Drag}
	return mesh.Hit{Share: max(above/(above+below), 0), Normal: patch.normal(), Material: material}, true
}

func (p Patch) normal() sim.Vec3 { return sim.Vec3{X: -p.Slope.X, Y: -p.Slope.Y, Z: 1}.Unit() }
