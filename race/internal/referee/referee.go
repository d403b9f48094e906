// Package referee judges what owners report of the cars that they simulate, and passes on the hits that they claim.
//
// A race calls [Referee.HandOver] when it gives a car to its owner, [Referee.Judge] with each report,
// and [Referee.Step] before each step. The referee sees the race only through [Race].
//
// Cars that a studio's engine simulates are judged by [Poses], and their violations go in the same record.
package referee

import (
	"errors"
	"slices"

	"github.com/racekit-go/racekit/internal/check"
	"github.com/racekit-go/racekit/internal/version"
	"github.com/racekit-go/racekit/physics"
	"github.com/racekit-go/racekit/scoring"
	"github.com/racekit-go/racekit/sim"
	"github.com/racekit-go/racekit/track"
)

// Reasons for refusing a report.
var (
	ErrTeleport = errors.New("the car could not have got there")
	ErrSpeed    = errors.New("the car could not go that fast")
	ErrHit      = errors.New("the cars could not have collided so")
)

// Race is what the referee asks of its race.
type Race interface {
	Tick() sim.Tick
	Racing() bool
	// Remote reports whether a car's owner is moving it.
	Remote(car int) bool
	Ghost(car int) bool
	// Sheds reports whether a car takes hits by [physics.BumpShed].
	Sheds(car int) bool
	// Carry gives a car the motion that was reported from a spot, some seconds ago.
	Carry(car int, reported physics.Body, from track.Spot, seconds float64)
	// Flag enters a violation in a car's record, as of now.
	Flag(car int, violation scoring.Violation)
}

// Car is where the referee finds one car of the race.
type Car struct {
	Number  int
	Vehicle physics.Vehicle
	Spec    *physics.Spec
	Body    *physics.Body
	Spot    *track.Spot

	handling handling
}

// Referee is that of one race.
type Referee struct {
	State    State
	Switches version.Switches

	race  Race
	track *track.Track
	cars  []Car

	mostKnocks float64 // m/s that an owner's allowance for hits holds
}

// State is what is saved of a referee. It is empty until a car has been handed over.
type State struct {
	Owners []*Owner // by car; nil for one that has never been handed over
	Trails []Trail  // by car
	Shoves []Delivery
}

// New returns the referee of a race that has no cars yet.
func New(race Race, t *track.Track) *Referee { return &Referee{race: race, track: t} }

// Add takes the race's next car. None can be added once the referee is [Referee.Watching].
func (r *Referee) Add(c Car) {
	c.handling = handlingOf(c.Vehicle, c.Spec)
	r.cars = append(r.cars, c)
	r.mostKnocks = max(r.mostKnocks, float64(maxKnocks*c.Spec.TopSpeed))
}

// Watching reports whether any car has been handed over.
func (r *Referee) Watching() bool { return r.State.Owners != nil }

// Set makes the state a copy of another, in its own memory.
func (s *State) Set(from *State) {
	if from.Owners == nil {
		*s = State{}
		return
	}
	s.Trails = append(s.Trails[:0], from.Trails...)
	s.Shoves = append(s.Shoves[:0], from.Shoves...)
	if len(s.Owners) != len(from.Owners) {
		s.Owners = make([]*Owner, len(from.Owners))
	}
	for car, original := range from.Owners {
		if original == nil {
			s.Owners[car] = nil
			continue
		}
		if s.Owners[car] == nil {
			s.Owners[car] = new(Owner)
		}
		own := *original
		own.Gave = s.Owners[car].Gave[:0]
		own.Gave = append(own.Gave, original.Gave...)
		*s.Owners[car] = own
	}
}

// Has reports whether a car has been handed over.
func (s *State) Has(car int) bool { return car < len(s.Owners) && s.Owners[car] != nil }

// Validate refuses a saved state that could make a referee of so many cars misbehave.
func (s *State) Validate(cars int) error {
	if s.Owners == nil {
		return check.That(s.Trails == nil && s.Shoves == nil, "there are trails or shoves, and no owners")
	}
	incomplete := slices.ContainsFunc(s.Owners, func(o *Owner) bool {
		return o != nil && (len(o.Gave) != cars || o.Body.Validate() != nil || o.Tick < 0)
	})
	wild := slices.ContainsFunc(s.Shoves, func(d Delivery) bool {
		return min(d.From, d.Car) < 0 || max(d.From, d.Car) >= cars || d.Vel.Len() > 1000
	})
	return check.First("the referee",
		check.That(len(s.Owners) == cars && len(s.Trails) == cars, "the owners or the trails are not of every car"),
		check.That(!incomplete, "an owner's record is incomplete"),
		check.That(!wild, "a shove is out of range"),
	)
}
