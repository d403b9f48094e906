package championship

import (
	"fmt"
	"slices"

	"github.com/racekit-go/racekit/internal/check"
	"github.com/racekit-go/racekit/internal/codec"
)

var format = codec.Format{Name: "season", Version: 2, MaxSize: 64 << 20}

// A Season is a championship's events, in the order in which they were first recorded. The
// zero Season has none. It is not safe for concurrent use, and shares no memory with its
// caller. A copy of the struct is not a second season: save and restore it for that.
// A refused call changes nothing, and its error matches sim.ErrInvalid.
type Season struct {
	events []Event
	census census // of those events
}

// Record adds an event, or replaces the one of that name in its place.
func (s *Season) Record(e Event) error {
	if _, err := e.classify(0); err != nil {
		return err
	}
	i := s.index(e.Name)
	var replaced Event
	if i >= 0 {
		replaced = s.events[i]
	} else if err := check.Range("the number of events", len(s.events)+1, 0, maxEvents); err != nil {
		return check.First("championship", err)
	}
	s.census.replace(replaced, e)
	if err := s.census.checkSize(); err != nil {
		s.census.replace(e, replaced)
		return err
	}
	if i >= 0 {
		s.events[i] = e.clone()
	} else {
		s.events = append(s.events, e.clone())
	}
	return nil
}

// Event returns the event of a name, to amend and record again.
func (s *Season) Event(name string) (e Event, ok bool) {
	if i := s.index(name); i >= 0 {
		return s.events[i].clone(), true
	}
	return Event{}, false
}

// Remove annuls an event, if the season has it.
func (s *Season) Remove(name string) {
	if i := s.index(name); i >= 0 {
		s.census.replace(s.events[i], Event{})
		s.events = slices.Delete(s.events, i, i+1)
	}
}

func (s *Season) index(name string) int {
	return slices.IndexFunc(s.events, func(e Event) bool { return e.Name == name })
}

// AppendBinary writes the season with a version and a checksum, in up to 64 MiB.
func (s *Season) AppendBinary(b []byte) ([]byte, error) {
	return codec.Seal(b, format, &saved{s.events})
}

type saved struct{ Events []Event }

// UnmarshalBinary replaces the season with a saved one. Errors match sim.ErrCorrupt or sim.ErrVersion.
func (s *Season) UnmarshalBinary(data []byte) error {
	var state saved
	if err := codec.Open(data, format, &state); err != nil {
		return fmt.Errorf("championship: %w", err)
	}
	var read Season
	for _, e := range state.Events {
		if read.index(e.Name) >= 0 {
			return codec.Corrupt(check.Invalid("two events are called %q", e.Name))
		}
		if err := read.Record(e); err != nil {
			return codec.Corrupt(err)
		}
	}
	*s = read
	return nil
}
