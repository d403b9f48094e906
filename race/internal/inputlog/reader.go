package inputlog

import (
	"errors"

	"github.com/racekit-go/racekit/internal/bitstream"
	"github.com/racekit-go/racekit/physics"
)

// ErrTruncated is a log that ends, or stops making sense, in the middle of an item or before a check.
var ErrTruncated = errors.New("the inputs end too soon")

// Player is what a log is played to. An error from it stops the reader.
type Player interface {
	// Inputs returns each car's in the last step. The reader changes them to those of the next.
	Inputs() []physics.Input
	Step() error
	// Command is given a part of the log, which it must not change.
	Command([]byte) error
	Check(hash uint16) error
}

// Reader is a place in a log. A copy of it reads on from the same place.
type Reader struct {
	bits bitstream.Reader
	free int
}

// Reader returns the start of the log.
func (l *Log) Reader() Reader {
	return Reader{bits: bitstream.Reader{Bytes: l.Bits.Bytes}, free: l.Bits.Free}
}

// AtEnd reports whether every item has been read.
func (r *Reader) AtEnd() bool { return r.bits.AtEnd(r.free) }

// PlayToCheck plays the items up to the next check, and that check.
func (r *Reader) PlayToCheck(p Player) error {
	for {
		if err := r.PlayCommands(p); err != nil {
			return err
		}
		if !r.bits.Flag() {
			hash := r.bits.Bits(1 + checkBits)
			if r.bits.Failed {
				return ErrTruncated
			}
			return p.Check(uint16(hash))
		}
		inputs := p.Inputs()
		for car := range inputs {
			readChange(&r.bits, &inputs[car])
		}
		if r.bits.Failed {
			return ErrTruncated
		}
		if err := p.Step(); err != nil {
			return err
		}
	}
}

// PlayCommands plays the commands that come before the next step or check. It stays before one that is refused.
func (r *Reader) PlayCommands(p Player) error {
	for {
		ahead := r.bits
		if r.AtEnd() || ahead.Bits(2) != 0b01 {
			return nil
		}
		command := ahead.Whole(int(ahead.Small()))
		if ahead.Failed {
			return ErrTruncated
		}
		if err := p.Command(command); err != nil {
			return err
		}
		r.bits = ahead
	}
}
