package weekend

import (
	"cmp"
	"slices"
	"time"

	"github.com/racekit-go/racekit/lobby"
	"github.com/racekit-go/racekit/race"
)

const (
	paceSpeed = 25 // m/s behind the pace car
	// A slow lap takes slowSpeed, in m/s, and slowStop for a pit stop or a spin.
	slowSpeed, slowStop = 15, time.Minute
)

func (w *Weekend) session() Session { return w.state.Sessions[w.state.Number] }

func (w *Weekend) raceConfig() race.Config {
	config, session := w.config.Race, w.session()
	slowLap := min(time.Duration(w.track.Length()/slowSpeed)*time.Second+slowStop, time.Hour/2)
	config.Laps, config.Duration = session.Laps, session.Duration
	config.ByBestLap = session.Kind != Race
	config.FlagAll = true
	config.Ghosts = config.Ghosts || session.Ghosts
	config.FinishWindow = cmp.Or(config.FinishWindow, slowLap)
	config.TimeLimit = min(session.Duration+time.Duration(session.Laps+1)*slowLap, race.MaxDuration)
	if session.Kind == Race { // which may have spent any time behind a yellow flag
		config.TimeLimit = min(2*config.TimeLimit, race.MaxDuration)
	}
	return config
}

func (w *Weekend) carNamed(name string) int {
	return slices.IndexFunc(w.state.Cars, func(c car) bool { return c.Name == name })
}

// begin puts the cars on the grid of the current session.
func (w *Weekend) begin() error {
	s := &w.state
	s.Field = w.grid()
	s.Record, s.Rulings = nil, nil
	for number, index := range s.Field {
		s.Cars[index].Grid = number + 1
		s.Cars[index].Sectors = sectorTimes{}
	}
	parts, err := w.parts(s.Field)
	if err != nil {
		return err
	}
	r, err := w.newRace(parts, w.raceConfig())
	if err != nil {
		return err
	}
	return w.run(r)
}

// newRace builds the session's race from its start.
func (w *Weekend) newRace(parts race.Parts, config race.Config) (*race.Race, error) {
	r, err := parts.New(config)
	if err == nil && w.state.Recorded {
		err = r.Record()
	}
	if err == nil && w.session().Rolling {
		err = r.Restart(race.Restart{Laps: slices.Repeat([]int{-1}, len(parts.Entries)), PaceSpeed: paceSpeed})
	}
	return r, err
}

// run puts on a race of the state's Field, and waits for every car in it.
func (w *Weekend) run(r *race.Race) error {
	s := &w.state
	seats := make([]int, len(s.Field))
	for number, index := range s.Field {
		c := &s.Cars[index]
		if c.Relief != lobby.NoSeat {
			c.Seat, c.Relief = c.Relief, lobby.NoSeat
		}
		seats[number] = c.Seat
		c.Sectors.Splits = nil // of a lap that a red flag interrupted
		c.Trail, c.Called = nil, false
	}
	s.Flagged = false
	w.events = w.events[:0]
	w.enter(OnTrack, 0)
	if err := w.Run(r, seats); err != nil {
		return err
	}
	w.awaitAll()
	return nil
}

// awaitAll has the race wait for every car. The heat would not wait for that of a player who has left.
func (w *Weekend) awaitAll() {
	if r := w.Race(); r != nil && r.Phase() != race.Over {
		for number := range w.state.Field {
			_ = r.SetAwaited(number, true) // the car exists
		}
	}
}

// close gives a session whose race is over its result, which takes rulings until the break ends.
func (w *Weekend) close() {
	s := &w.state
	s.Provisional, s.FinalPoints = true, len(s.Points)
	s.Record = nil
	for i := range s.Cars {
		s.Cars[i].Trail = nil
	}
	w.classify()
	switch {
	case !w.inLastSession():
		w.enter(Break, w.config.Break)
	case w.config.Review > 0:
		w.enter(Break, w.config.Review)
	default:
		w.finish()
	}
}

// classify adds the current session's result and points to those of the sessions before it.
func (w *Weekend) classify() {
	result := w.result()
	w.state.Results = append(w.state.Results, result)
	if result.Kind == Race {
		w.score(result)
	}
}

func (w *Weekend) inLastSession() bool { return w.state.Number == len(w.state.Sessions)-1 }

// finish makes the latest result final, and ends the weekend.
func (w *Weekend) finish() {
	w.state.Provisional, w.state.Rulings = false, nil
	w.enter(Over, 0)
}

// beginNext makes the latest result final, and begins the session after it.
func (w *Weekend) beginNext() error {
	s := &w.state
	s.Provisional = false
	s.Number++
	for i := range s.Cars {
		c := &s.Cars[i]
		c.GridPenalty = 0
		if w.session().Kind == Race {
			c.GridPenalty, c.NextGridPenalty = c.NextGridPenalty, 0
		}
	}
	return w.begin()
}

// next moves on from the phase that the weekend is in. A race that is still on ends at its next step.
func (w *Weekend) next() error {
	s := &w.state
	switch {
	case s.Phase == Stopped && !s.Ending:
		return w.restart()
	case s.Phase == Break && w.inLastSession():
		w.finish()
		return nil
	case s.Phase == Break:
		return w.beginNext()
	case w.Race().Phase() == race.Over:
		w.close()
		return nil
	case w.inOldSession():
		w.endOldSession()
		return nil
	}
	return w.Race().End()
}
