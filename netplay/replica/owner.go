package replica

import (
	"github.com/racekit-go/racekit/internal/wireform"
	"github.com/racekit-go/racekit/physics"
	"github.com/racekit-go/racekit/race"
	"github.com/racekit-go/racekit/sim"
)

// owner simulates the player's car for the server.
type owner struct {
	*race.OwnCar
	vehicle  physics.Vehicle
	drawn    race.View
	reported sim.Tick
}

// newOwner returns nil unless the garage has every vehicle.
func newOwner(setup *race.Setup, car int, garage race.Garage) *owner {
	var specs []physics.Spec
	for other := range setup.Entrants {
		vehicle := build(garage, setup, other)
		if vehicle == nil {
			return nil
		}
		specs = append(specs, vehicle.Spec())
	}
	vehicle := build(garage, setup, car)
	own, err := race.NewOwnCar(setup.Track, vehicle, car, specs)
	if err != nil {
		return nil
	}
	return &owner{OwnCar: own, vehicle: vehicle}
}

func (o *owner) follow(v *race.View, car int) {
	handedOver := o.Follow(v.Tick, &v.Cars[car])
	if handedOver {
		o.reported = v.Tick
	}
}

// advance takes the ticks up to a target, but stops at each report that is due, and returns it.
func (o *owner) advance(target float64, c *controls, course int) *wireform.Report {
	const longestReport = 2 * sendTicks
	for o.Tick() < min(sim.Tick(target), o.reported+longestReport) {
		o.Step(c.next(o.vehicle), &o.drawn)
	}
	if o.Tick() < o.reported+sendTicks {
		return nil
	}
	r := o.Report()
	o.reported = r.Tick
	return wireform.ReportOf(course, &r)
}

func (o *owner) show(car *race.CarView) sim.Tick {
	canisters := car.Gauges.Canisters // a new vehicle does not know of those used before a reconnect
	car.Body, car.Gauges, car.Spot = *o.vehicle.Body(), o.vehicle.Gauges(), o.Spot()
	car.Gauges.Canisters = min(car.Gauges.Canisters, canisters)
	return o.Tick()
}
