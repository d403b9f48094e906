package host

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/racekit-go/racekit/internal/check"
	"github.com/racekit-go/racekit/lobby"
	"github.com/racekit-go/racekit/netplay/wire"
	"github.com/racekit-go/racekit/sim"
)

// This file loads the track that is chosen for a room, before any shard is locked for it.

const (
	// maxPicks is how many tracks are loaded for players at once, which bounds the cores that they can keep busy.
	maxPicks = 2
	// trackPause is the time between tries at the track of a room that is being restored.
	trackPause = time.Second
)

var errNoTrack = &wire.Error{Code: wire.ErrUnavailable.Code, Text: "the track cannot be loaded just now"}

// loadTrack logs a failure of the store, and leaves its text out of the error.
func (h *Host) loadTrack(ctx context.Context, mode, id string) (lobby.Track, error) {
	modes := h.config.Lobby.Modes
	i := slices.IndexFunc(modes, func(m lobby.Mode) bool { return m.Name == mode })
	if i < 0 {
		return lobby.Track{}, check.First("host", check.Invalid("there is no mode %.64q", mode))
	}
	track, err := guard(ctx, h, "the store of tracks", requestTime, func(ctx context.Context) (lobby.Track, error) { return modes[i].LoadTrack(ctx, id) })
	if err == nil || errors.Is(err, sim.ErrInvalid) {
		return track, err
	}
	h.config.Logger.Error("loading a track", "mode", mode, "track", id, "error", err)
	return lobby.Track{}, errNoTrack
}

// chooseTrack is for a room's host. Nothing is loaded for a choice that the room would refuse.
func (p *peer) chooseTrack(ctx context.Context, id string) error {
	var mode string
	err := p.locked(func(st *stay) error {
		t := st.client.Ticket()
		if _, err := t.Room.Player(t); err != nil {
			return err
		}
		var v lobby.View
		t.Room.View(&v)
		if v.Host != t.Seat || v.Phase != lobby.Waiting || !t.Room.Mode().Allows(id) {
			return t.Room.Do(t, lobby.Track{ID: id}) // which says why not
		}
		mode = v.Mode
		return nil
	})
	if err != nil || mode == "" {
		return err
	}
	h := p.host
	select {
	case h.picking <- struct{}{}:
	case <-ctx.Done():
		return errNoTrack
	}
	track, err := h.loadTrack(ctx, mode, id)
	<-h.picking
	if err != nil {
		return err
	}
	return p.locked(func(st *stay) error {
		t := st.client.Ticket()
		return t.Room.Do(t, track)
	})
}

// loadCalledTrack gives a call the track that it chooses, if it does.
func (h *Host) loadCalledTrack(ctx context.Context, c *call) error {
	command := c.Request.Command
	if c.Kind != directCall || command == nil || command.Kind != wire.CommandTrack {
		return nil
	}
	r := h.directory.room(c.Room)
	if r == nil {
		return wire.ErrNoRoom
	}
	track, err := h.loadTrack(ctx, r.pool.mode, command.Track)
	c.track = &track
	return err
}

// loadSavedTrack loads a checkpoint's. It keeps trying a store that fails, for a time.
func (h *Host) loadSavedTrack(ctx context.Context, checkpoint []byte, limit time.Duration) (lobby.Track, error) {
	deadline := time.Now().Add(limit)
	for {
		track, err := guard(ctx, h, "the store of tracks", limit, func(ctx context.Context) (lobby.Track, error) {
			return h.config.Lobby.LoadTrackOf(ctx, checkpoint)
		})
		if err == nil {
			return track, nil
		}
		if ctx.Err() != nil || time.Until(deadline) < trackPause {
			h.config.Logger.Error("loading a saved room's track", "error", err)
			return track, errors.Join(errLoadHung, errNoTrack)
		}
		select {
		case <-ctx.Done():
		case <-time.After(trackPause):
		}
	}
}
