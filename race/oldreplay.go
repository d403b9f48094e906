package race

import (
	"bytes"
	"cmp"
	"compress/flate"
	"encoding/binary"
	"fmt"
	"io"
	"slices"

	"github.com/racekit-go/racekit/internal/check"
	"github.com/racekit-go/racekit/internal/codec"
	"github.com/racekit-go/racekit/physics"
	"github.com/racekit-go/racekit/scoring"
	"github.com/racekit-go/racekit/sim"
	"github.com/racekit-go/racekit/track"
)

// This file converts versions 1 and 2 of the replay, and version 2 of a piece, to today's.

type replayV2 struct {
	Setup   Setup
	Layout  track.Layout
	Tape    tape // with its Inputs deflated
	Hash    sim.Hash
	Results []scoring.Result
}

type pieceV2 struct {
	Data replayV2
	End  []byte
}

type replayV1 struct {
	Version int
	Config  Config
	Layout  track.Layout
	Entries []struct {
		Name, Class, Kind, Settings string
		Human                       bool
	}
	Tape    tape
	Hash    sim.Hash
	Results []scoring.Result
}

// tape is a recording as those versions had it, in their checkpoints too.
type tape struct {
	// Inputs has, for each tick and car, a byte whose bits say which of the steering,
	// throttle, brake and handbrake changed and whether nitro is pressed. A byte for
	// the difference in each that changed follows it, and then the buttons if they changed.
	Inputs   []byte
	Checks   []byte // two for each tick
	Commands []tapedCommand
	Drivers  []bool
	Link     link
}

type tapedCommand struct {
	Tick       sim.Tick // of the step that it came before
	Kind       commandKind
	Car        int
	Control    Control
	Report     *Report
	Restart    *Restart
	Rule, Data string
}

// openOldReplay has accept look at the setup before any inputs are unpacked.
func openOldReplay(data []byte, accept func(*Setup) error) (replayData, error) {
	var old replayV2
	var err error
	if codec.Version(data) == 1 {
		old, err = openReplayV1(data)
	} else {
		err = codec.Open(data, replayFormat, &old)
	}
	if err != nil {
		return replayData{}, fmt.Errorf("race: %w", err)
	}
	if err := accept(&old.Setup); err != nil {
		return replayData{}, err
	}
	return old.convert()
}

func openOldPiece(data []byte) (*piece, error) {
	var old pieceV2
	if err := codec.Open(data, pieceFormat, &old); err != nil {
		return nil, err
	}
	converted, err := old.Data.convert()
	return &piece{Data: converted, End: old.End}, err
}

func openReplayV1(data []byte) (replayV2, error) {
	var old replayV1
	if err := codec.Open(data, replayFormat, &old); err != nil {
		return replayV2{}, err
	}
	if err := check.Range("the number of cars", len(old.Entries), 1, MaxCars); err != nil {
		return replayV2{}, codec.Corrupt(err)
	}
	setup := Setup{Config: old.Config, TrackHash: sim.Hash(codec.Fingerprint(&old.Layout))}
	setup.Config.Version = old.Version
	for _, e := range old.Entries {
		setup.enter(e.Name, e.Class, Model{Kind: e.Kind, Settings: e.Settings}, e.Human)
	}
	return replayV2{Setup: setup, Layout: old.Layout, Tape: old.Tape, Hash: old.Hash, Results: old.Results}, nil
}

func (old *replayV2) convert() (replayData, error) {
	const longestInput, maxInputBytes = 7, 256 << 20
	t := old.Tape
	most := min(int64(len(t.Checks)/2)*int64(min(len(t.Drivers), MaxCars))*longestInput, maxInputBytes)
	var err error
	t.Inputs, err = io.ReadAll(io.LimitReader(flate.NewReader(bytes.NewReader(t.Inputs)), most+1))
	if err := cmp.Or(err, check.That(int64(len(t.Inputs)) <= most, "it has more inputs than ticks")); err != nil {
		return replayData{}, codec.Corrupt(err)
	}
	converted, err := t.convert()
	if err != nil {
		return replayData{}, err
	}
	return replayData{Setup: old.Setup, Layout: old.Layout, Recording: *converted, Hash: old.Hash, Results: old.Results}, nil
}

// convert needs no knowledge of the inputs before the tape's first step, since both forms hold differences.
func (t *tape) convert() (*recording, error) {
	r := &recording{Starters: len(t.Drivers), Drivers: t.Drivers, Link: t.Link}
	for i := range t.Commands {
		if t.Commands[i].Kind == enterCommand {
			r.Starters--
		}
	}
	if err := check.First("race: the recording",
		check.That(len(t.Drivers) <= MaxCars && r.Starters > 0 && len(t.Checks)%2 == 0, "it is incomplete"),
		check.That(slices.IsSortedFunc(t.Commands, func(a, b tapedCommand) int { return cmp.Compare(a.Tick, b.Tick) }), "its commands are out of order"),
	); err != nil {
		return nil, codec.Corrupt(err)
	}
	before, inputs := make([]physics.Input, len(t.Drivers)), make([]physics.Input, len(t.Drivers))
	rest, cars := *t, r.Starters
	for {
		entered, err := rest.moveCommands(r)
		if err != nil || len(rest.Checks) == 0 {
			return r, codec.Corrupt(err)
		}
		cars += entered
		for car := range cars {
			if !rest.takeInput(&before[car], &inputs[car]) {
				return nil, codec.Corrupt(fmt.Errorf("race: the recording's inputs end at tick %d", r.end()))
			}
			if r.Log.Steps == 0 { // so that the log says whether it is pressed
				before[car].Nitro = !inputs[car].Nitro
			}
		}
		r.Log.Step(before[:cars], inputs[:cars])
		r.Log.Check(binary.BigEndian.Uint16(rest.Checks))
		rest.Checks = rest.Checks[2:]
	}
}

// moveCommands moves those that come before a recording's next step to it, and returns how many of them enter a car.
func (t *tape) moveCommands(r *recording) (entered int, err error) {
	for len(t.Commands) > 0 && t.Commands[0].Tick <= r.end() {
		old := &t.Commands[0]
		c := command{Kind: old.Kind, Car: old.Car, Control: old.Control, Report: old.Report, Restart: old.Restart, Rule: old.Rule, Data: old.Data}
		if c.Kind == enterCommand {
			entered++
		}
		data, err := c.append(nil)
		if err != nil {
			return entered, err
		}
		r.Log.Command(data)
		t.Commands = t.Commands[1:]
	}
	return entered, nil
}

// takeInput takes one car's changes off the tape, and reports whether they were all there.
// It leaves a pair of inputs that differ just where the tape says so.
func (t *tape) takeInput(before, in *physics.Input) bool {
	const nitroBit, buttonsBit = 1 << 4, 1 << 5
	if len(t.Inputs) == 0 {
		return false
	}
	changed, data := t.Inputs[0], t.Inputs[1:]
	*before = *in
	for bit, control := range controlsOf(in) {
		if changed&(1<<bit) == 0 {
			continue
		}
		if len(data) == 0 {
			return false
		}
		*control += int8(data[0])
		data = data[1:]
	}
	if changed&buttonsBit != 0 {
		if len(data) < 2 {
			return false
		}
		in.Buttons, data = binary.BigEndian.Uint16(data), data[2:]
		before.Buttons = ^in.Buttons
	}
	in.Nitro = changed&nitroBit != 0
	t.Inputs = data
	return true
}
