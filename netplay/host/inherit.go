package host

import (
	"context"
	"errors"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/racekit-go/racekit/lobby"
	"github.com/racekit-go/racekit/netplay/wire"
	"github.com/racekit-go/racekit/resume"
	"github.com/racekit-go/racekit/sim"
)

// This file takes over the rooms that other hosts have left in a [resume.SharedStore].

const (
	sweepInterval = 5 * time.Second
	// sweepsUnclaimed is how many sweeps in a row must find a room abandoned. Until then it is left
	// for the host that its players reach, or for its own host to come back from an outage.
	sweepsUnclaimed = 3
)

// heir is a host's part in a shared store.
type heir struct {
	store resume.SharedStore
	// unfinished has the ids of rooms that may have been taken, and are not yet restored.
	unfinished sync.Map
}

// newHeir returns nil if the store is not shared, or a cluster decides who has each room.
func newHeir(config Config) *heir {
	store, shared := config.Checkpoints.(resume.SharedStore)
	if !shared || config.Cluster != nil {
		return nil
	}
	return &heir{store: store}
}

// inheritFor restores the room that a client is coming back to, if its host has gone.
// If another host has the room, the client is told to try again, which may lead it there.
func (h *Host) inheritFor(ctx context.Context, join wire.Join) error {
	if h.heir == nil || join.Way != wire.JoinToken {
		return nil
	}
	if id, _ := lobby.RoomOf(join.Token); id != "" && h.inherit(ctx, id) != nil {
		return wire.ErrUnavailable
	}
	return nil
}

// inherit returns nil if the host has the room, or no host can have it.
func (h *Host) inherit(ctx context.Context, id string) error {
	done, err := h.register.turn(ctx, "room "+id)
	if err != nil {
		return err
	}
	defer done()
	if h.directory.room(id) != nil {
		h.heir.unfinished.Delete(id)
		return nil
	} else if h.Draining() {
		return wire.ErrUnavailable
	}
	_, begun := h.heir.unfinished.LoadAndDelete(id)
	taken, err := guard(ctx, h, "the checkpoint store", requestTime, func(ctx context.Context) (bool, error) { return h.heir.store.Take(ctx, id) })
	if errors.Is(err, resume.ErrNotOwner) {
		return err
	}
	if err == nil && (taken || begun) {
		err = h.Adopt(ctx, id)
	}
	switch {
	case err == nil, errors.Is(err, resume.ErrNoCheckpoint) && begun:
		return nil
	case errors.Is(err, resume.ErrNoCheckpoint), errors.Is(err, sim.ErrInvalid), errors.Is(err, sim.ErrVersion), errors.Is(err, sim.ErrMismatch):
		h.config.Logger.Error("room cannot be restored", "room", id, "error", err) // the next host tries, once this one has gone
		h.tally.failures.Add(1)
		return nil
	}
	h.heir.unfinished.Store(id, true)
	return err
}

// keepInheriting takes the abandoned rooms that nobody comes back to, until ctx is done. They may hold results.
func (h *Host) keepInheriting(ctx context.Context) {
	ticker := time.NewTicker(sweepInterval)
	defer ticker.Stop()
	for sightings := map[string]int{}; ; {
		select {
		case <-ctx.Done():
			return
		case <-ticker.C:
		}
		before := maps.Clone(sightings)
		clear(sightings)
		var due []string
		for _, id := range h.abandonedRooms(ctx) {
			sightings[id] = before[id] + 1
			if sightings[id] >= sweepsUnclaimed && !h.Full() {
				due = append(due, id)
			}
		}
		for id := range h.heir.unfinished.Range {
			due = append(due, id.(string))
		}
		h.inheritEach(ctx, due)
	}
}

func (h *Host) abandonedRooms(ctx context.Context) []string {
	if h.Draining() {
		return nil
	}
	ids, err := guard(ctx, h, "the checkpoint store", storeTime, h.heir.store.Abandoned)
	if err != nil && ctx.Err() == nil {
		h.config.Logger.Error("looking for abandoned rooms", "error", err)
	}
	return ids
}

func (h *Host) inheritEach(ctx context.Context, ids []string) {
	for batch := range slices.Chunk(ids, restorers) {
		var group sync.WaitGroup
		for _, id := range batch {
			group.Go(func() {
				err := h.inherit(ctx, id)
				if err != nil && ctx.Err() == nil && !errors.Is(err, resume.ErrNotOwner) && !h.Draining() {
					h.config.Logger.Warn("room cannot be taken over yet", "room", id, "error", err)
				}
			})
		}
		group.Wait()
	}
}
