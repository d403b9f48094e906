package race

import (
	"fmt"

	"github.com/racekit-go/racekit/internal/check"
	"github.com/racekit-go/racekit/race/internal/inputlog"
	"github.com/racekit-go/racekit/sim"
)

// This file writes a race's logs: its recording, for a replay, and its feed, for mirrors.

// recording is a race's log since the last piece was taken from it. It has a check after every step.
type recording struct {
	Log      inputlog.Log
	Starters int    // the cars that had been entered when the log began
	Drivers  []bool // which cars were entered with one
	Link     link
}

// end returns the tick that the recording's steps reach.
func (t *recording) end() sim.Tick { return t.Link.From + t.Log.Steps }

func (t *recording) validate(cars int) error {
	const leastBitsPerStep = 21 // for one car, with the step's check
	return check.First("race: the recording",
		check.Range("the number of cars", cars, 1, MaxCars),
		check.That(len(t.Drivers) == cars, "it is incomplete"),
		check.Range("the number of cars at its start", t.Starters, 1, cars),
		check.Range("the number of its steps", int64(t.Log.Steps), 0, int64(len(t.Log.Bits.Bytes))*8/leastBitsPerStep),
		check.Range("the free bits of its last byte", t.Log.Bits.Free, 0, min(7, 8*len(t.Log.Bits.Bytes))),
		check.Range("the number of its piece", t.Link.Number, 0, maxTick),
		check.Range("its first tick", t.Link.From, 0, maxTick),
		check.That(t.Link.Number > 0 || t.Link == link{}, "its first piece follows another"),
	)
}

// feed is a race's log since the last call of AppendSteps.
type feed struct {
	log      inputlog.Log
	commands int
}

// The most that a feed holds.
const (
	maxFedSteps    = 2 * sim.TickRate
	maxFedCommands = 4096
	maxFedBytes    = 1 << 20
)

// Record makes the race keep a recording, for [Race.Replay]. Call it before any step
// or command. The recording is saved with the race, and grows by about 135 bytes a
// second and 45 more for each car, which is the only allocation that a step makes.
// For a long race, see [Race.TakePiece].
func (r *Race) Record() error {
	if r.state.Tick > 0 || r.commanded {
		return fmt.Errorf("race: a recording starts before any step or command: %w", sim.ErrPhase)
	}
	r.recording = &recording{Starters: len(r.cars)}
	for _, c := range r.cars {
		r.recording.Drivers = append(r.recording.Drivers, c.entry.Driver != nil)
	}
	return nil
}

// Recorded returns how many bytes the recording adds to a checkpoint, and how many pieces have been taken from it.
func (r *Race) Recorded() (bytes, pieces int) {
	if r.recording == nil {
		return 0, 0
	}
	return len(r.recording.Log.Bits.Bytes), r.recording.Link.Number
}

// AppendSteps appends all that a [Mirror] needs to take the steps since the last call: every car's
// inputs, every command, and a hash. A race has one such feed, which starts at the first call. Call it at
// least every 2 s of the race and every 4,096 commands, or the feed starts afresh and its mirrors must load a state.
func (r *Race) AppendSteps(b []byte) []byte {
	const room = 48 // bytes for each car: those of three steps in which every control changes
	if r.feed == nil {
		r.feed = new(feed)
		r.feed.log.Bits.Bytes = make([]byte, 0, room*len(r.cars))
		copy(r.logged, r.inputs)
	}
	r.feed.log.Check(wholeCheck(r))
	b = append(b, r.feed.log.Bits.Bytes...)
	r.feed.log.Reset()
	r.feed.commands = 0
	return b
}

// logStep adds the step that has just been taken to the race's logs.
func (r *Race) logStep() {
	if r.recording != nil {
		r.recording.Log.Step(r.logged, r.inputs)
		r.recording.Log.Check(quickCheck(r))
	}
	if r.feed != nil && r.feed.log.Steps == maxFedSteps {
		r.feed = nil
	}
	if r.feed != nil {
		r.feed.log.Step(r.logged, r.inputs)
	}
	copy(r.logged, r.inputs)
}

// note adds a command that is being carried out to the race's logs. A log that cannot hold it is given up.
func (r *Race) note(c command) {
	r.commanded = true
	if r.recording == nil && r.feed == nil || r.state.Phase == Over && c.Kind != amendCommand {
		return
	}
	var err error
	r.scratch, err = c.append(r.scratch[:0])
	if err != nil {
		r.recording, r.feed = nil, nil
	}
	r.logCommand(r.scratch)
}

// logCommand adds a command's bytes to the race's logs.
func (r *Race) logCommand(data []byte) {
	if r.recording != nil {
		r.recording.Log.Command(data)
	}
	if r.feed != nil && (r.feed.commands == maxFedCommands || len(r.feed.log.Bits.Bytes) > maxFedBytes) {
		r.feed = nil
	}
	if r.feed != nil {
		r.feed.commands++
		r.feed.log.Command(data)
	}
}

// quickCheck is a recording's check. It covers only where the cars are, which costs far less than [Race.Hash].
func quickCheck(r *Race) uint16 {
	var h sim.Hash
	for _, c := range r.cars {
		h = h.Vec(c.body.Pos).Float(c.body.Spin)
		if c.solid != nil {
			h = h.Float(c.solid.chassis.Height)
		}
	}
	return uint16(h >> 24)
}

// wholeCheck is a feed's check. Its few bits are enough, as a race that has diverged
// stays so: a difference that one check misses, the next finds.
func wholeCheck(r *Race) uint16 { return uint16(r.Hash() >> 48) }
