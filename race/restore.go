package race

import (
	"slices"

	"github.com/racekit-go/racekit/internal/check"
	"github.com/racekit-go/racekit/physics"
)

// Restore continues a saved race under the settings, vehicles and rules that it began with,
// whatever today's are. Only the track, and the entries' names and classes, must be the
// same as they were, or the error matches [sim.ErrMismatch]. A checkpoint of version 1 can
// tell a name only if it can tell the vehicle.
//
// The parts are today's. With no Entries, the Garage builds those that were saved. A vehicle or
// a rule that has since been retuned is built again by the Garage or the Rulebook, and the race
// goes on bit for bit. If it cannot be built, today's takes over its state, and any recording
// is given up, since it would not verify. A driver that refuses its saved state starts afresh.
func Restore(data []byte, parts Parts) (*Race, error) {
	saved, err := openSnapshot(data, parts.Entries)
	if err != nil {
		return nil, err
	}
	parts.Entries, err = saved.entries(&parts)
	if err != nil {
		return nil, err
	}
	parts.Rules, err = saved.rules(&parts)
	if err != nil {
		return nil, err
	}
	r, err := parts.New(saved.Setup.Config)
	if err != nil {
		return nil, err
	}
	for car, c := range r.cars {
		if driver := c.entry.Driver; driver != nil && driver.UnmarshalBinary(saved.Cars[car].Driver) != nil {
			saved.Cars[car].Driver, err = driver.AppendBinary(nil)
			if err != nil {
				return nil, err
			}
		}
	}
	if err := saved.restoreTo(r); err != nil {
		return nil, err
	}
	return r, nil
}

// entries returns today's, each with the vehicle to continue in.
func (s *snapshot) entries(today *Parts) ([]Entry, error) {
	if today.Entries == nil {
		return s.Setup.entries(today.Garage)
	}
	if len(today.Entries) != len(s.Cars) {
		return nil, mismatch("there were %d cars, not %d", len(s.Cars), len(today.Entries))
	}
	entries := slices.Clone(today.Entries)
	for car := range entries {
		e := &entries[car]
		if err := hasVehicle(car, e); err != nil {
			return nil, err
		}
		if original := s.vehicle(car, e, today.Garage); original != nil {
			e.Vehicle = original
		} else if err := s.substitute(car, e); err != nil {
			return nil, err
		}
	}
	return entries, nil
}

// rules returns one to continue each that was saved.
func (s *snapshot) rules(today *Parts) (rules []Rule, err error) {
	defer check.Contain(&err)
	for i, was := range s.Setup.Rules {
		var heir Rule
		if k := slices.IndexFunc(today.Rules, func(r Rule) bool { return r != nil && r.Model().Kind == was.Kind }); k >= 0 {
			heir = today.Rules[k]
		}
		if heir == nil || heir.Model() != was {
			original, err := today.Rulebook.build(was)
			switch {
			case err == nil:
				heir = original
			case heir == nil || heir.UnmarshalBinary(s.Rules[i]) != nil:
				return nil, mismatch("the rule %q cannot be built again, and none of today's takes over its state: %v", was.Kind, err)
			default:
				s.Recording, s.Setup.Rules[i] = nil, heir.Model()
			}
		}
		rules = append(rules, heir)
	}
	return rules, nil
}

// vehicle returns one like that which a car was saved with, or nil if there is none to be had.
func (s *snapshot) vehicle(car int, e *Entry, garage Garage) physics.Vehicle {
	if s.had(car, e.Name, e.Class, modelOf(e.Vehicle)) {
		return e.Vehicle
	}
	model := s.Setup.Models[s.Setup.Entrants[car].Model]
	for _, builder := range [...]Garage{garage, physics.Build} {
		if vehicle, err := builder.build(model); err == nil {
			return vehicle
		}
	}
	return nil
}

// substitute makes it as if a car had been saved with an entry's vehicle.
func (s *snapshot) substitute(car int, e *Entry) error {
	if err := e.Vehicle.UnmarshalBinary(s.Cars[car].Vehicle); err != nil {
		return mismatch("the Garage cannot build the vehicle that car %d had, and its new one refuses its state: %v", car, err)
	}
	s.Recording = nil
	s.Setup.Entrants[car].Model = len(s.Setup.Models)
	s.Setup.Models = append(s.Setup.Models, modelOf(e.Vehicle))
	return nil
}
