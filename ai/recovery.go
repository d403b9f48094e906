package ai

import (
	"github.com/racekit-go/racekit/race"
	"github.com/racekit-go/racekit/race/rules"
	"github.com/racekit-go/racekit/sim"
)

const (
	// Below these speeds, in m/s, a vehicle may be pinned. A slow car pulling away uphill is not.
	pinnedTruck, pinnedCar = 2.5, 0.7

	pinnedTicks  = 40
	reverseTicks = 40
)

// recovery backs a car away from whatever it is pinned against.
type recovery struct {
	Moving sim.Tick // the last tick at which the car was not pinned
	Until  sim.Tick // the end of the reversing
	Driven sim.Tick // the last tick that this driver had the car
}

// reversing reports whether the driver should be in reverse at this tick.
func (r *recovery) reversing(c race.Cockpit, slow bool) bool {
	tick := c.Tick()
	if tick < r.Until || tick != r.Driven+1 || !slow || underRedFlag(c) {
		r.Moving = tick
	}
	r.Driven = tick
	if tick-r.Moving >= pinnedTicks {
		r.Until = tick + reverseTicks
	}
	return tick < r.Until
}

// underRedFlag reports whether the stewards are holding every car, so that one which stands still is not pinned.
func underRedFlag(c race.Cockpit) bool {
	stewards := ruleOf[*rules.Stewards](c)
	return stewards != nil && stewards.Flag() == rules.Red
}
