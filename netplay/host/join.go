package host

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/racekit-go/racekit/internal/check"
	"github.com/racekit-go/racekit/lobby"
	"github.com/racekit-go/racekit/netplay/wire"
	"github.com/racekit-go/racekit/sim"
)

// maxGuessers bounds the addresses that are remembered. Past it, codes are refused for the rest of the minute.
const maxGuessers = 100_000

func (p *peer) join(ctx context.Context, j *wire.Join) error {
	h := p.host
	if err := p.locked(func() error { return p.mayJoin(j) }); err != nil {
		return err
	}
	err := p.route(ctx, j)
	if err == nil {
		err = p.seat(ctx, func(l *lobby.Lobby) (lobby.Ticket, error) {
			player := lobby.Player{ID: p.player, Name: j.Name, Rookie: j.Rookie}
			switch j.Way {
			case wire.JoinQuick:
				return l.Quick(j.Mode, player)
			case wire.JoinHost:
				return l.Host(j.Mode, player)
			case wire.JoinCode:
				return l.Join(j.Code, player)
			case wire.JoinToken:
				return l.Reconnect(j.Token)
			}
			return lobby.Ticket{}, check.Invalid("there is no way %.32q to join", j.Way)
		})
	}
	if errors.Is(err, lobby.ErrSeatLost) { // unless its room has only just moved
		err = cmp.Or(p.route(ctx, j), err)
	}
	if j.Way == wire.JoinCode && !errors.Is(err, lobby.ErrCode) {
		h.mu.Lock()
		h.guesses[p.address] = max(h.guesses[p.address]-1, 0)
		h.mu.Unlock()
	}
	return err
}

// mayJoin counts a code as a wrong guess until it proves right, so that many at once gain nothing.
func (p *peer) mayJoin(j *wire.Join) error {
	switch h := p.host; {
	case p.client.Session() != nil:
		return fmt.Errorf("%w: leave the room before joining another", sim.ErrPhase)
	case (j.Way == wire.JoinQuick || j.Way == wire.JoinHost) && p.address != "" && h.openings[p.address] >= h.config.Openings:
		return fmt.Errorf("%w from this address; wait a minute", lobby.ErrTooManyRooms)
	case j.Way != wire.JoinCode:
	case h.guesses[p.address] >= h.config.Guesses || len(h.guesses) >= maxGuessers:
		return wire.ErrGuesses
	default:
		h.guesses[p.address]++
	}
	return nil
}

func (p *peer) route(ctx context.Context, j *wire.Join) error {
	if p.host.config.Cluster == nil {
		return nil
	}
	url, err := p.host.config.Cluster.Route(ctx, *j)
	if err != nil || url == "" {
		return err
	}
	redirect := wire.ErrorOf(wire.ErrRedirect)
	redirect.URL = url
	return redirect
}

// seat gives the client the ticket that ask returns. In a cluster, it first sees that the room is claimed.
func (p *peer) seat(ctx context.Context, ask func(*lobby.Lobby) (lobby.Ticket, error)) error {
	h := p.host
	var ticket lobby.Ticket
	var r *room
	var claim *Summary
	attach := func() error {
		if !r.owned || ticket.Room.Phase() == lobby.Closed {
			return wire.ErrUnavailable
		}
		if r.dormant = 0; ticket != p.client.Ticket() { // a private room's host plays again on the same one
			r.Attach(&p.client, ticket)
		}
		return nil
	}
	var claimed chan struct{}
	if err := p.locked(func() (err error) {
		if h.stopped {
			return wire.ErrUnavailable
		}
		if ticket, err = ask(h.lobby); err != nil {
			return err
		}
		if old := p.client.Session(); old != nil && old.Room() != ticket.Room { // it may close before the new one is claimed
			old.Detach(&p.client)
		}
		if h.rooms[ticket.Room] == nil {
			h.openings[p.address]++
		}
		if r = h.room(ticket.Room); r.owned {
			return attach()
		}
		if r.claimed == nil {
			summary := summarise(ticket.Room)
			r.claimed, claim = make(chan struct{}), &summary
		}
		claimed = r.claimed
		return nil
	}); err != nil || claimed == nil {
		return err
	}

	if claim != nil {
		if err := h.claim(ctx, r, *claim); err != nil {
			return err
		}
	}
	<-claimed
	return p.locked(attach)
}

func (h *Host) claim(ctx context.Context, r *room, summary Summary) (err error) {
	defer func() {
		h.mu.Lock()
		defer h.mu.Unlock()
		if r.owned = err == nil && r.Room().Phase() != lobby.Closed; r.owned {
			h.save(r)
		} else if h.forget(r); err == nil {
			h.saver.Delete(summary.ID) // which gives up the claim
		}
		close(r.claimed)
	}()
	defer contain(&err)
	return h.config.Cluster.Claim(ctx, summary)
}

func (p *peer) playAgain(ctx context.Context, _ *wire.Command) error {
	moved := false
	err := p.seat(ctx, func(l *lobby.Lobby) (lobby.Ticket, error) {
		ticket, err := l.PlayAgain(p.client.Ticket())
		moved = err == nil
		return ticket, err
	})
	if moved && err != nil { // it has left the old room, and the new one could not be claimed
		p.reply(&wire.Message{Error: wire.ErrorOf(lobby.ErrSeatLost)})
	}
	return err
}
