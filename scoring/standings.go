package scoring

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/racekit-go/racekit/internal/check"
)

// A Standing is one driver's line in the table of a series.
type Standing struct {
	Name   string
	Class  string        // in the driver's latest race
	Place  int           // from 1, and never shared
	Points int           // over the races that are not dropped
	Time   time.Duration // the total of Races, dropped or not
	Races  []Score       // one for each race of the series, in order
}

// A Score is what one race gave one driver.
type Score struct {
	Place   int           // 0 if absent
	Points  int           // as awarded, even if dropped
	Time    time.Duration // 0 if absent, not classified or retired without an estimate
	Status  Status        // DidNotStart if absent
	Absent  bool          // the driver had no result in this race
	Dropped bool          // not among the driver's best [Config.BestOf]
}

// Standings ranks everyone who appears in the races, leader first: by points,
// and then as [TieBreak] describes. The races are in the order in which they
// were run, and are not changed. Errors match sim.ErrInvalid.
func Standings(cfg Config, races ...[]Result) ([]Standing, error) {
	if err := validateSeries(cfg, races); err != nil {
		return nil, err
	}
	return rank(cfg, races)
}

// Grid returns the starting order for the next race, pole first: the order of
// the standings. For a reversed grid, pass it to [slices.Reverse].
func Grid(standings []Standing) []string {
	sorted := slices.Clone(standings)
	slices.SortStableFunc(sorted, func(a, b Standing) int { return cmp.Compare(a.Place, b.Place) })
	names := make([]string, len(sorted))
	for i, s := range sorted {
		names[i] = s.Name
	}
	return names
}

func validateSeries(cfg Config, races [][]Result) error {
	if err := cfg.Validate(); err != nil {
		return err
	}
	if err := check.Range("number of races", len(races), 0, maxRaces); err != nil {
		return check.First("scoring", err)
	}
	// A driver takes a line in the table of each class entered.
	entries := make(map[[2]string]bool)
	for i, race := range races {
		if err := validateRace(race); err != nil {
			return inRace(i, err)
		}
		for _, r := range race {
			entries[[2]string{r.Name, r.Class}] = true
		}
		if err := check.Range("number of drivers so far", len(entries), 0, maxDrivers); err != nil {
			return inRace(i, err)
		}
	}
	return nil
}

func inRace(index int, err error) error { return fmt.Errorf("scoring: race %d: %w", index+1, err) }

func rank(cfg Config, races [][]Result) ([]Standing, error) {
	var drivers []*record
	byName := make(map[string]*record)
	for i, race := range races {
		race = byPlace(race)
		flag := finishOf(race)
		for _, r := range race {
			d := byName[r.Name]
			if d == nil {
				d = newRecord(r.Name, len(races))
				byName[r.Name] = d
				drivers = append(drivers, d)
			}
			d.Class = r.Class
			if !r.Status().classified() {
				d.Races[i] = Score{Place: r.Place, Status: r.Status()}
				continue
			}
			points := cfg.System.Points(r, Round{i + 1, race})
			if err := check.Range("the System's award", points, -maxPoints, maxPoints); err != nil {
				return nil, inRace(i, fmt.Errorf("%q: %w", r.Name, err))
			}
			d.add(i, r, points, flag)
		}
	}

	for _, d := range drivers {
		d.total(cfg)
	}
	slices.SortFunc(drivers, cfg.TieBreak.compare)
	standings := make([]Standing, len(drivers))
	for i, d := range drivers {
		d.Place = i + 1
		standings[i] = d.Standing
	}
	return standings, nil
}

// byPlace returns a copy of the race, winner first, with its class places set.
func byPlace(race []Result) []Result {
	race = slices.Clone(race)
	slices.SortStableFunc(race, func(a, b Result) int { return cmp.Compare(a.Place, b.Place) })
	placeInClasses(race)
	return race
}
