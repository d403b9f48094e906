// Package racetest checks that a studio's own Vehicle, Driver or Rule is fit for
// checkpoints, prediction and replays.
package racetest

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/racekit-go/racekit/internal/check"
	"github.com/racekit-go/racekit/physics"
	"github.com/racekit-go/racekit/race"
	"github.com/racekit-go/racekit/sim"
	"github.com/racekit-go/racekit/track"
)

// overrun is how many ticks the second race runs on before it is rewound.
const overrun = 3

// Trial is a race to check.
type Trial struct {
	Config race.Config
	Track  *track.Track
	// Entries returns new vehicles and drivers at each call.
	Entries func() []race.Entry
	// Input, if it is set, gives the controls of each Human entry, to try what no driver does.
	Input func(tick sim.Tick, car int) physics.Input
	Ticks sim.Tick // or 0 for the whole race
	// Rules, if it is set, returns new rules at each call.
	Rules func() []race.Rule
	// Commands, if it is set, gives a race those that come before a tick. It is called
	// several times for each tick, and must give the same every time.
	Commands func(tick sim.Tick, r *race.Race)
}

// Sync runs a trial. A second race, from another call of
// Entries, is rewound to the first's saved state before every tick and takes that tick again.
//
// The two differ if a vehicle, a driver or a rule keeps state that it does not save, or reads
// anything from outside the race. The error then names the first tick and the car,
// and matches [sim.ErrDiverged]. To check other CPUs too, compare the hash between them.
func Sync(t Trial) (sim.Hash, error) {
	if t.Entries == nil {
		return 0, fmt.Errorf("racetest: %w: Entries is nil", sim.ErrInvalid)
	}
	straight, rewound := t.Entries(), t.Entries()
	if t.Rules == nil {
		t.Rules = func() []race.Rule { return nil }
	}
	first, err := race.Parts{Track: t.Track, Entries: straight, Rules: t.Rules()}.New(t.Config)
	second, secondErr := race.Parts{Track: t.Track, Entries: rewound, Rules: t.Rules()}.New(t.Config)
	if err := errors.Join(err, secondErr); err != nil {
		return 0, err
	}
	p := pair{trial: t, first: first, second: second, straight: straight, rewound: rewound}
	for tick := sim.Tick(1); (t.Ticks == 0 || tick <= t.Ticks) && first.Phase() != race.Over; tick++ {
		if err := p.runTick(tick); err != nil {
			return 0, err
		}
	}
	return first.Hash(), nil
}

// pair is a trial's two races, with their entries.
type pair struct {
	trial             Trial
	first, second     *race.Race
	straight, rewound []race.Entry // of the first race, and of the second
	saved             []byte
}

// runTick has both races take a tick. Its commands are tried apart from its step, since a race can be saved between the two.
func (p *pair) runTick(tick sim.Tick) error {
	for car := 0; car < len(p.straight) && p.trial.Input != nil; car++ {
		if p.straight[car].Human {
			if err := p.first.SetInput(car, p.trial.Input(tick, car)); err != nil {
				return err
			}
		}
	}
	if p.trial.Commands != nil {
		if err := p.rewindAndCompare(tick, func(r *race.Race) []race.Event {
			p.trial.Commands(tick, r)
			return nil
		}); err != nil {
			return err
		}
	}
	return p.rewindAndCompare(tick, func(r *race.Race) []race.Event { return r.Step(nil) })
}

// rewindAndCompare rewinds the second race to the first, does the same to both, and compares them. The second then runs on.
func (p *pair) rewindAndCompare(tick sim.Tick, do func(*race.Race) []race.Event) (err error) {
	p.saved, err = p.first.AppendBinary(p.saved[:0])
	if err == nil {
		err = p.second.UnmarshalBinary(p.saved)
	}
	if err != nil {
		return fmt.Errorf("racetest: before tick %d: %w", tick, err)
	}
	told, retold := do(p.first), do(p.second)
	if err := cmp.Or(p.first.Err(), p.second.Err()); err != nil {
		return err
	}
	if part := p.difference(told, retold); part != "" {
		if _, err := p.first.AppendBinary(p.saved[:0]); err != nil {
			return fmt.Errorf("racetest: at tick %d: %w", tick, err)
		}
		return fmt.Errorf("racetest: %w: the first tick that differs is %d, in %s", sim.ErrDiverged, tick, part)
	}
	for range overrun {
		if p.trial.Commands != nil {
			p.trial.Commands(p.second.Tick()+1, p.second)
		}
		p.second.Step(nil)
	}
	return nil
}

// difference names the first part in which the races differ, if there is one.
func (p *pair) difference(told, retold []race.Event) string {
	rules := p.first.Rules()
	for i, rule := range rules {
		if !sameState(rule, p.second.Rules()[i]) {
			return fmt.Sprintf("the rule %q", rule.Model().Kind)
		}
	}
	for car, a := range p.straight {
		if part := difference(a, p.rewound[car]); part != "" {
			return fmt.Sprintf("the %s of car %d", part, car)
		}
	}
	if len(rules) > 0 && (p.first.Hash() != p.second.Hash() || !slices.Equal(told, retold)) {
		return "what a rule did or told"
	}
	return ""
}

func difference(a, b race.Entry) string {
	switch {
	case a.Driver != nil && !sameState(a.Driver, b.Driver):
		return "Driver"
	case !sameState(a.Vehicle, b.Vehicle) || !sameMotion(a.Vehicle, b.Vehicle):
		return "Vehicle, or what its Driver or a rule did to it,"
	}
	return ""
}

func sameMotion(a, b physics.Vehicle) bool { return *a.Body() == *b.Body() && a.Gauges() == b.Gauges() }

func sameState(a, b sim.Stateful) bool {
	var same bool
	panicked := check.Try(func() {
		first, err := a.AppendBinary(nil)
		second, secondErr := b.AppendBinary(nil)
		same = err == nil && secondErr == nil && bytes.Equal(first, second)
	})
	return same && panicked == nil
}
