package race

import (
	"hash/fnv"

	"github.com/racekit-go/racekit/internal/codec"
	"github.com/racekit-go/racekit/sim"
)

var pieceFormat = codec.Format{Name: "replay piece", Version: 3, MaxSize: MaxReplayBytes}

// piece is a stretch of a recording. A replay that was stored whole is one piece, with no End.
type piece struct {
	Data replayData // as at its end; only piece 0 has the Layout
	End  []byte     // a keyframe, from which the next piece can be played

	digest sim.Hash `codec:"-"` // of its stored bytes
	mesh   []byte   `codec:"-"` // that it was exported with
}

// link says where a piece belongs in its recording. That of piece 0 is zero.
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
	if err := r.checkRecording(); err != nil {
		return 0, nil, err
	}
	t, whole := r.recording, replayDataOf(r)
	if t.Link.Number > 0 {
		whole.Setup.Track = nil
	}
	taken := piece{Data: whole.withLayout()}
	taken.End, err = keyframeOf(r)
	if err != nil {
		return 0, nil, err
	}
	data, err = codec.Seal(nil, pieceFormat, &taken)
	if err != nil {
		return 0, nil, err
	}
	number, digest := t.Link.Number, digestOf(data)
	t.Link = link{Number: number + 1, From: r.state.Tick, First: t.Link.First, Previous: digest}
	if number == 0 {
		t.Link.First = digest
	}
	t.Starters = len(r.cars)
	t.Log.Reset()
	return number, data, nil
}

// keyframeOf saves as much of a race as a playback needs. Unless the race is classified by best lap,
// it has only each car's last few laps, so that its size does not depend on the race's length.
func keyframeOf(r *Race) ([]byte, error) {
	const keptLaps = 4 // for a race that is cut short to be taken back through
	key, err := r.takePublic()
	if err != nil {
		return nil, err
	}
	for i := 0; i < len(key.Cars) && !r.config.ByBestLap; i++ {
		key.Cars[i].Progress.KeepLaps(keptLaps)
	}
	return codec.Seal(nil, snapshotFormat, &key)
}
