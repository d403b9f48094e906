// Package follower is a client's copy of a race that runs on a server. It decides what may be shown
// of a prediction: motion at once, and results only when the server has confirmed them.
package follower

import (
	"slices"

	"github.com/racekit-go/racekit/physics"
	"github.com/racekit-go/racekit/race"
)

// Follower holds a race twice: as far as the server has told of it, which is the same bit for bit,
// and a prediction that runs ahead of that. It is not safe for concurrent use.
//
// Call Reset with a state, and Follow with each frame's steps. To predict, call Rewind and then Predict for each tick.
type Follower struct {
	told, predicted *race.Mirror

	// confirmed is the race when it last matched the server's. Every result that is shown comes from here.
	confirmed race.View
	hasState  bool
	matching  bool // the race has matched the server's ever since its latest state
}

// New builds the race of a setup that has its Track.
func New(setup race.Setup, garage race.Garage, rulebook race.Rulebook) (*Follower, error) {
	told, err := race.NewMirror(setup, garage, rulebook)
	if err != nil {
		return nil, err
	}
	predicted, err := race.NewMirror(setup, garage, rulebook)
	if err != nil {
		return nil, err
	}
	f := &Follower{told: told, predicted: predicted}
	told.Race().View(&f.confirmed)
	return f, nil
}

// Known returns the race as the server has told of it. It is for reading.
func (f *Follower) Known() *race.Race { return f.told.Race() }

// Predicted returns the race as it is predicted. It is for reading, and its results are not to be shown.
func (f *Follower) Predicted() *race.Race { return f.predicted.Race() }

// Vehicle returns a car's, as it is predicted, or nil. It is for reading.
func (f *Follower) Vehicle(car int) physics.Vehicle { return f.predicted.Vehicle(car) }

// Reset gives the known race what [race.Race.AppendState] wrote. Unless that is the first state, it appends
// to events the results that were missed: a new order, each car's latest lap, finishes and the end.
func (f *Follower) Reset(state []byte, events []race.Event) ([]race.Event, error) {
	if err := f.told.Load(state); err != nil {
		return events, err
	}
	var now race.View
	f.Known().View(&now)
	if f.hasState {
		events = appendMissed(events, &f.confirmed, &now)
	}
	f.confirmed = now
	f.hasState, f.matching = true, true
	return events, nil
}

// appendMissed appends the results that came between two views of a race.
func appendMissed(events []race.Event, was, now *race.View) []race.Event {
	if !slices.Equal(was.Order, now.Order) {
		events = append(events, race.Event{Kind: race.OrderChanged, Car: race.NoCar, Time: now.Clock})
	}
	for _, number := range now.Order {
		before, car := &was.Cars[number], &now.Cars[number]
		// A restart gives laps back on the grid, and a car that backs over the line and returns has done no new lap.
		if now.Phase >= race.Racing && car.Laps > before.Laps && car.LapStart != before.LapStart {
			events = append(events, race.Event{Kind: race.LapDone, Car: number, Lap: car.Laps, Time: car.LapStart, LapTime: car.LastLap})
		}
		if car.Finished && !before.Finished {
			events = append(events, race.Event{Kind: race.Finished, Car: number, Lap: car.Laps, Time: car.LapStart})
		}
	}
	if now.Phase == race.Over && was.Phase != race.Over {
		events = append(events, race.Event{Kind: race.Ended, Car: race.NoCar, Time: now.Clock})
	}
	return events
}

// Follow is [race.Mirror.Follow] for the known race. After an error and until a reset, it goes on following but gives no events.
func (f *Follower) Follow(steps []byte, events []race.Event) ([]race.Event, error) {
	first := len(events)
	events, err := f.told.Follow(steps, events)
	f.matching = f.matching && err == nil
	if !f.matching {
		return events[:first], err
	}
	f.Known().View(&f.confirmed)
	return events, nil
}

// Rewind takes the prediction back to the known race.
func (f *Follower) Rewind() error { return f.predicted.Copy(f.told) }

// Predict takes one step of the prediction, with an input for one car. Every other holds its last.
//
// It appends the events that it is safe to show early. It leaves out laps, places and finishes, and all
// that rules tell in a step in which a car's race ends or a penalty is given.
func (f *Follower) Predict(car int, in physics.Input, events []race.Event) []race.Event {
	first := len(events)
	events, decided := f.predicted.Predict(car, in, events)
	early := slices.DeleteFunc(events[first:], func(e race.Event) bool {
		return isResult(e.Kind) || e.Kind == race.Ruled && decided
	})
	return events[:first+len(early)]
}

func isResult(kind race.EventKind) bool {
	switch kind {
	case race.LapDone, race.Split, race.Cut, race.Finished, race.OrderChanged, race.Ended:
		return true
	default:
		return false
	}
}

// View fills v with the predicted race. Its order, laps, times, penalties and finishes are the confirmed ones.
func (f *Follower) View(v *race.View) {
	f.Predicted().View(v)
	v.Order = append(v.Order[:0], f.confirmed.Order...)
	if v.Phase == race.Over && f.confirmed.Phase != race.Over {
		v.Phase = race.Racing
	}
	if f.confirmed.TimeLeft == 0 {
		v.TimeLeft = 0
	}
	for number := range v.Cars {
		car, confirmed := &v.Cars[number], &f.confirmed.Cars[number]
		car.Place, car.ClassPlace = confirmed.Place, confirmed.ClassPlace
		car.Laps, car.LapStart = confirmed.Laps, confirmed.LapStart
		car.LastLap, car.BestLap = confirmed.LastLap, confirmed.BestLap
		car.Finished, car.Retired = confirmed.Finished, confirmed.Retired
		car.Penalty, car.Void = confirmed.Penalty, confirmed.Void
		car.Elapsed = confirmed.Elapsed
		if !confirmed.Finished {
			car.Elapsed += v.Clock - f.confirmed.Clock
		}
	}
}
