package host

import (
	"context"
	"errors"

	"github.com/racekit-go/racekit/internal/check"
	"github.com/racekit-go/racekit/lobby"
	"github.com/racekit-go/racekit/netplay/wire"
	"github.com/racekit-go/racekit/scoring"
	"github.com/racekit-go/racekit/sim"
)

// maxListed is the most rooms that the directory shows.
const maxListed = 100

// awaitResults returns the client's room, once any results that it has are on the leaderboard.
func (p *peer) awaitResults(ctx context.Context) (v lobby.View, recorded bool, err error) {
	var done chan struct{}
	err = p.locked(func() error {
		if s := p.client.Session(); s != nil && p.host.rooms[s.Room()] != nil {
			s.Room().View(&v)
			done = p.host.rooms[s.Room()].recorded
		}
		return nil
	})
	if done == nil {
		return v, false, err
	}
	select {
	case <-done:
		return v, true, nil
	case <-ctx.Done():
		return v, false, wire.ErrUnavailable
	}
}

// saveName names the player, and the result that they have just had if there is one.
func (p *peer) saveName(ctx context.Context, c *wire.Command) error {
	var player lobby.Player
	if err := p.locked(func() (err error) {
		t := p.client.Ticket()
		if err = t.Room.SetName(t, c.Name); err == nil {
			player, err = t.Room.Player(t)
		}
		return err
	}); err != nil {
		return err
	}
	v, recorded, err := p.awaitResults(ctx)
	board := p.host.config.Boards[v.Mode]
	if err != nil || !recorded || board == nil {
		return err
	}
	if err := board.SetName(ctx, v.Day, player.ID, c.Name); err != nil {
		return err
	}
	return p.sendBoard(ctx, board, v.Mode, v.Day)
}

func (p *peer) showBoard(ctx context.Context, c *wire.Command) error {
	board := p.host.config.Boards[c.Mode]
	if board == nil {
		return check.Invalid("mode %.64q has no leaderboard", c.Mode)
	}
	_, _, err := p.awaitResults(ctx)
	if err != nil {
		return err
	}
	p.host.mu.Lock()
	day := p.host.lobby.Today()
	p.host.mu.Unlock()
	if c.Day != "" {
		if day, err = sim.ParseDay(c.Day); err != nil {
			return err
		}
	}
	return p.sendBoard(ctx, board, c.Mode, day)
}

func (p *peer) sendBoard(ctx context.Context, board *scoring.Board, mode string, day sim.Day) error {
	page, err := readBoard(ctx, board, mode, day, p.player)
	if err == nil {
		p.reply(&wire.Message{Board: page})
	}
	return err
}

func (p *peer) showRooms(ctx context.Context, _ *wire.Command) (err error) {
	var listed []wire.Listing
	if h := p.host; h.config.Cluster != nil {
		listed, err = h.config.Cluster.Listed(ctx)
	} else {
		err = p.locked(func() error {
			for _, r := range h.lobby.Listed() {
				if s := summarise(r); s.Listing.Code != "" {
					if listed = append(listed, s.Listing); len(listed) == maxListed {
						break
					}
				}
			}
			return nil
		})
	}
	if err == nil {
		p.reply(&wire.Message{Rooms: &wire.Rooms{Listed: listed[:min(len(listed), maxListed)]}})
	}
	return err
}

const topShown, neighboursShown = 20, 2

// readBoard returns what a player is shown of a mode's leaderboard. It holds nobody's id.
func readBoard(ctx context.Context, b *scoring.Board, mode string, day sim.Day, player string) (*wire.Board, error) {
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
