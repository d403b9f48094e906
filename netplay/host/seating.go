package host

import (
	"context"
	"fmt"

	"github.com/racekit-go/racekit/lobby"
	"github.com/racekit-go/racekit/netplay/wire"
	"github.com/racekit-go/racekit/sim"
)

// seat gives the client the ticket that ask returns, and reports whether that opened a room.
func (p *peer) seat(ctx context.Context, to destination, ask func(*lobby.Lobby) (lobby.Ticket, error)) (opened bool, err error) {
	var ticket lobby.Ticket
	find := func(l *lobby.Lobby) (_ *lobby.Room, err error) {
		ticket, err = ask(l)
		return ticket.Room, err
	}
	return p.host.own(ctx, to, find, func(r *room) {
		st := p.newStay(r)
		p.stay.Store(st)
		r.dormant = 0
		r.Attach(&st.client, ticket)
	})
}

// own calls find, and then use once the room that it gave is this host's. In a cluster, a new room has first
// to be claimed. It calls both with the lock of the room's shard held, and reports whether the room is new.
func (h *Host) own(ctx context.Context, to destination, find func(*lobby.Lobby) (*lobby.Room, error), use func(*room)) (opened bool, err error) {
	var r *room
	var claim *Summary
	var claimed chan struct{}
	finish := func() error {
		if !r.owned || r.Room().Phase() == lobby.Closed {
			return wire.ErrUnavailable
		}
		use(r)
		return nil
	}
	err = h.visit(ctx, to, func(s *shard) error {
		if s.stopped {
			return wire.ErrUnavailable
		}
		found, err := find(s.lobby)
		if err == nil {
			r, opened, err = s.admit(found)
		}
		if err != nil {
			return err
		}
		if r.owned {
			return finish()
		}
		if r.claimed == nil {
			summary := summarise(found)
			summary.Offer = r.offer
			claim = &summary
			r.claimed = make(chan struct{})
		}
		claimed = r.claimed
		return nil
	})
	if err == nil && claim != nil {
		err = h.claim(ctx, r, *claim)
	}
	if err != nil || claimed == nil {
		return opened, err
	}
	<-claimed
	return opened, r.shard.locked(finish)
}

func (h *Host) claim(ctx context.Context, r *room, summary Summary) (err error) {
	defer func() {
		s := r.shard
		s.lock()
		defer s.unlock()
		defer close(r.claimed)
		if err == nil && r.Room().Phase() != lobby.Closed {
			r.own()
			_ = s.save(r) // which reports a failure
			return
		}
		s.forget(r)
		if err == nil {
			h.saver.Delete(summary.ID) // which gives up the claim
		}
	}()
	return h.guard(ctx, "the cluster", requestTime, func(ctx context.Context) error {
		err := h.config.Cluster.Claim(ctx, summary)
		if err == nil && ctx.Err() != nil { // too late, as the room may have been closed for it
			h.saver.Delete(summary.ID)
			return wire.ErrUnavailable
		}
		return err
	})
}

// playAgain takes a private room back to waiting, or moves the player to a quick room on any shard.
// A player for whom there is none keeps the seat that they have.
func (p *peer) playAgain(ctx context.Context) error {
	asked, room, err := p.seated()
	switch {
	case err != nil:
		return err
	case room.Phase != lobby.Finished:
		return fmt.Errorf("host: playing again before the game is over: %w", sim.ErrPhase)
	case room.Kind == lobby.Private:
		return p.locked(func(st *stay) error {
			_, err := st.shard.lobby.PlayAgain(st.client.Ticket())
			return err
		})
	}
	old := p.stay.Load()
	old.awaitRating(ctx)
	player, err := p.admitQuick(ctx, asked)
	if err != nil {
		return err
	}
	_, err = p.seat(ctx, p.host.quickDestination(room.Mode, player), func(l *lobby.Lobby) (lobby.Ticket, error) { return l.Quick(room.Mode, player) })
	if err != nil {
		return err
	}
	old.eventually(func(st *stay) {
		if s := st.client.Session(); s != nil {
			_ = s.Room().Leave(st.client.Ticket()) // refused if the player has lost the seat meanwhile
			s.Detach(&st.client)
		}
	})
	return nil
}

// seated returns who the player is in their room, and the room.
func (p *peer) seated() (who Admission, room Summary, err error) {
	err = p.locked(func(st *stay) (err error) {
		t := st.client.Ticket()
		who.Player, err = t.Room.Player(t)
		if err == nil {
			room = summarise(t.Room)
		}
		return err
	})
	who.Mode = room.Mode
	return who, room, err
}

// amend asks Admit about a change to a seated player, and applies what that allows with the lock held.
func (p *peer) amend(ctx context.Context, change func(*lobby.Player), apply func(lobby.Ticket, lobby.Player) error) error {
	asked, _, err := p.seated()
	if err != nil {
		return err
	}
	change(&asked.Player)
	player, err := p.admit(ctx, asked)
	if err != nil {
		return err
	}
	return p.locked(func(st *stay) error { return apply(st.client.Ticket(), player) })
}

func (p *peer) setLoadout(ctx context.Context, asked wire.Loadout) error {
	return p.amend(ctx,
		func(player *lobby.Player) { player.Loadout = lobby.Loadout(asked) },
		func(t lobby.Ticket, player lobby.Player) error { return t.Room.SetLoadout(t, player.Loadout) },
	)
}
