package weekend

import (
	"fmt"
	"slices"

	"github.com/racekit-go/racekit/race"
	"github.com/racekit-go/racekit/race/rules"
	"github.com/racekit-go/racekit/resume"
	"github.com/racekit-go/racekit/sim"
)

// stop shows the red flag. The cars stand where they are until the restart.
func (w *Weekend) stop() error {
	s := &w.state
	if s.Phase != OnTrack || w.session().Kind != Race || w.Race().Phase() != race.Racing || s.Flagged || s.Hurried {
		return fmt.Errorf("weekend: a red flag is for a race, between the green and the chequered flag: %w", sim.ErrPhase)
	}
	if _, err := w.partsAgain(); err != nil {
		return fmt.Errorf("weekend: the race could not be restarted: %w", err)
	}
	if err := w.Race().Command(stewards, race.NoCar, rules.Red.String()); err != nil {
		return err
	}
	s.Repeat = 0
	w.enter(Stopped, w.config.Stoppage)
	return nil
}

// holdStopped ends a stopped race before it can end by itself, which would classify the cars by where they stand.
// That is when a car has rolled over the finish line, or the clock is about to reach the time limit. The race can still be restarted.
func (w *Weekend) holdStopped(events []race.Event) {
	r := w.Race()
	r.View(&w.view)
	finished := slices.ContainsFunc(events, func(e race.Event) bool { return e.Kind == race.Finished })
	if finished || w.view.Clock+2*sim.TickTime >= r.Config().TimeLimit {
		_ = r.End() // refused once the race is over
	}
}

// restart resumes a stopped race from its last record, or from its start if no lap was completed.
func (w *Weekend) restart() error {
	s, stopped := &w.state, w.Race()
	parts, err := w.partsAgain()
	if err != nil {
		return err
	}
	var r *race.Race
	if s.Record == nil {
		r, err = w.raceFromStart(parts, stopped.Config())
	} else {
		r, err = w.raceFromRecord(parts, stopped.Config())
	}
	if err != nil {
		return err
	}
	for number, e := range r.Setup().Entrants {
		s.Field[number] = w.carNamed(e.Name)
	}
	return w.run(r)
}

func (w *Weekend) raceFromStart(parts race.Parts, config race.Config) (*race.Race, error) {
	r, err := w.newRace(parts, config)
	if err != nil {
		return nil, err
	}
	return r, rules.Carry(w.Race(), r)
}

func (w *Weekend) raceFromRecord(parts race.Parts, config race.Config) (*race.Race, error) {
	var record resume.Record
	if err := record.UnmarshalBinary(w.state.Record); err != nil {
		return nil, err
	}
	restart, err := resume.NewRestart(&record, config, w.track, parts.Entries)
	if err != nil {
		return nil, err
	}
	restart.Rules = parts.Rules
	restart.KeepReplay = w.state.Recorded
	restart.PaceSpeed = paceSpeed
	restart.Stopped = w.Race()
	for _, name := range restart.Missing() { // the heat covers for whoever is away
		_ = restart.Arrive(name) // it is in the race
	}
	r, err := restart.Start()
	if err != nil {
		return nil, err
	}
	return r, r.FallBackOn(w.Race())
}
