package championship

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/racekit-go/racekit/internal/check"
	"github.com/racekit-go/racekit/scoring"
)

const (
	maxEvents  = 1000
	maxEntries = 4096 // of cars, drivers or rulings in one event
	maxText    = 256
	maxReason  = 4096
	maxPoints  = 100_000
)

// An Event is one race that scores.
type Event struct {
	// Name is unique in the season.
	Name string
	// Results are as raced. Each Name is a car's, and means nothing outside the event.
	Results []scoring.Result
	// Entries say who drove the cars. A car without one has a driver whose id is its name, and no team.
	Entries []Entry
	// Rulings are applied to the results whenever they are scored.
	Rulings []Ruling
	// Sprint is set for a race that scores by [Config.Sprint], and stays out of the countback.
	Sprint bool `since:"2"`
	// Qualifying names cars in the order in which they qualified. The first of a table's cars has its pole, and the rest may be left out.
	Qualifying []string `since:"2"`
}

// An Entry is the crew of one car.
type Entry struct {
	Car     string   // the Name of its result
	Team    string   // compared exactly, or empty
	Drivers []Driver // one or more; each scores what the car does
}

// A Driver is one person, through any change of name.
type Driver struct {
	ID   string // never changes
	Name string // a table shows the latest, or the ID if there has been none
}

// A Ruling is a decision on one car, which the Penalty names.
type Ruling struct {
	scoring.Penalty
	// Points are a bonus, which a disqualified car loses, or if negative a deduction. A deduction
	// always counts: after a disqualification, and when the event's score is dropped.
	Points int
	Reason string
}

func (e Event) clone() Event {
	e.Results = slices.Clone(e.Results)
	e.Entries = slices.Clone(e.Entries)
	e.Rulings = slices.Clone(e.Rulings)
	e.Qualifying = slices.Clone(e.Qualifying)
	for i := range e.Entries {
		e.Entries[i].Drivers = slices.Clone(e.Entries[i].Drivers)
	}
	return e
}

// classify returns the cars after the rulings, winner first and without their points.
// A car needs minDistance percent of the laps of its class's leader.
func (e Event) classify(minDistance int) ([]Car, error) {
	cars, err := e.cars(minDistance)
	if err != nil {
		return nil, fmt.Errorf("championship: event %.40q: %w", e.Name, err)
	}
	return cars, nil
}

func (e Event) cars(minDistance int) ([]Car, error) {
	if err := cmp.Or(
		check.Range("the length of Name", len(e.Name), 1, maxText),
		check.Range("the number of Rulings", len(e.Rulings), 0, maxEntries),
		check.Range("the length of Qualifying", len(e.Qualifying), 0, maxEntries),
	); err != nil {
		return nil, err
	}
	penalties := make([]scoring.Penalty, len(e.Rulings))
	for i, r := range e.Rulings {
		if err := check.First(fmt.Sprintf("ruling %d", i+1),
			check.Range("Points", r.Points, -maxPoints, maxPoints),
			check.Range("the length of Reason", len(r.Reason), 0, maxReason),
		); err != nil {
			return nil, err
		}
		penalties[i] = r.Penalty
	}
	results, err := scoring.Penalize(e.markShort(minDistance), penalties...)
	if err != nil {
		return nil, err
	}

	cars := make([]Car, len(results))
	byName := make(map[string]*Car, len(results))
	for i, r := range results {
		cars[i].Result = r
		byName[r.Name] = &cars[i]
	}
	for _, name := range e.Qualifying {
		if byName[name] == nil {
			return nil, check.Invalid("%.40q is in Qualifying, but has no result", name)
		}
	}
	for _, r := range e.Rulings {
		byName[r.Name].Rulings = append(byName[r.Name].Rulings, r)
	}
	for _, entry := range e.Entries {
		switch car := byName[entry.Car]; {
		case car == nil:
			return nil, check.Invalid("the entry for %.40q has no result", entry.Car)
		case car.Drivers != nil:
			return nil, check.Invalid("%.40q has two entries", entry.Car)
		case len(entry.Drivers) == 0:
			return nil, check.Invalid("the entry for %.40q has no Drivers", entry.Car)
		default:
			car.Team, car.Drivers = entry.Team, slices.Clone(entry.Drivers)
		}
	}
	return cars, seatDrivers(cars)
}

// markShort returns the results, with NotClassified set for each car that drove too little.
// Whatever the minDistance, an unfinished car must have completed a lap if any other car has.
func (e Event) markShort(minDistance int) []scoring.Result {
	thrownOut := map[string]bool{}
	for _, r := range e.Rulings {
		thrownOut[r.Name] = thrownOut[r.Name] || r.Disqualify
	}
	driven := func(r scoring.Result) int { return r.Laps + r.PenaltyLaps }
	most, mostInClass := 0, map[string]int{}
	for _, r := range e.Results {
		if !r.Disqualified && !thrownOut[r.Name] {
			most = max(most, driven(r))
			mostInClass[r.Class] = max(mostInClass[r.Class], driven(r))
		}
	}
	results := slices.Clone(e.Results)
	for i, r := range results {
		noLap := !r.Finished && driven(r) == 0 && most > 0
		if noLap || driven(r) < mostInClass[r.Class]*minDistance/100 {
			results[i].NotClassified = true
		}
	}
	return results
}

// seatDrivers gives a driver to each car without one, and checks that nobody drives twice.
func seatDrivers(cars []Car) error {
	carOf := map[string]string{}
	for i := range cars {
		car := &cars[i]
		if car.Drivers == nil {
			car.Drivers = []Driver{{ID: car.Name}}
		}
		for _, d := range car.Drivers {
			if other, seated := carOf[d.ID]; seated {
				return check.Invalid("driver %.40q is in both %.40q and %.40q", d.ID, other, car.Name)
			}
			carOf[d.ID] = car.Name
			if err := check.First(fmt.Sprintf("%.40q", car.Name),
				check.Range("the length of a driver's ID", len(d.ID), 1, maxText),
				check.Range("the length of the longest name", max(len(car.Name), len(car.Class), len(car.Team), len(d.Name)), 0, maxText),
				check.Range("the number of drivers", len(carOf), 0, maxEntries),
			); err != nil {
				return err
			}
		}
	}
	return nil
}
