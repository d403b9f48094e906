package race

import (
	"fmt"
	"slices"

	"github.com/racekit-go/racekit/internal/check"
)

// A rule whose Model is Secret runs only on the server. The rest of the race never sees it, so
// that clients and replays need not have it: all that it does comes in as commands, between steps.

// secrets are what secret rules have asked for since the last step.
type secrets struct {
	Told     []Event
	Commands []ruleOrder
}

type ruleOrder struct{ Kind, Data string }

// Command has a secret rule give a command to another rule, as the server: see [Race.Command].
// It is given at the end of the step, and a refusal fails the secret rule.
func (t *Tower) Command(kind, data string) {
	s := &t.race.state.Secrets
	if t.allows(
		check.That(t.secret, "only a secret rule gives commands"),
		check.That(slices.ContainsFunc(t.race.setup.Rules, func(m Model) bool { return m.Kind == kind && !m.Secret }), "a command is for a rule that is missing or secret"),
		check.Range("the number of commands in one step", len(s.Commands)+1, 0, maxTold),
	) {
		s.Commands = append(s.Commands, ruleOrder{kind, data})
	}
}

// consultSecrets calls the secret rules, once a step is over. Events from first on are those of that step.
func (t *Tower) consultSecrets(events []Event, first int) []Event {
	r := t.race
	s := &r.state.Secrets
	for i := 0; i < len(r.rules) && r.err == nil; i++ {
		if r.setup.Rules[i].Secret {
			t.events = events[first:len(events):len(events)]
			if err := t.call(i, callAfter); err != nil {
				t.stop(i, err)
			}
		}
	}
	t.events = nil
	for i := 0; i < len(s.Commands) && r.err == nil; i++ {
		if err := r.Command(s.Commands[i].Kind, NoCar, s.Commands[i].Data); err != nil {
			r.err, r.state.Phase = fmt.Errorf("%w: a secret rule's command at tick %d: %w", ErrRule, r.state.Tick, err), Over
		}
	}
	events = append(events, s.Told...)
	s.Told, s.Commands = s.Told[:0], s.Commands[:0]
	return events
}

// public returns a copy of the setup without its secret rules.
func (s Setup) public() Setup {
	s = s.clone()
	s.Rules = slices.DeleteFunc(s.Rules, func(m Model) bool { return m.Secret })
	if len(s.Rules) == 0 {
		s.Rules = nil
	}
	return s
}
