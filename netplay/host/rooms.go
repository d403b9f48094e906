package host

import (
	"context"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/racekit-go/racekit/internal/check"
	"github.com/racekit-go/racekit/internal/matching"
	"github.com/racekit-go/racekit/lobby"
	"github.com/racekit-go/racekit/netplay/session"
	"github.com/racekit-go/racekit/netplay/wire"
	"github.com/racekit-go/racekit/track"
)

// room is a lobby's room with what the host keeps for it.
type room struct {
	*session.Session
	// These never change, and so need no lock.
	shard    *shard
	id, code string
	pool     pool
	quick    bool
	bySkill  bool  // it is a quick room of a mode that is matched by skill
	opened   int64 // Unix nanoseconds
	// ofStrangers is set for a quick or a rookie room, whose players any other would suit as well.
	ofStrangers bool
	// summary is the latest that was made while the room was owned.
	summary atomic.Pointer[Summary]
	// tracks are the session's, for whoever looks for a mesh.
	tracks   atomic.Pointer[[]*track.Track]
	outgoing outgoing
	unrated  atomic.Pointer[unrated] // its match, once that is on its way to a ladder. A rated room plays only one.

	offer matching.Offer // changed under both its shard's lock and the directory's

	gathering, overran bool
	// claimed is closed once the room is known to be this host's, or known not to be.
	claimed chan struct{}
	owned   bool
	failed  bool          // and counted as a failure
	unsaved time.Duration // of play
	waited  time.Duration // for its start
	dormant time.Duration // left of the wait for a first player
	// recorded is closed once a finished room's results are on the leaderboard.
	recorded chan struct{}
	// These are the matches, and the keys of the pieces, that are on their way to a hook.
	sentResults, sentPieces []string
	sentViolations          int      // of the latest game
	reservations            []string // the ids that the register may have for it
}

// admit returns the shard's record of one of its lobby's rooms, and whether that is new. It closes a new one that the host has no place for.
func (s *shard) admit(found *lobby.Room) (_ *room, opened bool, err error) {
	if r := s.rooms[found]; r != nil {
		s.refile(r)
		return r, false, nil
	}
	var v lobby.View
	if err := check.Try(func() { found.View(&v) }); err != nil { // a studio's start rule has a say in it
		s.lobby.Remove(found)
		return nil, false, err
	}
	r := &room{Session: session.New(s.lobby, found), shard: s, id: v.ID, code: v.Code, pool: pool{v.Mode, v.Bracket}, quick: v.Kind == lobby.Quick}
	r.bySkill = r.quick && found.Mode().SkillRange > 0
	r.opened = time.Now().UnixNano()
	r.ofStrangers = r.quick || v.Kind == lobby.Rookie
	r.outgoing.evicted = make(chan struct{})
	r.Observe = s.host.journal.observer()
	s.rooms[found] = r
	if err := s.host.directory.add(r); err != nil {
		s.forget(r)
		return nil, false, err
	}
	s.refile(r)
	s.host.prepareRoom(r)
	if s.host.config.Cluster == nil {
		r.own()
	}
	return r, true, nil
}

func (r *room) own() {
	r.owned = true
	r.summarise()
}

func (r *room) summarise() {
	r.Guard(func() {
		summary := summarise(r.Room())
		summary.Offer = r.offer
		r.summary.Store(&summary)
	})
}

// drop takes a room that has closed out of the shard and the directory.
func (s *shard) drop(r *room) {
	s.refile(r)
	s.host.directory.remove(r)
	s.host.strikeOff(r)
	delete(s.rooms, r.Room())
}

func (s *shard) advance(r *room, elapsed time.Duration) {
	if r.takeReceipts() && r.Room().Phase() != lobby.Closed {
		_ = s.save(r) // which reports a failure
	}
	s.tendQueue(r, elapsed)
	if r.dormant > 0 && r.Room().Phase() != lobby.Closed {
		r.dormant -= elapsed
		return
	}
	s.events = r.Advance(elapsed, s.events[:0])
	s.host.noteTracks(r)
	s.refile(r)
	if slices.ContainsFunc(s.events, func(e lobby.Event) bool { return e.Kind == lobby.Reopened }) {
		s.host.prepareRoom(r)
	}
	if slices.ContainsFunc(s.events, func(e lobby.Event) bool { return e.Kind == lobby.Started }) {
		r.sentViolations = 0
	}
	if r.Room().Phase() == lobby.Playing {
		r.unsaved += elapsed
	}
	hasNews := len(r.Room().Pieces()) > len(r.sentPieces) || s.host.newViolations(r) != nil
	if slices.ContainsFunc(s.events, lobby.Event.Changes) || r.unsaved >= s.host.config.CheckpointInterval || hasNews {
		_ = s.save(r) // which reports a failure
	}
	if r.Room().Phase() != lobby.Closed {
		return
	}
	r.Advance(0, nil) // in case recording is what closed it
	s.host.fail(r, "room failed", r.Err())
	if r.owned {
		s.host.end(r)
	}
	s.drop(r)
}

// fail reports a room's first failure, if err is one.
func (h *Host) fail(r *room, what string, err error) {
	if err != nil && !r.failed {
		r.failed = true
		h.tally.failures.Add(1)
		h.config.Logger.Error(what, "room", r.Room().ID(), "error", err)
	}
}

// save queues a checkpoint, and any results that are not yet on their way. A room that cannot be saved plays on.
func (s *shard) save(r *room) error { return s.saveAndTell(r, nil) }

// saveAndTell is save. Unless it fails, it has saved closed once the checkpoint is stored, if saved is not nil.
func (s *shard) saveAndTell(r *room, saved chan struct{}) error {
	if !r.owned {
		return nil
	}
	r.unsaved = 0
	checkpoint, err := s.checkpoint(r)
	s.host.send(r, checkpoint, saved)
	return err
}

// checkpoint returns nil if the room is not to be saved. The data is good until the next call.
func (s *shard) checkpoint(r *room) ([]byte, error) {
	h := s.host
	if h.config.Checkpoints == nil || r.Err() != nil {
		return nil, nil
	}
	data, err := r.Room().AppendBinary(s.scratch[:0])
	if err != nil {
		h.tally.storeErrors.Add(1)
		h.fail(r, "room cannot be saved", err)
		return nil, fmt.Errorf("host: room %s cannot be saved: %w", r.id, err)
	}
	s.scratch = data
	h.tally.checkpoints.Add(1)
	return data, nil
}

// Offer is for a cluster that has a cheaper place for routine checkpoints. If a room has played since it was last
// saved, take is shown its checkpoint, which is newer than any that the store has been given. If take returns
// false, the room is saved as usual. The room stands still meanwhile, so take must only copy the data.
// The error is [wire.ErrUnavailable] if ctx is done while the room is busy.
func (h *Host) Offer(ctx context.Context, id string, take func(checkpoint []byte) bool) error {
	r := h.directory.room(id)
	if r == nil {
		return nil
	}
	var mu sync.Mutex
	returned := false // so that a game which hung cannot have take called later
	defer func() {
		mu.Lock()
		defer mu.Unlock()
		returned = true
	}()
	return h.guard(ctx, "a game", requestTime, func(ctx context.Context) error {
		return r.shard.offer(ctx, r, func(checkpoint []byte) bool {
			mu.Lock()
			defer mu.Unlock()
			return !returned && take(checkpoint)
		})
	})
}

func (s *shard) offer(ctx context.Context, r *room, take func(checkpoint []byte) bool) error {
	return s.within(ctx, func() error {
		if s.rooms[r.Room()] != r || !r.owned || r.unsaved == 0 || r.Err() != nil {
			return nil
		}
		s.busy.Store(r)
		data, err := r.Room().AppendBinary(s.scratch[:0])
		if err == nil && take(data) {
			s.scratch = data
			s.host.tally.checkpoints.Add(1)
		} else {
			_ = s.save(r) // which reports a failure
		}
		return nil
	})
}

// forget takes a room off this host, and leaves its checkpoints.
func (s *shard) forget(r *room) {
	r.Dismiss(wire.ErrUnavailable)
	r.owned = false
	s.lobby.Remove(r.Room())
	s.drop(r)
}

// Evict stops running a room that now belongs to another host, and drops whatever of it is
// waiting to be stored. Its clients are told to reconnect. It never waits for the room's shard.
func (h *Host) Evict(id string) {
	if r := h.directory.room(id); r != nil {
		h.disown(r)
		r.shard.hasEvicted.Store(true)
		h.directory.remove(r)
	}
	if r := h.owingRoom(id); r != nil { // or its last delivery would delete a copy that is adopted later
		h.disown(r)
	}
	h.saver.Discard(id)
}
