package raceset

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/racekit-go/racekit/internal/check"
	"github.com/racekit-go/racekit/internal/codec"
	"github.com/racekit-go/racekit/lobby"
	"github.com/racekit-go/racekit/race"
	"github.com/racekit-go/racekit/scoring"
	"github.com/racekit-go/racekit/sim"
)

type snapshot struct {
	Races     int
	Authority Authority
	State     state
	// Raced is the options of a race that is over, since when the host may have chosen others.
	Raced Options
	Race  []byte
}

// AppendBinary implements [sim.Stateful].
func (s *Set) AppendBinary(b []byte) (_ []byte, err error) {
	if s.saved = s.saved[:0]; s.race != nil {
		if s.saved, err = s.race.AppendBinary(s.saved); err != nil {
			return b, err
		}
	}
	return codec.Append(b, &snapshot{s.config.Races, s.config.Authority, s.state, s.raced, s.saved})
}

// UnmarshalBinary implements [sim.Stateful].
func (s *Set) UnmarshalBinary(data []byte) error {
	var saved snapshot
	if err := codec.Decode(data, &saved); err != nil {
		return err
	}
	if saved.Races != s.config.Races || saved.Authority != s.config.Authority {
		return fmt.Errorf("raceset: %w: it was %d races with %v authority", sim.ErrMismatch, saved.Races, saved.Authority)
	}
	next := &Set{config: s.config, state: saved.State}
	if saved.State.Phase != Waiting {
		if err := next.rebuild(&saved); err != nil {
			return err
		}
	}
	*s = *next
	return nil
}

// rebuild makes all that follows from a restored state.
func (s *Set) rebuild(saved *snapshot) (err error) {
	t := &s.state
	if s.standings, err = scoring.Standings(s.config.Scoring, t.Results...); err != nil {
		return codec.Corrupt(err)
	}
	if err := s.validate(); err != nil {
		return codec.Corrupt(err)
	}
	if err := s.loadTracks(); err != nil {
		return err
	}
	t.Options = saved.Raced
	if s.race, err = s.buildRace(); err != nil {
		return err
	}
	if t.Options = saved.State.Options; t.Phase == Final {
		s.scores = s.score()
	}
	if err := s.race.UnmarshalBinary(saved.Race); err != nil {
		return err
	}
	return codec.Corrupt(check.That((s.race.Phase() == race.Over) == (t.Phase > Racing), "the set and its race are in different phases"))
}

// validate refuses whatever could make the set misbehave.
func (s *Set) validate() error {
	t := &s.state
	scored := t.Number
	if t.Phase <= Racing {
		scored--
	}
	err := check.First("raceset",
		check.Range("the phase", uint8(t.Phase), 0, uint8(Final)),
		check.Range("the number of the race", t.Number, 1, s.config.Races),
		check.That(t.Number < s.config.Races || t.Phase != Break && t.Phase != Standings, "there is no next race"),
		check.Range("the number of results", len(t.Results), scored, scored),
		check.That(scored == 0 || len(s.standings) == len(t.Grid), "the standings are not of the grid"),
		check.That(t.Phase == Final || t.Spare >= 0 && t.Spare < int64(time.Second), "its spare time is over a tick"),
	)
	for _, seat := range t.Grid {
		err = cmp.Or(err, check.Range("a seat on the grid", seat, 0, len(t.Drivers)-1))
	}
	for _, line := range s.standings {
		err = cmp.Or(err, check.That(slices.Contains(t.Grid, s.seatOf(line.Name)), "the standings have a stranger"))
	}
	for seat, d := range t.Drivers {
		err = cmp.Or(err, check.That(d.Occupant == lobby.Open || slices.Contains(t.Grid, seat), "a driver is not on the grid"))
	}
	return err
}
