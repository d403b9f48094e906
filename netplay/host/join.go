package host

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/racekit-go/racekit/internal/check"
	"github.com/racekit-go/racekit/lobby"
	"github.com/racekit-go/racekit/netplay/wire"
	"github.com/racekit-go/racekit/sim"
)

func (p *peer) join(ctx context.Context, j *wire.Join) error {
	if err := p.locked((*stay).checkSeatless); err != nil {
		return err
	}
	target := targetOf(j)
	return p.host.quota.Join(p.address, target.Way, time.Now(), func() (opened bool, err error) {
		defer func() { err = p.host.unlessStopping(err) }()
		if err := p.host.inheritFor(ctx, target); err != nil {
			return false, err
		}
		player, err := p.prepare(ctx, j, target)
		if err != nil {
			return false, err
		}
		to := p.host.destinationOf(target, player)
		if j.Way == wire.JoinWatch {
			return false, p.host.visit(ctx, to, func(s *shard) error { return p.watch(s, j) })
		}
		_, overdue := p.host.overdue.Load(to.id)
		opened, err = p.seat(ctx, to, func(l *lobby.Lobby) (lobby.Ticket, error) { return p.ask(l, j, player) })
		if overdue && errors.Is(err, lobby.ErrSeatLost) { // the seat is in a checkpoint
			return false, wire.ErrUnavailable
		}
		if errors.Is(err, lobby.ErrSeatLost) { // unless its room has only just moved
			err = cmp.Or(p.route(ctx, target, ""), err)
		}
		return opened, err
	})
}

func (h *Host) destinationOf(target wire.Join, player lobby.Player) (to destination) {
	switch target.Way {
	case wire.JoinQuick:
		to = h.quickDestination(target.Mode, player)
	case wire.JoinCode:
		to.code = target.Code
	case wire.JoinToken:
		to.id, _ = lobby.RoomOf(target.Token) // the lobby refuses a bad one
	}
	return to
}

func (st *stay) checkSeatless() error {
	if st.client.Session() != nil {
		return fmt.Errorf("%w: leave the room before joining another", sim.ErrPhase)
	}
	return nil
}

// targetOf returns a join that leads to the same room, in one of the ways that a cluster routes.
func targetOf(j *wire.Join) wire.Join {
	target := *j
	switch {
	case j.Way == wire.JoinWatch && j.Code != "":
		target.Way = wire.JoinCode
	case j.Way == wire.JoinWatch:
		const secretDigits = 32 // a token is its room's id, and then a secret
		target.Way, target.Token = wire.JoinToken, j.Room+strings.Repeat("0", secretDigits)
	}
	return target
}

// prepare sends the client on if its room is elsewhere, and otherwise returns who the player is to be there.
func (p *peer) prepare(ctx context.Context, j *wire.Join, target wire.Join) (player lobby.Player, err error) {
	asked := Admission{
		Player: lobby.Player{ID: p.player, Name: j.Name, Rookie: j.Rookie, Loadout: lobby.Loadout(j.Loadout)},
		Mode:   j.Mode, Watching: j.Way == wire.JoinWatch, Hosting: j.Way == wire.JoinHost,
	}
	if j.Way == wire.JoinQuick { // where the room is depends on the bracket
		player, err = p.admitQuick(ctx, asked)
		if err != nil {
			return player, err
		}
		return player, p.route(ctx, target, player.Bracket)
	}
	if err := p.route(ctx, target, ""); err != nil || j.Way == wire.JoinToken {
		return asked.Player, err
	}
	if j.Way != wire.JoinHost {
		err = p.host.visit(ctx, p.host.destinationOf(target, asked.Player), func(s *shard) error {
			r, err := s.find(j)
			if err == nil {
				asked.Mode = r.Mode().Name
			}
			return err
		})
	}
	if err != nil {
		return player, err
	}
	return p.admit(ctx, asked)
}

// find returns the room that a join names by its code, or as a spectator by its id.
func (s *shard) find(j *wire.Join) (*lobby.Room, error) {
	switch {
	case j.Way != wire.JoinCode && j.Way != wire.JoinWatch:
		return nil, check.Invalid("there is no way %.32q to join", j.Way)
	case j.Way == wire.JoinCode || j.Code != "":
		if r := s.lobby.Invited(j.Code); r != nil {
			return r, nil
		}
		return nil, lobby.ErrCode
	}
	if r := s.lobby.Room(j.Room); r != nil && summarise(r).Kind != lobby.Private {
		return r, nil
	}
	return nil, wire.ErrNoRoom
}

func (p *peer) admit(ctx context.Context, asked Admission) (lobby.Player, error) {
	admit := p.host.config.Admit
	if admit == nil {
		return asked.Player, nil
	}
	player, err := guard(ctx, p.host, "Admit", requestTime, func(ctx context.Context) (lobby.Player, error) {
		player, err := admit(ctx, asked)
		if err != nil && errors.Is(wire.ErrorOf(err), wire.ErrInternal) {
			err = &wire.Error{Code: wire.ErrRefused.Code, Text: err.Error()}
		}
		return player, err
	})
	player.ID = asked.ID
	return player, err
}

// admitQuick is admit for a quick room. In a rated mode, Admit is shown the player's Skill and cannot change it.
func (p *peer) admitQuick(ctx context.Context, asked Admission) (lobby.Player, error) {
	asked.Player = p.host.withSkills(ctx, asked.Mode, asked.Player)[0]
	player, err := p.admit(ctx, asked)
	if _, rated := p.host.config.Ratings[asked.Mode]; rated {
		player.Skill = asked.Skill
	}
	return player, err
}

func (p *peer) ask(l *lobby.Lobby, j *wire.Join, player lobby.Player) (lobby.Ticket, error) {
	if err := p.greeted.Suits(p.host.gameFor(l, j), j.Way); err != nil {
		return lobby.Ticket{}, err
	}
	switch {
	case j.Way == wire.JoinQuick:
		return l.Quick(j.Mode, player)
	case j.Way == wire.JoinHost:
		return l.Host(j.Mode, player)
	case j.Way == wire.JoinCode:
		return l.Join(j.Code, player)
	case p.host.config.Authenticate != nil:
		return l.ReconnectAs(j.Token, p.player)
	}
	return l.Reconnect(j.Token)
}

// gameFor returns the game that a join would seat a player in, or one like it. It returns nil if there is none.
func (h *Host) gameFor(l *lobby.Lobby, j *wire.Join) lobby.Game {
	var room *lobby.Room
	switch j.Way {
	case wire.JoinQuick, wire.JoinHost:
		return h.shards[slices.IndexFunc(h.shards, func(s *shard) bool { return s.lobby == l })].samples[j.Mode]
	case wire.JoinCode:
		room = l.Invited(j.Code)
	default:
		id, _ := lobby.RoomOf(j.Token) // the lobby refuses a bad one
		room = l.Room(id)
	}
	if room == nil {
		return nil
	}
	return room.Game()
}

func (p *peer) watch(s *shard, j *wire.Join) error {
	found, err := s.find(j)
	if err != nil {
		return err
	}
	r := s.rooms[found]
	if !r.owned {
		return wire.ErrUnavailable
	}
	if err := p.greeted.Suits(found.Game(), j.Way); err != nil {
		return err
	}
	st := p.newStay(r)
	p.stay.Store(st)
	return r.Watch(&st.client, p.player)
}

func (p *peer) route(ctx context.Context, j wire.Join, bracket string) error {
	cluster := p.host.config.Cluster
	if cluster == nil {
		return nil
	}
	url, err := guard(ctx, p.host, "the cluster", requestTime, func(ctx context.Context) (string, error) {
		return cluster.Route(ctx, j, bracket)
	})
	if err != nil || url == "" {
		return err
	}
	redirect := wire.ErrorOf(wire.ErrRedirect)
	redirect.URL = url
	return redirect
}
