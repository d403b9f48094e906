package championship

import (
	"github.com/racekit-go/racekit/internal/check"
	"github.com/racekit-go/racekit/scoring"
)

// Config is the rules of a championship.
type Config struct {
	// Config awards the points and breaks ties. Its System is asked about cars.
	scoring.Config
	// ByClass gives each class its own tables, as if it had raced alone.
	ByClass bool
	// TeamCars is how many of a team's cars score for it in an event, the highest scores first, or 0 for all.
	TeamCars int
	// TeamBestOf is the teams' BestOf, which is the drivers' alone.
	TeamBestOf int
	// Sprint awards the points of a sprint. If it is nil, System does.
	Sprint scoring.System
	// PolePoints go to the first car in an event's Qualifying, and FastestLapPoints to the car with
	// the best lap. A sprint gives neither, and a disqualified car gets neither.
	PolePoints, FastestLapPoints int
	// FastestLapPlaces withholds those points unless the car is classified in so many places. With 0 it need not be.
	FastestLapPlaces int
	// MinDistance is the percentage of its class's leader's laps, rounded down to whole laps, that a
	// car must complete to be classified. An unfinished car always needs one lap, if any car has one.
	MinDistance int
}

// DefaultConfig has scoring's default points, ties by countback, and one table for all classes.
func DefaultConfig() Config {
	return Config{Config: scoring.Config{System: scoring.DefaultTable(), TieBreak: scoring.Countback}}
}

// Validate reports the first setting that is out of range.
func (c Config) Validate() error {
	var sprint error
	if c.Sprint != nil {
		sprint = check.First("Sprint", scoring.Config{System: c.Sprint}.Validate())
	}
	return check.First("championship",
		c.Config.Validate(),
		sprint,
		check.Range("TeamCars", c.TeamCars, 0, maxEntries),
		check.Range("TeamBestOf", c.TeamBestOf, 0, maxEvents),
		check.Range("PolePoints", c.PolePoints, 0, maxPoints),
		check.Range("FastestLapPoints", c.FastestLapPoints, 0, maxPoints),
		check.Range("FastestLapPlaces", c.FastestLapPlaces, 0, maxEntries),
		check.Range("MinDistance", c.MinDistance, 0, 100),
	)
}
