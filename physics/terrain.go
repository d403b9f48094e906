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
	rays           int     // cast so far
	touched, reset bool    // a ray has met the mesh, and a surface that resets
}

// Ray returns the first ground on the way from one point to another, with the grip that the race's rules leave it.
// It stands for a wheel or a skid: the vehicle counts as touching whatever it meets. Start it inside the hull.
func (t Terrain) Ray(from, to sim.Vec3) (hit mesh.Hit, found bool) {
	t.rayInto(&hit, from, to)
	return hit, hit.Normal != sim.Vec3{}
}

// rayInto leaves the hit alone if it finds none.
func (t Terrain) rayInto(hit *mesh.Hit, from, to sim.Vec3) {
	f := t.footing
	if f == nil {
		rayOnGround(hit, t.ground, from, to)
		return
	}
	f.rays++
	if f.probe.WheelRay(f.rays, hit, from, to) {
		f.touched, f.reset = true, f.reset || hit.Material.Reset
		hit.Material.Friction = float32(hit.Material.Friction * f.grip)
	}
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
