package rules

import (
	"github.com/racekit-go/racekit/internal/check"
	"github.com/racekit-go/racekit/race"
)

type session struct{ Base[struct{}, struct{}] }

// NewSession returns a rule that makes a timed race a practice or a qualifying session: once the time is up,
// every car gets the flag at the end of the lap that it is on, whoever leads. The rule's kind is "session".
func NewSession() Based {
	s := &session{}
	s.Kind = "session"
	return s
}

// Start implements [race.Rule].
func (*session) Start(t *race.Tower) error {
	return check.First("rules: Session", check.That(t.Cars()[0].Config().Duration > 0, "the race needs a Duration"))
}

// Welcome implements [race.Welcomer].
func (*session) Welcome(*race.Tower) {}

// After implements [race.Rule].
func (*session) After(t *race.Tower) {
	for _, e := range t.Events() {
		if e.Kind == race.LapDone && e.Time >= t.Cars()[e.Car].Config().Duration {
			t.Cars()[e.Car].Finish()
		}
	}
}
