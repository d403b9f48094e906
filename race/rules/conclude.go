package rules

import (
	"math"
	"slices"
	"time"

	"github.com/racekit-go/racekit/internal/version"
	"github.com/racekit-go/racekit/race"
)

// This file is what the stewards charge as a race ends. If it is cut short, the laps that are taken back
// give a car back the time that it spent in the pit lane on them, so what it did there no longer counts.

// keptDeeds covers the two laps that can be taken back, with a stop and a penalty on each.
const keptDeeds = 4

// The kinds of deed besides driveThrough and stopGo, and the reasons for the penalties for too few stops.
const (
	madeStop   = "stop"
	missedStop = "a mandatory stop was missed"
	stopToCome = "a mandatory stop was still to come"
)

// deed is a stop that a car made, or a penalty that it served.
type deed struct {
	Kind string
	Lap  int // that it was on, from 1
}

func (s *stewardsRule) remember(car race.Car, kind string) {
	if version.SwitchesOf(car.Config().Version).DeedsKept {
		deeds := &s.State.Cars[car.Number()].Later.Deeds
		copy(deeds[1:], deeds[:])
		deeds[0] = deed{Kind: kind, Lap: car.View().Laps + 1}
	}
}

// missedStops returns the penalty for a car that has made so many stops.
func (s *stewardsRule) missedStops(made int) time.Duration {
	return time.Duration(max(s.Settings.Stops-made, 0)) * s.Settings.MissedStop
}

// Conclude is called as the race ends. It charges each car for the mandatory stops that it had not made, and
// the penalties that it had not served, by the end of its last lap that counts. A car that is still out is charged for its
// stops too, or it could beat a finisher by standing still.
//
// In a race that was cut short before its flag, a stop that was still to come is no offence. A car is
// then charged only the time that a stop takes, for each that a rival has made and it has not.
func (s *stewardsRule) Conclude(t *race.Tower) {
	if !slices.ContainsFunc(t.Cars(), func(car race.Car) bool { return car.View().Finished }) {
		return
	}
	full := slices.ContainsFunc(t.Cars(), func(car race.Car) bool { return s.tookTheFlag(t, car) })
	most := 0
	for _, car := range t.Cars() {
		if view := car.View(); view.Finished || !view.Retired {
			most = max(most, min(s.countedStops(car), s.Settings.Stops))
		}
	}
	for _, car := range t.Cars() {
		r := &s.State.Cars[car.Number()]
		before := r.Time
		if view := car.View(); view.Finished || !view.Retired {
			s.chargeUnserved(t, car)
			s.chargeStops(t, car, full, most)
		}
		s.charge(car)
		r.Later.AtEnd = r.Time - before
	}
}

// tookTheFlag reports whether a car finished by racing to the end, when its stops were judged, and not by the race being cut short.
func (s *stewardsRule) tookTheFlag(t *race.Tower, car race.Car) bool {
	flaggedNow := slices.ContainsFunc(t.Events(), func(e race.Event) bool { return e.Kind == race.Finished && e.Car == car.Number() })
	return car.View().Finished && !flaggedNow && s.State.Course != Red
}

// undone returns how many deeds of a kind a car did on laps that have been taken back.
func (s *stewardsRule) undone(car race.Car, kind string) (n int) {
	view := car.View()
	for _, d := range s.State.Cars[car.Number()].Later.Deeds {
		if d.Kind == kind && view.Finished && d.Lap > view.Laps {
			n++
		}
	}
	return n
}

func (s *stewardsRule) countedStops(car race.Car) int {
	return s.stops(car.Cockpit) - s.undone(car, madeStop)
}

func (s *stewardsRule) chargeUnserved(t *race.Tower, car race.Car) {
	const reason = " was served on a lap that does not count"
	for range s.undone(car, driveThrough) {
		s.addTime(t, car, s.Settings.Unserved, "a "+driveThrough+reason)
	}
	for range s.undone(car, stopGo) {
		s.addTime(t, car, s.Settings.Unserved+s.Settings.StopGo, "a "+stopGo+reason)
	}
}

// chargeStops takes whether any car has taken the flag, and the most mandatory stops that any car has made.
func (s *stewardsRule) chargeStops(t *race.Tower, car race.Car, full bool, most int) {
	counted := s.countedStops(car)
	owed, reason := s.missedStops(counted), missedStop
	if !full && owed > 0 {
		stop := time.Duration(math.Ceil(ruleOf[*pitsRule](car.Cockpit).secondsLost(t.Track()))) * time.Second
		owed, reason = time.Duration(most-counted)*min(stop, s.Settings.MissedStop), stopToCome
	}
	if s.tookTheFlag(t, car) {
		owed -= s.missedStops(s.stops(car.Cockpit))
	}
	s.addTime(t, car, owed, reason)
}
