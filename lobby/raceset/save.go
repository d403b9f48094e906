package raceset

import (
	"cmp"
	"slices"

	"github.com/racekit-go/racekit/internal/check"
	"github.com/racekit-go/racekit/internal/codec"
	"github.com/racekit-go/racekit/lobby"
	"github.com/racekit-go/racekit/race"
)

type snapshot struct {
	// Only oldset.go reads these. They hold their places, as fields are stored by position.
	Races     int
	Authority Authority
	First     *firstState
	Raced     *Options

	Race  []byte
	State state     `since:"2"`
	Heat  heatState `since:"2"`
}

// AppendBinary implements [sim.Stateful].
func (s *Set) AppendBinary(b []byte) ([]byte, error) {
	heat, err := s.snapshot()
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
	saved.upgrade(s.config)
	next := &Set{Heat: Heat{state: saved.Heat}, config: s.config, state: saved.State}
	if next.state.Phase == Waiting {
		next.takeConfig()
	} else if err := next.rebuild(saved.Race); err != nil {
		return err
	}
	if next.state.Phase == Final {
		next.scores = next.score()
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
	underWay := t.Phase <= Racing
	if err := s.loadTracks(); err != nil {
		if t.Phase == Final || !underWay && t.Number == t.Terms.Races { // nothing more will be raced
			s.upgradeDriving()
			return nil
		}
		return err
	}
	grid := s.Heat.state.Grid
	var startAgain func() error
	if underWay {
		startAgain = func() error { return s.startRace(grid) }
	}
	if err := s.resumeRace(savedRace, func() (race.Parts, error) { return s.parts(grid) }, startAgain); err != nil {
		return err
	}
	return codec.Corrupt(check.That(s.onTrack() == underWay, "the set and its race are in different phases"))
}

// validate ranks the results, and refuses whatever could make the set misbehave.
func (s *Set) validate() error {
	t := &s.state
	for i, points := range t.Points {
		if i >= len(t.Results) || len(points) != len(t.Results[i]) {
			return check.Invalid("the points are not those of the results")
		}
	}
	if err := s.rank(); err != nil {
		return err
	}
	scored, grid := t.Number, s.Heat.state.Grid
	if t.Phase <= Racing {
		scored--
	}
	err := check.First("raceset",
		check.Range("the phase", uint8(t.Phase), 0, uint8(Final)),
		check.Range("the number of races", t.Terms.Races, 1, maxRaces),
		s.Heat.state.validate(),
		check.Range("the number of the race", t.Number, 1, t.Terms.Races),
		check.That(t.Number < t.Terms.Races || t.Phase != Break && t.Phase != Standings, "there is no next race"),
		check.Range("the number of results", len(t.Results), scored, scored),
		check.That(scored == 0 || len(s.standings) == len(grid), "the standings are not of the grid"),
		check.That(t.Phase == Final || !s.due(), "its spare time is over a tick"),
		check.That(!slices.Contains(grid, lobby.NoSeat), "a car has no seat"),
	)
	for _, line := range s.standings {
		err = cmp.Or(err, check.That(slices.Contains(grid, s.seatOf(line.Name)), "the standings have a stranger"))
	}
	for seat, d := range s.drivers() {
		err = cmp.Or(err, check.That(!d.enters() || slices.Contains(grid, seat), "a driver is not on the grid"))
	}
	return err
}
