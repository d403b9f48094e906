package race

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/racekit-go/racekit/internal/check"
	"github.com/racekit-go/racekit/internal/codec"
	"github.com/racekit-go/racekit/physics"
	"github.com/racekit-go/racekit/race/internal/limits"
	"github.com/racekit-go/racekit/race/internal/progress"
	"github.com/racekit-go/racekit/race/internal/referee"
	"github.com/racekit-go/racekit/scoring"
	"github.com/racekit-go/racekit/sim"
)

var snapshotFormat = codec.Format{Name: "race", Version: 3, MaxSize: 96 << 20}

const maxTick = 1 << 30 // 200 days

// snapshot is all of a race's state. One that has just been taken shares memory with its race.
type snapshot struct {
	Setup     Setup
	State     state
	Progress  progress.State
	Referee   referee.State
	Cars      []savedCar
	Rules     [][]byte
	Recording *recording

	// oldFormat is the version that it was converted from, whose Config lacked later settings, or zero.
	oldFormat int `codec:"-"`
}

type savedCar struct {
	State           carState
	Progress        progress.Record
	Driven          physics.Input // in the last step
	HasDriver       bool
	Vehicle, Driver []byte
	Cuts            *savedCuts          // nil if it has nothing in it, as is usual
	Violations      *scoring.Violations // nil if it has none
	Proxy           *proxy
	Solid           *solidState

	ownCuts savedCuts `codec:"-"` // which Cuts points to, so that saving need not allocate
}

// savedCuts is what a car may yet be charged for leaving the road, and the part of its penalty that may cost laps.
type savedCuts struct {
	Account limits.Account
	InLaps  time.Duration
}

func (c *savedCar) cuts() savedCuts {
	if c.Cuts == nil {
		return savedCuts{}
	}
	return *c.Cuts
}

func (c *savedCar) violations() scoring.Violations {
	if c.Violations == nil {
		return scoring.Violations{}
	}
	return *c.Violations
}

// AppendBinary saves the race, with its vehicles, drivers and rules, with a version and a
// checksum. It implements [sim.Stateful].
func (r *Race) AppendBinary(b []byte) ([]byte, error) {
	if err := cmp.Or(r.err, r.saved.take(r, true)); err != nil {
		return b, err
	}
	return codec.Seal(b, snapshotFormat, &r.saved)
}

// UnmarshalBinary continues a saved race, under its own version of the rules. The receiver
// must have been built from the same config, track and entries, or the error matches
// [sim.ErrMismatch]. A setting that the saving release did not have is not compared, and
// becomes zero. To continue a race after its settings have changed, use [Restore].
func (r *Race) UnmarshalBinary(data []byte) error {
	saved, err := openSnapshot(data, entriesOf(r.cars))
	if err != nil {
		return err
	}
	return saved.restoreTo(r)
}

func entriesOf(cars []*car) (entries []Entry) {
	for _, c := range cars {
		entries = append(entries, c.entry)
	}
	return entries
}

// openSnapshot reads a checkpoint of any version. The oldest needs today's entries, to tell who was in it.
func openSnapshot(data []byte, today []Entry) (saved *snapshot, err error) {
	if isOld(data, snapshotFormat) {
		saved, err = openOldSnapshot(data, today)
	} else {
		saved = new(snapshot)
		err = codec.Open(data, snapshotFormat, saved)
	}
	if err != nil {
		return nil, fmt.Errorf("race: %w", err)
	}
	return saved, cmp.Or(
		saved.Setup.checkStored(),
		codec.Corrupt(check.That(len(saved.Cars) == len(saved.Setup.Entrants), "the cars are not the entrants")),
		codec.Corrupt(check.That(len(saved.Rules) == len(saved.Setup.Rules), "a rule has no state")),
	)
}

// take fills the snapshot from a race, with or without what its drivers remember.
func (s *snapshot) take(r *Race, drivers bool) (err error) {
	s.Setup, s.Recording = r.setup, r.recording
	s.State = r.state
	s.Progress = r.sheet.State
	s.Referee = r.referee.State
	s.Cars = slices.Grow(s.Cars[:0], len(r.cars))[:len(r.cars)]
	for i, c := range r.cars {
		saved := &s.Cars[i]
		saved.State, saved.Progress = c.carState, c.Record
		saved.ownCuts, saved.Cuts = savedCuts{c.limits, c.InLaps}, nil
		if saved.ownCuts != (savedCuts{}) {
			saved.Cuts = &saved.ownCuts
		}
		saved.Violations = nil
		if c.flagged() {
			saved.Violations = c.Violations
		}
		if c.proxy != nil { // a copy, since a rule's command that is refused is undone from it
			if saved.Proxy == nil {
				saved.Proxy = new(proxy)
			}
			saved.Proxy.set(c.proxy)
		}
		if c.solid != nil {
			if saved.Solid == nil {
				saved.Solid = new(solidState)
			}
			*saved.Solid = c.solid.solidState
		}
		saved.Driven, saved.HasDriver = r.inputs[i], c.entry.Driver != nil
		saved.Vehicle, err = c.entry.Vehicle.AppendBinary(saved.Vehicle[:0])
		saved.Driver = saved.Driver[:0]
		if err == nil && drivers && saved.HasDriver {
			saved.Driver, err = c.entry.Driver.AppendBinary(saved.Driver)
		}
		if err != nil {
			return fmt.Errorf("race: saving car %d: %w", i, err)
		}
	}
	s.Rules = slices.Grow(s.Rules[:0], len(r.rules))[:len(r.rules)]
	for i, rule := range r.rules {
		s.Rules[i], err = saveRule(rule, s.Rules[i][:0])
		if err != nil {
			return fmt.Errorf("race: saving rule %q: %w: %w", r.setup.Rules[i].Kind, ErrRule, err)
		}
	}
	return nil
}

// takePublic returns the state that a replay or a client may have: with no drivers' memories, no secrets and no recording.
func (r *Race) takePublic() (snapshot, error) {
	if err := cmp.Or(r.err, r.saved.take(r, false)); err != nil {
		return snapshot{}, err
	}
	public := r.saved
	public.Setup = r.setup.public()
	public.State.Secrets = secrets{}
	public.Recording, public.Rules = nil, nil
	for i, m := range r.setup.Rules {
		if !m.Secret {
			public.Rules = append(public.Rules, r.saved.Rules[i])
		}
	}
	return public, nil
}

// restoreTo checks the snapshot, and gives it to a race. After an error the race is as it was.
func (s *snapshot) restoreTo(r *Race) error {
	if err := s.compare(r); err != nil {
		return err
	}
	if err := s.validate(r); err != nil {
		return codec.Corrupt(err)
	}
	before := &r.saved
	spoilt := before.take(r, true)
	if spoilt != nil && !errors.Is(spoilt, ErrRule) { // a rule that has failed is what a restore can mend
		return spoilt
	}
	if err := s.restorePlugins(r, true); err != nil {
		if spoilt != nil { // there is nothing to go back to
			r.err, r.state.Phase = spoilt, Over
		}
		_ = before.restorePlugins(r, true) // they accept what they have just written
		return err
	}
	r.configure(s.Setup.Config)
	s.copyTo(r)
	r.recording, r.feed = s.Recording, nil
	r.commanded, r.err = true, nil
	return nil
}

// copyTo gives a race the snapshot's own state, in the race's memory. Its vehicles must have been restored.
func (s *snapshot) copyTo(r *Race) {
	own := s.State
	own.Told, own.Flagged = r.state.Told[:0], r.state.Flagged[:0]
	own.Told = append(own.Told, s.State.Told...)
	own.Flagged = append(own.Flagged, s.State.Flagged...)
	r.state = own
	r.sheet.State.Set(&s.Progress)
	r.referee.State.Set(&s.Referee)
	for i, c := range r.cars {
		saved := &s.Cars[i]
		c.carState = saved.State
		cuts := saved.cuts()
		c.limits, c.InLaps = cuts.Account, cuts.InLaps
		c.Set(&saved.Progress)
		if saved.Violations != nil || c.Violations != nil {
			*c.record() = saved.violations()
		}
		if c.proxy != nil {
			c.proxy.set(saved.Proxy)
		}
		if c.solid != nil {
			c.solid.solidState = *saved.Solid
		}
		r.inputs[i], r.logged[i] = saved.Driven, saved.Driven
		r.world.Resume(i, c.Spot)
	}
}

// restorePlugins restores a race's vehicles and rules, and perhaps its drivers.
func (s *snapshot) restorePlugins(r *Race, drivers bool) error {
	for i, c := range r.cars {
		err := c.entry.Vehicle.UnmarshalBinary(s.Cars[i].Vehicle)
		if err == nil && drivers && c.entry.Driver != nil {
			err = c.entry.Driver.UnmarshalBinary(s.Cars[i].Driver)
		}
		if err != nil {
			return fmt.Errorf("race: restoring car %d: %w", i, err)
		}
	}
	for i, rule := range r.rules {
		if err := loadRule(rule, s.Rules[i]); err != nil {
			return fmt.Errorf("race: restoring rule %q: %w", r.setup.Rules[i].Kind, err)
		}
	}
	return nil
}

func mismatch(format string, args ...any) error {
	return fmt.Errorf("race: %w: %s", sim.ErrMismatch, fmt.Sprintf(format, args...))
}

// compare reports the first way in which the saved race was built otherwise than another.
func (s *snapshot) compare(r *Race) error {
	was, known := s.Setup.Config, codec.As(*r.config, s.oldFormat)
	known.Version = was.Version
	switch {
	case known != was || r.pinned && r.config.Version != was.Version:
		return mismatch("the Config was %+v", was)
	case s.Setup.TrackHash != r.track.Hash():
		return mismatch("the track differs")
	case !slices.Equal(s.Setup.Rules, r.setup.Rules):
		return mismatch("it had other rules")
	case len(s.Cars) != len(r.cars):
		return mismatch("there were %d cars, not %d", len(s.Cars), len(r.cars))
	}
	for i, c := range r.cars {
		if !s.had(i, c.Name, c.Class, c.model()) {
			return mismatch("car %d had another name, class or vehicle", i)
		}
		if saved := &s.Cars[i]; c.entry.Driver == nil && (saved.State.Control == Computer || len(saved.Driver) > 0) {
			return mismatch("car %d had a Driver", i)
		}
	}
	return nil
}

// had reports whether a car was saved with a name, a class and a vehicle.
func (s *snapshot) had(car int, name, class string, m Model) bool {
	e := &s.Setup.Entrants[car]
	return e.Name == name && e.Class == class && s.Setup.Models[e.Model] == m
}

// validate refuses whatever could make a later step of a race misbehave.
func (s *snapshot) validate(r *Race) error {
	cars := len(r.cars)
	if err := check.First("race",
		check.Range("the phase", uint8(s.State.Phase), 0, uint8(Over)),
		check.Range("the tick", s.State.Tick, 0, maxTick),
		check.Range("the tick of the green", s.State.Green, 0, maxTick),
		check.That(!slices.ContainsFunc(s.State.Told, func(e Event) bool {
			return e.Car < NoCar || e.Car >= cars || e.Kind != Ruled && (e.Kind != Finished || e.Car == NoCar)
		}), "a rule's event is out of range"),
		check.That(!slices.ContainsFunc(s.State.Flagged, func(f flagged) bool { return f.Car < 0 || f.Car >= cars }), "a violation is of no car"),
		r.sheet.ValidateState(&s.Progress),
		s.Referee.Validate(cars),
	); err != nil {
		return err
	}
	if s.Recording != nil {
		if err := s.Recording.validate(cars); err != nil {
			return err
		}
	}
	for i := range s.Cars {
		c, cuts := &s.Cars[i].State, s.Cars[i].cuts()
		if err := check.First(fmt.Sprintf("race: car %d", i),
			check.Range("its control", uint8(c.Control), 0, uint8(controlCount-1)),
			check.That(c.Control != Remote || s.Referee.Has(i) || r.proxies.poses != nil, "its owner's record is missing"),
			check.That(r.proxies.poses == nil || c.Control == c.Control.asProxy() && !s.Referee.Has(i), "it is a proxy, and is driven otherwise"),
			r.proxies.validateProxy(r.cars[i], s.Cars[i].Proxy),
			r.validateSolid(r.cars[i], s.Cars[i].Solid),
			check.That(r.cars[i].solid == nil || !s.Referee.Has(i), "it is a solid, and has an owner"),
			r.sheet.ValidateRecord(&s.Cars[i].Progress),
			c.Input.Validate(),
			c.Trouble.validate(),
			c.Ruling.validate(),
			cuts.Account.Validate(),
			check.Range("the penalty that may cost laps", cuts.InLaps, 0, s.Cars[i].Progress.Penalty.Time),
		); err != nil {
			return err
		}
	}
	return nil
}
