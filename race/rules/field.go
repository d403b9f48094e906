package rules

import (
	"math"

	"github.com/racekit-go/racekit/internal/version"
	"github.com/racekit-go/racekit/race"
)

// lapsAtGreen returns the laps that a car has on reaching the line at the green: none, unless the race was restarted.
func lapsAtGreen(car race.Car) int {
	const overshoot = 10 // m past the line, which the head of a formation lap stays within
	return int(max(math.Ceil((car.Distance()-overshoot)/car.Track().Length()), 0))
}

// ruleOf returns the race's rule of a type, or nil.
func ruleOf[R race.Rule](car race.Cockpit) (found R) {
	for _, rule := range car.Rules() {
		if r, ok := rule.(R); ok {
			return r
		}
	}
	return found
}

// switches returns how the car's race behaves, by its version of the rules.
func switches(car race.Cockpit) version.Switches { return version.SwitchesOf(car.Config().Version) }

// courseFlag returns the flag that is out on the whole course, which is green in a race without stewards.
func courseFlag(t *race.Tower) Flag {
	if stewards := ruleOf[*stewardsRule](t.Cars()[0].Cockpit); stewards != nil {
		return stewards.Flag()
	}
	return Green
}

// clocksAreStopped reports whether the cars are forbidden to race, so that no rule's clock may run against them.
func clocksAreStopped(t *race.Tower) bool {
	return courseFlag(t) != Green && switches(t.Cars()[0].Cockpit).CautionsStopClocks
}

// sameField reports whether a saved state is for as many cars as a rule's own, which is nil before Start.
func sameField[T any](saved, own []T) bool { return own == nil || len(saved) == len(own) }
