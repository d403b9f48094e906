package race

import (
	"math"

	"github.com/racekit-go/racekit/physics"
	"github.com/racekit-go/racekit/scoring"
	"github.com/racekit-go/racekit/sim"
	"github.com/racekit-go/racekit/track"
)

// This file charges a car for what it gains by leaving the road. Package limits works out how much that is.

// narrowest returns the least distance from a road's centre line to an edge.
func narrowest(t *track.Track) float64 {
	least := math.MaxFloat64
	for _, s := range t.Sections() {
		least = min(least, s.Left, s.Right)
	}
	return least
}

// watchLimits follows the cars that are off the road, and settles with each once it is back. It settles
// with a car that has just crossed the line too, so that the lap and the finish have the cost in them.
func (m *marshals) watchLimits(events []Event) []Event {
	r := m.race
	if r.track.IsRoute() { // where the gates are the only limits
		return events
	}
	if !r.switches.CutsCost {
		if r.switches.TrackLimits {
			return m.voidCutLaps(events)
		}
		return events
	}
	for i := range r.hits {
		m.noteHit(&r.hits[i])
	}
	now := r.state.Tick
	for _, c := range r.cars {
		account := &c.limits
		account.Watch(now, c.body)
		wide := math.Abs(c.Spot.Offset) > m.narrowest // only such a car can be off the road
		if !wide && !account.Open() {
			continue
		}
		if c.Running() {
			depth := 0.0
			if wide {
				depth = c.beyondLimits(r.track)
			}
			account.Follow(now, r.track, &c.spec, c.body, c.Spot, c.Moved, depth)
		}
		if account.Due(now) || !c.Running() || r.sheet.Crossed(&c.Car) {
			events = m.settle(c, events)
		}
	}
	return events
}

// noteHit tells both cars' accounts of a contact between them.
func (m *marshals) noteHit(hit *physics.Hit) {
	r := m.race
	if hit.B == physics.WallHit {
		return
	}
	a, b := r.cars[hit.A], r.cars[hit.B]
	m.notePush(a, hit.Impulse.Scale(-1/a.spec.Mass).Unrotate(r.track.Direction(a.Spot)))
	m.notePush(b, hit.Impulse.Scale(1/b.spec.Mass).Unrotate(r.track.Direction(b.Spot)))
}

// notePush takes a change in the car's velocity that its driver did not ask for, with X along the road and Y to its left.
func (m *marshals) notePush(c *car, vel sim.Vec2) {
	r := m.race
	if r.switches.CutsCost && !r.track.IsRoute() {
		c.limits.NotePush(r.state.Tick, vel)
	}
}

// settle closes a car's excursion, if it has one. A gain voids the lap and, unless only best laps count, costs time.
func (m *marshals) settle(c *car, events []Event) []Event {
	r := m.race
	cost := c.limits.Settle(r.state.Tick)
	if cost == 0 {
		return events
	}
	c.Void = true
	if r.config.ByBestLap {
		cost = 0
	} else { // where the flag falls on every car, cuts can gain whole laps
		c.Penalize(scoring.Penalty{Time: cost, CostsLaps: r.sheet.FlagsAll()})
	}
	return append(events, Event{Kind: Cut, Car: c.Number, Time: r.clock(), Cost: cost})
}
