package raceset

import (
	"slices"

	"github.com/racekit-go/racekit/scoring"
)

// terms are the settings that a set keeps from its start to its end, even if it is restored
// under another config. Each race keeps its own settings, so the next one takes the new.
type terms struct {
	Races    int
	TieBreak scoring.TieBreak
	BestOf   int
	Table    scoring.Table // nil for a studio's own System, which cannot be stored

	CountDisqualified bool
}

func termsOf(c *Config) terms {
	table, _ := c.Scoring.System.(scoring.Table)
	return terms{Races: c.Races, TieBreak: c.Scoring.TieBreak, BestOf: c.Scoring.BestOf, Table: table, CountDisqualified: c.Scoring.CountDisqualified}
}

// awards is the points system of a set. It gives a race that has been scored the points that it had then.
type awards struct{ *Set }

func (a awards) Points(r scoring.Result, round scoring.Round) int {
	t, race := &a.state, round.Number-1
	if seat := a.seatOf(r.Name); seat >= 0 && a.drivers()[seat].Cheated { // even where the disqualified score
		return 0
	}
	if race < len(t.Points) {
		return t.Points[race][slices.IndexFunc(t.Results[race], func(other scoring.Result) bool { return other.Name == r.Name })]
	}
	if t.Terms.Table != nil {
		return t.Terms.Table.Points(r, round)
	}
	return a.config.Scoring.System.Points(r, round)
}

// rank works out the standings, and keeps the points of any race that is newly scored.
func (s *Set) rank() (err error) {
	t := &s.state
	s.standings, err = scoring.Standings(scoring.Config{System: awards{s}, TieBreak: t.Terms.TieBreak, BestOf: t.Terms.BestOf, CountDisqualified: t.Terms.CountDisqualified}, allPlaced(t.Results)...)
	for race := len(t.Points); err == nil && race < len(t.Results); race++ {
		points := make([]int, len(t.Results[race]))
		for i, r := range t.Results[race] {
			line := slices.IndexFunc(s.standings, func(line scoring.Standing) bool { return line.Name == r.Name })
			points[i] = s.standings[line].Races[race].Points
		}
		t.Points = append(t.Points, points)
	}
	return err
}

// allPlaced returns the races as a set scores them: every car has the points of its place, however little it drove.
func allPlaced(races [][]scoring.Result) [][]scoring.Result {
	placed := make([][]scoring.Result, len(races))
	for i, race := range races {
		for _, r := range race {
			r.NotClassified, r.DidNotStart = false, false
			placed[i] = append(placed[i], r)
		}
	}
	return placed
}
