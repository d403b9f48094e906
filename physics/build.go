package physics

import (
	"strings"

	"github.com/racekit-go/racekit/internal/check"
	"github.com/racekit-go/racekit/internal/codec"
)

// Build makes a new truck, car, rigid car or proxy from the Kind and Settings of its [Spec]. It refuses
// a studio's own vehicle, and a car on a studio's own [Tyre].
func Build(kind, settings string) (Vehicle, error) { return BuildOn(nil, kind, settings) }

// BuildOn is [Build] with the tyre for any car that was on a studio's own.
func BuildOn(tyre Tyre, kind, settings string) (Vehicle, error) {
	model, ownTyres := strings.CutSuffix(kind, onOwnTyres)
	switch {
	case kind == truckKind:
		var config TruckConfig
		if err := codec.Decode([]byte(settings), &config); err != nil {
			return nil, err
		}
		return vehicle(NewTruck(config))
	case kind == ProxyKind:
		var config ProxyConfig
		if err := codec.Decode([]byte(settings), &config); err != nil {
			return nil, err
		}
		return NewProxy(config)
	case (model == carKind || model == rigidCarKind) && (!ownTyres || tyre != nil):
		var car carSettings
		if err := codec.Decode([]byte(settings), &car); err != nil {
			return nil, err
		}
		car.Config.Tyre = tyre
		if !ownTyres {
			car.Config.Tyre = car.Curve
		}
		if model == rigidCarKind {
			return vehicle(NewRigidCar(car.Config))
		}
		return vehicle(NewCar(car.Config))
	}
	return nil, check.First("physics", check.Invalid("a vehicle of kind %.64q is not racekit's: give a Garage that builds it, which for a car on your own tyre calls BuildOn", kind))
}

// vehicle keeps a nil pointer out of the interface.
func vehicle[V Vehicle](v V, err error) (Vehicle, error) {
	if err != nil {
		return nil, err
	}
	return v, nil
}
