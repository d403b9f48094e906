package scoring

import (
	"fmt"
	"time"

	"github.com/racekit-go/racekit/internal/check"
)

// These limits also keep every total within its type, where int has 32 bits too.
const (
	maxDrivers = 4096
	maxRaces   = 1000
	maxLaps    = 1_000_000
	maxPoints  = 1_000_000
	maxTime    = 1000 * time.Hour
)

// A Result is how one car did in one race. A race is a slice of them, one for
// every car that was entered, in any order. [Result.Status] sums up its flags.
type Result struct {
	// Name identifies the driver through a series, and is compared exactly.
	Name string
	// Class is empty in a race without classes.
	Class string
	// Place counts from 1. Cars in a dead heat share one.
	Place int
	// ClassPlace is the place among the cars of the same class. This package
	// works it out from Place wherever it needs it.
	ClassPlace int
	// Finished is set if the car took the flag.
	Finished bool
	// Disqualified is set if the result scores nothing and breaks no tie.
	Disqualified bool
	// Laps is the number completed.
	Laps int
	// Time runs from the start to the flag, penalties included. For an
	// unfinished car it is an estimate of that, or zero if there is none.
	Time time.Duration
	// BestLap is zero if no lap was completed.
	BestLap time.Duration
	// PenaltyTime is what [Penalize] has added to Time.
	PenaltyTime time.Duration `since:"2"`
	// PenaltyLaps is what [Penalize] has taken from Laps.
	PenaltyLaps int `since:"2"`
	// Retired is set if an unfinished car had left the race. It would never
	// have finished, so its estimate beats no car that is given a time penalty.
	Retired bool `since:"2"`
	// NotClassified is set if the car started, but did too little to be given a place. It scores nothing.
	NotClassified bool `since:"3"`
	// DidNotStart is set if the car never left the grid. It scores nothing.
	DidNotStart bool `since:"3"`
	// Violations is what the referee found, if the car was simulated elsewhere.
	Violations Violations `since:"3" json:",omitzero"`
}

// racedTime and racedLaps are Time and Laps before any penalty.
func (r Result) racedTime() time.Duration { return r.Time - r.PenaltyTime }
func (r Result) racedLaps() int           { return r.Laps + r.PenaltyLaps }

func validateRace(race []Result) error {
	if err := check.Range("number of cars", len(race), 0, maxDrivers); err != nil {
		return err
	}
	seen := make(map[string]bool, len(race))
	for i, r := range race {
		if r.Name == "" {
			return check.Invalid("result %d has no Name", i+1)
		}
		if seen[r.Name] {
			return check.Invalid("%q has two results", r.Name)
		}
		seen[r.Name] = true
		if err := check.First(fmt.Sprintf("%q", r.Name),
			check.Range("Place", r.Place, 1, len(race)),
			check.Range("Laps", r.Laps, 0, maxLaps),
			check.Range("Time", r.Time, 0, maxTime),
			check.Range("BestLap", r.BestLap, 0, maxTime),
			check.Range("PenaltyTime", r.PenaltyTime, 0, maxTime),
			check.Range("PenaltyLaps", r.PenaltyLaps, 0, maxLaps-r.Laps),
		); err != nil {
			return err
		}
	}
	return nil
}

// placeInClasses sets ClassPlace throughout a race that is sorted by Place.
func placeInClasses(race []Result) {
	type class struct{ cars, lastPlace, lastClassPlace int }
	classes := make(map[string]class)
	for i, r := range race {
		c := classes[r.Class]
		c.cars++
		if r.Place != c.lastPlace {
			c.lastPlace, c.lastClassPlace = r.Place, c.cars
		}
		classes[r.Class] = c
		race[i].ClassPlace = c.lastClassPlace
	}
}
