package scoring

import (
	"fmt"

	"github.com/racekit-go/racekit/internal/check"
)

// A System awards the points for one result of a round. It must
// give the same answer each time, within a million either way. It is not asked
// about a car that was disqualified, was not classified or did not start. If it
// has a method Validate() error, then [Config.Validate] calls that.
type System interface {
	Points(r Result, round Round) int
}

// A Round is one race of a series. A [System] is given it so that it can look beyond the
// place: at the size of the field, the fastest lap or a finale. It must change nothing in it.
type Round struct {
	Number  int      // from 1; [Rank] sets it
	Results []Result // for a System, the winner first
	// Sprint is set for a race that scores, but stays out of the countback.
	Sprint bool
	// Bonus has points by name, which are added to the System's whatever the car's status.
	Bonus map[string]int
	// Deduction has points to take away, likewise. They are lost even if the round is dropped.
	Deduction map[string]int
}

// A Table is a [System] that lists the points by place, the winner's first.
// Places beyond its end score nothing. An unfinished car scores for its place.
type Table []int

// DefaultTable returns 10, 8, 6, 4, 3, 2, 1, 0.
func DefaultTable() Table { return Table{10, 8, 6, 4, 3, 2, 1, 0} }

// Points returns the entry for r's place.
func (t Table) Points(r Result, _ Round) int {
	if !r.Status().classified() || r.Place < 1 || r.Place > len(t) {
		return 0
	}
	return t[r.Place-1]
}

// Validate reports an empty table, or an entry beyond a million either way.
func (t Table) Validate() error {
	if len(t) == 0 {
		return check.Invalid("Table is empty")
	}
	for i, points := range t {
		if err := check.Range(fmt.Sprintf("Table[%d]", i), points, -maxPoints, maxPoints); err != nil {
			return err
		}
	}
	return nil
}

// A TieBreak is the first test between drivers who are level on points. If it
// does not part them the other is tried, then the better place in the latest
// race in which they differ, then the places that a countback leaves out, and
// then their names.
type TieBreak uint8

const (
	// TotalTime prefers the lower total time. Covering less ground never
	// helps: more races with a time come first, and then fewer laps down.
	TotalTime TieBreak = iota
	// Countback prefers more wins, then more second places, and so on. It leaves out sprints,
	// and an unfinished car that completed less than 90% of the winner's laps, rounded down.
	Countback
)

// Config is the rules of a series.
type Config struct {
	// System awards the points.
	System System
	// TieBreak orders drivers who are level on points.
	TieBreak TieBreak
	// BestOf is how many of each driver's highest scores count, or 0 for all.
	// Tie-breaks look at every race, dropped or not.
	BestOf int
	// CountDisqualified stops a disqualification from being dropped: its zero
	// takes up one of the BestOf scores.
	CountDisqualified bool
}

// DefaultConfig scores every race by [DefaultTable], with ties by [TotalTime].
func DefaultConfig() Config { return Config{System: DefaultTable(), TieBreak: TotalTime} }

// Validate reports the first setting that is out of range.
func (c Config) Validate() error {
	var system error
	if s, ok := c.System.(interface{ Validate() error }); ok {
		system = s.Validate()
	}
	return check.First("scoring",
		check.That(c.System != nil, "System is nil"),
		system,
		check.Range("TieBreak", c.TieBreak, TotalTime, Countback),
		check.Range("BestOf", c.BestOf, 0, maxRaces),
	)
}
