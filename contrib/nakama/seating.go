package nakama

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/heroiclabs/nakama-common/runtime"

	"github.com/racekit-go/racekit/lobby"
	"github.com/racekit-go/racekit/netplay/host"
	"github.com/racekit-go/racekit/netplay/session"
	"github.com/racekit-go/racekit/netplay/wire"
)

// player returns the one of a Nakama session, or nil.
func (m *match) player(presence runtime.Presence) *player {
	if i := slices.IndexFunc(m.players, func(p *player) bool { return p.presence.GetSessionId() == presence.GetSessionId() }); i >= 0 {
		return m.players[i]
	}
	return nil
}

// receive takes a Nakama session into the match, if there is a place for it.
func (m *match) receive(ctx context.Context, presence runtime.Presence, metadata map[string]string) error {
	asked := wire.Join{Name: metadata["name"], Code: metadata["code"]}
	if text, found := metadata["join"]; found && readJoin(text, &asked) != nil {
		return errNoJoin
	}
	asked.Rookie = m.kind == lobby.Rookie
	p := &player{match: m, presence: presence, asked: asked, gate: session.Gate{Rate: m.limits.Rate}}
	if err := m.reserve(ctx, p); err != nil {
		return err
	}
	m.forget(presence)
	m.players = append(m.players, p)
	return nil
}

// forget takes a Nakama session out of the match, without a word or a kick.
func (m *match) forget(presence runtime.Presence) {
	if p := m.player(presence); p != nil {
		p.dismiss(nil)
		m.players = slices.DeleteFunc(m.players, func(other *player) bool { return other == p })
	}
}

// reserve finds a player a seat or a spectator's place, and dismisses any other session of its user.
func (m *match) reserve(ctx context.Context, p *player) (err error) {
	id := p.presence.GetUserId()
	asked := admission(id, m.mode.Name, &p.asked)
	if asked.Watching {
		p.verdict, err = m.considerSpectator(ctx, asked, p.asked.Code)
	} else {
		p.reserved, p.holdSeat, err = m.seat(ctx, asked, p.asked.Code)
	}
	if err != nil {
		return err
	}
	if !asked.Watching {
		m.users[id] = user{p.reserved.Token, p.presence.GetUsername()}
	}
	if m.session == nil {
		m.session = session.New(m.lobby, p.reserved.Room)
	}
	for _, old := range m.players {
		if old != p && old.presence.GetUserId() == id {
			old.dismiss(wire.ErrReplaced)
		}
	}
	p.client = session.Client{Outlet: p, Encoding: wire.JSON}
	p.expires = m.clock + m.config.ReserveTime
	p.joined = false
	p.dismissed = false
	return nil
}

func (m *match) seat(ctx context.Context, asked host.Admission, code string) (ticket lobby.Ticket, returning bool, err error) {
	ticket, err = m.lobby.Reconnect(m.users[asked.ID].token)
	if err == nil {
		return ticket, true, nil
	}
	if err := m.checkVacancy(asked.ID, code); err != nil { // first, so that Admit never holds up a game
		return ticket, false, err
	}
	p, err := m.config.admit(ctx, m.server, asked)
	p.Rookie = asked.Rookie // as the match's kind is settled
	switch {
	case err != nil:
	case m.kind == lobby.Private && m.session == nil:
		ticket, err = m.lobby.Host(m.mode.Name, p)
	case m.kind == lobby.Private:
		ticket, err = m.lobby.Join(code, p)
	case m.kind == lobby.Quick && p.Bracket != m.bracket:
		err = &wire.Error{Code: wire.ErrDenied.Code, Text: "the match is for another bracket"}
	default:
		ticket, err = m.lobby.Quick(m.mode.Name, p)
	}
	return ticket, false, err
}

func (m *match) checkVacancy(user, code string) error {
	switch {
	case !m.stopAt.IsZero():
		return wire.ErrUnavailable
	case m.session == nil && cmp.Or(m.first, user) != user:
		return wire.ErrDenied
	case m.session == nil:
		return nil
	}
	if err := m.checkCode(user, code); err != nil {
		return err
	}
	m.session.Room().View(&m.view)
	switch {
	case m.view.Joinable:
		return nil
	case m.view.Phase == lobby.Waiting:
		return lobby.ErrFull
	}
	return lobby.ErrStarted
}

func (m *match) checkCode(user, code string) error {
	if m.kind != lobby.Private {
		return nil
	}
	return m.guess(user, func() error {
		if m.lobby.Invited(code) == nil {
			return lobby.ErrCode
		}
		return nil
	})
}

// considerSpectator asks Admit away from the match, where a game may be under way. Those who are
// waiting for its verdict count towards the mode's limit.
func (m *match) considerSpectator(ctx context.Context, asked host.Admission, code string) (<-chan error, error) {
	if m.session == nil || m.closed {
		return nil, wire.ErrNoRoom
	}
	if err := m.checkCode(asked.ID, code); err != nil {
		return nil, err
	}
	others := 0
	for _, p := range m.players {
		if p.watching() && !p.dismissed && p.presence.GetUserId() != asked.ID {
			others++
		}
	}
	if others >= m.mode.Spectators {
		return nil, fmt.Errorf("%w: it takes %d spectators", lobby.ErrFull, m.mode.Spectators)
	}
	verdict := make(chan error, 1)
	go func() {
		_, err := m.config.admit(ctx, m.server, asked)
		verdict <- err
	}()
	return verdict, nil
}
