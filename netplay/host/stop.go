package host

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/racekit-go/racekit/lobby"
	"github.com/racekit-go/racekit/netplay/wire"
)

const (
	// abandonTime is how long a shard has stood still when a host that is stopping goes on without it.
	abandonTime = 5 * time.Second
	// flushTime is how long a host that is stopping waits for its stores and hooks.
	flushTime = 10 * time.Second
)

// stop saves every room as it stands, and names those that could not be.
func (s *shard) stop() error {
	s.lock()
	defer s.unlock()
	s.stopped = true
	var unsaved []error
	for each := range s.lobby.Rooms() {
		r := s.rooms[each]
		s.busy.Store(r)
		s.due.Store(s.host.age())
		r.takeReceipts()
		if each.Phase() == lobby.Closed {
			s.advance(r, 0)
		} else {
			unsaved = append(unsaved, s.save(r))
			s.forget(r)
		}
	}
	return errors.Join(unsaved...)
}

// abandoned reports whether the shard has stood still for too long to be waited for.
func (s *shard) abandoned() bool { return s.host.age()-s.due.Load() >= int64(abandonTime) }

// awaitStop returns what the shard's stop sends, or names the shard's rooms if it has stalled.
func (s *shard) awaitStop(stopped <-chan error) error {
	h := s.host
	for !s.abandoned() {
		select {
		case err := <-stopped:
			return err
		case <-time.After(stallTime):
		}
	}
	select {
	case err := <-stopped:
		return err
	default:
	}
	s.reportStall()
	var ids []string
	for _, r := range h.directory.rooms() {
		if r.shard == s {
			ids = append(ids, r.id)
		}
	}
	if len(ids) == 0 {
		return nil
	}
	slices.Sort(ids)
	return fmt.Errorf("host: a shard has stalled, so the rooms %q are not saved as they stand", ids)
}

// dismissAll tells the clients to come back, and waits for them to go.
func (h *Host) dismissAll() {
	h.eachPeer(func(p *peer) { p.out.close(wire.ErrUnavailable) })
	_ = h.waitFor("a connection", requestTime+farewellTime, h.serving.Wait) // which logs a failure, by which nothing is lost
}

// flush waits for the stores and the hooks, and names whatever they have not taken.
func (h *Host) flush() error {
	ctx, cancel := context.WithTimeout(context.Background(), flushTime)
	defer cancel()
	// A result may be waiting for its checkpoint, and the deletion of that for the result.
	impatience := time.AfterFunc(flushTime/2, h.releaseUnsaved)
	defer impatience.Stop()
	h.saver.Wait(ctx)
	var undone []error
	for _, courier := range h.couriers.all() {
		undone = append(undone, courier.Close(ctx))
	}
	return errors.Join(errors.Join(undone...), h.saver.Close(ctx))
}

// releaseUnsaved sends on every parcel that may go without its checkpoint.
func (h *Host) releaseUnsaved() {
	h.mu.Lock()
	owing := slices.Collect(maps.Values(h.owing))
	h.mu.Unlock()
	for _, r := range owing {
		r.release(h.mayGoUnsaved)
	}
}
