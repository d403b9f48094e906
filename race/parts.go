package race

import (
	"slices"

	"github.com/racekit-go/racekit/internal/check"
	"github.com/racekit-go/racekit/physics"
	"github.com/racekit-go/racekit/track"
)

// Parts are what a race is built from, besides its [Config]. The race takes over the entries and the rules.
type Parts struct {
	Track   *track.Track
	Entries []Entry
	Rules   []Rule // called in this order

	// NewDriver, if it is set, gives each entry its Driver once its vehicle is known. It is not called for a proxy.
	NewDriver func(car int, spec physics.Spec) (Driver, error)
	// Garage and Rulebook are for [Restore], to build what has been retuned since the race was saved.
	Garage   Garage
	Rulebook Rulebook
}

// New is the package's [New], with rules.
func (p Parts) New(config Config) (*Race, error) { return p.build(config, New) }

func (p Parts) build(config Config, construct constructor) (*Race, error) {
	entries := slices.Clone(p.Entries)
	for car := 0; car < len(entries) && p.NewDriver != nil; car++ {
		e := &entries[car]
		err := hasVehicle(car, e)
		if err == nil && !isProxy(e.Vehicle) {
			e.Driver, err = p.NewDriver(car, e.Vehicle.Spec())
		}
		if err != nil {
			return nil, err
		}
	}
	r, err := construct(config, p.Track, entries)
	if err != nil {
		return nil, err
	}
	if err := r.adopt(p.Rules); err != nil {
		return nil, err
	}
	return r, nil
}

func hasVehicle(car int, e *Entry) error {
	if e.Vehicle == nil {
		return check.First("race", check.Invalid("entry %d has no Vehicle", car))
	}
	return nil
}

// Parts returns the setup's track, with new vehicles and rules, and no drivers.
func (s Setup) Parts(garage Garage, rulebook Rulebook) (Parts, error) {
	entries, err := s.entries(garage)
	parts := Parts{Track: s.Track, Entries: entries, Garage: garage, Rulebook: rulebook}
	for i := 0; i < len(s.Rules) && err == nil; i++ {
		var rule Rule
		rule, err = rulebook.build(s.Rules[i])
		parts.Rules = append(parts.Rules, rule)
	}
	return parts, err
}
