package host

import (
	"context"
	"fmt"
	"time"

	"github.com/racekit-go/racekit/lobby"
	"github.com/racekit-go/racekit/netplay/wire"
)

// Details is all that your backend may know of a room.
type Details struct {
	lobby.View
	Players    []lobby.Player // by seat
	Spectators int
}

// List returns every room: of every host, if there is a [Cluster].
func (h *Host) List(ctx context.Context) ([]Summary, error) {
	if cluster := h.config.Cluster; cluster != nil {
		return guard(ctx, h, "the cluster", requestTime, cluster.List)
	}
	return h.Rooms(), nil
}

// Inspect describes a room. Like each call that names a room, it reaches one on any host
// of a [Cluster], and gives [wire.ErrNoRoom] if there is none.
func (h *Host) Inspect(ctx context.Context, room string) (Details, error) {
	a, err := h.call(ctx, call{Kind: inspectCall, Room: room})
	return a.Details, err
}

// Direct gives a room's game a command from your backend. See [session.Session.Direct]. Like each call
// that changes a room, it returns nil only once the room's checkpoint is stored, if the host has a store.
func (h *Host) Direct(ctx context.Context, room string, r wire.Request) error {
	_, err := h.call(ctx, call{Kind: directCall, Room: room, Request: r})
	return err
}

// Kick makes the person in a seat leave a room.
func (h *Host) Kick(ctx context.Context, room string, seat int) error {
	_, err := h.call(ctx, call{Kind: kickCall, Room: room, Seat: seat})
	return err
}

// Bar kicks a player id from a room, and keeps it out. To keep one out of every room, use Authenticate.
func (h *Host) Bar(ctx context.Context, room, player string) error {
	_, err := h.call(ctx, call{Kind: barCall, Room: room, Player: player})
	return err
}

// CloseRoom ends a room at once. A game that is under way in it still gives its result.
func (h *Host) CloseRoom(ctx context.Context, room string) error {
	_, err := h.call(ctx, call{Kind: closeCall, Room: room})
	return err
}

// Drain has the host open no more rooms and start no more games, and waits until those under way are over.
// Players who are queued in quick rooms are told to join again. Afterwards, end the context
// of [Host.Run]. There is no way back.
// The error matches [wire.ErrUnavailable] if all that is left is a shard that has stalled for 5 s.
func (h *Host) Drain(ctx context.Context) error {
	h.draining.Store(true)
	ticker := time.NewTicker(100 * time.Millisecond)
	defer ticker.Stop()
	for {
		h.countPlaying()
		waiting, abandoned := false, false
		for _, s := range h.shards {
			if s.stalled.Load() && s.abandoned() {
				abandoned = true
			} else if s.stalled.Load() || s.playing.Load() > 0 {
				waiting = true
			}
		}
		if !waiting && abandoned {
			return fmt.Errorf("host: a shard has stalled, so its games cannot end: %w", wire.ErrUnavailable)
		} else if !waiting {
			return nil
		}
		select {
		case <-ticker.C:
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

// Draining reports whether [Host.Drain] has been called.
func (h *Host) Draining() bool { return h.draining.Load() }
