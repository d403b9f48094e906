package raceset

import (
	"time"

	"github.com/racekit-go/racekit/lobby"
	"github.com/racekit-go/racekit/race"
	"github.com/racekit-go/racekit/sim"
)

const (
	// maxRecordedBytes is the most that a game's recordings add to its checkpoints. A recording
	// that would pass it is handed over in pieces of overflowPieceTicks from then on.
	maxRecordedBytes   = 24 << 20
	overflowPieceTicks = 60 * sim.TickRate
)

// recording is how a heat hands over its races' recordings.
type recording struct {
	Every  sim.Tick // or zero to leave each in its race
	Ended  bool     // this race's last piece has been taken
	Pieces []lobby.Piece
}

// SetPieceTime has the heat take its race's recording out in pieces of this length, for [lobby.Room.Pieces].
// It holds for every race that was given [race.Race.Record] before [Heat.Run], and is saved with the heat.
// Zero, as at first, leaves the recording in the race until it reaches 24 MiB.
func (h *Heat) SetPieceTime(d time.Duration) {
	h.state.Recording.Every = 0
	if d > 0 {
		h.state.Recording.Every = max(sim.Ticks(d), 1)
	}
}

// AllowAmendments holds each recording's last piece back until the next [Heat.Run] or the end of the game, so that it has
// what [race.Race.Amend] did. It is not saved: call it after [Heat.Seat], and after restoring the heat.
func (h *Heat) AllowAmendments() { h.amendable = true }

// TakePieces implements [lobby.Recorder].
func (h *Heat) TakePieces(end bool) []lobby.Piece {
	if end {
		h.endRecording()
	}
	pieces := h.state.Recording.Pieces
	h.state.Recording.Pieces = nil
	return pieces
}

// takeDuePiece is for after a step.
func (h *Heat) takeDuePiece() {
	bytes, pieces := h.race.Recorded()
	every := h.state.Recording.Every
	if every == 0 && pieces > 0 {
		every = overflowPieceTicks
	}
	if pieces == 0 {
		bytes += h.keptBytes
	}
	over := h.race.Phase() == race.Over
	if bytes > maxRecordedBytes || every > 0 && (over || h.race.Tick()%every == 0) {
		h.takePiece(over && !h.amendable)
	}
}

// endRecording takes the last piece of a recording that is handed over in pieces.
func (h *Heat) endRecording() {
	if h.race == nil {
		return
	}
	if _, pieces := h.race.Recorded(); pieces > 0 || h.state.Recording.Every > 0 {
		h.takePiece(true)
	}
}

func (h *Heat) takePiece(last bool) {
	t := &h.state.Recording
	if t.Ended {
		return
	}
	// A race refuses if it has no recording, or if it cannot be saved, which its checkpoints report.
	if number, data, err := h.race.TakePiece(); err == nil {
		t.Pieces, t.Ended = append(t.Pieces, lobby.Piece{Number: number, Last: last, Data: data}), last
	}
}
