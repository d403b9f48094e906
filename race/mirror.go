package race

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/racekit-go/racekit/internal/check"
	"github.com/racekit-go/racekit/internal/codec"
	"github.com/racekit-go/racekit/physics"
	"github.com/racekit-go/racekit/race/internal/inputlog"
	"github.com/racekit-go/racekit/sim"
)

// Mirror is a copy of a race that runs elsewhere, the same bit for bit. It is given what [Race.AppendState]
// wrote once, and then what each call of [Race.AppendSteps] wrote. Package replica predicts a race with two of them.
// It cannot follow cars that are simulated elsewhere. It is not safe for concurrent use.
type Mirror struct{ player player }

// NewMirror builds the race of a setup that has its Track.
func NewMirror(setup Setup, garage Garage, rulebook Rulebook) (*Mirror, error) {
	r, err := buildPlayed(newUnjudged, setup, garage, rulebook, slices.Repeat([]bool{true}, len(setup.Entrants)))
	if err != nil {
		return nil, err
	}
	if r.proxies.poses != nil {
		return nil, check.First("race", check.Invalid("a race of proxies cannot be mirrored"))
	}
	return &Mirror{player{race: r, hash: wholeCheck}}, nil
}

// AppendState appends the state for [Mirror.Load]. Call it straight after [Race.AppendSteps]. It
// leaves out what clients must not know: the drivers' memories, and all of a secret rule.
func (r *Race) AppendState(b []byte) ([]byte, error) {
	state, err := r.takePublic()
	if err != nil {
		return b, err
	}
	state.Setup = Setup{} // which a mirror has
	return codec.AppendAs(b, &state, codec.Form{Tight: true})
}

// Race returns the mirror's race. It is for reading.
func (m *Mirror) Race() *Race { return m.player.race }

// Vehicle returns a car's, or nil. It is for reading.
func (m *Mirror) Vehicle(car int) physics.Vehicle {
	c, err := m.Race().car(car)
	if err != nil {
		return nil
	}
	return c.entry.Vehicle
}

// Load takes a state that [Race.AppendState] wrote.
func (m *Mirror) Load(state []byte) error {
	var saved snapshot
	if err := codec.Decode(state, &saved); err != nil {
		return err
	}
	saved.Setup, saved.Recording = m.Race().setup, nil
	saved.State.Secrets = secrets{}
	return restorePlayed(m.Race(), &saved)
}

// Follow takes the steps that [Race.AppendSteps] wrote, and appends what happened to events. Give it those of
// every call, in order. If the race goes otherwise than the original did, the error matches [sim.ErrDiverged].
func (m *Mirror) Follow(steps []byte, events []Event) ([]Event, error) {
	var log inputlog.Log
	log.Bits.Bytes = steps[:min(len(steps), 2*maxFedBytes)]
	reader := log.Reader()
	events, err := m.player.playToCheck(&reader, maxFedSteps, maxFedCommands, events)
	if err != nil {
		return events, fmt.Errorf("race: %w at tick %d: %w", sim.ErrDiverged, m.Race().state.Tick, err)
	}
	return events, nil
}

// Copy makes the mirror the same as another of the same setup, to predict from there.
// It allocates nothing, if the vehicles and rules restore without allocating.
func (m *Mirror) Copy(other *Mirror) error {
	r, from := m.Race(), other.Race()
	if len(r.cars) != len(from.cars) || len(r.rules) != len(from.rules) {
		return mismatch("the mirrors are of different races")
	}
	if err := cmp.Or(from.err, from.saved.take(from, false)); err != nil {
		return err
	}
	if err := from.saved.restorePlugins(r, false); err != nil {
		return err
	}
	r.err = nil
	from.saved.copyTo(r)
	for i, c := range r.cars {
		c.entry.Driver = from.cars[i].entry.Driver
		if from.state.Tick <= from.state.Green || c.Waiting { // its last step was on the brake, which says nothing of what its driver will do
			r.logged[i] = physics.Input{Throttle: physics.Full}
			c.Input = r.logged[i]
		}
	}
	return nil
}

// Predict takes one step with an input for one car, while every other holds its last, and appends what happened
// to events. It reports whether the step decided something that only the original may announce: that a car's race is over, or a penalty.
func (m *Mirror) Predict(car int, in physics.Input, events []Event) (_ []Event, decided bool) {
	r := m.Race()
	if car >= 0 && car < len(r.cars) && in.Validate() == nil && r.cars[car].Control == Manual && r.cars[car].Running() {
		r.cars[car].Input = in
	}
	before := verdicts(r.cars)
	events = r.Step(events)
	return events, verdicts(r.cars) != before
}

// verdicts digests the cars' penalties, and whose race is over.
func verdicts(cars []*car) (h sim.Hash) {
	for _, c := range cars {
		h = h.Uint(uint64(c.Penalty.Time)).Int(c.Penalty.Places)
		if c.Penalty.Disqualify || !c.Running() {
			h = h.Int(c.Number)
		}
	}
	return h
}
