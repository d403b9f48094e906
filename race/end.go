package race

import (
	"fmt"
	"slices"

	"github.com/racekit-go/racekit/internal/check"
	"github.com/racekit-go/racekit/race/internal/progress"
	"github.com/racekit-go/racekit/sim"
)

// This file is how race control ends a race early, and amends its results afterwards.

// End cuts the race short at its next step. It is then classified as it stood when the field last
// completed the leader's lap, with every penalty. If the field has completed no lap, no car is classified.
//
// That step has a [Finished] event for each car that it gives the flag.
func (r *Race) End() error {
	if r.state.Phase == Over {
		return fmt.Errorf("race: ending a race that is over: %w", sim.ErrPhase)
	}
	r.note(command{Kind: endCommand, Car: NoCar})
	r.state.Ending = true
	return nil
}

// cutShort carries out [Race.End].
func (r *Race) cutShort(events []Event) []Event {
	hadFinished := make([]bool, len(r.cars))
	for number, c := range r.cars {
		hadFinished[number] = c.Finished
	}
	r.sheet.CutShort()
	r.sheet.SortOrder()
	for _, number := range r.sheet.State.Order {
		if c := r.cars[number]; c.Finished && !hadFinished[number] {
			c.stopMarshalling()
			events = append(events, Event{Kind: Finished, Car: number, Lap: c.Laps(), Time: c.LapStart})
		}
	}
	return events
}

// concluder is a [Rule] that has a last word, as its race ends.
type concluder interface{ Conclude(*Tower) }

func callConclude(rule Rule, t *Tower) error {
	if c, ok := rule.(concluder); ok {
		c.Conclude(t)
	}
	return nil
}

// FallBackOn gives a restarted race, on its grid, the laps and times that [Race.End] would leave the stopped race with.
// If the restarted race is ended before its field has raced a lap, those stand. The two must have the same cars, by name.
func (r *Race) FallBackOn(stopped *Race) error {
	if err := check.First("race", check.That(stopped != nil, "the stopped Race is nil")); err != nil {
		return err
	}
	were := stopped.sheet.Countback(stopped.state.Phase == Over)
	outcomes := make([]progress.Outcome, len(r.cars))
	for number, c := range r.cars {
		was := slices.IndexFunc(were, func(other *progress.Car) bool { return other.Name == c.Name })
		if was < 0 {
			return mismatch("%q was not in the stopped race", c.Name)
		}
		outcomes[number] = were[was].Outcome()
	}
	return r.setFallback(outcomes)
}

func (r *Race) setFallback(outcomes []progress.Outcome) error {
	if r.state.Phase != Countdown || r.state.PaceSpeed == 0 {
		return fmt.Errorf("race: only a restarted race on its grid can fall back on another: %w", sim.ErrPhase)
	}
	if err := check.First("race", r.sheet.ValidateFallback(outcomes)); err != nil {
		return err
	}
	r.note(command{Kind: fallBackCommand, Car: NoCar, Fallback: outcomes})
	r.sheet.State.Fallback = outcomes
	for number, o := range outcomes {
		r.cars[number].LeftGrid = o.LeftGrid
	}
	return nil
}

// Amend is the server's [Race.Command] for a race that is over, such as a late penalty. It appends what the rule tells to events.
// It is recorded, so take the replay, or the last piece, after the last amendment.
func (r *Race) Amend(kind, data string, events []Event) ([]Event, error) {
	switch {
	case r.err != nil:
		return events, r.err
	case r.state.Phase != Over:
		return events, fmt.Errorf("race: amending a race that is not over: %w", sim.ErrPhase)
	}
	if err := r.instruct(command{Kind: amendCommand, Car: NoCar, Rule: kind, Data: data}); err != nil {
		return events, err
	}
	return r.tower.publish(events), nil
}

// VoidLap deletes the time of one of the car's laps, counted from 1, or with void false gives it back. The lap still counts
// as driven. The error is for a rule's Command to return: the lap has no time in this race, or is as asked already.
func (c Car) VoidLap(lap int, void bool) error {
	if !c.allows() {
		return nil
	}
	return c.race.sheet.VoidLap(&c.car.Car, lap, void)
}
