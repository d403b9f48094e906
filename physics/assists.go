package physics

import (
	"math"

	"github.com/racekit-go/racekit/sim"
)

const (
	spareLock = 7 * math.Pi / 180 // allowed beyond what the grip can use
	// The stability aid comes in above aidSpeed, in m/s, when the tangent of the
	// rear's slip angle passes aidSlide, and has lifted fully aidRange later.
	aidSpeed, aidSlide, aidRange = 3, 0.07, 0.1
	counterSteer                 = 0.8 // of the slide
)

// Assists make a [Car] or a [RigidCar] pleasant to drive with keys that are either up or down.
// The zero value changes nothing.
type Assists struct {
	SteerRate float64 // 1/s at which the steering eases towards the keys; 0 for at once
	// LimitSteering allows no more lock at speed than the tyres can use.
	LimitSteering bool
	// Stability lifts and counter-steers when the rear slides and the handbrake is off.
	Stability bool
	// BrakeReverses makes the brake key reverse the car once it is under 1 m/s.
	BrakeReverses bool
}

// DefaultAssists returns every assist.
func DefaultAssists() Assists {
	return Assists{SteerRate: 8, LimitSteering: true, Stability: true, BrakeReverses: true}
}

// handling is what the assists need to know of a car.
type handling struct {
	config *CarConfig
	vel    sim.Vec2 // m/s forwards and to the left
	yaw    float64  // rad/s
	lock   float64  // the tangent of the wheels' angle on full lock, as things are
}

// Apply turns keys into the input for a car's next step. Pass what Apply returned for
// the step before as last. For any vehicle but a [Car] or a [RigidCar] it returns the keys.
func (a Assists) Apply(keys, last Input, vehicle Vehicle) Input {
	assisted, ok := vehicle.(interface{ handling() handling })
	if !ok {
		return keys
	}
	in, car := keys, assisted.handling()
	vel, steer := car.vel, stick(keys.Steer)
	if a.BrakeReverses && keys.Brake > 0 && vel.X <= engageSpeed {
		in.Throttle, in.Brake = -keys.Brake, 0
	}
	if a.LimitSteering {
		usable := sim.Atan2(car.config.wheelbase()*car.config.Front.Grip*sim.Gravity, vel.X*vel.X) + spareLock
		if usable < car.config.SteerAngle {
			limit := sim.Direction(usable)
			steer = float64(steer * min(limit.Y/(limit.X*car.lock), 1))
		}
	}
	if a.Stability && keys.Handbrake == 0 && vel.X > aidSpeed {
		slide := (vel.Y + float64(car.yaw*car.config.Rear.Offset)) / vel.X
		excess := sim.Approach(slide, 0, aidSlide)
		steer -= excess * counterSteer / car.lock
		lift := float64(math.Abs(excess)/aidRange) + sim.Clamp(float64((vehicle.Gauges().Wheelspin-aidRange)/(2*aidRange)), 0, 1)
		if in.Throttle > 0 {
			in.Throttle = Axis(float64(stick(in.Throttle) * sim.Clamp(1-lift, 0.15, 1)))
		}
	}
	in.Steer = Axis(steer)
	if a.SteerRate > 0 {
		// Rounding away from zero lets the steering arrive, however little is left.
		change := (float64(in.Steer) - float64(last.Steer)) * sim.Clamp(float64(a.SteerRate*sim.Dt), 0, 1)
		in.Steer = int8(float64(last.Steer) + math.Copysign(math.Ceil(math.Abs(change)), change))
	}
	return in
}
