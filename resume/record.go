package resume

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/racekit-go/racekit/internal/check"
	"github.com/racekit-go/racekit/internal/codec"
	"github.com/racekit-go/racekit/race"
	"github.com/racekit-go/racekit/scoring"
	"github.com/racekit-go/racekit/sim"
)

// MaxRecordBytes is the largest record that is read.
const MaxRecordBytes = 2 << 20

var recordFormat = codec.Format{Name: "lap record", Version: 3, MaxSize: MaxRecordBytes}

// Record is a race as its leader reached the line.
type Record struct {
	Lap      int // that the leader was completing, from 1
	Clock    time.Duration
	Field    []Car
	BestLaps []time.Duration // in the order of the field, or nil
	Grid     []Slot
	// Setup is what the race was built from, so that it can be resumed after the game's settings
	// have changed. It has no Track. It is nil in a record that the first release wrote.
	Setup *race.Setup
	// Violations are in the order of the field, or nil if no car has any.
	Violations []scoring.Violations `since:"3"`
	// Penalties are the cars' so far, by name.
	Penalties []scoring.Penalty `since:"3"`
	// RuleStates has, for each rule of the Setup, its saved state if it is a [rules.Carrier]. It is nil if none is.
	RuleStates [][]byte `since:"3"`

	digests *digests `codec:"-"` // which the first release wrote in place of a Setup
}

// AppendBinary writes the record with a version and a checksum.
func (r *Record) AppendBinary(b []byte) ([]byte, error) {
	if err := r.validate(); err != nil {
		return b, err
	}
	if r.digests != nil && r.Setup == nil {
		return r.appendOld(b)
	}
	return codec.Seal(b, recordFormat, r)
}

// UnmarshalBinary reads a record.
func (r *Record) UnmarshalBinary(data []byte) error {
	read, err := openRecord(data)
	if err != nil {
		return fmt.Errorf("resume: %w", err)
	}
	if err := read.validate(); errors.Is(err, sim.ErrVersion) {
		return fmt.Errorf("resume: %w", err)
	} else if err != nil {
		return codec.Corrupt(err)
	}
	*r = read
	return nil
}

func (r *Record) validate() error {
	if err := validateField(r.Field); err != nil {
		return err
	}
	if r.Setup != nil {
		if err := r.Setup.Validate(); err != nil {
			return err
		}
	}
	unplaced := make(map[string]bool, len(r.Field))
	for _, car := range r.Field {
		unplaced[car.Name] = true
	}
	for _, slot := range r.Grid {
		delete(unplaced, slot.Name)
	}
	return check.First("resume: Record",
		check.Range("Lap", r.Lap, 1, maxLaps),
		check.That(r.Clock >= 0, "Clock is negative"),
		check.That(len(r.Grid) == len(r.Field) && len(unplaced) == 0, "the Grid is not the Field, each car once"),
		check.That(r.BestLaps == nil || len(r.BestLaps) == len(r.Field), "BestLaps is not one for each car"),
		check.That(r.Violations == nil || len(r.Violations) == len(r.Field), "Violations is not one for each car"),
		check.That(r.RuleStates == nil || r.Setup != nil && len(r.RuleStates) == len(r.Setup.Rules), "RuleStates is not one for each rule"),
	)
}

// Recorder makes a race's records. The zero Recorder uses [ByClass]. It keeps nothing
// from one step to the next, so one can serve any number of races in turn.
type Recorder struct {
	Builder Builder
	view    race.View
}

// Observe takes the events of the step that a race has just made. If the leader,
// whoever that now is, crossed the line with laps still to run, it returns the record.
func (rec *Recorder) Observe(r *race.Race, events []race.Event) (*Record, error) {
	// Crossings are in order, so the first of the most laps is the only one that could be the leader's.
	var crossing *race.Event
	for i := range events {
		if e := &events[i]; e.Kind == race.LapDone && (crossing == nil || e.Lap > crossing.Lap) {
			crossing = e
		}
	}
	if crossing == nil || crossing.Lap < 1 || r == nil { // a rolling start ends no lap
		return nil, nil
	}
	if config := r.Config(); crossing.Lap == config.Laps || config.Duration > 0 && crossing.Time >= config.Duration {
		return nil, nil // a proxy's flag may come some steps after its last lap
	}
	r.View(&rec.view)
	cars, length := rec.view.Cars, r.Track().Length()
	if slices.ContainsFunc(cars, func(c race.CarView) bool { return c.Finished }) || !leads(cars, crossing, events) {
		return nil, nil
	}

	// The step ended a little after the crossing, so everyone is moved back by the leader's overshoot.
	record := &Record{Lap: crossing.Lap, Clock: crossing.Time}
	for i, c := range cars {
		laps := (c.Distance - cars[crossing.Car].Distance) / length
		car := Car{Name: c.Name, Class: c.Class, Laps: crossing.Lap - 1, Fraction: 1, Retired: c.Retired}
		if i != crossing.Car {
			whole := math.Floor(laps)
			car.Laps, car.Fraction = crossing.Lap+int(whole), min(laps-whole, math.Nextafter(1, 0))
		}
		if car.Laps >= crossing.Lap && !c.Retired { // it crossed just after the leader, but faster
			car.Laps, car.Fraction = crossing.Lap-1, math.Nextafter(1, 0)
		}
		car.Laps = max(car.Laps, -1)
		record.Field, record.BestLaps = append(record.Field, car), append(record.BestLaps, c.BestLap)
	}
	record.Violations = violationsOf(r.Results(), record.Field)
	setup := r.Setup()
	setup.Track = nil // as it will be when it is read back
	record.Setup = &setup
	record.Penalties = r.Penalties()
	var err error
	record.RuleStates, err = ruleStates(r.Rules(), setup.Rules)
	if err != nil {
		return nil, err
	}
	record.Grid, err = cmp.Or(rec.Builder, Builder(ByClass{})).Grid(record.Field)
	if err != nil {
		return nil, err
	}
	return record, record.validate()
}

// violationsOf returns those of each car of a field, or nil if none has any.
func violationsOf(results []scoring.Result, field []Car) (all []scoring.Violations) {
	for _, result := range results {
		if result.Violations.Count == 0 {
			continue
		}
		if all == nil {
			all = make([]scoring.Violations, len(field))
		}
		all[slices.IndexFunc(field, func(c Car) bool { return c.Name == result.Name })] = result.Violations
	}
	return all
}

// leads reports whether no running car had completed that lap before this step.
func leads(cars []race.CarView, crossing *race.Event, events []race.Event) bool {
	for i := range cars {
		crossedNow := func(e race.Event) bool { return e.Kind == race.LapDone && e.Car == i && e.Lap == crossing.Lap }
		if !cars[i].Retired && cars[i].Laps >= crossing.Lap && !slices.ContainsFunc(events, crossedNow) {
			return false
		}
	}
	return true
}
