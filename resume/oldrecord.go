package resume

import (
	"slices"
	"time"

	"github.com/racekit-go/racekit/internal/codec"
	"github.com/racekit-go/racekit/internal/version"
	"github.com/racekit-go/racekit/physics"
	"github.com/racekit-go/racekit/race"
	"github.com/racekit-go/racekit/sim"
)

// This file reads version 1 of the lap record, which has digests of its settings in place of a Setup.

// setupGiven returns the record's setup. For version 1 that has only the config, which is worked out from today's.
func (r *Record) setupGiven(today race.Config, entries []race.Entry) (*race.Setup, error) {
	if r.Setup != nil {
		return r.Setup, nil
	}
	var field []Car
	var specs []physics.Spec
	for _, e := range entries {
		field, specs = append(field, Car{Name: e.Name, Class: e.Class}), append(specs, e.Vehicle.Spec())
	}
	if digestCars(field, specs) != r.Settings.Cars {
		return nil, mismatch("the vehicles differ, and a record of version 1 does not say what they were")
	}
	candidates := firstConfigs(codec.As(today, version.One))
	found := slices.IndexFunc(candidates, func(c race.Config) bool { return digestConfig(c) == r.Settings.Rules })
	if found < 0 {
		return nil, mismatch("the race's Config differs, and a record of version 1 does not say in which setting")
	}
	config := candidates[found]
	config.Version = version.One
	return &race.Setup{Config: config}, nil
}

// firstConfigs returns every config in which each setting is either today's or the first release's default.
func firstConfigs(today race.Config) []race.Config {
	configs := []race.Config{today}
	for _, reset := range []func(*race.Config){
		func(c *race.Config) { c.Countdown = 3 * time.Second },
		func(c *race.Config) { c.Laps, c.Duration = 3, 0 },
		func(c *race.Config) { c.FlagAll = false },
		func(c *race.Config) { c.TimeLimit = 10 * time.Minute },
		func(c *race.Config) { c.FinishWindow = 30 * time.Second },
		func(c *race.Config) { c.FinishNotice = 30 * time.Second },
		func(c *race.Config) { c.ReferencePace = 25 },
		func(c *race.Config) { c.OvertakeMargin = 5 },
		func(c *race.Config) { c.OrderInterval = 250 * time.Millisecond },
		func(c *race.Config) { c.GhostTime = time.Second },
		func(c *race.Config) { c.StuckTime = 5 * time.Second },
		func(c *race.Config) { c.Bump = physics.BumpMomentum },
	} {
		for _, config := range configs {
			other := config
			reset(&other)
			if other != config {
				configs = append(configs, other)
			}
		}
	}
	return configs
}

// digestConfig covers only the settings of version 1: a later record's Setup has the others.
func digestConfig(config race.Config) sim.Hash {
	config = codec.As(config, version.One)
	return sim.Hash(codec.Fingerprint(&config))
}

// digestCars takes the cars in any order.
func digestCars(field []Car, specs []physics.Spec) (digest sim.Hash) {
	for i, car := range field {
		digest += sim.Hash(0).Text(car.Name).Text(car.Class).Text(specs[i].Kind).Text(specs[i].Settings)
	}
	return digest
}
