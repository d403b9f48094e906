package race

import (
	"cmp"
	"compress/flate"
	"fmt"
	"hash/fnv"
	"math"
	"slices"

	"github.com/racekit-go/racekit/internal/check"
	"github.com/racekit-go/racekit/internal/codec"
	"github.com/racekit-go/racekit/internal/version"
	"github.com/racekit-go/racekit/sim"
)

var pieceFormat = codec.Format{Name: "replay piece", Version: version.Two, MaxSize: MaxReplayBytes}

// piece is a stretch of a recording. A replay that was stored whole is one piece, with no End.
type piece struct {
	Data replayData // as at its end; only piece 0 has the Layout
	End  []byte     // a keyframe, from which the next piece can be played

	digest sim.Hash `codec:"-"` // of its stored bytes
}

// link says where a tape belongs in its recording. That of piece 0 is zero.
type link struct {
	Number          int
	From            sim.Tick
	First, Previous sim.Hash // the digests of piece 0, and of the piece before
}

func digestOf(data []byte) sim.Hash {
	h := fnv.New64a()
	h.Write(data)
	return sim.Hash(h.Sum64())
}

// TakePiece takes all that has been recorded since the last call out of the race, and so out of its
// checkpoints. It returns that as a piece for [OpenPieces], with its number, which counts from 0.
// Call it every minute or so, and once more when the race is over.
//
// Store the piece under its number before you store any later checkpoint. A race that is restored
// from an earlier checkpoint gives that number again, and the new piece must replace the old.
func (r *Race) TakePiece() (number int, data []byte, err error) {
	if err := r.recording(); err != nil {
		return 0, nil, err
	}
	t, whole := r.tape, r.replayData()
	if t.Link.Number > 0 {
		whole.Setup.Track = nil
	}
	var taken piece
	// A server takes pieces between ticks, and searching its inputs for repeats would gain little.
	taken.Data, err = whole.packed(flate.HuffmanOnly)
	if err != nil {
		return 0, nil, err
	}
	taken.End, err = r.keyframe()
	if err != nil {
		return 0, nil, err
	}
	data, err = codec.Seal(nil, pieceFormat, &taken)
	if err != nil {
		return 0, nil, err
	}
	number, digest := t.Link.Number, digestOf(data)
	if number == 0 { // a Replay may share the buffers
		t.Link.First, t.Inputs, t.Checks = digest, nil, nil
	}
	t.Link.Number, t.Link.From, t.Link.Previous = number+1, r.state.Tick, digest
	t.Inputs, t.Checks, t.Commands = t.Inputs[:0], t.Checks[:0], nil
	t.sized, t.commandBytes = 0, 0
	return number, data, nil
}

// keyframe saves as much of the race as a playback needs. It has no drivers and no secrets,
// and only each car's last lap time, so that its size does not depend on the race's length.
func (r *Race) keyframe() ([]byte, error) {
	s := &r.saved
	if err := r.take(s, false); err != nil {
		return nil, err
	}
	key := snapshot{Setup: r.setup.public(), State: s.State, Cars: s.Cars}
	key.State.Secrets = secrets{}
	for i := range key.Cars {
		c := &key.Cars[i].State
		c.LapTimes = c.LapTimes[max(len(c.LapTimes)-1, 0):]
	}
	for i, m := range r.setup.Rules {
		if !m.Secret {
			key.Rules = append(key.Rules, s.Rules[i])
		}
	}
	return codec.Seal(nil, snapshotFormat, &key)
}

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
	road, err := first.Data.track()
	if err != nil {
		return nil, inPiece(0, err)
	}
	s.first = first.digest
	last, err := s.open(count - 1)
	if err != nil {
		return nil, err
	}
	if last.Data.Setup.TrackHash != road.Hash() {
		return nil, misfit("piece %d is on another track than piece 0", count-1)
	}
	s.last = last.digest
	data := last.Data
	data.Setup.Track, data.Tape.Inputs, data.Tape.Commands = road, nil, nil
	return &Replay{data: data, shelf: s}, nil
}

func inPiece(number int, err error) error { return fmt.Errorf("race: piece %d: %w", number, err) }

// misfitError is a sound piece that does not belong where it is. It matches [sim.ErrMismatch].
type misfitError struct{ error }

func (misfitError) Is(target error) bool { return target == sim.ErrMismatch }

func misfit(format string, args ...any) error {
	return misfitError{fmt.Errorf("race: "+format, args...)}
}

// read returns a piece with its inputs still packed.
func (s *shelf) read(number int) (*piece, error) {
	data, err := s.load(number)
	if err != nil {
		return nil, inPiece(number, err)
	}
	read := new(piece)
	if err := codec.Open(data, pieceFormat, read); err != nil {
		return nil, inPiece(number, err)
	}
	if err := read.Data.validate(); err != nil {
		return nil, inPiece(number, err)
	}
	if got := read.Data.Tape.Link.Number; got != number {
		return nil, misfit("piece %d is in the place of piece %d", got, number)
	}
	read.digest = digestOf(data)
	return read, nil
}

// open is read, for a piece that must be of the same recording as the first.
func (s *shelf) open(number int) (*piece, error) {
	read, err := s.read(number)
	switch {
	case err != nil:
		return nil, err
	case number > 0 && read.Data.Tape.Link.First != s.first:
		return nil, misfit("piece %d is of another recording than piece 0", number)
	case number == 0 && read.digest != s.first, number == s.count-1 && cmp.Or(s.last, read.digest) != read.digest:
		return nil, misfit("piece %d has changed since the replay was opened", number)
	}
	return read, nil
}

// unpack readies a piece to be played after another, which is nil for piece 0.
func (p *piece) unpack(before *piece) error {
	at := &p.Data.Tape.Link
	if before != nil && (at.Previous != before.digest || at.From != before.Data.Tape.end()) {
		return misfit("piece %d does not follow piece %d: one of them was taken before a restore, and has not been replaced", at.Number, at.Number-1)
	}
	if err := p.Data.Tape.inflate(); err != nil {
		return inPiece(at.Number, err)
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
		switch t := &found.Data.Tape; {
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
		number = before.Data.Tape.Link.Number + 1
	}
	next, err := p.shelf.open(number)
	if err != nil {
		return nil, err
	}
	return next, next.unpack(before)
}

// endsWith reports whether a piece is the replay's last.
func (p *Replay) endsWith(last *piece) bool {
	return last != nil && last.Data.Tape.Link.Number == p.data.Tape.Link.Number
}

// checkEnd makes sure that seeking from a piece's keyframe shows the race that playing up to it has given.
func (p *Playback) checkEnd() error {
	if p.replay.shelf == nil {
		return nil
	}
	number := p.piece.Data.Tape.Link.Number
	twin := Playback{replay: p.replay, garage: p.garage}
	if err := twin.restore(p.piece.End, p.race.state.Tick); err != nil {
		return inPiece(number, err)
	}
	if twin.race.Hash() != p.race.Hash() || !slices.Equal(twin.race.Results(), p.race.Results()) {
		return inPiece(number, fmt.Errorf("%w: the state that it ends with is not what its inputs give", sim.ErrDiverged))
	}
	return nil
}
