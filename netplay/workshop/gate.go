package workshop

import (
	"context"
	"fmt"
	"maps"
	"sync"
	"time"

	"github.com/racekit-go/racekit/internal/ration"
	"github.com/racekit-go/racekit/lobby"
)

const (
	burst      = 5       // uploads that a player may make at once
	maxQueued  = 8       // files that are being checked, or are waiting for that
	maxPlayers = 100_000 // whose rates are remembered
)

// tooOften matches [lobby.ErrTooOften], whose own words are about messages.
type tooOften string

func (e tooOften) Error() string { return "workshop: " + string(e) }
func (tooOften) Unwrap() error   { return lobby.ErrTooOften }

const errBusy = tooOften("the server has all the uploads that it can take just now; try again in a moment")

// gate holds each player to a rate, and has one file checked at a time, so that uploads take one core at most.
type gate struct {
	queue, turn chan struct{}

	mu    sync.Mutex
	paid  map[string]time.Time // by when each player's uploads are paid for
	swept time.Time
}

func newGate() gate {
	return gate{queue: make(chan struct{}, maxQueued), turn: make(chan struct{}, 1), paid: map[string]time.Time{}}
}

func (g *gate) charge(player string, interval time.Duration) error {
	g.mu.Lock()
	defer g.mu.Unlock()
	now := time.Now()
	if now.Sub(g.swept) >= time.Second {
		maps.DeleteFunc(g.paid, func(_ string, paid time.Time) bool { return !paid.After(now) })
		g.swept = now
	}
	debt, wait := ration.Charge(g.paid[player].Sub(now), interval, burst*interval)
	switch {
	case wait > 0:
		return tooOften(fmt.Sprint("this player can upload again in ", (wait + time.Second - 1).Truncate(time.Second)))
	case len(g.paid) >= maxPlayers:
		return errBusy
	}
	g.paid[player] = now.Add(debt)
	return nil
}

// refund takes back a charge.
func (g *gate) refund(player string, interval time.Duration) {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.paid[player] = g.paid[player].Add(-interval)
}

// inTurn calls do once no other call is at work.
func (g *gate) inTurn(ctx context.Context, do func() error) error {
	select {
	case g.queue <- struct{}{}:
		defer func() { <-g.queue }()
	default:
		return errBusy
	}
	select {
	case g.turn <- struct{}{}:
		defer func() { <-g.turn }()
	case <-ctx.Done():
		return ctx.Err()
	}
	return do()
}
