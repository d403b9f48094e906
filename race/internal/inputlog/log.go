// Package inputlog is the one form in which a race's inputs and commands are stored and sent. A replay,
// a piece of a long recording and the steps that a predicting client is sent are each a [Log].
//
// A log is a run of bits. Each of its items begins with one of these codes:
//
//	1   a step: for each car, how its input differs from that of the step before
//	01  a command: its length, and then its bytes, from the start of the next byte
//	00  a check: 16 bits of a hash, by which a reader can tell that its race is going as the writer's did
//
// What a command means, and what is hashed, is for the race to say.
package inputlog

import (
	"math"

	"github.com/racekit-go/racekit/internal/bitstream"
	"github.com/racekit-go/racekit/physics"
	"github.com/racekit-go/racekit/sim"
)

// MaxCommandBytes is the longest command.
const MaxCommandBytes = math.MaxInt16

const checkBits = 16

// Log is written item by item, and read by a [Reader]. The zero Log is empty.
type Log struct {
	Bits  bitstream.Writer
	Steps sim.Tick // that it has
}

// Reset empties the log, and keeps its memory.
func (l *Log) Reset() {
	l.Bits.Reset()
	l.Steps = 0
}

// Step adds a step, given each car's input in it and in the step before.
func (l *Log) Step(before, inputs []physics.Input) {
	l.Steps++
	l.Bits.Bits(0b1, 1)
	for car := range inputs {
		writeChange(&l.Bits, before[car], inputs[car])
	}
}

// Command adds a command of up to [MaxCommandBytes].
func (l *Log) Command(command []byte) {
	l.Bits.Bits(0b01, 2)
	l.Bits.Small(int16(len(command)))
	l.Bits.Whole(command)
}

// Check adds a check.
func (l *Log) Check(hash uint16) { l.Bits.Bits(uint32(hash), 2+checkBits) }

// writeChange takes two bits for an input that is unchanged. It goes from the controls that
// change most to those that change least, with a flag wherever the rest may be left out.
func writeChange(w *bitstream.Writer, from, to physics.Input) {
	w.Small(int16(to.Steer - from.Steer))
	from.Steer = to.Steer
	w.Flag(from != to)
	if from == to {
		return
	}
	w.Small(int16(to.Throttle - from.Throttle))
	w.Small(int16(to.Brake - from.Brake))
	from.Throttle, from.Brake = to.Throttle, to.Brake
	w.Flag(from != to)
	if from == to {
		return
	}
	w.Small(int16(to.Handbrake - from.Handbrake))
	w.Flag(to.Nitro)
	w.Flag(to.Buttons != from.Buttons)
	if to.Buttons != from.Buttons {
		w.Small(int16(to.Buttons))
	}
}

func readChange(r *bitstream.Reader, in *physics.Input) {
	in.Steer += int8(r.Small())
	if !r.Flag() {
		return
	}
	in.Throttle += int8(r.Small())
	in.Brake += int8(r.Small())
	if !r.Flag() {
		return
	}
	in.Handbrake += int8(r.Small())
	in.Nitro = r.Flag()
	if r.Flag() {
		in.Buttons = uint16(r.Small())
	}
}
