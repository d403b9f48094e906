package race

import (
	"encoding/binary"
	"errors"
	"fmt"
	"slices"

	"github.com/racekit-go/racekit/physics"
	"github.com/racekit-go/racekit/sim"

	"github.com/racekit-go/racekit/internal/check"
)

// tape is a race's recording, since the last piece was taken from it.
type tape struct {
	// Inputs has, for each tick and car, a byte whose bits say which of the steering,
	// throttle, brake and handbrake changed and whether nitro is pressed. A byte for
	// the difference in each that changed follows it, and then the buttons if they changed.
	Inputs []byte
	// Checks has two bytes for each tick, from a hash of the cars after it.
	Checks   []byte
	Commands []command
	Drivers  []bool // which cars were entered with one
	Link     link   `since:"2"`

	// The first sized of the Commands take about commandBytes when they are stored.
	sized, commandBytes int `codec:"-"`
}

// end returns the tick that its steps reach.
func (t *tape) end() sim.Tick { return t.Link.From + sim.Tick(len(t.Checks)/2) }

const (
	nitroBit     = 1 << 4
	buttonsBit   = 1 << 5
	longestInput = 7 // bytes
)

type commandKind uint8

const (
	controlCommand commandKind = iota
	driverCommand
	awaitCommand
	ignoreCommand
	respawnCommand
	retireCommand
	reportCommand
	restartCommand
	ruleCommand
	reconnectCommand
	enterCommand // which only a playback can give again
)

func (k commandKind) method() string {
	return check.Name(k, "SetControl", "SetDriver", "SetAwaited", "SetAwaited", "Respawn", "Retire", "Report", "Restart", "Command", "Reconnect", "Enter")
}

// command is a call that changed a race, made before the step from its tick.
type command struct {
	Tick    sim.Tick
	Kind    commandKind
	Car     int
	Control Control
	Report  *Report
	Restart *Restart
	Rule    string `since:"2"`
	Data    string `since:"2"`
}

// Record makes the race keep a recording, for [Race.Replay]. Call it before any step
// or command. The recording is saved with the race, and grows by about 200 bytes a
// second for each car, which is the only allocation that a step makes.
// For a long race, see [Race.TakePiece].
func (r *Race) Record() error {
	if r.state.Tick > 0 || r.commanded {
		return fmt.Errorf("race: a recording starts before any step or command: %w", sim.ErrPhase)
	}
	r.tape = &tape{}
	for _, c := range r.cars {
		r.tape.Drivers = append(r.tape.Drivers, c.entry.Driver != nil)
	}
	return nil
}

// Recorded returns about how many bytes the recording adds to a checkpoint, and how many pieces have been taken from it.
func (r *Race) Recorded() (bytes, pieces int) {
	const perCommand, perReport, perShove = 24, 120, 32 // bytes, at most
	t := r.tape
	if t == nil {
		return 0, 0
	}
	for _, c := range t.Commands[t.sized:] {
		t.commandBytes += perCommand + len(c.Rule) + len(c.Data)
		if c.Report != nil {
			t.commandBytes += perReport + perShove*len(c.Report.Shoves)
		}
	}
	t.sized = len(t.Commands)
	return len(t.Inputs) + len(t.Checks) + t.commandBytes, t.Link.Number
}

func (r *Race) note(c command) {
	r.commanded = true
	if r.tape == nil && r.feed == nil || r.state.Phase == Over {
		return
	}
	kept := command{Tick: r.state.Tick, Kind: c.Kind, Car: c.Car, Control: c.Control, Restart: c.Restart.clone(), Rule: c.Rule, Data: c.Data}
	if c.Report != nil {
		report := *c.Report
		report.Shoves, kept.Report = slices.Clone(report.Shoves), &report
	}
	if r.tape != nil {
		r.tape.Commands = append(r.tape.Commands, kept)
	}
	if r.feed != nil {
		r.feedCommand(kept)
	}
}

// obey gives a command again.
func (r *Race) obey(c *command) error {
	switch {
	case c.Kind == controlCommand:
		return r.SetControl(c.Car, c.Control)
	case c.Kind == driverCommand:
		return r.SetDriver(c.Car, taped{})
	case c.Kind == awaitCommand || c.Kind == ignoreCommand:
		return r.SetAwaited(c.Car, c.Kind == awaitCommand)
	case c.Kind == respawnCommand:
		return r.Respawn(c.Car)
	case c.Kind == reconnectCommand:
		return r.Reconnect(c.Car)
	case c.Kind == retireCommand:
		return r.Retire(c.Car)
	case c.Kind == reportCommand && c.Report != nil:
		_ = r.Report(c.Car, *c.Report) // a refusal is part of the race
		return nil
	case c.Kind == restartCommand && c.Restart != nil:
		return r.Restart(*c.Restart)
	case c.Kind == ruleCommand:
		return r.Command(c.Rule, c.Car, c.Data)
	default:
		return errors.New("it is of no known kind")
	}
}

// playTape has a person's car, as well as a driver's, take its taped input.
func (c *car) playTape() {
	if c.taped.Validate() == nil { // only a Driver can have given any other
		c.Input = c.taped
	}
}

func controlsOf(in *physics.Input) [4]*int8 {
	return [...]*int8{&in.Steer, &in.Throttle, &in.Brake, &in.Handbrake}
}

// write adds the step that has just been taken.
func (t *tape) write(r *Race) {
	for _, c := range r.cars {
		mask := len(t.Inputs)
		t.Inputs = append(t.Inputs, 0)
		for bit, control := range controlsOf(&c.actor.Input) {
			if change := *control - *controlsOf(&c.taped)[bit]; change != 0 {
				t.Inputs[mask] |= 1 << bit
				t.Inputs = append(t.Inputs, byte(change))
			}
		}
		if buttons := c.actor.Input.Buttons; buttons != c.taped.Buttons {
			t.Inputs[mask] |= buttonsBit
			t.Inputs = binary.BigEndian.AppendUint16(t.Inputs, buttons)
		}
		c.taped = c.actor.Input
		if c.taped.Nitro {
			t.Inputs[mask] |= nitroBit
		}
	}
	t.Checks = binary.BigEndian.AppendUint16(t.Checks, r.check())
}

// readInput applies one car's changes at the head of data, and returns how many bytes they took, or 0 if it ends too soon.
func readInput(data []byte, in *physics.Input) int {
	if len(data) == 0 {
		return 0
	}
	size := 1
	for bit, control := range controlsOf(in) {
		if data[0]&(1<<bit) == 0 {
			continue
		}
		if size == len(data) {
			return 0
		}
		*control += int8(data[size])
		size++
	}
	if data[0]&buttonsBit != 0 {
		if size+2 > len(data) {
			return 0
		}
		in.Buttons = binary.BigEndian.Uint16(data[size:])
		size += 2
	}
	in.Nitro = data[0]&nitroBit != 0
	return size
}

// check is a short hash of where the cars are, which costs far less than [Race.Hash].
func (r *Race) check() uint16 {
	var h sim.Hash
	for _, c := range r.cars {
		h = h.Vec(c.body.Pos).Float(c.body.Spin)
	}
	return uint16(h >> 24)
}
