package race

import (
	"time"

	"github.com/racekit-go/racekit/physics"
	"github.com/racekit-go/racekit/sim"
	"github.com/racekit-go/racekit/track"
)

// Driver is a program that drives a car, through the same controls as a person.
// Whatever it remembers from tick to tick, random streams included, is its state.
type Driver interface {
	sim.Stateful
	// Drive returns the input for this tick. It should not allocate. It is not
	// called during the countdown, or while a person has the car.
	Drive(Cockpit) physics.Input
}

// Cockpit is what a [Driver] can see. It is valid during the call that it is passed to.
type Cockpit struct {
	race *Race
	car  *car
}

// Track returns the track.
func (c Cockpit) Track() *track.Track { return c.race.track }

// Tick returns how many steps the race has taken.
func (c Cockpit) Tick() sim.Tick { return c.race.state.Tick }

// Body returns the car's motion in plan view. That of a [physics.Solid] is as
// if its nose were brought level, so that its speed is true on a ramp and in a loop.
func (c Cockpit) Body() physics.Body {
	if s := c.car.solid; s != nil {
		return s.levelled()
	}
	return *c.car.body
}

// Pose returns the car's motion in space. It is in racekit's axes, as are the track's methods.
func (c Cockpit) Pose() sim.Pose {
	if s := c.car.solid; s != nil { // with one copy less
		return sim.Pose{Pos: s.pos(), Rot: s.chassis.Rot, Vel: s.vel()}
	}
	return c.car.pose()
}

// PoseOf is Pose for any car of the race, such as a [Rival]. It is zero for a number that no car has.
func (c Cockpit) PoseOf(car int) sim.Pose {
	if car < 0 || car >= len(c.race.cars) {
		return sim.Pose{}
	}
	return c.race.cars[car].pose()
}

// Spot returns where the car is on the track.
func (c Cockpit) Spot() track.Spot { return c.car.Spot }

// Spec returns the car's limits, which the driver must not change.
func (c Cockpit) Spec() *physics.Spec { return &c.car.spec }

// Gauges reads the car's instruments.
func (c Cockpit) Gauges() physics.Gauges { return c.car.entry.Vehicle.Gauges() }

// Wheels returns the wheels of a car that is a [physics.RigidCar], or false. They take less time to read than its Gauges.
func (c Cockpit) Wheels() (wheels [4]physics.Wheel, found bool) {
	if rigid, is := c.car.entry.Vehicle.(*physics.RigidCar); is {
		return rigid.Wheels(), true
	}
	return wheels, false
}

// Number returns the car's number in the race.
func (c Cockpit) Number() int { return c.car.Number }

// Distance returns how far the car is past the start line, in metres, with its laps.
func (c Cockpit) Distance() float64 { return c.car.Distance() }

// Clock returns the race time.
func (c Cockpit) Clock() time.Duration { return c.race.clock() }

// Config returns the race's settings, which the driver must not change.
func (c Cockpit) Config() *Config { return c.race.config }

// Rules returns the race's rules that are not secret, for reading. The slice must be left as it is.
func (c Cockpit) Rules() []Rule { return c.race.public }

// Footing returns what the rules multiplied the car's grip by in its last step, as for worn tyres. Without any it is 1.
func (c Cockpit) Footing() float64 { return 1 + c.car.Ruling.Gained }

// Lead returns how far the car is ahead of the best placed person who is still driving, in
// metres: negative when it is behind, and 0 when there is none. It looks at every car.
func (c Cockpit) Lead() float64 {
	lead, found := 0.0, false
	for _, other := range c.race.cars {
		if other.Running() && (other.Control == Manual || other.Control == Remote) {
			if gap := c.car.Distance() - other.Distance(); !found || gap < lead {
				lead, found = gap, true
			}
		}
	}
	return lead
}
