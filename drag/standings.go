package drag

import (
	"cmp"
	"slices"

	"github.com/racekit-go/racekit/internal/check"
)

// Outcome is how a match ended.
type Outcome uint8

// The outcomes.
const (
	Undecided Outcome = iota
	Won               // by the first in the standings
	Drawn             // between those in first place
	Abandoned         // and not to be rated
)

// String returns the outcome's name in lower case.
func (o Outcome) String() string { return check.Name(o, "undecided", "won", "drawn", "abandoned") }

// Standing is one car's line in the table of a match.
type Standing struct {
	Lane   int
	Name   string
	Place  int // from 1; equal points share one
	Points int
	Out    bool // resigned or forfeit, and so below all who are not
}

// Standings returns the table, leader first.
func (m *Match) Standings() []Standing { return m.standingsIn(make([]Standing, len(m.lanes))) }

// standingsIn fills a table that has a line for each lane.
func (m *Match) standingsIn(table []Standing) []Standing {
	for i, seat := range m.state.Seats {
		table[i] = Standing{Lane: i, Name: seat.Name, Out: seat.Out}
	}
	rank(table, m.state.Runs)
	return table
}

// rank fills in points and places, and sorts the table.
func rank(table []Standing, runs []Run) {
	for i := range table {
		table[i].Points = pointsOf(runs, table[i].Lane)
	}
	merit := func(s Standing) int {
		if s.Out {
			return s.Points - maxRuns*MaxLanes - 1
		}
		return s.Points
	}
	slices.SortFunc(table, func(a, b Standing) int { return cmp.Or(cmp.Compare(merit(b), merit(a)), cmp.Compare(a.Lane, b.Lane)) })
	for i := range table {
		table[i].Place = i + 1
		if i > 0 && merit(table[i]) == merit(table[i-1]) {
			table[i].Place = table[i-1].Place
		}
	}
}

func pointsOf(runs []Run, lane int) (points int) {
	for _, run := range runs {
		for i := range run.Lanes {
			if run.Lanes[i].Lane == lane {
				points += run.Lanes[i].Points
			}
		}
	}
	return points
}
