package host

import (
	"context"
	"sync/atomic"
	"time"

	"github.com/racekit-go/racekit/internal/check"
	"github.com/racekit-go/racekit/internal/hang"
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
	full    atomic.Bool // it refuses new rooms
	playing atomic.Int64
	// hasEvicted says that the next to take the lock has rooms to forget.
	hasEvicted atomic.Bool

	// The lock guards these, the lobby's rooms and their clients.
	lobby             *lobby.Lobby
	rooms             map[*lobby.Room]*room
	samples           map[string]lobby.Game // by mode: a game that is never started, to ask what its clients need
	gathering         map[pool]int          // how many quick rooms are waiting
	draining, stopped bool
	governor          governor
	reportedFull      time.Time
	events            []lobby.Event
	view              lobby.View
	scratch           []byte
}

func newShard(h *Host, l *lobby.Lobby) *shard {
	s := &shard{host: h, turn: make(chan struct{}, 1), lobby: l, rooms: map[*lobby.Room]*room{}, gathering: map[pool]int{}}
	s.governor = newGovernor(h.config.MaxLoad)
	s.samples = map[string]lobby.Game{}
	for _, mode := range h.config.Lobby.Modes {
		_ = check.Try(func() { // a mode that fails here will fail to open a room too
			if game, err := mode.NewGame(); err == nil {
				s.samples[mode.Name] = game
			}
		})
	}
	return s
}

func (s *shard) lock() {
	s.turn <- struct{}{}
	s.catchUp()
}

// lockWithin is lock, unless done is closed while it has to wait.
func (s *shard) lockWithin(done <-chan struct{}) error {
	select {
	case s.turn <- struct{}{}:
	default:
		select {
		case s.turn <- struct{}{}:
		case <-done:
			return wire.ErrUnavailable
		}
	}
	s.catchUp()
	return nil
}

func (s *shard) unlock() {
	s.busy.Store(nil)
	<-s.turn
}

// catchUp does what others have asked of the shard without its lock.
func (s *shard) catchUp() {
	if !s.draining && s.host.draining.Load() {
		s.draining = true
		s.lobby.Drain()
		for _, r := range s.rooms { // now, as the host may stop before its next tick
			s.tendQueue(r, 0)
		}
	}
	if !s.hasEvicted.Load() {
		return
	}
	s.hasEvicted.Store(false)
	for _, r := range s.rooms {
		if isClosed(r.outgoing.evicted) {
			s.forget(r)
		}
	}
}

// locked calls do with the lock held.
func (s *shard) locked(do func() error) error {
	s.lock()
	return s.finish(do)
}

// within is locked, unless ctx is done while it has to wait.
func (s *shard) within(ctx context.Context, do func() error) error {
	if err := s.lockWithin(ctx.Done()); err != nil {
		return err
	}
	return s.finish(do)
}

// finish calls do, and gives up the lock.
func (s *shard) finish(do func() error) (err error) {
	defer s.unlock()
	defer check.Contain(&err)
	return do()
}

// survey visits each shard with its lock held, and returns what the visits do. It passes over a shard that has stalled, or that stalls in the visit.
func (h *Host) survey(visit func(*shard) []Summary) (all []Summary) {
	for _, s := range h.shards {
		limit := stallTime
		if s.stalled.Load() {
			limit = 0
		}
		found, _ := hang.Call(context.Background(), limit, func(ctx context.Context) ([]Summary, error) { // watch reports a stall
			if err := s.lockWithin(ctx.Done()); err != nil {
				return nil, err
			}
			defer s.unlock()
			return visit(s), nil
		})
		all = append(all, found...)
	}
	return all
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
		rooms := s.tick(now, min(ticks*sim.TickTime, session.MaxCatchUp))
		s.govern(now, late, rooms)
		s.unlock()
		due = due.Add(ticks * sim.TickTime)
		if late < stallTime && s.stalled.Load() && time.Since(due) < stallTime {
			s.stalled.Store(false)
			h.config.Logger.Info("shard is ticking again")
		}
		timer.Reset(time.Until(due))
	}
}

func (s *shard) tick(now time.Time, elapsed time.Duration) (rooms census) {
	s.lobby.SetTime(now)
	began := s.host.age()
	for each := range s.lobby.Rooms() {
		r := s.rooms[each]
		s.busy.Store(r)
		s.advance(r, elapsed)
		rooms.count(r)
		ended := s.host.age()
		if took := time.Duration(ended - began); took > sim.TickTime {
			s.reportOverrun(r, took)
		}
		began = ended
	}
	return rooms
}

// reportOverrun counts every overrun, and logs a room's first.
func (s *shard) reportOverrun(r *room, took time.Duration) {
	s.host.tally.overruns.Add(1)
	if !r.overran {
		r.overran = true
		s.host.config.Logger.Warn("room took longer than a tick", "room", r.id, "mode", r.pool.mode, "took", took)
	}
}

// reportStall marks the shard as stalled, and logs the room that has its lock. It needs no lock.
func (s *shard) reportStall() {
	reported := s.stalled.Swap(true)
	if reported {
		return
	}
	var id, mode string
	if r := s.busy.Load(); r != nil {
		id, mode = r.id, r.pool.mode
	}
	s.host.tally.hangs.Add(1)
	s.host.config.Logger.Error("shard has stalled", "room", id, "mode", mode)
}

// countPlaying brings each shard's count of games under way up to date, unless it has stalled.
func (h *Host) countPlaying() {
	h.survey(func(s *shard) []Summary {
		var playing int64
		for r := range s.lobby.Rooms() {
			if r.Phase() == lobby.Playing {
				playing++
			}
		}
		s.playing.Store(playing)
		return nil
	})
}
