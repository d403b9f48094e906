package drag

import "github.com/racekit-go/racekit/internal/check"

// EventKind says what an [Event] is. Later releases may add kinds.
type EventKind uint8

// The kinds of event.
const (
	Staged    EventKind = iota // a run begins, or begins again
	Amber                      // the first; the dash now says when the green is
	Green                      // the cars may leave
	Scored                     // the run's result is final
	Stopped                    // the match is held
	Covered                    // Lane's driver is away, and its bot has the car
	Returned                   // Lane's driver has it back
	Resigned                   // Lane
	Forfeited                  // Lane
	Ended                      // the outcome is final
)

// String returns the kind's name in lower case.
func (k EventKind) String() string {
	return check.Name(k, "staged", "amber", "green", "scored", "stopped", "covered", "returned", "resigned", "forfeited", "ended")
}

// NoLane is the Lane of an event that concerns the whole match.
const NoLane = -1

// Event is something that happened in a match.
type Event struct {
	Kind EventKind
	Lane int
}

// maxPending bounds the events of commands that no Advance has collected.
const maxPending = 4096

func (m *Match) announce(kind EventKind, lane int) {
	if len(m.state.Pending) < maxPending {
		m.state.Pending = append(m.state.Pending, Event{kind, lane})
	}
}
