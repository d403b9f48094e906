package race

import (
	"cmp"
	"fmt"
	"math"

	"github.com/racekit-go/racekit/internal/check"
	"github.com/racekit-go/racekit/internal/codec"
	"github.com/racekit-go/racekit/sim"
)

// shelf is where a replay's pieces are.
type shelf struct {
	count       int
	load        func(number int) ([]byte, error)
	first, last sim.Hash // their digests
}

// OpenPieces returns the replay of the first count pieces that [Race.TakePiece] gave. It calls load for
// the first and the last of them, and the replay calls it for each as it is needed, and holds one at a time.
//
// An error, here or later, names the piece. It wraps that of load, or matches [sim.ErrCorrupt] if the piece
// is damaged, or [sim.ErrMismatch] if it is out of place, of another race, or one that should have been replaced.
func OpenPieces(count int, load func(number int) ([]byte, error)) (*Replay, error) {
	if err := check.First("race",
		check.Range("the number of pieces", count, 1, math.MaxInt32),
		check.That(load != nil, "the function that loads pieces is nil"),
	); err != nil {
		return nil, err
	}
	s := &shelf{count: count, load: load}
	first, err := s.read(0)
	if err != nil {
		return nil, err
	}
	if err := first.Data.openTrack(first.mesh); err != nil {
		return nil, inPiece(0, err)
	}
	s.first = first.digest
	last, err := s.open(count - 1)
	if err != nil {
		return nil, err
	}
	if last.Data.Setup.TrackHash != first.Data.Setup.TrackHash {
		return nil, misfit("piece %d is on another track than piece 0", count-1)
	}
	s.last = last.digest
	data := last.Data
	data.Setup.Track, data.Layout = first.Data.Setup.Track, first.Data.Layout
	data.Recording.Log.Bits.Bytes = nil
	return &Replay{data: data, shelf: s}, nil
}

func inPiece(number int, err error) error { return fmt.Errorf("race: piece %d: %w", number, err) }

// misfitError is a sound piece that does not belong where it is. It matches [sim.ErrMismatch].
type misfitError struct{ error }

func (misfitError) Is(target error) bool { return target == sim.ErrMismatch }

func misfit(format string, args ...any) error {
	return misfitError{fmt.Errorf("race: "+format, args...)}
}

// read loads a piece, and checks all that needs no other.
func (s *shelf) read(number int) (*piece, error) {
	data, err := s.load(number)
	if err != nil {
		return nil, inPiece(number, err)
	}
	file, err := openExport(data)
	if err != nil {
		return nil, inPiece(number, err)
	}
	read, err := openPiece(file.Recording)
	if err != nil {
		return nil, inPiece(number, err)
	}
	if err := read.Data.validate(); err != nil {
		return nil, inPiece(number, err)
	}
	if got := read.Data.Recording.Link.Number; got != number {
		return nil, misfit("piece %d is in the place of piece %d", got, number)
	}
	read.digest, read.mesh = digestOf(file.Recording), file.Mesh
	return read, nil
}

// openPiece reads a piece of any version.
func openPiece(data []byte) (*piece, error) {
	if isOld(data, pieceFormat) {
		return openOldPiece(data)
	}
	read := new(piece)
	return read, codec.Open(data, pieceFormat, read)
}

// open is read, for a piece that must be of the same recording as the first.
func (s *shelf) open(number int) (*piece, error) {
	read, err := s.read(number)
	switch {
	case err != nil:
		return nil, err
	case number > 0 && read.Data.Recording.Link.First != s.first:
		return nil, misfit("piece %d is of another recording than piece 0", number)
	case number == 0 && read.digest != s.first, number == s.count-1 && cmp.Or(s.last, read.digest) != read.digest:
		return nil, misfit("piece %d has changed since the replay was opened", number)
	}
	return read, nil
}

// checkFollows refuses a piece that cannot be played after another, which is nil for piece 0.
func (p *piece) checkFollows(before *piece) error {
	at := &p.Data.Recording.Link
	if before != nil && (at.Previous != before.digest || at.From != before.Data.Recording.end()) {
		return misfit("piece %d does not follow piece %d: one of them was taken before a restore, and has not been replaced", at.Number, at.Number-1)
	}
	return nil
}

// find returns the piece that has the step from a tick, or the last for the tick at which they end.
// Pieces are mostly of one length, so it goes by proportion before it falls back on halving.
func (s *shelf) find(tick, end sim.Tick) (*piece, error) {
	const guesses = 3
	if tick == end {
		return s.open(s.count - 1)
	}
	low, high, from := 0, s.count, sim.Tick(0)
	for try := 0; low < high && from <= tick && tick < end; try++ {
		number := low + (high-low)/2
		if try < guesses {
			number = low + int(int64(tick-from)*int64(high-low)/int64(end-from))
		}
		found, err := s.open(number)
		if err != nil {
			return nil, err
		}
		switch t := &found.Data.Recording; {
		case tick < t.Link.From:
			high, end = number, t.Link.From
		case tick >= t.end():
			low, from = number+1, t.end()
		default:
			return found, nil
		}
	}
	return nil, misfit("piece %d does not follow piece %d: neither has tick %d", low, low-1, tick)
}

// after returns the piece that follows one, or the first after nil, ready to be played.
func (p *Replay) after(before *piece) (*piece, error) {
	if p.shelf == nil {
		return &piece{Data: p.data}, nil
	}
	number := 0
	if before != nil {
		number = before.Data.Recording.Link.Number + 1
	}
	next, err := p.shelf.open(number)
	if err != nil {
		return nil, err
	}
	return next, next.checkFollows(before)
}

// endsWith reports whether a piece is the replay's last.
func (p *Replay) endsWith(last *piece) bool {
	return last != nil && last.Data.Recording.Link.Number == p.data.Recording.Link.Number
}
