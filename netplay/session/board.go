package session

import (
	"context"
	"errors"

	"github.com/racekit-go/racekit/netplay/wire"
	"github.com/racekit-go/racekit/scoring"
	"github.com/racekit-go/racekit/sim"
)

const topShown, neighboursShown = 20, 2

// ReadBoard returns what a player is shown of a mode's leaderboard. It holds nobody's id.
func ReadBoard(ctx context.Context, b *scoring.Board, mode string, day sim.Day, player string) (*wire.Board, error) {
	top, err := b.Top(ctx, day, topShown)
	if err != nil {
		return nil, err
	}
	around, err := b.Around(ctx, day, player, neighboursShown)
	if err != nil && !errors.Is(err, scoring.ErrNoEntry) {
		return nil, err
	}
	lines := func(page []scoring.Placing) (all []wire.Placing) {
		for _, p := range page {
			all = append(all, wire.Placing{Rank: p.Rank, Name: p.Name, Points: p.Points, Time: p.Time.Milliseconds(), Own: p.Player == player})
		}
		return all
	}
	return &wire.Board{Mode: mode, Day: day.String(), Top: lines(top), Around: lines(around)}, nil
}
