package weekend

import (
	"cmp"
	"slices"

	"github.com/racekit-go/racekit/internal/check"
	"github.com/racekit-go/racekit/internal/codec"
	"github.com/racekit-go/racekit/lobby"
	"github.com/racekit-go/racekit/race"
	"github.com/racekit-go/racekit/race/rules"
	"github.com/racekit-go/racekit/track"
)

type saved struct {
	State  state
	Heat   []byte
	Timing []byte // only oldweekend.go reads it
}

// AppendBinary implements [lobby.Game].
func (w *Weekend) AppendBinary(b []byte) (_ []byte, err error) {
	all := saved{State: w.state}
	if w.state.Phase != Waiting {
		all.Heat, err = w.Heat.AppendBinary(nil)
	}
	if err != nil {
		return b, err
	}
	return codec.Append(b, &all)
}

// UnmarshalBinary implements [lobby.Game].
func (w *Weekend) UnmarshalBinary(data []byte) error {
	var all saved
	if err := codec.Decode(data, &all); err != nil {
		return err
	}
	next := &Weekend{config: w.config, circuits: w.circuits}
	next.Seat(nil, w.config.Authority)
	if all.State.Phase != Waiting {
		if err := next.restore(&all); err != nil {
			return err
		}
	}
	*w = *next
	return nil
}

func (w *Weekend) restore(all *saved) error {
	w.state = all.State
	if err := codec.Corrupt(w.state.validate()); err != nil {
		return err
	}
	if err := w.resume(all.Heat); err != nil {
		return err
	}
	return w.upgrade(all.Timing)
}

// resume continues the saved race. If its circuit, vehicles or rules are no longer to be had, the
// sessions that are over keep their results, and one that was under way starts again on today's circuit.
func (w *Weekend) resume(heat []byte) error {
	s := &w.state
	parts := func() (race.Parts, error) {
		if err := w.loadTrack(); err != nil {
			return race.Parts{}, err
		}
		return w.parts(s.Field)
	}
	var startAgain func() error
	if s.Phase < Break {
		startAgain = w.beginOnTodaysTrack
	}
	if err := w.Resume(heat, parts, startAgain); err != nil {
		return err
	}
	w.AllowAmendments()
	switch {
	case w.Race() != nil:
		return codec.Corrupt(w.checkRace())
	case s.Phase == Break && !w.inLastSession():
		return w.loadTodaysTrack()
	}
	return nil
}

func (w *Weekend) loadTodaysTrack() error {
	w.state.Pit = track.Pit{}
	return w.loadTrack()
}

func (w *Weekend) beginOnTodaysTrack() error {
	if err := w.loadTodaysTrack(); err != nil {
		return err
	}
	return w.begin()
}

// checkRace refuses a race that is not of the weekend's cars.
func (w *Weekend) checkRace() error {
	s, r := &w.state, w.Race()
	if find[rules.Stewards](r) == nil {
		return check.Invalid("the weekend's race has no stewards")
	}
	raced := slices.EqualFunc(r.Setup().Entrants, s.Field, func(e race.Entrant, index int) bool { return e.Name == s.Cars[index].Name })
	return check.That(raced, "the race is of other cars")
}

// validate refuses whatever could make the weekend misbehave.
func (s *state) validate() error {
	done := s.Number
	if s.Phase >= Break {
		done++
	}
	err := cmp.Or(
		validateSessions(s.Sessions),
		check.Range("the phase", uint8(s.Phase), 0, uint8(Over)),
		check.Range("the session", s.Number, 0, len(s.Sessions)-1),
		check.That(len(s.Results) == done, "the results are not of the sessions so far"),
		check.Range("the number of final points", s.FinalPoints, 0, len(s.Points)),
	)
	for _, who := range s.Seats {
		err = cmp.Or(err, check.Range("a seat's car", who.Car, none, len(s.Cars)-1))
	}
	for _, c := range s.Cars {
		err = cmp.Or(err, check.Range("a car's seat", c.Seat, 0, len(s.Seats)-1), check.Range("a car's next driver", c.Relief, lobby.NoSeat, len(s.Seats)-1))
		err = cmp.Or(err, check.Range("a grid penalty", max(c.GridPenalty, c.NextGridPenalty), 0, MaxCars))
	}
	for _, index := range s.Field {
		err = cmp.Or(err, check.Range("a car in the race", index, 0, len(s.Cars)-1))
	}
	for _, result := range s.Results {
		for _, line := range result.Lines {
			err = cmp.Or(err, check.That(slices.ContainsFunc(s.Cars, func(c car) bool { return c.Name == line.Name }), "a result is of no car"))
		}
	}
	return check.First("weekend", err)
}
