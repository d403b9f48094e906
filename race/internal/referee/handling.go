package referee

import (
	"math"

	"github.com/racekit-go/racekit/physics"
	"github.com/racekit-go/racekit/sim"
)

// This file says what a vehicle can do by its own engine, brakes and tyres.

const (
	overPeak  = 1.03 // times a limit that the physics cannot pass
	topPower  = 1.1  // times the quoted power, by which a Spec's top speed is reckoned
	overGrip  = 1.2  // times a truck's quoted grip
	overSpec  = 2    // times the Spec of a studio's vehicle, whose physics the referee does not know
	onNitro   = 3    // times the traction
	bothBrake = 1.5  // times a truck's braking, with the handbrake on too
	rolling   = 10   // m/s² that a truck loses off the throttle in sand
	broadside = 4    // times its quoted grip, for a truck that slides sideways

	// The share of its surplus speed that a vehicle is taken to lose each second, if air is not what slows it.
	truckFade, otherFade = 1 / 1.5, 0.25
)

// chassis is a kind of physics.
type chassis uint8

const (
	unknownChassis chassis = iota
	truckChassis
	carChassis
)

// handling is what the referee knows of a vehicle beyond its Spec.
type handling struct {
	chassis chassis
	grip    float64 // m/s² in any direction, on level tarmac
	power   float64 // W/kg
	top     float64 // m/s
}

func handlingOf(vehicle physics.Vehicle, spec *physics.Spec) handling {
	h := handling{grip: spec.Grip, power: spec.Power / spec.Mass, top: spec.TopSpeed}
	switch v := vehicle.(type) {
	case *physics.Truck:
		h.chassis = truckChassis
	case *physics.Car:
		grip, power := v.Peaks()
		h.chassis = carChassis
		h.grip, h.power = grip, power/spec.Mass
		// A gearbox that changes up early quotes less power than top gear has. Speed goes by the cube root of power.
		h.top += float64(h.top * max(power/spec.Power-topPower, 0) / 3)
	}
	return h
}

// topSpeed returns the most that the car is allowed on the level, in m/s.
func (c *Car) topSpeed(boosting bool) float64 {
	if boosting {
		return float64(max(c.handling.top, c.Spec.BoostSpeed) * overTopSpeed)
	}
	return float64(c.handling.top * overTopSpeed)
}

// launch returns a bound on the vehicle's acceleration at any speed and on any slope, in m/s².
func (h *handling) launch(spec *physics.Spec, boosting bool) float64 {
	if boosting {
		return float64(spec.Traction*(onNitro*overSpec)) + sim.Gravity
	}
	return float64(spec.Traction*overSpec) + sim.Gravity
}

// forces is the most that a vehicle can do during one move, in m/s².
type forces struct {
	thrust  float64 // to gain speed; negative where the air takes more than the engine gives
	braking float64 // to lose speed
	turning float64 // to change its velocity in any way
	// slides is set for a vehicle that turns harder still by sliding, at the cost of as much speed.
	slides bool
}

// forces takes the load on the wheels as a share of the vehicle's weight.
func (h *handling) forces(spec *physics.Spec, m *motion, ground *stretch, load float64) forces {
	square, slowest := float64(m.fastest()*m.fastest()), min(m.from, m.to)
	air, wings := float64(spec.Drag*square), 1+float64(spec.Downforce*square)
	traction := spec.Traction
	byPower := h.power / max((m.from+m.to)/2, 1)
	if m.boosting {
		traction = float64(traction * onNitro)
		byPower = traction
	}

	var can forces
	switch h.chassis {
	case carChassis:
		tyres := float64(h.grip * ground.friction * (load + wings - 1) * overPeak)
		leastAir := float64(spec.Drag * (1 - spec.Tow) * slowest * slowest)
		can.thrust = min(tyres, float64(byPower*overPeak)) - leastAir
		can.turning, can.braking = tyres+air, tyres+air
	case truckChassis:
		load = 1 // it never leaves the ground
		side := float64(h.grip * ground.friction * max(m.fastest()/h.top, 1))
		can.thrust = float64(min(traction, byPower) * overPeak)
		can.turning = float64(sim.Vec2{X: side, Y: traction}.Len() * overGrip)
		can.braking = h.truckBraking(spec, m, ground.friction)
		can.slides = true
	default:
		can.thrust = float64(overSpec * traction * wings)
		can.turning = float64(overSpec*sim.Vec2{X: h.grip, Y: traction}.Len()*wings) + air
		can.braking = math.MaxFloat32 // whatever it does when it spins
		can.slides = true
	}
	gravity := float64(ground.slope * load)
	can.thrust += float64(ground.descent * load)
	can.turning += gravity
	can.braking += gravity
	return can
}

// truckBraking adds to a truck's brakes the speed that its slide scrubs off.
func (h *handling) truckBraking(spec *physics.Spec, m *motion, friction float64) float64 {
	if m.fastest() > h.top || min(m.before.Speed(), m.after.Speed()) < 0 {
		return math.MaxFloat32 // it sheds at once any speed that its engine could not give
	}
	sideways := max(math.Abs(m.before.Facing.Cross(m.before.Vel)), math.Abs(m.after.Facing.Cross(m.after.Vel)))
	slip := min(sideways/max(m.fastest(), 1)+float64(spec.TurnRate*m.seconds/2), 1) // the sine of its angle
	return float64((float64(spec.Braking*bothBrake)+float64(h.grip*broadside*slip))*friction) + rolling
}

// excess returns by how many m/s a move changed the velocity more than the forces could. It is negative if some were unused.
func (f forces) excess(m *motion) float64 {
	turned := m.change().Len()
	if f.slides {
		turned -= m.speedLost()
	}
	return max(turned-float64(f.turning*m.seconds), m.speedLost()-float64(f.braking*m.seconds))
}

// surplusAfter returns what some seconds leave of a speed over the top speed, while a slope adds descent m/s² to it.
func (h *handling) surplusAfter(spec *physics.Spec, surplus, descent, seconds float64) float64 {
	fade := otherFade
	switch h.chassis {
	case truckChassis:
		fade = truckFade
	case carChassis: // the engine does no more than match the air at the top speed
		fade = float64(spec.Drag * (1 - spec.Tow) * (h.top + h.top + surplus))
	}
	const negligible = 1e-6 // m/s
	surplus = (surplus + float64(descent*seconds)) / (1 + float64(fade*seconds))
	if surplus < negligible {
		return 0
	}
	return surplus
}
