package host

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync/atomic"

	"github.com/racekit-go/racekit/lobby"
	"github.com/racekit-go/racekit/scoring"
	"github.com/racekit-go/racekit/sim"
	"github.com/racekit-go/racekit/track"
)

// pack returns a parcel for each of a room's pieces, violations, results and leaderboard entries that is not yet on its way.
func (h *Host) pack(r *room) (parcels []*parcel) {
	tracks := h.noteTracks(r)
	for _, piece := range r.Room().Pieces() {
		if key := piece.Key(); !slices.Contains(r.sentPieces, key) {
			r.sentPieces = append(r.sentPieces, key)
			parcels = append(parcels, &parcel{
				id: key, piece: true, courier: h.couriers.pieces, queue: "the pieces of " + piece.Match,
				hook: func(ctx context.Context) error { return h.storePiece(ctx, piece, tracks) },
			})
		}
	}
	for _, result := range r.Room().Results() {
		if h.config.Lobby.KeepResults && !slices.Contains(r.sentResults, result.Match) {
			r.sentResults = append(r.sentResults, result.Match)
			parcels = append(parcels, h.withRating(r, &result, &parcel{
				id: result.Match, courier: h.couriers.results, queue: result.Match,
				hook: func(ctx context.Context) error { return h.storeResult(ctx, result, tracks) },
			})...)
		}
	}
	return slices.Concat(h.packViolations(r), parcels, h.packEntries(r))
}

// withRating returns a result's parcel for the Results hook, and another for the mode's ladder if the result is rated.
func (h *Host) withRating(r *room, result *lobby.Result, paid *parcel) []*parcel {
	rated := h.packRating(r, result)
	if rated == nil {
		return []*parcel{paid}
	}
	rated.id = paid.id
	paid.twin, rated.twin = rated, paid
	return []*parcel{paid, rated}
}

// newViolations returns those of a room's that are for the hook, and not yet on their way.
func (h *Host) newViolations(r *room) []lobby.Violation {
	if h.config.Violations == nil {
		return nil
	}
	return r.Room().Violations(r.sentViolations)
}

func (h *Host) packViolations(r *room) (parcels []*parcel) {
	for _, v := range h.newViolations(r) {
		r.sentViolations++
		parcels = append(parcels, &parcel{
			courier: h.couriers.violations, queue: "the violations of " + v.Match,
			hook: func(ctx context.Context) error { return h.config.Violations(ctx, v) },
		})
	}
	return parcels
}

// storeResult gives a result of a game on some tracks to its hook.
func (h *Host) storeResult(ctx context.Context, result lobby.Result, tracks []*track.Track) (err error) {
	if h.config.Results == nil { // as results are kept only for their ratings
		return nil
	}
	result.Replays, err = h.withTracks(ctx, tracks, result.Replays...)
	if err != nil {
		return err
	}
	return h.config.Results(ctx, result)
}

// storePiece gives a piece to its hook, or reports that it is lost.
func (h *Host) storePiece(ctx context.Context, piece lobby.Piece, tracks []*track.Track) error {
	if piece.Data == nil || h.config.Pieces == nil {
		h.config.Logger.Error("a piece of a recording is lost, as the Pieces hook is too far behind or is not set", "piece", piece.Key())
		h.tally.failures.Add(1)
		return nil
	}
	if piece.Number == 0 { // which alone has the track
		complete, err := h.withTracks(ctx, tracks, piece.Data)
		if err != nil {
			return err
		}
		piece.Data = complete[0]
	}
	return h.config.Pieces(ctx, piece)
}

// packEntries returns a finished room's entries for its leaderboard, once. Each is a parcel
// of its own, so that one entry's failure does not keep the others from the board.
func (h *Host) packEntries(r *room) (parcels []*parcel) {
	if r.recorded != nil {
		return nil
	}
	board, entries := h.config.Boards[r.pool.mode], r.Room().Entries()
	if board == nil || len(entries) == 0 {
		return nil
	}
	recorded := make(chan struct{})
	r.recorded = recorded
	var done atomic.Int64
	countDone := func() {
		if done.Add(1) == int64(len(entries)) {
			close(recorded)
		}
	}
	for i, entry := range entries {
		parcels = append(parcels, &parcel{
			courier: h.couriers.boards[r.pool.mode], queue: fmt.Sprintf("the results of %s, entry %d", r.id, i+1),
			hook:  func(ctx context.Context) error { return h.rank(ctx, board, r.id, entry) },
			after: countDone,
		})
	}
	return parcels
}

// rank puts an entry on a board, or reports that the board will never take it.
func (h *Host) rank(ctx context.Context, board *scoring.Board, room string, e scoring.Entry) error {
	err := board.Record(ctx, e)
	if !errors.Is(err, sim.ErrInvalid) || errors.Is(err, sim.ErrCorrupt) {
		return err
	}
	h.config.Logger.Error("result cannot be recorded", "room", room, "player", e.Player, "points", e.Points, "time", e.Time, "error", err)
	h.tally.failures.Add(1)
	return nil
}
