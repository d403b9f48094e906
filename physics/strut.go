package physics

import (
	"github.com/racekit-go/racekit/internal/impact"
	"github.com/racekit-go/racekit/sim"
	"github.com/racekit-go/racekit/sim/mesh"
)

const (
	// rollCentre is where the links hand the wheels' forces to the body, as a share of the way up to the centre of mass.
	rollCentre = 0.1
	// leastSquare is the cosine of the steepest that the ground can be to a wheel and still carry it.
	leastSquare = 0.4
	// blowOff is the m/s beyond which a damper pushes no harder, so that the face of a kerb does not throw the car.
	blowOff = 3
	// A bump stop lifts its wheel at stopRate m/s for each metre past the end of the travel, up to stopSpeed m/s.
	stopRate, stopSpeed = 20, 1
)

// struts are the settings of a [RigidCar]'s suspension, beyond its mounts. Each wheel feels for the ground along a ray.
type struts struct {
	top         float64 // m above the centre of mass at which the rays start, in the middle of the hull
	stopDamping float64 // N·s/m past the end of the travel
}

// foot is where one wheel stands, in the car's frame.
type foot struct {
	arm    sim.Vec3 // m from the centre of mass to where its forces act
	normal sim.Vec3 // the ground's
	lean   sim.Vec2 // the tangent of half the angle to the normal, towards it
}

// tilt turns the foot's axes from the car's to a ground's normal, by the shortest way.
func (f *foot) tilt(normal sim.Vec3) {
	f.normal, f.lean = normal, normal.Plan().Scale(1/(1+normal.Z))
}

// flatten returns the part of a velocity that is along the ground.
func (f *foot) flatten(vel sim.Vec3) sim.Vec2 {
	out := float64(f.lean.X*vel.X) + float64(f.lean.Y*vel.Y) + vel.Z
	return sim.Vec2{X: vel.X - float64(f.normal.X*out), Y: vel.Y - float64(f.normal.Y*out)}
}

// raise takes a vector from the ground's axes into the car's.
func (f *foot) raise(along sim.Vec2, up float64) sim.Vec3 {
	down := float64(f.normal.X*along.X) + float64(f.normal.Y*along.Y)
	return sim.Vec3{
		X: along.X - float64(f.lean.X*down) + float64(f.normal.X*up),
		Y: along.Y - float64(f.lean.Y*down) + float64(f.normal.Y*up),
		Z: float64(f.normal.Z*up) - down,
	}
}

// leverage returns the m below the centre of mass at which the wheels' forces act on a car at rest.
func (c *RigidCar) leverage() float64 { return float64(c.config.CentreHeight * (1 - rollCentre)) }

func (c *RigidCar) fitStruts() {
	// A bump stop is nearly as firm as one step a tick can follow, in whichever way the body moves most easily.
	spread, inertia := c.config.spread(), c.hull.Inertia
	lightest := min(c.config.Mass/4, inertia.X/spread.Y, inertia.Y/spread.X)
	c.struts = struts{top: float64((c.hull.Floor + c.hull.Roof) / 2), stopDamping: float64(0.9 * lightest * sim.TickRate)}

	// A tyre's force rocks the body as well as moving it, so less of it will stop a slip.
	lever := float64(c.leverage() * c.leverage())
	c.firmest.X = min(c.firmest.X, sim.TickRate/4/(c.perMass+float64(lever*c.perInertia.Y)))
	c.firmest.Y = min(c.firmest.Y, sim.TickRate/4/(c.perMass+float64(lever*c.perInertia.X)))
}

// suspend finds the ground under each wheel and the load on it, and reports whether any wheel has a load.
func (c *RigidCar) suspend(feet *[4]foot, treads *[4]tread, m *motion, terrain Terrain) (landed bool) {
	wheels, frame := &c.state.Wheels, &m.frame
	middle := c.state.Chassis.pos().AddScaled(frame.Z, c.struts.top)
	footing, onMesh := terrain.(*impact.Footing)
	var hits [4]mesh.Hit
	for i := 0; i < len(hits); i += 2 { // by axles
		mount := &c.mounts[i]
		axle, aside := middle.AddScaled(frame.X, mount.at.X), frame.Y.Scale(mount.at.Y)
		left, right := axle.Add(aside), axle.Sub(aside)
		down := frame.Z.Scale(-c.reach(mount))
		if onMesh {
			footing.RayInto(&hits[i], left, left.Add(down))
			footing.RayInto(&hits[i+1], right, right.Add(down))
		} else {
			hits[i], _ = terrain.Ray(left, left.Add(down))
			hits[i+1], _ = terrain.Ray(right, right.Add(down))
		}
	}
	for i := range hits {
		mount, hit := &c.mounts[i], &hits[i]
		f, w := &feet[i], &wheels[i]
		normal := frame.In(hit.Normal)
		if normal.Z < leastSquare {
			w.Load, w.Compression = 0, -mount.stroke
			treads[i].vel = m.vel.Plan()
			continue
		}
		squeeze := float64((1-hit.Share)*c.reach(mount)) - mount.stroke
		f.arm = sim.Vec3{X: mount.at.X, Y: mount.at.Y, Z: squeeze - c.leverage()}
		vel := m.vel.Add(m.spin.Cross(f.arm))
		f.tilt(normal)
		treads[i].vel = f.flatten(vel)
		treads[i].friction, treads[i].drag = hit.Material.Friction, hit.Material.Drag

		closing, damping := -vel.Dot(normal), mount.damping
		if closing > blowOff {
			closing = blowOff
		}
		if past := squeeze - mount.stroke; past > 0 {
			closing += min(float64(past*stopRate), stopSpeed)
			squeeze, damping = mount.stroke, max(damping, c.struts.stopDamping)
		}
		w.Load, w.Compression = mount.rest+float64(mount.stiffness*squeeze)+float64(damping*closing), squeeze
		if w.Load > 0 {
			landed = true
		} else {
			w.Load = 0
		}
	}
	if c.hasBars {
		c.twistBars(wheels)
	}
	return landed
}

// reach returns the length of a wheel's ray, which ends where the tyre would be at full droop.
func (c *RigidCar) reach(m *mount) float64 { return c.struts.top + c.config.CentreHeight + m.stroke }
