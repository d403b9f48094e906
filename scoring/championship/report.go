package championship

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/racekit-go/racekit/scoring"
)

// A Report is a season as a league would publish it.
type Report struct {
	Events []Classification
	Tables []Table // one, or by class in order of name; none until a car has raced
}

// A Classification is one event after its rulings.
type Classification struct {
	Name   string
	Sprint bool
	Cars   []Car // the winner first
}

// A Car is one line of a [Classification].
type Car struct {
	scoring.Result
	Team    string
	Drivers []Driver
	Points  int // with its bonuses and deductions
	Rulings []Ruling
}

// A Table is the standings of one class, or of the whole field, leader first.
type Table struct {
	Class   string
	Drivers []Line
	// Teams are placed in each event by their best car, for the sake of ties.
	Teams []Line
}

// A Line is one driver or team. Its Name is the one to show, and its Races are the season's events.
type Line struct {
	scoring.Standing
	ID   string // a team's is its name
	Team string // a driver's in the latest event driven
}

// Report scores the season. Errors match sim.ErrInvalid.
func (s *Season) Report(config Config) (*Report, error) {
	if err := config.Validate(); err != nil {
		return nil, err
	}
	report := &Report{}
	var classes []string
	fields := map[string]field{}
	names := map[string]string{}
	for i, e := range s.events {
		cars, err := e.classify(config.MinDistance)
		if err != nil {
			return nil, err
		}
		report.Events = append(report.Events, Classification{e.Name, e.Sprint, cars})
		for j := range cars {
			entrant, class := entrant{Car: &cars[j], result: cars[j].Result}, ""
			if config.ByClass {
				entrant.result.Place, class = cars[j].ClassPlace, cars[j].Class
			}
			if fields[class] == nil {
				fields[class] = newField(s.events)
				classes = append(classes, class)
			}
			fields[class][i].cars = append(fields[class][i].cars, entrant)
			for _, d := range cars[j].Drivers {
				names[d.ID] = cmp.Or(d.Name, names[d.ID], d.ID)
			}
		}
	}
	slices.Sort(classes)
	for _, class := range classes {
		table, err := fields[class].table(config, names)
		if err != nil {
			return nil, fmt.Errorf("championship: %w", err)
		}
		table.Class = class
		report.Tables = append(report.Tables, table)
	}
	return report, nil
}
