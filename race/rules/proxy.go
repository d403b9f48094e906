package rules

import (
	"github.com/racekit-go/racekit/internal/check"
	"github.com/racekit-go/racekit/physics"
	"github.com/racekit-go/racekit/race"
	"github.com/racekit-go/racekit/sim"
)

// This file has what the rules do otherwise for the cars of a studio's own engine, which they can neither slow nor steer.

func isProxy(car race.Car) bool { return car.Spec().Kind == physics.ProxyKind }

// needsPhysics refuses a race of proxies, for something that works through the cars' grip or controls.
func needsPhysics(t *race.Tower, what string) error {
	return check.That(!isProxy(t.Cars()[0]), what+" cannot act on cars that an engine simulates")
}

// watchPace penalises a proxy that does not keep to the speed of a full-course yellow. It goes by the
// distance that the car covers, and each penalty pays for as far as the others go in that time.
func (s *stewardsRule) watchPace(t *race.Tower, car race.Car) {
	const grace = 3 // s at top speed, to slow down in, and to catch up with after a stall
	c, allowed := &s.Settings, &s.State.Cars[car.Number()].Later.Allowed
	if s.State.Course != Yellow || !car.Running() || c.SpeedingPenalty == 0 {
		*allowed = 0
		return
	}
	furthest := car.Distance() + float64(grace*car.Spec().TopSpeed)
	if *allowed == 0 {
		*allowed = furthest
	}
	*allowed = min(*allowed+float64(c.YellowSpeed*sim.Dt), furthest)
	if car.Distance() > *allowed {
		*allowed += float64(c.YellowSpeed * c.SpeedingPenalty.Seconds())
		s.addTime(t, car, c.SpeedingPenalty, "speeding under a yellow flag")
	}
}
