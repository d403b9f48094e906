package resume

import (
	"fmt"
	"slices"

	"github.com/racekit-go/racekit/race"
	"github.com/racekit-go/racekit/race/rules"
)

// This file carries what the rules know of each car into a restarted race: fuel, tyres, stops and penalties.

// ruleStates returns a record's RuleStates, for the models of its Setup.
func ruleStates(all []race.Rule, models []race.Model) (states [][]byte, err error) {
	for _, rule := range all {
		i := slices.Index(models, rule.Model())
		if _, carries := rule.(rules.Carrier); !carries || i < 0 {
			continue
		}
		if states == nil {
			states = make([][]byte, len(models))
		}
		states[i], err = rule.AppendBinary(nil)
		if err != nil {
			return nil, fmt.Errorf("resume: saving the rule %q: %w", models[i].Kind, err)
		}
	}
	return states, nil
}

// carries returns, for each of the record's rules, the commands that give its state to the cars of the Grid.
// There are none for a studio's own rule, which cannot be built from a record.
func (r *Record) carries() ([][]string, error) {
	commands := make([][]string, len(r.RuleStates))
	for i, state := range r.RuleStates {
		rule, _ := rules.Book()(r.Setup.Rules[i])
		carrier, known := rule.(rules.Carrier)
		if !known || len(state) == 0 {
			continue
		}
		if err := rule.UnmarshalBinary(state); err != nil {
			return nil, fmt.Errorf("resume: the state of the rule %q: %w", r.Setup.Rules[i].Kind, err)
		}
		for car, slot := range r.Grid {
			was := slices.IndexFunc(r.Setup.Entrants, func(e race.Entrant) bool { return e.Name == slot.Name })
			commands[i] = append(commands[i], carrier.Carry(was, car))
		}
	}
	return commands, nil
}

// carry gives the cars of the resumed race what they had in the Stopped race, or else in the record.
func (r *Restart) carry(resumed *race.Race) error {
	if r.Stopped != nil {
		return rules.Carry(r.Stopped, resumed)
	}
	for i, commands := range r.carries {
		for _, command := range commands {
			if err := resumed.Command(r.rules[i].Kind, race.NoCar, command); err != nil {
				return err
			}
		}
	}
	return nil
}
