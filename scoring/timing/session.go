package timing

import (
	"fmt"
	"slices"
	"time"

	"github.com/racekit-go/racekit/internal/check"
)

// A Session times one race, practice or qualifying. It is not safe for concurrent
// use, even by readers. A refused call changes nothing, and its error matches
// sim.ErrInvalid. Slices that it returns are the caller's.
type Session struct {
	config  Config
	cars    []*car
	byName  map[string]*car
	marks   int           // of all cars; a credited lap counts as one
	flagged time.Duration // by hand, or never
	ended   time.Duration // or never

	openingLaps []time.Duration // a buffer for gridUntil
}

// A Penalty is the sum of the rulings against a car. It changes the car's place
// and never the moment of the flag. For places lost, give [Session.Results] to
// scoring.Penalize.
type Penalty struct {
	Time       time.Duration // added to the race time, or by best lap to that lap
	Laps       int           // taken away, in a race
	Disqualify bool          // puts the car last
}

// New returns a session without cars.
func New(config Config) (*Session, error) {
	if err := config.Validate(); err != nil {
		return nil, err
	}
	return &Session{config: config, flagged: never, ended: never}, nil
}

// Add enters a car, at any time. Its name is 1 to 256 bytes, and is compared exactly.
// Cars that nothing else parts are placed in the order added, so add a grid pole first.
func (s *Session) Add(name, class string) error {
	if err := check.First("timing",
		check.Range("the length of a car's name", len(name), 1, maxNameBytes),
		check.Range("the length of a class", len(class), 0, maxNameBytes),
		check.Range("the number of cars", len(s.cars)+1, 1, maxCars),
	); err != nil {
		return err
	}
	if s.byName[name] != nil {
		return check.First("timing", check.Invalid("%q is entered already", name))
	}
	if s.byName == nil {
		s.byName = make(map[string]*car)
	}
	c := &car{entry: entry{Name: name, Class: class, Retired: never}, chart: newChart(s.config)}
	s.cars = append(s.cars, c)
	s.byName[name] = c
	return nil
}

// Cross records that a car passed a point. Telling of one crossing twice changes nothing.
func (s *Session) Cross(name string, point Point, at time.Duration) error {
	if last := Point(max(s.config.Sectors-1, 0)); point < PitOut || point > last {
		return check.First("timing", check.Invalid("there is no %v in a lap of %d sectors", point, last+1))
	}
	return s.record(name, mark{At: at, Point: point})
}

// Void marks the lap that a car was on at a time: it counts for distance, but gives
// no best lap or sector. A lap's own End is on that lap.
func (s *Session) Void(name string, at time.Duration) error {
	return s.record(name, mark{At: at, Point: voided})
}

// Reinstate undoes every [Session.Void] of the lap that a car was on at a time.
func (s *Session) Reinstate(name string, at time.Duration) error {
	c, err := s.find(name, at)
	if err != nil {
		return err
	}
	s.settle()
	from, to := time.Duration(-1), never
	lap := c.lapsBefore(at)
	if lap > 0 {
		from = c.passes[lap-1].at
	}
	if lap < len(c.passes) {
		to = c.passes[lap].at
	}
	first, _ := slices.BinarySearchFunc(c.Marks, mark{At: from, Point: voided}, compareMarks)
	c.rewind(first)
	kept := slices.DeleteFunc(c.Marks[first:], func(m mark) bool { return m.Point == voided && m.At > from && m.At <= to })
	s.marks -= len(c.Marks[first:]) - len(kept)
	c.Marks = c.Marks[:first+len(kept)]
	return nil
}

// Credit gives a car laps at a time, as if it had crossed the line: one that the
// timing missed, or those given back at a restart. They have no lap time, and
// nor has the lap that follows. At a restart, credit every car at one time: a crossing
// just after that is then known for what it is, as one just after a start is.
func (s *Session) Credit(name string, laps int, at time.Duration) error {
	if err := check.Range("the laps credited", laps, 1, maxLaps); err != nil {
		return check.First("timing", err)
	}
	return s.record(name, mark{At: at, Point: credited, Laps: laps})
}

// Retire takes a car out of the session at a time. It keeps its laps, later crossings
// do not count, and the flag does not wait for it. A second call replaces the time.
// A car that is retired at 0 did not start.
func (s *Session) Retire(name string, at time.Duration) error {
	c, err := s.find(name, at)
	if err != nil {
		return err
	}
	c.Retired = at
	return nil
}

// SetPenalty replaces a car's penalty. The zero Penalty pardons it.
func (s *Session) SetPenalty(name string, p Penalty) error {
	c, err := s.find(name, 0)
	if err != nil {
		return err
	}
	if err := check.First("timing: Penalty",
		check.Range("Time", p.Time, 0, maxTime),
		check.Range("Laps", p.Laps, 0, maxLaps),
	); err != nil {
		return err
	}
	c.Penalty = p
	return nil
}

// ShowFlag has the flag fall at a time, whatever the Config says. Each car
// finishes at its first crossing of the line from then on.
func (s *Session) ShowFlag(at time.Duration) error {
	if err := checkTime(at); err != nil {
		return err
	}
	s.flagged = at
	return nil
}

// End closes the session at a time. Later crossings do not count. A car that has not taken the flag
// has retired, and one that was never seen did not start. If no flag fell, the cars that crossed the line
// during the leader's last lap or after it have finished. Earlier crossings and rulings are still taken.
func (s *Session) End(at time.Duration) error {
	if err := checkTime(at); err != nil {
		return err
	}
	s.ended = at
	return nil
}

func checkTime(at time.Duration) error {
	if at < 0 || at > maxTime {
		return check.First("timing", check.Range("the time", at, 0, maxTime))
	}
	return nil
}

// find returns the car that a call names, and checks the call's time.
func (s *Session) find(name string, at time.Duration) (*car, error) {
	c := s.byName[name]
	if c == nil {
		return nil, fmt.Errorf("timing: %w", check.Invalid("%.*q is not entered", maxNameBytes, name))
	}
	return c, checkTime(at)
}

func (s *Session) record(name string, m mark) error {
	c, err := s.find(name, m.At)
	if err != nil {
		return err
	}
	if s.marks+m.weight() > maxMarks {
		return check.First("timing", check.Invalid("a session holds at most %d crossings", maxMarks))
	}
	s.marks += m.weight()
	c.add(m)
	return nil
}

func (m mark) weight() int { return max(m.Laps, 1) }

// settle brings every car's chart up to date with its marks.
func (s *Session) settle() {
	for _, c := range s.cars {
		s.marks -= c.settle()
	}
	until := s.gridUntil()
	for _, c := range s.cars {
		c.setGridUntil(until)
	}
}
