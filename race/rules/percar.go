package rules

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/racekit-go/racekit/internal/check"
	"github.com/racekit-go/racekit/internal/codec"
	"github.com/racekit-go/racekit/race"
)

// Carrier is a rule whose state for a car can be carried into a restarted race.
type Carrier interface {
	// Carry returns a command for the server to give to a new rule of this kind. The command copies
	// this rule's state for the car numbered from to the new race's car numbered to.
	Carry(from, to int) string
}

// Carry gives each car of a race that is on its grid what the car of that name has in another, under every
// rule that is a [Carrier]: fuel, tyres, stops and penalties. It does so by commands, so the new race's replay verifies.
func Carry(from, to *race.Race) error {
	were := from.Setup().Entrants
	for _, rule := range from.Rules() {
		carrier, ok := rule.(Carrier)
		for car, e := range to.Setup().Entrants {
			was := slices.IndexFunc(were, func(other race.Entrant) bool { return other.Name == e.Name })
			if !ok || was < 0 {
				continue
			}
			if err := to.Command(rule.Model().Kind, race.NoCar, carrier.Carry(was, car)); err != nil {
				return err
			}
		}
	}
	return nil
}

const carryWord = "carry "

func carry[T any](state T, to int) string {
	data, _ := codec.Append(fmt.Append(nil, carryWord, to, " "), &state) // the race has saved it before
	return string(data)
}

// takeCarry carries out a command that carry wrote, and reports whether it was one.
func takeCarry[T any](t *race.Tower, from int, command string, cars []T, validate func(*T) error) (bool, error) {
	rest, ok := strings.CutPrefix(command, carryWord)
	if !ok || from != race.NoCar {
		return false, nil
	}
	number, data, _ := strings.Cut(rest, " ")
	car, err := carNumber(t, number)
	err = cmp.Or(err, check.That(t.Phase() == race.Countdown, "a car's state is carried over only on the grid"))
	if err != nil {
		return true, err
	}
	return true, codec.Restore([]byte(data), &cars[car], validate)
}

func carNumber(t *race.Tower, text string) (int, error) {
	car, err := strconv.Atoi(text)
	if err != nil {
		return 0, check.Invalid("%.20q is not a car's number", text)
	}
	return car, check.Range("the car's number", car, 0, len(t.Cars())-1)
}

// validateCars checks a saved state for each car against a rule's own, which is nil before Start.
func validateCars[T any](saved, own []T, validate func(*T) error) error {
	err := check.That(sameField(saved, own), "the state is of another number of cars")
	for i := 0; i < len(saved) && err == nil; i++ {
		err = validate(&saved[i])
	}
	return err
}

// atOrZero returns an item, or the zero value for an index that is out of range.
func atOrZero[T any](items []T, i int) (item T) {
	if i >= 0 && i < len(items) {
		item = items[i]
	}
	return item
}

// meanSpeed returns a car's m/s over the race so far.
func meanSpeed(car race.Cockpit) float64 {
	return max(car.Distance(), 1) / max(car.Clock().Seconds(), 1)
}
