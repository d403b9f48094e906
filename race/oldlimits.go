package race

import (
	"math"

	"github.com/racekit-go/racekit/physics"
	"github.com/racekit-go/racekit/sim"
)

// This file is how rules version 2 keeps track limits: a cut voids its lap, and costs no time.

const (
	// An excursion gains if the car gets cutMargin m further round the lap than it drives, or if it
	// leaves at over fastShare of its top speed and keeps up keptShare of that speed.
	cutMargin, fastShare, keptShare = 0.25, 0.3, 0.8
)

// excursion is a car's time with all four wheels off the road, so far.
type excursion struct {
	Ticks            sim.Tick
	Speed            float64 // m/s as it left
	Progress, Driven float64 // m
}

func (e *excursion) gained(spec *physics.Spec) bool {
	kept := e.Progress > keptShare*e.Speed*float64(e.Ticks)*sim.Dt
	return e.Progress > e.Driven+cutMargin || kept && e.Speed > fastShare*spec.TopSpeed
}

// voidCutLaps follows the cars that are off the road, and voids the lap of one that comes back with a gain.
func (m *marshals) voidCutLaps(events []Event) []Event {
	for _, c := range m.race.cars {
		if wide := math.Abs(c.Spot.Offset) > m.narrowest; wide || c.Excursion.Ticks > 0 {
			events = m.followExcursion(c, wide, events)
		}
		c.Cutting = c.Excursion.Ticks > 0 && c.Excursion.gained(&c.spec)
	}
	return events
}

// followExcursion begins, adds to or ends a car's excursion. Only a car that is wide can be off the road.
func (m *marshals) followExcursion(c *car, wide bool, events []Event) []Event {
	r := m.race
	e := &c.Excursion
	switch {
	case wide && c.Running() && c.offRoad(r.track):
		speed := c.body.Vel.Len()
		if e.Ticks == 0 {
			e.Speed = speed
		}
		e.Ticks++
		e.Progress, e.Driven = e.Progress+c.Moved, e.Driven+float64(speed*sim.Dt)
	case e.Ticks > 0:
		// The way into the pits is slower whatever a car does there.
		if e.gained(&c.spec) && c.Running() && !r.track.InPit(c.Spot) {
			c.Void = true
			events = append(events, Event{Kind: Cut, Car: c.Number, Time: r.clock()})
		}
		*e = excursion{}
	}
	return events
}
