package resume

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/racekit-go/racekit/internal/check"
	"github.com/racekit-go/racekit/physics"
	"github.com/racekit-go/racekit/race"
	"github.com/racekit-go/racekit/race/rules"
	"github.com/racekit-go/racekit/sim"
	"github.com/racekit-go/racekit/track"
)

// Restart takes a race from one of its records to the grid: it checks the settings,
// and waits for the drivers. It is not safe for concurrent use.
type Restart struct {
	// PaceSpeed is the virtual pace car's on the straights, in m/s. It starts at 25.
	PaceSpeed float64
	// KeepReplay has the resumed race keep a recording of its own.
	KeepReplay bool
	// Rules are new ones of your own rules, if the race had any: racekit's are built from the record.
	// Cars keep their penalties, and their fuel, tyres and stops. All else that rules know starts afresh.
	Rules []race.Rule
	// Stopped, if it is set, is the race that was interrupted. Cars then keep all that as it was there, and their
	// violations, and not as in the record. So does any rule of your own that is a [rules.Carrier].
	Stopped *race.Race

	config  race.Config
	track   *track.Track
	entries []race.Entry // in the order of the grid
	rules   []race.Model // the record's
	carries [][]string   // by rule
	retired []bool
	back    race.Restart // the laps and the time to give back
	missing []string
	started bool
}

// NewRestart prepares to resume from a record. The entries are new ones of the same cars, in any order.
// If their names or classes differ, or the track does, the error matches [sim.ErrMismatch].
//
// The race goes on under the settings that the record holds, and in its vehicles, whatever has been retuned since.
// A vehicle of your own cannot be built from a record, so it is the entry's. The config is needed only
// for a record that the first release wrote.
func NewRestart(record *Record, config race.Config, t *track.Track, entries []race.Entry) (*Restart, error) {
	noVehicle := slices.ContainsFunc(entries, func(e race.Entry) bool { return e.Vehicle == nil })
	if err := check.First("resume", check.That(record != nil && t != nil && !noVehicle, "the Record, the Track or a Vehicle is nil")); err != nil {
		return nil, err
	}
	if err := cmp.Or(record.validate(), record.checkEntered(entries)); err != nil {
		return nil, err
	}
	setup, err := record.setupGiven(config, entries)
	if err != nil {
		return nil, err
	}
	if t.Hash() != setup.TrackHash {
		return nil, mismatch("the track differs")
	}
	r := &Restart{PaceSpeed: 25, config: setup.Config, rules: slices.Clone(setup.Rules), track: t, back: race.Restart{Clock: record.Clock}}
	r.back.Penalties = slices.Clone(record.Penalties)
	r.carries, err = record.carries()
	if err != nil {
		return nil, err
	}
	for _, slot := range record.Grid {
		entry := entries[indexOf(entries, slot.Name)]
		entry.Vehicle = recordedVehicle(setup, entry)
		r.entries = append(r.entries, entry)
		r.retired = append(r.retired, slot.Retired)
		r.back.Laps = append(r.back.Laps, slot.Laps)
		was := slices.IndexFunc(record.Field, func(c Car) bool { return c.Name == slot.Name })
		if record.BestLaps != nil {
			r.back.BestLaps = append(r.back.BestLaps, record.BestLaps[was])
		}
		if record.Violations != nil {
			r.back.Violations = append(r.back.Violations, record.Violations[was])
		}
		if entry.Human && !slot.Retired {
			r.missing = append(r.missing, slot.Name)
		}
	}
	return r, nil
}

func indexOf(entries []race.Entry, name string) int {
	return slices.IndexFunc(entries, func(e race.Entry) bool { return e.Name == name })
}

func mismatch(format string, args ...any) error {
	return fmt.Errorf("resume: %w: %s", sim.ErrMismatch, fmt.Sprintf(format, args...))
}

// checkEntered reports the first way in which the entries are not the cars of the record.
func (r *Record) checkEntered(entries []race.Entry) error {
	for _, car := range r.Field {
		i := indexOf(entries, car.Name)
		if i < 0 {
			return mismatch("%q is not entered", car.Name)
		}
		if entries[i].Class != car.Class {
			return mismatch("%q raced in class %q, not %q", car.Name, car.Class, entries[i].Class)
		}
	}
	if len(entries) != len(r.Field) {
		return mismatch("there are %d entries, and the race had %d", len(entries), len(r.Field))
	}
	return nil
}

// recordedVehicle returns a new vehicle like that which an entry raced in, or else the entry's own.
func recordedVehicle(setup *race.Setup, entry race.Entry) physics.Vehicle {
	car := slices.IndexFunc(setup.Entrants, func(e race.Entrant) bool { return e.Name == entry.Name })
	if car < 0 {
		return entry.Vehicle
	}
	model, today := setup.Models[setup.Entrants[car].Model], entry.Vehicle.Spec()
	if model.Kind == today.Kind && model.Settings == today.Settings {
		return entry.Vehicle
	}
	if vehicle, err := physics.Build(model.Kind, model.Settings); err == nil {
		return vehicle
	}
	return entry.Vehicle
}

// recordedRules returns new rules like those that the race had, followed by the secret ones, which no record holds.
func (r *Restart) recordedRules() (all []race.Rule, err error) {
	defer check.Contain(&err)
	for _, model := range r.rules {
		given := slices.IndexFunc(r.Rules, func(rule race.Rule) bool { return rule != nil && rule.Model().Kind == model.Kind })
		built, err := rules.Book()(model)
		switch {
		case given >= 0 && (err != nil || r.Rules[given].Model() == model):
			all = append(all, r.Rules[given])
		case err == nil:
			all = append(all, built)
		default:
			return nil, mismatch("the race had the rule %q, which is not among its Rules", model.Kind)
		}
	}
	for _, rule := range r.Rules {
		if rule != nil && rule.Model().Secret {
			all = append(all, rule)
		}
	}
	return all, nil
}

// Arrive says that a car's driver is back.
func (r *Restart) Arrive(name string) error {
	if !slices.ContainsFunc(r.entries, func(e race.Entry) bool { return e.Name == name }) {
		return check.First("resume", check.Invalid("%.40q is not in the race", name))
	}
	r.missing = slices.DeleteFunc(r.missing, func(missing string) bool { return missing == name })
	return nil
}

// Missing returns the people who have yet to arrive, in the order of the grid.
func (r *Restart) Missing() []string { return slices.Clone(r.missing) }

// Start stops waiting, and returns the race: on its grid, with its laps and time given
// back. Its cars are numbered in the order of the record's Grid. Step it as any other,
// through its countdown and formation lap to the green.
//
// The car of someone who is still missing goes to its Driver, and can be handed back by
// [race.Race.SetControl]. If it has none it is retired, and is placed by the laps that it has.
//
// There is no formation lap on a route, or for proxies. A proxy whose driver is missing waits on the grid as a ghost.
func (r *Restart) Start() (*race.Race, error) {
	if r.started {
		return nil, fmt.Errorf("resume: the race has been started already: %w", sim.ErrPhase)
	}
	recorded, err := r.recordedRules()
	if err != nil {
		return nil, err
	}
	resumed, err := race.Parts{Track: r.track, Entries: r.entries, Rules: recorded}.New(r.config)
	if err != nil {
		return nil, err
	}
	r.back.PaceSpeed = r.PaceSpeed
	r.keepOffences()
	if r.KeepReplay {
		err = resumed.Record()
	}
	err = cmp.Or(err, resumed.Restart(r.back))
	for car, e := range r.entries {
		switch missing := slices.Contains(r.missing, e.Name); {
		case r.retired[car] || missing && e.Driver == nil && e.Vehicle.Spec().Kind != physics.ProxyKind:
			err = cmp.Or(err, resumed.Retire(car))
		case missing:
			err = cmp.Or(err, resumed.SetControl(car, race.Computer))
		}
	}
	if err := cmp.Or(err, r.carry(resumed)); err != nil {
		return nil, err
	}
	r.started = true
	return resumed, nil
}

// keepOffences has the restart give each car the penalties and violations that it had in the Stopped race.
func (r *Restart) keepOffences() {
	if r.Stopped == nil {
		return
	}
	r.back.Penalties, r.back.Violations = r.Stopped.Penalties(), nil
	for _, result := range r.Stopped.Results() {
		car := indexOf(r.entries, result.Name)
		if car >= 0 && result.Violations.Count > 0 {
			r.back.Violations = slices.Grow(r.back.Violations[:0], len(r.entries))[:len(r.entries)]
			r.back.Violations[car] = result.Violations
		}
	}
}
