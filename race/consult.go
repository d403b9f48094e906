package race

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/racekit-go/racekit/internal/check"
	"github.com/racekit-go/racekit/sim"
)

// This file is how a race calls its rules. They are consulted through its tower, which is nil if it has none.

// adopt starts the rules of a new race.
func (r *Race) adopt(rules []Rule) error {
	if len(rules) == 0 {
		return nil
	}
	if err := check.First("race",
		check.Range("the number of Rules", len(rules), 0, maxRules),
		check.That(!slices.Contains(rules, nil), "a Rule is nil"),
		check.That(r.switches.Plugins, "Rules need a Version of 2 or later"),
	); err != nil {
		return err
	}
	r.rules, r.tower = slices.Clone(rules), newTower(r)
	r.state.Told = make([]Event, 0, 2*len(r.cars))
	err := check.Try(func() {
		for _, rule := range rules {
			r.setup.Rules = append(r.setup.Rules, rule.Model())
		}
	})
	if err != nil {
		return fmt.Errorf("race: %w: %w", ErrRule, err)
	}
	for i, rule := range rules {
		if !r.setup.Rules[i].Secret {
			r.public = append(r.public, rule)
		}
	}
	for i := range rules {
		if err := r.tower.call(i, func(rule Rule, t *Tower) error { return cmp.Or(rule.Start(t), t.trySaving(rule)) }); err != nil {
			return fmt.Errorf("race: starting rule %d: %w", i, err)
		}
	}
	return r.setup.Validate()
}

// undo puts back what a rule can change, as it was when the race was last saved.
func (t *Tower) undo() error {
	saved := &t.race.saved
	err := saved.restorePlugins(t.race, false)
	saved.copyTo(t.race)
	return err
}

// stop ends the race for a rule's failure.
func (t *Tower) stop(rule int, failure error) {
	r := t.race
	r.err = fmt.Errorf("race: rule %q at tick %d: %w", r.setup.Rules[rule].Kind, r.state.Tick, failure)
	r.state.Phase = Over
}

func callBefore(rule Rule, t *Tower) error {
	rule.Before(t)
	return nil
}

func callAfter(rule Rule, t *Tower) error {
	rule.After(t)
	return nil
}

// consult calls each rule that is not secret, in turn. Events from first on are those of this step.
func (t *Tower) consult(call func(Rule, *Tower) error, events []Event, first int) []Event {
	r := t.race
	for i := 0; i < len(r.rules) && r.err == nil; i++ {
		if !r.setup.Rules[i].Secret {
			t.events = events[first:len(events):len(events)]
			if err := t.call(i, call); err != nil {
				t.stop(i, err)
			}
			events = t.publish(events)
		}
	}
	t.events = nil
	return events
}

// afterStep calls each rule's After. Saving a rule can cost more than the step, so their
// states are tried once a second and at the end, and not at every tick.
func (t *Tower) afterStep(events []Event, first int) []Event {
	r := t.race
	t.stepped = true
	events = t.consult(callAfter, events, first)
	t.stepped = false
	if r.state.Tick%sim.TickRate != 0 && !r.isOver() {
		return events
	}
	for i := 0; i < len(r.rules) && r.err == nil; i++ {
		if err := t.trySaving(r.rules[i]); err != nil {
			t.stop(i, err)
		}
	}
	return events
}

// trySaving leaves a rule's state in the race's scratch buffer, or says why it cannot be saved.
func (t *Tower) trySaving(rule Rule) (err error) {
	t.race.scratch, err = saveRule(rule, t.race.scratch[:0])
	if err != nil {
		return fmt.Errorf("%w: its state cannot be saved: %w", ErrRule, err)
	}
	return nil
}

// publish passes on the events that rules have caused.
func (t *Tower) publish(events []Event) []Event {
	r := t.race
	for _, e := range r.state.Told {
		if e.Kind == Finished && r.sheet.PlaceFinisher(&r.cars[e.Car].Car) {
			events = append(events, Event{Kind: OrderChanged, Car: NoCar, Time: r.clock()})
		}
		events = append(events, e)
	}
	r.state.Told = r.state.Told[:0]
	return events
}

// hash adds the rules' state to a hash, with what they have done to the cars.
func (t *Tower) hash(h sim.Hash) sim.Hash {
	r := t.race
	for _, rule := range r.public {
		if t.trySaving(rule) != nil {
			h = h.Text("unsavable")
			continue
		}
		for _, b := range r.scratch {
			h = h.Uint(uint64(b))
		}
		h = h.Int(len(r.scratch))
	}
	if r.public == nil {
		return h
	}
	for _, c := range r.cars {
		h = hashFlags(c.hashRuling(h).Uint(uint64(c.Ghost)), c.Finished, c.Retired, c.Respawning)
	}
	for _, e := range r.state.Told {
		h = h.Int(e.Car).Text(e.Name).Text(e.Data)
	}
	return h
}

// ruleRoom is the least that a buffer for a rule's state starts with, as a state takes more bytes once its numbers have grown.
const ruleRoom = 1024

func saveRule(rule Rule, b []byte) (_ []byte, err error) {
	defer check.Contain(&err)
	return rule.AppendBinary(slices.Grow(b, ruleRoom))
}

func loadRule(rule Rule, data []byte) (err error) {
	defer check.Contain(&err)
	return rule.UnmarshalBinary(data)
}
