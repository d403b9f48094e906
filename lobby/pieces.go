package lobby

import (
	"fmt"
	"slices"
)

// maxWaitingBytes is how much of its recordings a room keeps undelivered. Past that it
// starts no game and gives pieces up, so that it can still be saved.
const maxWaitingBytes = 32 << 20

// Piece is a stretch of a race's recording, for your server to store. See race.OpenPieces.
type Piece struct {
	Match  string // as in the game's [Result]
	Race   int    // counts the game's recordings, from 1
	Number int    // within the recording, from 0
	Last   bool
	// Data is nil if the room gave it up, because 32 MiB were already waiting to be delivered.
	Data []byte
}

// Key names the piece as MATCH/RACE/NUMBER, which can be a path.
func (p Piece) Key() string { return fmt.Sprintf("%s/%d/%d", p.Match, p.Race, p.Number) }

// Recorder is a [Game] that hands over its recordings as it goes, so that they are not in its checkpoints.
type Recorder interface {
	// TakePieces returns the pieces made since the last call, in order, and the room fills
	// in their Match and Race. Once the game is over it is called with end set, for whatever is left.
	TakePieces(end bool) []Piece
}

func (r *Room) keepPieces(end bool) {
	recorder, ok := ability[Recorder](r)
	if !ok {
		return
	}
	s := &r.state
	for _, piece := range recorder.TakePieces(end) {
		if piece.Number == 0 {
			s.Recordings++
		}
		piece.Match, piece.Race = s.Match, s.Recordings
		if r.waitingBytes() >= maxWaitingBytes {
			piece.Data = nil
		}
		if r.lobby.config.KeepPieces {
			s.Pieces = append(s.Pieces, piece)
		}
	}
}

// waitingBytes returns the size of the recordings that have yet to be delivered.
func (r *Room) waitingBytes() (bytes int) {
	for _, p := range r.state.Pieces {
		bytes += len(p.Data)
	}
	for _, result := range r.state.Results {
		for _, replay := range result.Replays {
			bytes += len(replay)
		}
	}
	return bytes
}

// Pieces returns the pieces that have not been [Room.Delivered], the oldest first. It needs [Config.KeepPieces].
// The slice never changes, and must be left as it is. Keep a closed room's checkpoint for as long as it has any.
func (r *Room) Pieces() []Piece { return slices.Clip(r.state.Pieces) }

func (r *Room) forgetPiece(key string) {
	r.state.Pieces = slices.DeleteFunc(slices.Clone(r.state.Pieces), func(p Piece) bool { return p.Key() == key })
}
