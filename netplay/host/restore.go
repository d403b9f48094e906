package host

import (
	"context"
	"errors"
	"runtime"
	"slices"
	"sync"
	"time"

	"github.com/racekit-go/racekit/internal/digest"
	"github.com/racekit-go/racekit/internal/hang"
	"github.com/racekit-go/racekit/netplay/wire"
	"github.com/racekit-go/racekit/resume"
)

const (
	// storeTime bounds a call that waits for the checkpoint store.
	storeTime = 10 * time.Second
	// restorers is how many rooms are restored at once, so that one whose checkpoints hang holds up no other.
	restorers = 16
)

// restoreAll restores a single host's saved rooms, and returns the ids of those to try again.
func (h *Host) restoreAll(ctx context.Context) (hung []string, _ error) {
	if h.config.Checkpoints == nil || h.config.Cluster != nil {
		return nil, nil
	}
	ids, err := guard(ctx, h, "the checkpoint store", 3*storeTime, h.config.Checkpoints.Keys)
	if errors.Is(ctx.Err(), context.Canceled) { // a host that is stopped as it starts has lost nothing
		return nil, nil
	}
	ids = slices.DeleteFunc(slices.Clone(ids), digest.IsKey) // one store may hold tracks too
	hung = h.restoreEach(ctx, ids, storeTime)
	if err == nil && h.heir != nil {
		h.inheritEach(ctx, h.abandonedRooms(ctx))
	}
	return hung, err
}

// keepRestoring tries rooms again until ctx is done. Each round has twice the time, in case the store is only slow.
func (h *Host) keepRestoring(ctx context.Context, hung []string) {
	for limit := 2 * storeTime; len(hung) > 0 && ctx.Err() == nil; limit = min(2*limit, time.Hour) {
		hung = h.restoreEach(ctx, hung, limit)
	}
}

// restoreEach returns the ids of the rooms whose checkpoints or tracks the stores did not give within limit.
func (h *Host) restoreEach(ctx context.Context, ids []string, limit time.Duration) (hung []string) {
	failures := make([]error, len(ids))
	var group sync.WaitGroup
	places := make(chan struct{}, restorers)
	for i, id := range ids {
		places <- struct{}{}
		if ctx.Err() != nil {
			break
		}
		group.Go(func() {
			failures[i] = h.adopt(ctx, id, limit)
			<-places
		})
	}
	group.Wait()
	for i, err := range failures {
		if errors.Is(err, errLoadHung) {
			hung = append(hung, ids[i])
			h.overdue.Store(ids[i], true)
			continue
		}
		h.overdue.Delete(ids[i])
		if err != nil { // its checkpoints are left for an operator
			h.config.Logger.Error("room cannot be restored", "room", ids[i], "error", err)
			h.tally.failures.Add(1)
		}
	}
	return hung
}

var errLoadHung = errors.New("host: the room's checkpoints or its track have not come")

// guardedLoads is a host's checkpoint store, with a limit on the time that Load takes.
type guardedLoads struct {
	resume.Store
	host  *Host
	limit time.Duration
}

func (g guardedLoads) Load(ctx context.Context, id string) ([][]byte, error) {
	checkpoints, err := guard(ctx, g.host, "the checkpoint store", g.limit, func(ctx context.Context) ([][]byte, error) {
		return g.Store.Load(ctx, id)
	})
	if errors.Is(err, hang.ErrHung) {
		err = errors.Join(errLoadHung, err)
	}
	return checkpoints, err
}

// Adopt restores a room from its newest sound checkpoint, and holds it for its players.
func (h *Host) Adopt(ctx context.Context, id string) error { return h.adopt(ctx, id, storeTime) }

func (h *Host) adopt(ctx context.Context, id string, limit time.Duration) error {
	if h.config.Checkpoints == nil {
		return resume.ErrNoCheckpoint
	}
	damaged, err := resume.Restore(ctx, guardedLoads{h.config.Checkpoints, h, limit}, id, func(data []byte) error {
		track, err := h.loadSavedTrack(ctx, data, limit)
		if err != nil {
			return err
		}
		defer runtime.KeepAlive(track)
		return h.place(ctx, id, data)
	})
	for _, cause := range damaged {
		h.config.Logger.Warn("checkpoint is damaged", "room", id, "error", cause)
	}
	return err
}

// place restores a checkpoint on a shard that is ticking. A game that hangs as it is restored stalls that shard.
func (h *Host) place(ctx context.Context, id string, data []byte) error {
	if !isClosed(h.ready) { // in turn, so that the rooms are shared out evenly and only one meets a stall
		select {
		case h.placing <- struct{}{}:
			defer func() { <-h.placing }()
		case <-ctx.Done():
			return wire.ErrUnavailable
		}
	}
	s := h.directory.shardFor(destination{id: id})
	if s.stalled.Load() {
		return wire.ErrUnavailable
	}
	err := h.guard(ctx, "a game that is being restored", storeTime, func(ctx context.Context) error {
		return s.within(ctx, func() error { return s.restore(ctx, data) })
	})
	if errors.Is(err, hang.ErrHung) {
		s.reportStall()
	}
	return err
}

func (s *shard) restore(ctx context.Context, data []byte) error {
	if s.stopped || s.draining {
		return wire.ErrUnavailable
	}
	h := s.host
	restored, err := s.lobby.Restore(data)
	if err != nil {
		return err
	}
	r, _, err := s.admit(restored)
	if err != nil {
		return err
	}
	if ctx.Err() != nil { // the caller may have given the room to another host
		s.forget(r)
		return wire.ErrUnavailable
	}
	restored.Hold(h.config.ReconnectTime)
	r.own()
	h.enrol(r)
	r.dormant = h.config.Dormancy
	h.send(r, nil, nil) // in case its last host fell between saving and delivering
	h.config.Logger.Info("room restored", "room", r.id, "phase", restored.Phase().String())
	return nil
}
