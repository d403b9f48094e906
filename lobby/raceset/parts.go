package raceset

import (
	"cmp"
	"slices"

	"github.com/racekit-go/racekit/internal/check"
	"github.com/racekit-go/racekit/lobby"
	"github.com/racekit-go/racekit/physics"
	"github.com/racekit-go/racekit/race"
	"github.com/racekit-go/racekit/race/rules"
	"github.com/racekit-go/racekit/track"
)

// Parts builds what a race on a road is made of: a vehicle for each of the cars, by its loadout, and the
// rules, with a seed for their luck. Sets, weekends and time attack all build their races here.
//
// The function assign gives the Level, Pace, Seed and Seat of a car's AI. If it is nil, or with [Engine] authority, no car has a Driver.
// The parts' Garage and Rulebook can build all that the config does, so nothing need be registered twice.
// They are set even if there is an error.
func (c Config) Parts(road *track.Track, cars []lobby.Seat, seed uint64, assign func(car int) Assignment) (parts race.Parts, err error) {
	parts = race.Parts{Track: road, Garage: c.buildVehicle, Rulebook: c.rulebook(road, seed)}
	for _, car := range cars {
		vehicle, err := c.choice(car.Loadout.Vehicle).build()
		if err != nil {
			return parts, err
		}
		if isProxy(vehicle.Spec()) && assign != nil && c.Authority != Engine {
			return parts, check.First("raceset", check.Invalid("the vehicle is a proxy, so the Authority must be Engine, and not %v", c.Authority))
		}
		parts.Entries = append(parts.Entries, race.Entry{Name: car.Name, Class: car.Loadout.Class, Vehicle: vehicle, Human: car.Occupant == lobby.Human})
	}
	if assign != nil && c.Authority != Engine {
		parts.NewDriver = func(car int, spec physics.Spec) (race.Driver, error) {
			assignment := assign(car)
			assignment.Track = road
			assignment.Spec = spec
			return c.buildDriver(assignment)
		}
	}
	if c.NewRules != nil {
		parts.Rules, err = c.NewRules(road, seed)
	}
	return parts, err
}

// Prepare asks NewDriver for the AI of each vehicle on a road, so that whatever it caches is ready when a
// race starts. It is for [lobby.Mode]'s Prepare, and ignores a failure, which comes again at the start.
func (c Config) Prepare(road *track.Track) {
	for _, choice := range c.choices() {
		if vehicle, err := choice.build(); err == nil {
			_, _ = c.buildDriver(Assignment{Track: road, Spec: vehicle.Spec(), Level: c.Cover, Pace: 1})
		}
	}
}

func (c *Config) buildDriver(a Assignment) (race.Driver, error) {
	if c.NewDriver == nil {
		return nil, check.First("raceset", check.Invalid("NewDriver is nil"))
	}
	driver, err := c.NewDriver(a)
	return driver, cmp.Or(err, check.First("raceset", check.That(driver != nil, "NewDriver gave nil")))
}

// buildVehicle is a [race.Garage]. It asks the config's Garage, then racekit's, and then each of the choices.
func (c *Config) buildVehicle(kind, settings string) (physics.Vehicle, error) {
	var builders []func() (physics.Vehicle, error)
	if c.Garage != nil {
		builders = append(builders, func() (physics.Vehicle, error) { return c.Garage(kind, settings) })
	}
	builders = append(builders, func() (physics.Vehicle, error) { return physics.Build(kind, settings) })
	for _, choice := range c.choices() {
		builders = append(builders, choice.build)
	}
	var firstFailure error
	for _, build := range builders {
		vehicle, err := build()
		if err == nil && vehicle != nil && vehicle.Spec().Kind == kind && vehicle.Spec().Settings == settings {
			return vehicle, nil
		}
		firstFailure = cmp.Or(firstFailure, err)
	}
	return nil, cmp.Or(firstFailure, check.First("raceset", check.Invalid("no vehicle %.64q has those settings", kind)))
}

// rulebook asks the config's Rulebook, then racekit's, and then NewRules.
func (c *Config) rulebook(road *track.Track, seed uint64) race.Rulebook {
	var books []race.Rulebook
	if c.Rulebook != nil {
		books = append(books, c.Rulebook)
	}
	books = append(books, rules.Book())
	if c.NewRules != nil {
		books = append(books, func(model race.Model) (race.Rule, error) {
			today, err := c.NewRules(road, seed)
			if err != nil {
				return nil, err
			}
			return adaptRule(today, model)
		})
	}
	return func(model race.Model) (race.Rule, error) {
		var firstFailure error
		for _, book := range books {
			rule, err := book(model)
			if err == nil && rule != nil && rule.Model() == model {
				return rule, nil
			}
			firstFailure = cmp.Or(firstFailure, err)
		}
		return nil, cmp.Or(firstFailure, check.First("raceset", check.Invalid("no rule %.64q has those settings", model.Kind)))
	}
}

// adaptRule picks the model's kind from some new rules. If that rule has been retuned and
// embeds a [rules.Base], it is given the model's settings.
func adaptRule(today []race.Rule, model race.Model) (race.Rule, error) {
	i := slices.IndexFunc(today, func(rule race.Rule) bool { return rule != nil && rule.Model().Kind == model.Kind })
	if i < 0 {
		return nil, check.First("raceset", check.Invalid("NewRules gives no rule %.64q", model.Kind))
	}
	based, isBased := today[i].(rules.Based)
	if !isBased || based.Model() == model {
		return today[i], nil
	}
	return rules.Book(func() rules.Based { return based })(model)
}
