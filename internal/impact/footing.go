package impact

import (
	"github.com/racekit-go/racekit/sim"
	"github.com/racekit-go/racekit/sim/mesh"
)

// Footing is one vehicle's hold on a mesh during a step. It is the physics.Terrain of a race.
type Footing struct {
	Probe          *mesh.Probe
	Grip           float32 // multiplies the mesh's friction
	Rays           int     // cast so far
	Touched, Reset bool    // a ray has met the mesh, and a surface that resets
}

// Ray returns the first ground on the way from one point to another.
func (f *Footing) Ray(from, to sim.Vec3) (hit mesh.Hit, found bool) {
	f.RayInto(&hit, from, to)
	return hit, hit.Normal != sim.Vec3{}
}

// RayInto is Ray without the cost of copying the hit, which it leaves alone if it finds none.
func (f *Footing) RayInto(hit *mesh.Hit, from, to sim.Vec3) {
	f.Rays++
	if f.Probe.WheelRay(f.Rays, hit, from, to) {
		f.Touched, f.Reset = true, f.Reset || hit.Material.Reset
		hit.Material.Friction = float32(hit.Material.Friction * f.Grip)
	}
}
