package race

import (
	"slices"
	"time"

	"github.com/racekit-go/racekit/race/internal/progress"
	"github.com/racekit-go/racekit/scoring"
	"github.com/racekit-go/racekit/scoring/timing"
)

// Results returns how every car did, winner first. Before the race is over, they are as if it ended now.
//
// Cars are placed by distance covered and then by time, but see [Car.Eliminate] and the config's ByBestLap. An unfinished
// car's time is that of the end, plus the distance it had left at the reference pace. Then penalties are applied: for cuts, and from the rules.
// Once its race is over, a car that never left the grid is DidNotStart, and one that did very little is NotClassified.
func (r *Race) Results() []scoring.Result {
	return r.sheet.Results(r.sheet.Config.Order, r.clock(), r.state.Phase == Over)
}

// Penalties returns those that [Race.Results] applies, by name: for cuts, and from the rules. A car may have two.
func (r *Race) Penalties() []scoring.Penalty { return r.sheet.Penalties() }

// Standings returns a timing tower: the classification in an order, with each car's status and gaps. In the order
// that the config calls for, it is that of [Race.Results]. It has no best sectors, and nothing about pit stops.
func (r *Race) Standings(order timing.Order) []timing.Standing {
	return r.sheet.Standings(order, r.clock(), r.state.Phase == Over)
}

// LapTimes returns a copy of the time of each lap that a car has completed. The
// first runs from the green. A restarted race has those since its formation lap.
func (r *Race) LapTimes(car int) ([]time.Duration, error) {
	c, err := r.car(car)
	if err != nil {
		return nil, err
	}
	times := make([]time.Duration, len(c.Timed))
	for i, lap := range c.Timed {
		times[i] = lap.Time
	}
	return times, nil
}

// Splits returns the time from the start of a car's lap to each split that it has passed: on the
// lap that it is on or, once it has finished, on its last.
func (r *Race) Splits(car int) ([]time.Duration, error) {
	c, err := r.car(car)
	if err != nil {
		return nil, err
	}
	return slices.Clone(c.Splits), nil
}

// isOver reports whether the race has nothing more to wait for.
func (r *Race) isOver() bool {
	var running, people, peopleRunning bool
	for _, c := range r.cars {
		running = running || c.Running()
		if c.Awaited && !c.Retired {
			people = true
			peopleRunning = peopleRunning || !c.Finished || r.clock() < r.sheet.HomeAt(&c.Car)
		}
	}
	deadline := r.sheet.Deadline()
	return !running && len(r.sheet.State.Held) == 0 || people && !peopleRunning && r.config.Interval == 0 || r.clock() >= deadline && r.proxies.heardUntil() >= deadline
}

// conclude makes the results final.
func (r *Race) conclude(events []Event) []Event {
	s := &r.state
	if s.Phase < Racing { // so that the clock has not started
		s.Green = s.Tick
	}
	first := len(events)
	for _, c := range r.cars {
		events = r.marshals.settle(c, events)
	}
	events = r.appendProgress(events, r.sheet.WaveFlag(r.clock(), r.clock()))
	if s.Ending {
		events = r.cutShort(events)
	}
	if r.tower != nil && (s.Ending || r.switches.RulesConclude) {
		events = r.tower.consult(callConclude, events, first)
	}
	s.Phase = Over
	r.sheet.SortOrder()
	return append(events, Event{Kind: Ended, Car: NoCar, Time: r.clock()})
}

// appendProgress passes on the sheet's events as the race's.
func (r *Race) appendProgress(events []Event, news []progress.Event) []Event {
	kinds := [...]EventKind{progress.Split: Split, progress.LapDone: LapDone, progress.Finished: Finished, progress.OrderChanged: OrderChanged}
	for _, e := range news {
		switch e.Kind {
		case progress.Finished:
			r.cars[e.Car].stopMarshalling()
		case progress.LapDone: // a cut just before the line is a flying start to the next lap
			c := r.cars[e.Car]
			c.Void = c.Running() && c.limits.Carries(r.state.Tick)
		}
		events = append(events, Event{Kind: kinds[e.Kind], Car: e.Car, Time: e.Time, Lap: e.Lap, LapTime: e.LapTime, Split: e.Split, Void: e.Void})
	}
	return events
}
