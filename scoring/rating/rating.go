package rating

import (
	"math"
	"time"

	"github.com/racekit-go/racekit/internal/check"
	"github.com/racekit-go/racekit/sim"
)

const (
	maxValue = 1e6
	// caution is how many uncertainties a rating's points are below its value.
	caution = 2
)

// A Rating is what is known of one driver's skill. The zero Rating stands for a newcomer.
type Rating struct {
	// Value is the best estimate, and higher is better. Match players by it.
	Value float64
	// Uncertainty is the standard deviation of that estimate.
	Uncertainty float64
	// Races is how many have been rated.
	Races int
	// At is when the rating held.
	At time.Time
}

// Points is the Value less twice the Uncertainty, so that one lucky race tops no board. Show players this number.
func (r Rating) Points() int { return int(math.Round(sim.Clamp(r.proven(), -1e9, 1e9))) }

func (r Rating) proven() float64 { return r.Value - float64(caution*r.Uncertainty) }

func (r Rating) validate(subject string) error {
	return check.First(subject,
		check.Range("Value", r.Value, -maxValue, maxValue),
		check.Range("Uncertainty", r.Uncertainty, 0, maxValue),
		check.Range("Races", r.Races, 0, math.MaxInt32-maxRaces),
	)
}

// A System is the arithmetic of ratings. Its methods must be pure, and keep no slice that they are given.
// [Rate] sets the Races and At of the ratings that they return.
type System interface {
	// Current returns a rating as it stands at a time, after any absence. The zero Rating gives a newcomer's.
	Current(r Rating, now time.Time) Rating
	// After returns a driver's rating after a race against at least one rival. The rivals, as they were rated before
	// that race, finished ahead of the driver, level or behind. A worse place must never give a better rating.
	After(driver Rating, ahead, level, behind []Rating) Rating
}

// current is System.Current, with the time as a store keeps it. A match that is delivered late turns no clock back.
func current(system System, r Rating, now time.Time) Rating {
	aged := system.Current(r, now)
	aged.Races = r.Races
	aged.At = time.UnixMilli(max(now.UnixMilli(), r.At.UnixMilli())).UTC()
	return aged
}
