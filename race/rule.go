package race

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/racekit-go/racekit/internal/check"
	"github.com/racekit-go/racekit/sim"
)

// Limits on rules.
const (
	maxRules    = 32
	maxRuleData = 1024 // bytes of a command's data, or an event's
	maxRuleName = 64   // bytes of a rule's kind, or an event's name
	maxTold     = 32 * MaxCars
)

// ErrRule is a [Rule] that panicked, or that asked for the impossible.
var ErrRule = errors.New("a rule failed")

// Rule is a plug-in that changes how a race goes. Package rules has some, and a base for your own.
//
// A rule runs again in replays and in predicting clients. So all that it does must follow from
// its settings, its saved state and what the [Tower] shows, with the same bits on every CPU.
// racetest.Sync checks that. Before and After should not allocate.
//
// A rule that also has a method Conclude(*Tower) is called as the race ends, to charge what each car still owes.
// The tower's events are then the [Finished] ones of the cars that [Race.End] has given the flag.
type Rule interface {
	sim.Stateful
	// Model identifies the rule and its settings, and is what a [Rulebook] builds it again from.
	// It never changes. No two rules of a race have the same Kind.
	Model() Model
	// Start is called once, with the cars on the grid. Its error refuses the race.
	Start(*Tower) error
	// Before is called before each step from the green on, once the cars' inputs are chosen.
	Before(*Tower)
	// After is called after each such step, once laps are counted.
	After(*Tower)
	// Command takes what was given to [Race.Command]: by a car's player, or by the server if the
	// car is [NoCar]. Its error refuses the command, and the race undoes whatever the rule did.
	Command(t *Tower, car int, data string) error
}

// Rulebook builds a new rule from its Model, as a [Garage] builds a vehicle. See rules.Book.
type Rulebook func(Model) (Rule, error)

func (b Rulebook) build(m Model) (rule Rule, err error) {
	defer check.Contain(&err)
	if b == nil {
		return nil, check.First("race", check.Invalid("the rule %.64q needs a Rulebook", m.Kind))
	}
	rule, err = b(m)
	if err == nil && (rule == nil || rule.Model() != m) {
		err = fmt.Errorf("%w: the Rulebook built another rule than %.64q", sim.ErrMismatch, m.Kind)
	}
	return rule, err
}

// Rules returns the race's rules, for reading what they have put on the track.
// The slice is the race's own, and must be left as it is.
func (r *Race) Rules() []Rule { return r.rules }

// Rules returns the replay's rules as they stand, as [Race.Rules] does.
func (p *Playback) Rules() []Rule { return p.player.race.rules }

// Err returns why a rule stopped the race, or nil. It matches [ErrRule]. Such a race is [Over]
// with no [Ended] event. Its results are not to be used, and it cannot be saved or replayed.
func (r *Race) Err() error { return r.err }

// Command gives data to the rule of a kind, from a car's player or, with [NoCar], from the server.
// The data has at most 1,024 bytes, and is recorded. If the rule refuses it or fails, nothing has changed and the race goes on.
func (r *Race) Command(kind string, car int, data string) error {
	if r.state.Phase == Over {
		return fmt.Errorf("race: a command once it is over: %w", sim.ErrPhase)
	}
	return r.instruct(command{Kind: ruleCommand, Car: car, Rule: kind, Data: data})
}

// instruct gives a rule a command, and records it unless the rule refuses.
func (r *Race) instruct(c command) error {
	kind, data := c.Rule, c.Data
	rule := slices.IndexFunc(r.setup.Rules, func(m Model) bool { return m.Kind == kind })
	if rule < 0 {
		return check.First("race", check.Invalid("it has no rule %.64q", kind))
	}
	if err := check.First("race",
		check.Range("the car's number", c.Car, NoCar, len(r.cars)-1),
		check.Range("the length of a command's data", len(data), 0, maxRuleData),
	); err != nil {
		return err
	}
	if err := r.saved.take(r, false); err != nil {
		return err
	}
	obey := func(rule Rule, t *Tower) error { return cmp.Or(rule.Command(t, c.Car, data), t.trySaving(rule)) }
	if err := r.tower.call(rule, obey); err != nil {
		if failure := r.tower.undo(); failure != nil {
			r.tower.stop(rule, fmt.Errorf("%w: a refused command cannot be undone: %w", ErrRule, failure))
			return r.err
		}
		return fmt.Errorf("race: rule %q: %w", kind, err)
	}
	if !r.setup.Rules[rule].Secret {
		r.note(c)
	}
	return nil
}
