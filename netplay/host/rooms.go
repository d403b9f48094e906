package host

import (
	"context"
	"time"

	"github.com/racekit-go/racekit/lobby"
	"github.com/racekit-go/racekit/netplay/session"
	"github.com/racekit-go/racekit/netplay/wire"
	"github.com/racekit-go/racekit/resume"
)

// room is a lobby's room with what the host keeps for it.
type room struct {
	*session.Session
	// claimed is closed once the room is known to be this host's, or known not to be.
	claimed chan struct{}
	owned   bool
	unsaved time.Duration // of play
	dormant time.Duration // left of the wait for a first player
	// recorded is closed once a finished room's results are on the leaderboard.
	recorded chan struct{}
}

// room returns the host's record of a room, making it if need be.
func (h *Host) room(r *lobby.Room) *room {
	if h.rooms[r] == nil {
		h.rooms[r] = &room{Session: session.New(h.lobby, r), owned: h.config.Cluster == nil}
		h.rooms[r].Observe = h.journal.observer()
	}
	return h.rooms[r]
}

func (h *Host) advanceRoom(r *room, elapsed time.Duration) {
	if r.dormant > 0 && r.Room().Phase() != lobby.Closed {
		r.dormant -= elapsed
		return
	}
	h.events = r.Advance(elapsed, h.events[:0])
	if r.Room().Phase() == lobby.Playing {
		r.unsaved += elapsed
	}
	if r.Err() == nil && (len(h.events) > 0 || r.unsaved >= h.config.CheckpointInterval) {
		h.save(r)
	}
	if r.Room().Phase() != lobby.Closed {
		return
	}
	r.Advance(0, nil) // in case saving is what closed it
	if err := r.Err(); err != nil {
		h.counters.Failures++
		h.config.Logger.Error("room failed", "room", r.Room().ID(), "error", err)
	}
	if delete(h.rooms, r.Room()); r.owned && h.config.Checkpoints != nil {
		h.saver.Delete(r.Room().ID())
	}
}

// save queues a checkpoint, and after it any results that are not yet recorded.
func (h *Host) save(r *room) {
	if !r.owned {
		return
	}
	r.unsaved = 0
	r.Guard(func() {
		if h.config.Checkpoints != nil {
			var err error
			if h.scratch, err = r.Room().AppendBinary(h.scratch[:0]); err != nil {
				h.counters.StoreErrors++
				h.config.Logger.Error("room cannot be saved", "room", r.Room().ID(), "error", err)
				return
			}
			h.counters.Checkpoints++
			h.saver.Save(r.Room().ID(), h.scratch)
		}
		h.record(r)
	})
}

func (h *Host) record(r *room) {
	entries := r.Room().Entries()
	if len(entries) == 0 || r.recorded != nil {
		return
	}
	board, done := h.config.Boards[summarise(r.Room()).Mode], make(chan struct{})
	if r.recorded = done; board == nil {
		close(done)
		return
	}
	h.saver.Then(r.Room().ID(), func(ctx context.Context) error {
		for _, entry := range entries {
			if entry.Validate() != nil { // from a studio's own game; it would fail for ever
				continue
			}
			if err := board.Record(ctx, entry); err != nil {
				return err
			}
		}
		close(done)
		return nil
	})
}

func (h *Host) saveFailed(id string, err error) {
	h.config.Logger.Error("saving a room", "room", id, "error", err)
	h.mu.Lock()
	defer h.mu.Unlock()
	h.counters.StoreErrors++
}

// forget takes a room off this host, and leaves its checkpoints.
func (h *Host) forget(r *room) {
	r.Dismiss(wire.ErrUnavailable)
	r.owned = false
	r.Room().Close()
	r.Room().Advance(0, nil)
	delete(h.rooms, r.Room())
}

// Evict stops running a room that now belongs to another host, and drops whatever of it is
// waiting to be stored. Its clients are told to reconnect.
func (h *Host) Evict(id string) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if r := h.lobby.Room(id); r != nil {
		h.forget(h.room(r))
	}
	h.saver.Discard(id)
}

func (h *Host) restoreAll(ctx context.Context) error {
	if h.config.Checkpoints == nil || h.config.Cluster != nil {
		return nil
	}
	ids, err := h.config.Checkpoints.Keys(ctx)
	for _, id := range ids {
		if err := h.Adopt(ctx, id); err != nil { // its checkpoints are left for an operator
			h.config.Logger.Error("room cannot be restored", "room", id, "error", err)
		}
	}
	return err
}

// Adopt restores a room from its newest sound checkpoint, and holds it for its players.
func (h *Host) Adopt(ctx context.Context, id string) error {
	if h.config.Checkpoints == nil {
		return resume.ErrNoCheckpoint
	}
	damaged, err := resume.Restore(ctx, h.config.Checkpoints, id, func(data []byte) (err error) {
		h.mu.Lock()
		defer h.mu.Unlock()
		defer contain(&err)
		if h.stopped {
			return wire.ErrUnavailable
		}
		restored, err := h.lobby.Restore(data)
		if err == nil {
			restored.Hold(h.config.ReconnectTime)
			r := h.room(restored)
			r.owned, r.dormant = true, h.config.Dormancy
			r.Guard(func() { h.record(r) }) // in case its last host fell between saving and recording
			h.config.Logger.Info("room restored", "room", id, "phase", restored.Phase().String())
		}
		return err
	})
	for _, cause := range damaged {
		h.config.Logger.Warn("checkpoint is damaged", "room", id, "error", cause)
	}
	return err
}

// Rooms returns a summary of each room that the host owns.
func (h *Host) Rooms() (all []Summary) {
	h.mu.Lock()
	defer h.mu.Unlock()
	for r := range h.lobby.Rooms() {
		if room := h.room(r); room.owned {
			room.Guard(func() { all = append(all, summarise(r)) })
		}
	}
	return all
}

func summarise(r *lobby.Room) Summary {
	var v lobby.View
	r.View(&v)
	s := Summary{ID: v.ID, Mode: v.Mode, Code: v.Code, Gathering: v.Joinable && v.Kind == lobby.Quick}
	if v.Listed && v.Joinable && v.Host != lobby.NoSeat {
		s.Listing = wire.Listing{Code: v.Code, Mode: v.Mode, Host: v.Seats[v.Host].Name}
		for _, seat := range v.Seats {
			if seat.Occupant == lobby.Human {
				s.Listing.People++
			}
		}
	}
	return s
}
