package rules

import (
	"math"
	"slices"
	"time"

	"github.com/racekit-go/racekit/internal/check"
	"github.com/racekit-go/racekit/internal/version"
	"github.com/racekit-go/racekit/race"
)

// Eliminated is the name of the event for a car that [NewElimination] retires.
const Eliminated = "eliminated"

// elimination's setting is the time between eliminations.
type elimination struct {
	Base[time.Duration, eliminationState]
}

type eliminationState struct {
	Racing, Won bool          // the green has been shown, and a car has finished
	Due         time.Duration // the race time at which this round ends, if rounds are timed
	Laps        int           // whose rounds have ended, if rounds go by laps
}

// NewElimination returns a rule that retires the last car at intervals, and gives the flag to the car that is left.
// With an interval of zero it retires a car for each lap, as soon as every other car has completed that lap.
//
// The results are in the order of elimination. If a car goes the race's distance first, the rest race on to the flag.
// Time under a full-course yellow or a red flag does not count towards an interval. The rule's kind is "elimination".
func NewElimination(every time.Duration) Based {
	e := &elimination{}
	e.Kind, e.Settings = "elimination", every
	return e
}

// Start implements [race.Rule].
func (e *elimination) Start(*race.Tower) error {
	e.State = eliminationState{}
	return check.First("rules: Elimination", check.Range("the time between eliminations", e.Settings, 0, race.MaxDuration))
}

// Before implements [race.Rule]. It notes where the race begins, as a restarted one has time and laps behind it.
func (e *elimination) Before(t *race.Tower) {
	if e.State.Racing {
		return
	}
	e.State.Racing, e.State.Due = true, t.Clock()+e.Settings
	if _, lastButOne, running := backOfField(t, race.Car.Distance); running > 1 {
		e.State.Laps = lapsAtGreen(lastButOne)
	}
}

// After implements [race.Rule].
func (e *elimination) After(t *race.Tower) {
	if e.Settings > 0 && clocksAreStopped(t) {
		e.State.Due += t.Tick().Duration() - (t.Tick() - 1).Duration()
	}
	last, lastButOne, running := backOfField(t, race.Car.Distance)
	switch {
	case e.State.Won:
	case running == 1 && len(t.Cars()) > 1:
		e.noteWinner(t)
		if !e.State.Won {
			last.Finish()
		}
	case running > 1 && e.roundIsOver(t, lastButOne):
		e.beginRound()
		e.noteWinner(t)
		if e.State.Won {
			return
		}
		last, lastButOne, _ = backOfField(t, distanceLessPenalty)
		last.Eliminate()
		t.Tell(last.Number(), Eliminated, "")
		if running == 2 {
			lastButOne.Finish()
		}
	}
}

// roundIsOver reports whether an elimination is due.
func (e *elimination) roundIsOver(t *race.Tower, lastButOne race.Car) bool {
	if e.Settings == 0 {
		return lastButOne.Distance() >= float64(float64(e.State.Laps+1)*t.Track().Length())
	}
	return e.Settings > 0 && t.Clock() >= e.State.Due
}

func (e *elimination) beginRound() {
	if e.Settings == 0 {
		e.State.Laps++
	} else {
		e.State.Due += e.Settings
	}
}

// noteWinner records whether a car has finished.
func (e *elimination) noteWinner(t *race.Tower) {
	e.State.Won = slices.ContainsFunc(t.Cars(), func(car race.Car) bool { return car.View().Finished })
}

// distanceLessPenalty returns where a car would be if it had stood still for its time penalty, so that no cut saves it.
func distanceLessPenalty(car race.Car) float64 {
	view := car.View()
	if !version.SwitchesOf(car.Config().Version).CutsCost || view.Elapsed <= 0 {
		return view.Distance
	}
	return view.Distance - math.Abs(view.Distance)*view.Penalty.Seconds()/view.Elapsed.Seconds()
}

// backOfField returns the last two of the cars that are running. The live order has a
// margin, so they are found by a distance. A tie goes against the back of the grid.
func backOfField(t *race.Tower, distance func(race.Car) float64) (last, lastButOne race.Car, running int) {
	for _, car := range t.Cars() {
		if !car.Running() {
			continue
		}
		running++
		switch {
		case running == 1 || distance(car) <= distance(last):
			last, lastButOne = car, last
		case running == 2 || distance(car) <= distance(lastButOne):
			lastButOne = car
		}
	}
	return last, lastButOne, running
}
