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

// Body returns the car's motion.
func (c Cockpit) Body() physics.Body { return *c.car.body }

// Spot returns where the car is on the track.
func (c Cockpit) Spot() track.Spot { return c.car.Spot }

// Spec returns the car's limits, which the driver must not change.
func (c Cockpit) Spec() *physics.Spec { return &c.car.spec }

// Gauges reads the car's instruments.
func (c Cockpit) Gauges() physics.Gauges { return c.car.entry.Vehicle.Gauges() }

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

// Rival is another car, as seen along the road.
type Rival struct {
	Car           int
	Gap           float64 // m between the centres, positive ahead
	Offset        float64 // m to the left of the centre line
	Speed         float64 // m/s along the road
	Length, Width float64 // m

	Drift  float64  // m/s to the left
	Facing sim.Vec2 // a unit vector, with X along the road and Y to its left
	// Laps is how many laps further on in the race it is: 1 for a car that is lapping this one, and -1 for one being lapped.
	Laps int
}

// Rival returns a solid car on the road, whatever lap it is on: 1 is the nearest
// ahead, 2 the next, and -1 the nearest behind. It returns false when there are
// no more that way. A ghost sees none.
func (c Cockpit) Rival(n int) (Rival, bool) {
	solid, slot := c.race.traffic.solid, c.car.slot
	if slot < 0 || n == 0 || n >= len(solid) || n <= -len(solid) {
		return Rival{}, false
	}
	lap := 0
	slot += n
	if c.race.track.Open() && (slot < 0 || slot >= len(solid)) {
		return Rival{}, false
	}
	if slot >= len(solid) {
		slot, lap = slot-len(solid), 1
	} else if slot < 0 {
		slot, lap = slot+len(solid), -1
	}
	other, laps := solid[slot], 0
	if !c.race.track.Open() {
		laps = other.Lap - c.car.Lap - lap
	}
	road := c.race.track.Direction(other.Spot)
	vel := other.body.Vel.Unrotate(road)
	return Rival{
		Car: other.Number, Gap: other.Spot.Distance - c.car.Spot.Distance + float64(float64(lap)*c.race.track.Length()), Offset: other.Spot.Offset,
		Speed: vel.X, Length: other.spec.Length, Width: other.spec.Width,
		Drift: vel.Y, Facing: other.body.Facing.Unrotate(road), Laps: laps,
	}, true
}
