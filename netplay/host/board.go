package host

import (
	"context"
	"errors"
	"time"

	"github.com/racekit-go/racekit/internal/check"
	"github.com/racekit-go/racekit/lobby"
	"github.com/racekit-go/racekit/netplay/wire"
	"github.com/racekit-go/racekit/scoring"
	"github.com/racekit-go/racekit/sim"
)

// maxListed is the most rooms that the directory shows.
const maxListed = 100

// results returns the client's room, and what is closed once its results are on the leaderboard, if it has any.
func (st *stay) results() (v lobby.View, recorded chan struct{}) {
	if r := st.room(); r != nil {
		r.Room().View(&v)
		recorded = r.recorded
	}
	return v, recorded
}

func await(ctx context.Context, recorded chan struct{}) error {
	if recorded == nil {
		return nil
	}
	select {
	case <-recorded:
		return nil
	case <-ctx.Done():
		return wire.ErrUnavailable
	}
}

// saveName names the player, and the result that they have just had if there is one.
func (p *peer) saveName(ctx context.Context, c *wire.Command) error {
	var nameResult question
	err := p.amend(ctx, func(player *lobby.Player) { player.Name = c.Name }, func(t lobby.Ticket, player lobby.Player) error {
		err := t.Room.SetName(t, player.Name)
		if err == nil {
			nameResult = p.nameResult(player)
		}
		return err
	})
	if nameResult == nil {
		return err
	}
	return p.askLater(ctx, c, nameResult)
}

// nameResult returns nil if the player's room has no result on a leaderboard.
func (p *peer) nameResult(player lobby.Player) question {
	v, recorded := p.stay.Load().results()
	board := p.host.config.Boards[v.Mode]
	if recorded == nil || board == nil {
		return nil
	}
	return func(ctx context.Context) error {
		if err := await(ctx, recorded); err != nil {
			return err
		}
		return p.nameOnBoard(ctx, board, v.Mode, v.Day, player)
	}
}

// nameEntry names the leaderboard entry of a player who has no seat.
func (p *peer) nameEntry(c *wire.Command) (question, error) {
	board, day, err := p.host.boardOf(c)
	if err != nil {
		return nil, err
	}
	return func(ctx context.Context) error {
		player, err := p.admit(ctx, Admission{Player: lobby.Player{ID: p.player, Name: c.Name}, Mode: c.Mode})
		if err != nil {
			return err
		}
		return p.nameOnBoard(ctx, board, c.Mode, day, player)
	}, nil
}

func (p *peer) nameOnBoard(ctx context.Context, board *scoring.Board, mode string, day sim.Day, player lobby.Player) error {
	err := p.host.guard(ctx, "the leaderboard of "+mode, requestTime, func(ctx context.Context) error {
		return board.SetName(ctx, day, player.ID, player.Name)
	})
	if err != nil {
		return err
	}
	return p.sendBoard(ctx, board, mode, day)
}

// boardOf returns the leaderboard and the day that a command is about.
func (h *Host) boardOf(c *wire.Command) (board *scoring.Board, day sim.Day, err error) {
	board, day = h.config.Boards[c.Mode], sim.DayOf(time.Now().In(h.config.Lobby.Zone))
	if board == nil {
		return nil, day, check.Invalid("mode %.64q has no leaderboard", c.Mode)
	}
	if c.Day != "" {
		day, err = sim.ParseDay(c.Day)
	}
	return board, day, err
}

func (p *peer) showBoard(c *wire.Command) (question, error) {
	board, day, err := p.host.boardOf(c)
	if err != nil {
		return nil, err
	}
	_, recorded := p.stay.Load().results()
	return func(ctx context.Context) error {
		if err := await(ctx, recorded); err != nil {
			return err
		}
		return p.sendBoard(ctx, board, c.Mode, day)
	}, nil
}

func (p *peer) sendBoard(ctx context.Context, board *scoring.Board, mode string, day sim.Day) error {
	page, err := guard(ctx, p.host, "the leaderboard of "+mode, requestTime, func(ctx context.Context) (*wire.Board, error) {
		return p.readBoard(ctx, board, mode, day)
	})
	if err == nil {
		p.reply(&wire.Message{Board: page})
	}
	return err
}

func (p *peer) showRooms(ctx context.Context) (err error) {
	var listed []wire.Listing
	if h := p.host; h.config.Cluster != nil {
		listed, err = guard(ctx, h, "the cluster", requestTime, h.config.Cluster.Listed)
	} else {
		listed = h.listed()
	}
	if err == nil {
		p.reply(&wire.Message{Rooms: &wire.Rooms{Listed: listed[:min(len(listed), maxListed)]}})
	}
	return err
}

const topShown, neighboursShown = 20, 2

// readBoard returns what a player is shown of a mode's leaderboard. It holds nobody's id.
func (p *peer) readBoard(ctx context.Context, b *scoring.Board, mode string, day sim.Day) (*wire.Board, error) {
	top, err := b.Top(ctx, day, topShown)
	if err != nil {
		return nil, err
	}
	around, err := b.Around(ctx, day, p.player, neighboursShown)
	if err != nil && !errors.Is(err, scoring.ErrNoEntry) {
		return nil, err
	}
	return &wire.Board{Mode: mode, Day: day.String(), Top: p.placings(top), Around: p.placings(around)}, nil
}

func (p *peer) placings(page []scoring.Placing) (all []wire.Placing) {
	for _, line := range page {
		all = append(all, wire.Placing{
			Rank: line.Rank, Name: line.Name, Points: line.Points, Time: line.Time.Milliseconds(),
			Own: line.Player == p.player, Estimate: line.Estimated,
		})
	}
	return all
}
