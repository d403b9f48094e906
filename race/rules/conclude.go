package rules

import (
	"slices"
	"time"

	"github.com/racekit-go/racekit/internal/version"
	"github.com/racekit-go/racekit/race"
)

// This file is what the stewards charge as a race ends. If it is cut short, the laps that are taken back
// give a car back the time that it spent in the pit lane on them, so what it did there no longer counts.

// keptDeeds covers the two laps that can be taken back, with a stop and a penalty on each.
const keptDeeds = 4

// The kinds of deed besides driveThrough and stopGo, and the reason for the penalty for too few stops.
const (
	madeStop   = "stop"
	missedStop = "a mandatory stop was missed"
)

// deed is a stop that a car made, or a penalty that it served.
type deed struct {
	Kind string
	Lap  int // that it was on, from 1
}

func (s *Stewards) remember(car race.Car, kind string) {
	if version.SwitchesOf(car.Config().Version).DeedsKept {
		deeds := &s.State.Cars[car.Number()].Later.Deeds
		copy(deeds[1:], deeds[:])
		deeds[0] = deed{Kind: kind, Lap: car.View().Laps + 1}
	}
}

// missedStops returns the penalty for a car that has made so many stops.
func (s *Stewards) missedStops(made int) time.Duration {
	return time.Duration(max(s.Settings.Stops-made, 0)) * s.Settings.MissedStop
}

// Conclude is called as the race ends. It charges each car for the mandatory stops that it had not made, and
// the penalties that it had not served, by the end of its last lap that counts. A car that is still out is charged for its
// stops too, or it could beat a finisher by standing still.
func (s *Stewards) Conclude(t *race.Tower) {
	if !slices.ContainsFunc(t.Cars(), func(car race.Car) bool { return car.View().Finished }) {
		return
	}
	for _, car := range t.Cars() {
		r := &s.State.Cars[car.Number()]
		before := r.Time
		s.chargeAtEnd(t, car)
		s.charge(car)
		r.Later.AtEnd = r.Time - before
	}
}

func (s *Stewards) chargeAtEnd(t *race.Tower, car race.Car) {
	const reason = " was served on a lap that does not count"
	view, c := car.View(), &s.Settings
	if view.Retired && !view.Finished {
		return
	}
	stops := s.stops(car.Cockpit)
	counted := stops
	for _, d := range s.State.Cars[car.Number()].Later.Deeds {
		switch {
		case d.Lap <= view.Laps || !view.Finished:
		case d.Kind == madeStop:
			counted--
		case d.Kind == driveThrough:
			s.addTime(t, car, c.Unserved, "a "+driveThrough+reason)
		case d.Kind == stopGo:
			s.addTime(t, car, c.Unserved+c.StopGo, "a "+stopGo+reason)
		}
	}
	owed := s.missedStops(counted)
	flaggedNow := slices.ContainsFunc(t.Events(), func(e race.Event) bool { return e.Kind == race.Finished && e.Car == car.Number() })
	if view.Finished && !flaggedNow && s.State.Course != Red { // its stops were judged as it took the flag
		owed -= s.missedStops(stops)
	}
	s.addTime(t, car, owed, missedStop)
}
