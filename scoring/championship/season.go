package championship

import (
	"fmt"
	"slices"

	"github.com/racekit-go/racekit/internal/check"
	"github.com/racekit-go/racekit/internal/codec"
	"github.com/racekit-go/racekit/scoring"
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
	if _, err := e.classify(); err != nil {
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

// Config is the rules of a championship.
type Config struct {
	// Config awards the points and breaks ties. Its System is asked about cars.
	scoring.Config
	// ByClass gives each class its own tables, as if it had raced alone.
	ByClass bool
	// TeamCars is how many of a team's cars score for it in an event, the highest scores first, or 0 for all.
	TeamCars int
	// TeamBestOf is the teams' BestOf, which is the drivers' alone.
	TeamBestOf int
}

// DefaultConfig has scoring's default points, ties by countback, and one table for all classes.
func DefaultConfig() Config {
	return Config{Config: scoring.Config{System: scoring.DefaultTable(), TieBreak: scoring.Countback}}
}

// Validate reports the first setting that is out of range.
func (c Config) Validate() error {
	return check.First("championship",
		c.Config.Validate(),
		check.Range("TeamCars", c.TeamCars, 0, maxEntries),
		check.Range("TeamBestOf", c.TeamBestOf, 0, maxEvents),
	)
}
