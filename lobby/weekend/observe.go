package weekend

import (
	"slices"

	"github.com/racekit-go/racekit/race"
	"github.com/racekit-go/racekit/race/rules"
)

// A session lists mostWarnings rulings of any kind, and after those no warnings.
const mostWarnings, mostRulings = 5000, 50_000

// visit returns what a car of the race has done in the pit lane, if there is one.
func (w *Weekend) visit(number int) rules.Visit {
	if pits := find[rules.Pits](w.Race()); pits != nil {
		return pits.Visit(number)
	}
	return rules.Visit{}
}

// find returns a race's rule of a type, or nil.
func find[R race.Rule](r *race.Race) (found R) {
	for _, rule := range r.Rules() {
		if rule, ok := rule.(R); ok {
			return rule
		}
	}
	return found
}

// observe gives the events of one step to the sector times, the list of rulings and the record for a restart.
func (w *Weekend) observe(events []race.Event) error {
	s := &w.state
	if len(events) == 0 || s.Phase != OnTrack && s.Phase != Stopped {
		return nil
	}
	for i := range events {
		e := &events[i]
		w.noteRuling(e)
		if s.Phase == OnTrack && e.Car != race.NoCar {
			if err := w.followCar(e); err != nil {
				return err
			}
		}
	}
	if s.Phase == Stopped || w.session().Kind != Race || w.Race().Phase() == race.Over {
		return nil
	}
	record, err := w.recorder.Observe(w.Race(), events)
	if err == nil && record != nil && !resuming(events) {
		s.Record, err = record.AppendBinary(s.Record[:0])
	}
	return err
}

// sample does what is due a few times a second while the cars are racing.
func (w *Weekend) sample() error {
	if r := w.Race(); w.state.Phase != OnTrack || r.Phase() != race.Racing || r.Tick()%sampleTicks != 0 {
		return nil
	}
	if w.session().Kind == Race {
		w.markCars()
	}
	return w.callIn()
}

// resuming reports whether a step ended a formation lap, whose record would hold the gaps of the queue and not of the race.
func resuming(events []race.Event) bool {
	return slices.ContainsFunc(events, func(e race.Event) bool { return e.Kind == race.Green })
}

// followCar acts on an event of one car.
func (w *Weekend) followCar(e *race.Event) error {
	s := &w.state
	sectors := &s.Cars[s.Field[e.Car]].Sectors
	switch {
	case e.Kind == race.Split:
		sectors.Splits = append(sectors.Splits, e.LapTime)
	case e.Kind == race.LapDone:
		lapTime := e.LapTime
		if w.session().Kind != Race && e.Lap == 1 { // an out lap
			lapTime = 0
		}
		sectors.endLap(e.Lap, lapTime, e.Void)
	case e.Kind == race.Finished && w.session().Kind == Race:
		s.Flagged = true
	case e.Kind == race.Ruled && e.Name == rules.PitStop:
		s.Cars[s.Field[e.Car]].Called = false
		return w.relieve(e.Car)
	}
	return nil
}

func (w *Weekend) noteRuling(e *race.Event) {
	s := &w.state
	isRuling := e.Name == rules.Penalized || e.Name == rules.Pardoned || e.Name == rules.Served ||
		e.Name == rules.Flagged && e.Car == race.NoCar || e.Name == rules.Warned && len(s.Rulings) < mostWarnings
	if e.Kind != race.Ruled || !isRuling || len(s.Rulings) >= mostRulings {
		return
	}
	ruling := Ruling{At: e.Time, Kind: e.Name, What: e.Data}
	if e.Car != race.NoCar {
		ruling.Car = s.Cars[s.Field[e.Car]].Name
	}
	s.Rulings = append(s.Rulings, ruling)
	w.tower.json = nil
}
