package lobby

import (
	"encoding/hex"
	"fmt"
	"slices"
)

// open makes a room for its first player.
func (l *Lobby) open(m *Mode, kind Kind, p Player) (Ticket, error) {
	r, err := l.newRoom(m, kind, p.Bracket)
	if err != nil {
		return Ticket{}, err
	}
	t, err := r.join(p)
	if err == nil {
		l.add(r)
	}
	return t, err
}

// newRoom returns an empty room that is not yet in the lobby.
func (l *Lobby) newRoom(m *Mode, kind Kind, bracket string) (*Room, error) {
	switch {
	case l.draining:
		return nil, fmt.Errorf("lobby: %w", ErrDraining)
	case len(l.rooms) >= l.config.MaxRooms:
		return nil, fmt.Errorf("lobby: %w", ErrTooManyRooms)
	}
	s := state{Mode: m.Name, Kind: kind, Host: NoSeat, Bracket: bracket}
	var err error
	s.Secret, err = l.random(secretBytes)
	if err == nil {
		s.ID, err = l.unused(l.byID, hex.EncodeToString)
	}
	if err == nil && kind == Private {
		s.Code, err = l.unused(l.byCode, spellCode)
	}
	if err != nil {
		return nil, err
	}
	r, err := l.roomWith(m, s)
	if err != nil {
		return nil, fmt.Errorf("lobby: mode %q: %w", m.Name, err)
	}
	r.fitSeats()
	return r, nil
}

// roomWith returns a room in a given state, with a new game of its mode.
func (l *Lobby) roomWith(m *Mode, s state) (*Room, error) {
	game, err := m.newGame()
	if err != nil {
		return nil, err
	}
	return &Room{lobby: l, mode: m, game: game, wrapped: isWrapper(game), state: s, due: s.Now}, nil
}

func (l *Lobby) add(r *Room) {
	r.index, l.rooms = len(l.rooms), append(l.rooms, r)
	l.byID[r.state.ID] = r
	if r.state.Code != "" {
		l.byCode[r.state.Code] = r
	}
	l.file(r)
}

// file brings the indexes up to date with a room's phase and listing.
func (l *Lobby) file(r *Room) {
	s := &r.state
	if l.byID[s.ID] != r {
		return
	}
	delete(l.listed, s.ID)
	if s.Listed && s.Phase == Waiting {
		l.listed[s.ID] = r
	}
	key := pool{s.Mode, s.Bracket}
	open := slices.DeleteFunc(l.gathering[key], func(other *Room) bool { return other == r })
	if s.Kind == Quick && s.Phase == Waiting {
		open = append(open, r)
	}
	l.gathering[key] = open
	if len(open) == 0 {
		delete(l.gathering, key)
	}
	if s.Phase == Closed {
		delete(l.byCode, s.Code)
	}
}

func (l *Lobby) remove(r *Room) {
	if l.byID[r.state.ID] != r {
		return
	}
	last := len(l.rooms) - 1
	l.rooms[r.index], l.rooms[last].index = l.rooms[last], r.index
	l.rooms[last], l.rooms = nil, l.rooms[:last]
	delete(l.byID, r.state.ID)
}
