package host

import (
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	"github.com/racekit-go/racekit/internal/hang"
	"github.com/racekit-go/racekit/lobby"
	"github.com/racekit-go/racekit/sim"
)

const (
	// maxPreparations is how many rooms of a mode may be waiting to be prepared. Any more prepare themselves as they start.
	maxPreparations = 256
	// prepareTime is how long the host waits for a call of Prepare, before it goes on beside that call.
	prepareTime = 10 * time.Second
)

// newPreparations returns a queue for each mode that the host prepares, so that no mode can hold up another.
func newPreparations(config Config) map[string]chan func() {
	queues := map[string]chan func(){}
	for _, m := range config.Lobby.Modes {
		if m.Prepare != nil {
			queues[m.Name] = make(chan func(), maxPreparations)
		}
	}
	return queues
}

func (h *Host) preparedModes() []lobby.Mode {
	return slices.DeleteFunc(slices.Clone(h.config.Lobby.Modes), func(m lobby.Mode) bool { return h.preparations[m.Name] == nil })
}

func (h *Host) prepareToday() {
	var modes sync.WaitGroup
	for _, m := range h.preparedModes() {
		modes.Go(func() { h.prepareDay(m, time.Now()) })
	}
	modes.Wait()
}

// prepareDay has a mode get ready for the day of a time.
func (h *Host) prepareDay(m lobby.Mode, at time.Time) {
	day := sim.DayOf(at.In(h.config.Lobby.Zone))
	h.prepare(m, func() { m.Prepare(day, 0) })
}

// prepareRoom queues the slow part of a waiting room's start, if its mode has a queue.
func (h *Host) prepareRoom(r *room) {
	if work := r.Room().Preparation(); work != nil {
		select {
		case h.preparations[r.pool.mode] <- work:
		default:
		}
	}
}

// keepPreparing works through a mode's rooms until ctx is done, and gets ready for each day before it begins.
func (h *Host) keepPreparing(ctx context.Context, m lobby.Mode) {
	const ahead = time.Hour
	ticker := time.NewTicker(ahead / 4)
	defer ticker.Stop()
	h.prepareDay(m, time.Now().Add(ahead))
	for ctx.Err() == nil {
		select {
		case <-ctx.Done():
		case work := <-h.preparations[m.Name]:
			h.prepare(m, work)
		case now := <-ticker.C:
			h.prepareDay(m, now.Add(ahead))
		}
	}
}

func (h *Host) prepare(m lobby.Mode, work func()) {
	err := h.waitFor("the Prepare of "+m.Name, prepareTime, work)
	if err != nil && !errors.Is(err, hang.ErrHung) { // which guard has logged
		h.config.Logger.Error("preparing a game", "mode", m.Name, "error", err)
	}
}
