package lobby

import (
	"encoding/hex"
	"fmt"
	"slices"
	"strings"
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
	case len(l.rooms) >= l.config.MaxRooms || l.openings <= 0:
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
	r.rotate()
	l.openings--
	return r, nil
}

// roomWith returns a room in a given state, with a new game of its mode.
func (l *Lobby) roomWith(m *Mode, s state) (*Room, error) {
	game, err := m.newGame()
	if err != nil {
		return nil, err
	}
	return &Room{lobby: l, mode: m, game: game, bareType: bareType(game), state: s, due: s.Now, startsAt: never}, nil
}

func (l *Lobby) add(r *Room) {
	r.index = len(l.rooms)
	l.rooms = append(l.rooms, r)
	l.byID[r.state.ID] = r
	if r.state.Code != "" {
		l.byCode[r.state.Code] = r
	}
	l.fileReservations(r)
	l.reindex(r)
}

// reindex brings the indexes up to date with a room's phase and listing.
func (l *Lobby) reindex(r *Room) {
	s := &r.state
	if l.byID[s.ID] != r {
		return
	}
	l.setListed(r, s.Listed && s.Phase == Waiting)
	l.requeue(r)
	if s.Phase == Closed {
		delete(l.byCode, s.Code)
	}
}

// setListed puts a room among the listed rooms, or takes it out.
func (l *Lobby) setListed(r *Room, listed bool) {
	i, found := slices.BinarySearchFunc(l.listed, r.ID(), func(other *Room, id string) int { return strings.Compare(other.ID(), id) })
	switch {
	case listed && !found:
		l.listed = slices.Insert(l.listed, i, r)
	case !listed && found:
		l.listed = slices.Delete(l.listed, i, i+1)
	}
}

func (l *Lobby) remove(r *Room) {
	if l.byID[r.state.ID] != r {
		return
	}
	last := len(l.rooms) - 1
	moved := l.rooms[last]
	moved.index = r.index
	l.rooms[r.index] = moved
	l.rooms = slices.Delete(l.rooms, last, last+1)
	delete(l.byID, r.state.ID)
}
