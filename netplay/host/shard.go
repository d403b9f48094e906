package host

import (
	"context"
	"errors"
	"sync/atomic"
	"time"

	"github.com/racekit-go/racekit/internal/check"
	"github.com/racekit-go/racekit/lobby"
	"github.com/racekit-go/racekit/netplay/session"
	"github.com/racekit-go/racekit/netplay/wire"
	"github.com/racekit-go/racekit/sim"
)

// stallTime is how late a shard's tick is when the host reports it, and sends it no more rooms.
const stallTime = time.Second

// shard is some of a host's rooms, in a lobby of their own.
type shard struct {
	host *Host
	// turn is the lock. It is a channel, so that whoever waits for a shard that has stalled can give up.
	turn chan struct{}

	due     atomic.Int64 // the host's age at which the next tick is
	busy    atomic.Pointer[room]
	stalled atomic.Bool
	playing atomic.Int64

	// The lock guards these, the lobby's rooms and their clients.
	lobby             *lobby.Lobby
	rooms             map[*lobby.Room]*room
	gathering         map[pool]int // how many quick rooms are waiting
	draining, stopped bool
	events            []lobby.Event
	scratch           []byte
}

func newShard(h *Host, l *lobby.Lobby) *shard {
	return &shard{host: h, turn: make(chan struct{}, 1), lobby: l, rooms: map[*lobby.Room]*room{}, gathering: map[pool]int{}}
}

func (s *shard) lock() {
	s.turn <- struct{}{}
	s.noticeDrain()
}

// lockWithin is lock, unless ctx is done while it has to wait.
func (s *shard) lockWithin(ctx context.Context) error {
	select {
	case s.turn <- struct{}{}:
	default:
		select {
		case s.turn <- struct{}{}:
		case <-ctx.Done():
			return wire.ErrUnavailable
		}
	}
	s.noticeDrain()
	return nil
}

func (s *shard) unlock() {
	s.busy.Store(nil)
	<-s.turn
}

func (s *shard) noticeDrain() {
	if !s.draining && s.host.draining.Load() {
		s.draining = true
		s.lobby.Drain()
	}
}

// locked calls do with the lock held.
func (s *shard) locked(do func() error) error {
	s.lock()
	return s.finish(do)
}

// finish calls do, and gives up the lock.
func (s *shard) finish(do func() error) (err error) {
	defer s.unlock()
	defer check.Contain(&err)
	return do()
}

// survey visits each shard with its lock held, and passes over any that has stalled.
func (h *Host) survey(visit func(*shard)) {
	for _, s := range h.shards {
		ctx, cancel := context.WithTimeout(context.Background(), stallTime)
		if s.stalled.Load() {
			cancel()
		}
		if s.lockWithin(ctx) == nil {
			visit(s)
			s.unlock()
		}
		cancel()
	}
}

func (s *shard) loop(ctx context.Context) {
	h := s.host
	timer := time.NewTimer(sim.TickTime)
	defer timer.Stop()
	due := time.Now().Add(sim.TickTime)
	for {
		s.due.Store(int64(due.Sub(h.epoch)))
		select {
		case <-ctx.Done():
			return
		case <-timer.C:
		}
		s.lock()
		now := time.Now()
		late := max(now.Sub(due), 0)
		ticks := 1 + late/sim.TickTime
		h.tally.lateness[min(late/time.Millisecond, time.Duration(len(h.tally.lateness)-1))].Add(1)
		h.tally.totalLateness.Add(int64(late))
		s.tick(now, min(ticks*sim.TickTime, session.MaxCatchUp))
		s.unlock()
		due = due.Add(ticks * sim.TickTime)
		if late < stallTime && s.stalled.Load() && time.Since(due) < stallTime {
			s.stalled.Store(false)
			h.config.Logger.Info("shard is ticking again")
		}
		timer.Reset(time.Until(due))
	}
}

func (s *shard) tick(now time.Time, elapsed time.Duration) {
	s.lobby.SetTime(now)
	began := s.host.age()
	for each := range s.lobby.Rooms() {
		r := s.rooms[each]
		s.busy.Store(r)
		s.advance(r, elapsed)
		ended := s.host.age()
		if took := time.Duration(ended - began); took > sim.TickTime {
			s.reportOverrun(r, took)
		}
		began = ended
	}
}

// reportOverrun counts every overrun, and logs a room's first.
func (s *shard) reportOverrun(r *room, took time.Duration) {
	s.host.tally.overruns.Add(1)
	if !r.overran {
		r.overran = true
		s.host.config.Logger.Warn("room took longer than a tick", "room", r.id, "mode", r.pool.mode, "took", took)
	}
}

// checkStall reports a shard whose tick is long overdue, with the room that has its lock. It needs no lock.
func (s *shard) checkStall(now int64) {
	if now-s.due.Load() < int64(stallTime) {
		return
	}
	reported := s.stalled.Swap(true)
	if reported {
		return
	}
	var id, mode string
	if r := s.busy.Load(); r != nil {
		id, mode = r.id, r.pool.mode
	}
	s.host.config.Logger.Error("shard has stalled", "room", id, "mode", mode)
}

func (s *shard) countPlaying() {
	var playing int64
	for r := range s.lobby.Rooms() {
		if r.Phase() == lobby.Playing {
			playing++
		}
	}
	s.playing.Store(playing)
}

// stop saves every room as it stands, and names those that could not be.
func (s *shard) stop() error {
	s.lock()
	defer s.unlock()
	s.stopped = true
	var unsaved []error
	for each := range s.lobby.Rooms() {
		if r := s.rooms[each]; each.Phase() == lobby.Closed {
			s.advance(r, 0)
		} else {
			unsaved = append(unsaved, s.save(r))
			s.forget(r)
		}
	}
	return errors.Join(unsaved...)
}
