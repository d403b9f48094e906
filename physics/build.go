package physics

import (
	"github.com/racekit-go/racekit/internal/check"
	"github.com/racekit-go/racekit/internal/codec"
)

// Build makes a new truck or car from the Kind and Settings of its [Spec]. It refuses
// a studio's own vehicle, and a car on a studio's own [Tyre].
func Build(kind, settings string) (Vehicle, error) {
	switch kind {
	case truckKind:
		var config TruckConfig
		if err := codec.Decode([]byte(settings), &config); err != nil {
			return nil, err
		}
		return vehicle(NewTruck(config))
	case carKind:
		var car carSettings
		if err := codec.Decode([]byte(settings), &car); err != nil {
			return nil, err
		}
		car.Config.Tyre = car.Curve
		return vehicle(NewCar(car.Config))
	}
	return nil, check.First("physics", check.Invalid("a vehicle of kind %.64q needs its studio's own builder", kind))
}

// vehicle keeps a nil pointer out of the interface.
func vehicle[V Vehicle](v V, err error) (Vehicle, error) {
	if err != nil {
		return nil, err
	}
	return v, nil
}
