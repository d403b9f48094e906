package race

import (
	"cmp"
	"fmt"
	"time"

	"github.com/racekit-go/racekit/internal/check"
	"github.com/racekit-go/racekit/sim"
	"github.com/racekit-go/racekit/track"
)

// Tower is what a [Rule] sees of its race, and acts through. It is valid during the call that it is
// passed to, as are its cars and slices. A request that is out of range, such as NaN, is not carried
// out, and fails that call: see [Race.Err].
type Tower struct {
	race    *Race
	cars    []Car
	order   []int
	events  []Event
	calling bool
	stepped bool // the call is an After, and the race's orders are those of the step just taken
	secret  bool // is the rule that is being called
	misuse  error
}

func newTower(r *Race) *Tower {
	return &Tower{race: r, cars: make([]Car, len(r.cars)), order: make([]int, len(r.cars))}
}

// call makes one call to a rule, and turns a panic or a misuse into an error.
func (t *Tower) call(rule int, call func(Rule, *Tower) error) (refusal error) {
	t.survey()
	t.calling, t.secret, t.misuse = true, t.race.setup.Rules[rule].Secret, nil
	panicked := check.Try(func() { refusal = call(t.race.rules[rule], t) })
	t.calling = false
	if failure := cmp.Or(t.misuse, panicked); failure != nil {
		return fmt.Errorf("%w: %w", ErrRule, failure)
	}
	return refusal
}

// survey brings what a rule sees up to date. The slices are copies, so that one who sorts them harms no other.
func (t *Tower) survey() {
	r := t.race
	r.surveyTraffic()
	copy(t.order, r.sheet.State.Order)
	for i, c := range r.cars {
		t.cars[i] = Car{Cockpit{r, c}}
	}
}

// allows reports whether a rule's request may be carried out, given what is wrong with it.
func (t *Tower) allows(problems ...error) bool {
	t.misuse = cmp.Or(t.misuse, cmp.Or(problems...))
	return t.calling && t.misuse == nil
}

// Track returns the track.
func (t *Tower) Track() *track.Track { return t.race.track }

// Tick returns how many steps the race has taken.
func (t *Tower) Tick() sim.Tick { return t.race.state.Tick }

// Clock returns the race time.
func (t *Tower) Clock() time.Duration { return t.race.clock() }

// Phase returns the stage that the race has reached.
func (t *Tower) Phase() Phase { return t.race.state.Phase }

// Cars returns every car, by number.
func (t *Tower) Cars() []Car { return t.cars }

// Order returns the live order of car numbers, leader first.
func (t *Tower) Order() []int { return t.order }

// Events returns those of this step so far, the earlier rules' included. That is how one rule hears of another.
func (t *Tower) Events() []Event { return t.events }

// Tell gives a [Ruled] event about a car, or about [NoCar]. The name has at most 64 bytes, and the data 1,024.
// A secret rule's event is Private, and is in no replay.
func (t *Tower) Tell(car int, name, data string) {
	if t.allows(
		check.Range("an event's car", car, NoCar, len(t.cars)-1),
		check.Range("the length of an event's name", len(name), 1, maxRuleName),
		check.Range("the length of an event's data", len(data), 0, maxRuleData),
	) {
		t.tell(Event{Kind: Ruled, Car: car, Name: name, Data: data})
	}
}

func (t *Tower) tell(e Event) {
	told := &t.race.state.Told
	if t.secret {
		told = &t.race.state.Secrets.Told
	}
	if t.allows(check.Range("the number of events in one call", len(*told)+1, 0, maxTold)) {
		e.Time, e.Private = t.race.clock(), t.secret
		*told = append(*told, e)
	}
}
