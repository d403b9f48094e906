package race

import (
	"github.com/racekit-go/racekit/scoring"
)

// mostFlagged is how many violations for each car of the field can wait for one step. Any more are only recorded.
const mostFlagged = 4

// flagged is a violation that the next step will tell of.
type flagged struct {
	Car       int
	Violation scoring.Violation
}

// flag enters a violation in a car's record, unless it is zero. A serious one voids the car's lap.
func (m *marshals) flag(c *car, v scoring.Violation) {
	r := m.race
	if v.Offence == 0 {
		return
	}
	c.record().Add(v)
	c.Void = c.Void || v.Serious
	if len(r.state.Flagged) < mostFlagged*len(r.cars) {
		r.state.Flagged = append(r.state.Flagged, flagged{c.Number, v})
	}
}

// record returns the car's violations, to write to.
func (c *car) record() *scoring.Violations {
	if c.Violations == nil {
		c.Violations = new(scoring.Violations)
	}
	return c.Violations
}

// flagged reports whether the car has any violation.
func (c *car) flagged() bool { return c.Violations != nil && c.Violations.Count > 0 }

// Flag is how the referee of owners' cars enters a violation, as of now.
func (v refereed) Flag(car int, violation scoring.Violation) {
	violation.Time = v.race.clock()
	v.race.marshals.flag(v.race.cars[car], violation)
}

// tellViolations passes on those that have been found since it was last called.
func (m *marshals) tellViolations(events []Event) []Event {
	r := m.race
	for _, f := range r.state.Flagged {
		events = append(events, Event{Kind: Violated, Car: f.Car, Time: f.Violation.Time, Violation: f.Violation, Private: true})
	}
	r.state.Flagged = r.state.Flagged[:0]
	return events
}
