package raceset

import (
	"cmp"
	"errors"
	"slices"

	"github.com/racekit-go/racekit/internal/check"
	"github.com/racekit-go/racekit/internal/codec"
	"github.com/racekit-go/racekit/lobby"
	"github.com/racekit-go/racekit/scoring"
	"github.com/racekit-go/racekit/sim"
)

type snapshot struct {
	// Version 1 had these, and its race here.
	Races     int
	Authority Authority
	First     *firstState
	Raced     *Options
	Race      []byte

	State state     `since:"2"`
	Heat  heatState `since:"2"`
}

// firstState is a set as version 1 stored it.
type firstState struct {
	Phase       Phase
	Options     Options
	Kind        lobby.Kind
	Day         sim.Day
	Seed        uint64
	Drivers     []driver
	Grid        []int
	Number      int
	Results     [][]scoring.Result
	Spare       int64
	Tick, Until sim.Tick
	Pending     []lobby.Event
}

// migrate takes what version 1 did not store from today's config.
func (s *snapshot) migrate(config *Config) {
	f := s.First
	s.State = state{
		Phase: f.Phase, Options: f.Options, Chosen: config.Hosted, Terms: termsOf(config),
		Kind: f.Kind, Day: f.Day, Seed: f.Seed, Number: f.Number, Until: f.Until, Results: f.Results,
	}
	s.State.Terms.Races = s.Races
	s.Heat = heatState{Drivers: f.Drivers, Grid: f.Grid, Authority: s.Authority, Spare: f.Spare, Tick: f.Tick, Pending: f.Pending}
	if f.Phase == Final { // where it went on counting
		s.Heat.Spare = 0
	}
}

// AppendBinary implements [sim.Stateful].
func (s *Set) AppendBinary(b []byte) ([]byte, error) {
	heat, err := s.heat.take()
	if err != nil {
		return b, err
	}
	if len(heat.State.Pending) == 0 { // as in a restored set, so that both write the same bytes
		heat.State.Pending = nil
	}
	return codec.AppendAs(b, &snapshot{Race: heat.Race, State: s.state, Heat: heat.State}, codec.Form{Tight: true, Short: true})
}

// UnmarshalBinary implements [sim.Stateful]. The set may have been saved under another config.
// It keeps its number of races, its authority and its scoring, and the race under way goes on
// under the settings and vehicles that it began with. If that race's track or vehicles are no
// longer to be had, it starts again from the grid. A set that has yet to start takes the new config.
func (s *Set) UnmarshalBinary(data []byte) error {
	var saved snapshot
	if err := codec.Decode(data, &saved); err != nil {
		return err
	}
	if saved.First != nil {
		saved.migrate(s.config)
	}
	next := &Set{config: s.config, state: saved.State, heat: Heat{state: saved.Heat}}
	t := &next.state
	if t.Phase == Waiting {
		t.Terms = termsOf(s.config)
	} else if err := next.rebuild(saved.Race); err != nil {
		return err
	}
	*s = *next
	return nil
}

// rebuild makes all that follows from a restored state.
func (s *Set) rebuild(savedRace []byte) error {
	t := &s.state
	if err := s.validate(); err != nil {
		return codec.Corrupt(err)
	}
	s.countReplays()
	err := s.loadTracks()
	if t.Phase == Final {
		s.scores = s.score()
	}
	switch {
	case err != nil && t.Phase > Racing && t.Number == t.Terms.Races: // nothing more will be raced
		return nil
	case err != nil:
		return err
	case savedRace == nil && t.Phase > Racing:
		return nil
	}
	parts, err := s.parts(s.heat.state.Grid)
	if err == nil {
		err = s.heat.restoreRace(savedRace, parts)
	}
	switch {
	case err == nil:
		return codec.Corrupt(check.That(s.heat.onTrack() == (t.Phase <= Racing), "the set and its race are in different phases"))
	case t.Phase > Racing: // its results are safe, and there is only the last picture to lose
		return nil
	case errors.Is(err, sim.ErrMismatch):
		return s.startRace(s.heat.state.Grid)
	}
	return err
}

// validate ranks the results, and refuses whatever could make the set misbehave.
func (s *Set) validate() error {
	t := &s.state
	for race, points := range t.Points {
		if race >= len(t.Results) || len(points) != len(t.Results[race]) {
			return check.Invalid("the points are not those of the results")
		}
	}
	if err := s.rank(); err != nil {
		return err
	}
	scored, grid := t.Number, s.heat.state.Grid
	if t.Phase <= Racing {
		scored--
	}
	err := check.First("raceset",
		check.Range("the phase", uint8(t.Phase), 0, uint8(Final)),
		check.Range("the number of races", t.Terms.Races, 1, maxRaces),
		s.heat.state.validate(),
		check.Range("the number of the race", t.Number, 1, t.Terms.Races),
		check.That(t.Number < t.Terms.Races || t.Phase != Break && t.Phase != Standings, "there is no next race"),
		check.Range("the number of results", len(t.Results), scored, scored),
		check.That(scored == 0 || len(s.standings) == len(grid), "the standings are not of the grid"),
		check.That(t.Phase == Final || !s.heat.due(), "its spare time is over a tick"),
		check.That(!slices.Contains(grid, lobby.NoSeat), "a car has no seat"),
	)
	for _, line := range s.standings {
		err = cmp.Or(err, check.That(slices.Contains(grid, s.seatOf(line.Name)), "the standings have a stranger"))
	}
	for seat, d := range s.drivers() {
		err = cmp.Or(err, check.That(d.Occupant == lobby.Open || slices.Contains(grid, seat), "a driver is not on the grid"))
	}
	return err
}
