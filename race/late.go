package race

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/racekit-go/racekit/internal/check"
	"github.com/racekit-go/racekit/sim"
)

// Welcomer is a [Rule] that can take a car that is entered late.
type Welcomer interface {
	// Welcome is called once the new car is the last of the tower's.
	Welcome(*Tower)
}

// Enter adds a car to a race that has begun, as for a practice session. It stands on its grid slot
// as a ghost, and its first lap has no time. Every rule must be a [Welcomer].
// It is recorded, and a [Mirror] needs the new [Setup].
func (r *Race) Enter(entry Entry) error {
	if r.state.Phase == Over || r.state.Phase == Formation || r.state.PaceSpeed > 0 && r.state.Phase == Countdown {
		return fmt.Errorf("race: entering a car after the end, or before a formation lap is over: %w", sim.ErrPhase)
	}
	unwelcome := slices.ContainsFunc(r.rules, func(rule Rule) bool {
		_, ok := rule.(Welcomer)
		return !ok
	})
	if err := cmp.Or(
		validateEntries(append(entriesOf(r.cars), entry), r.track.GridSize()),
		check.First("race", check.That(!unwelcome && r.config.Interval == 0 && !r.referee.Watching(), "its rules, its Interval or its owners' cars allow no late entry")),
	); err != nil {
		return err
	}
	if err := r.enter(entry); err != nil {
		return err
	}
	c := r.cars[len(r.cars)-1]
	c.LapStart, c.Untimed = r.clock(), 1
	r.marshals.rejoin(c)
	r.traffic, r.feed = newTraffic(r.cars), nil
	r.note(command{Kind: enterCommand, Car: c.Number})
	if r.recording != nil {
		r.recording.Drivers = append(r.recording.Drivers, entry.Driver != nil)
	}
	if r.rules != nil {
		r.tower = newTower(r)
	}
	for i := 0; i < len(r.rules) && r.err == nil; i++ {
		if err := r.tower.call(i, welcome); err != nil {
			r.tower.stop(i, err)
		}
	}
	return r.err
}

func welcome(rule Rule, t *Tower) error {
	rule.(Welcomer).Welcome(t)
	return nil
}
