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
	Points int           // over the races that are not dropped, less every deduction
	Time   time.Duration // the total of Races, dropped or not
	Races  []Score       // one for each race of the series, in order
}

// A Score is what one race gave one driver.
type Score struct {
	Place   int           // 0 if absent
	Points  int           // as awarded, even if dropped, with any bonus and deduction
	Time    time.Duration // 0 if absent, not classified or retired without an estimate
	Status  Status        // DidNotStart if absent
	Absent  bool          // the driver had no result in this race
	Dropped bool          // not among the driver's best [Config.BestOf]
}

// Standings ranks everyone who appears in the races, leader first: by points,
// and then as [TieBreak] describes. The races are in the order in which they
// were run, and are not changed. Errors match sim.ErrInvalid.
func Standings(cfg Config, races ...[]Result) ([]Standing, error) {
	return Rank(cfg, asRounds(races)...)
}

// Rank is [Standings] for a series that has sprints, bonuses or deductions.
func Rank(cfg Config, rounds ...Round) ([]Standing, error) {
	if err := validateSeries(cfg, rounds); err != nil {
		return nil, err
	}
	return rank(cfg, rounds)
}

func asRounds(races [][]Result) []Round {
	rounds := make([]Round, len(races))
	for i, race := range races {
		rounds[i].Results = race
	}
	return rounds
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

func validateSeries(cfg Config, rounds []Round) error {
	if err := cfg.Validate(); err != nil {
		return err
	}
	if err := check.Range("number of races", len(rounds), 0, maxRaces); err != nil {
		return check.First("scoring", err)
	}
	// A driver takes a line in the table of each class entered.
	entries := make(map[[2]string]bool)
	for i, round := range rounds {
		if err := cmp.Or(validateRace(round.Results), round.checkNames()); err != nil {
			return inRace(i, err)
		}
		for _, r := range round.Results {
			entries[[2]string{r.Name, r.Class}] = true
		}
		if err := check.Range("number of drivers so far", len(entries), 0, maxDrivers); err != nil {
			return inRace(i, err)
		}
	}
	return nil
}

func inRace(index int, err error) error { return fmt.Errorf("scoring: race %d: %w", index+1, err) }

// checkNames refuses points that nobody would get.
func (round Round) checkNames() error {
	unclaimed := len(round.Bonus) + len(round.Deduction)
	for _, r := range round.Results {
		if _, named := round.Bonus[r.Name]; named {
			unclaimed--
		}
		if _, named := round.Deduction[r.Name]; named {
			unclaimed--
		}
	}
	return check.That(unclaimed == 0, "Bonus or Deduction has a name that is not in Results")
}

// award returns a result's points before any deduction.
func (round Round) award(system System, r Result) (int, error) {
	points, bonus := 0, round.Bonus[r.Name]
	if r.Status().classified() {
		points = system.Points(r, round)
	}
	if err := cmp.Or(
		check.Range("the System's award", points, -maxPoints, maxPoints),
		check.Range("the award with its Bonus", int64(points)+int64(bonus), -maxPoints, maxPoints),
		check.Range("Deduction", round.Deduction[r.Name], 0, maxPoints),
	); err != nil {
		return 0, fmt.Errorf("%q: %w", r.Name, err)
	}
	return points + bonus, nil
}

func rank(cfg Config, rounds []Round) ([]Standing, error) {
	var drivers []*record
	byName := make(map[string]*record)
	for i, round := range rounds {
		round.Number, round.Results = i+1, byPlace(round.Results)
		flag := finishOf(round.Results)
		for _, r := range round.Results {
			d := byName[r.Name]
			if d == nil {
				d = newRecord(r.Name, len(rounds))
				byName[r.Name] = d
				drivers = append(drivers, d)
			}
			points, err := round.award(cfg.System, r)
			if err != nil {
				return nil, inRace(i, err)
			}
			d.add(round, r, points, flag)
		}
	}

	for _, d := range drivers {
		d.total(cfg, rounds)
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
