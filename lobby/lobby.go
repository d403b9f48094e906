package lobby

import (
	"cmp"
	"crypto/subtle"
	"fmt"
	"io"
	"iter"
	"math"
	"slices"
	"time"

	"github.com/racekit-go/racekit/internal/check"
	"github.com/racekit-go/racekit/internal/matching"
	"github.com/racekit-go/racekit/internal/names"
	"github.com/racekit-go/racekit/sim"
)

// Lobby is the matchmaker and the directory of a number of rooms.
type Lobby struct {
	config Config
	source io.Reader
	now    time.Time

	draining  bool
	rotations map[string]*rotation // by mode
	// openings and starts are what is left of the allowance.
	openings, starts int

	rooms         []*Room
	byReservation map[string]*Room
	byID, byCode  map[string]*Room
	listed        []*Room                         // in order of id
	gathering     map[pool]*matching.Queue[*Room] // the waiting quick rooms
	scratch       []byte                          // for saving a game
}

// New returns an empty lobby. Its codes, tokens and seeds come from source, which
// for real players must be crypto/rand's Reader.
func New(config Config, source io.Reader, now time.Time) (*Lobby, error) {
	if err := cmp.Or(config.Validate(), check.First("lobby", check.That(source != nil, "the random source is nil"))); err != nil {
		return nil, err
	}
	config.Modes = slices.Clone(config.Modes)
	rotations, err := loadRotations(config.Modes)
	if err != nil {
		return nil, err
	}
	return &Lobby{
		config: config, source: source, now: now, rotations: rotations, openings: math.MaxInt, starts: math.MaxInt,
		byID: map[string]*Room{}, byCode: map[string]*Room{}, byReservation: map[string]*Room{},
		gathering: map[pool]*matching.Queue[*Room]{},
	}, nil
}

// SetTime tells the lobby the time, which dates games and results. It moves no room on.
func (l *Lobby) SetTime(now time.Time) { l.now = now }

// Allow limits how many more rooms may open, and games start, until the next call. A server calls it to stay within
// what it can carry. A room beyond that is refused with [ErrTooManyRooms], and a start waits. At first there is no limit.
func (l *Lobby) Allow(openings, starts int) { l.openings, l.starts = openings, starts }

// today returns the day that a game which started now would have.
func (l *Lobby) today() sim.Day { return sim.DayOf(l.now.In(l.config.Zone)) }

// Rooms returns every room. A loop over them may advance or close the room that it has reached.
func (l *Lobby) Rooms() iter.Seq[*Room] {
	return func(yield func(*Room) bool) {
		for i := len(l.rooms) - 1; i >= 0; i = min(i, len(l.rooms)) - 1 {
			if !yield(l.rooms[i]) {
				return
			}
		}
	}
}

// Len returns the number of rooms.
func (l *Lobby) Len() int { return len(l.rooms) }

// Room returns the room with an id, or nil.
func (l *Lobby) Room(id string) *Room { return l.byID[id] }

// Remove takes a room out of the lobby as it stands, with no result, for it to be restored elsewhere. It then counts as closed.
func (l *Lobby) Remove(r *Room) {
	if r != nil && r.lobby == l {
		r.shut()
		l.remove(r)
	}
}

// Listed returns the waiting private rooms that their hosts have listed, in order of id.
func (l *Lobby) Listed() []*Room { return slices.Clone(l.listed) }

// Invited returns the private room with an invite code, or nil.
func (l *Lobby) Invited(code string) *Room { return l.byCode[names.CleanCode(code)] }

// Quick seats a player in a mode's open quick room of their bracket, or else in a new one. A rookie gets a rookie room.
// If the mode has a SkillRange, the room is the nearest in skill that accepts the player: see [Lobby.Regroup].
// A player whose seat is being held in a waiting room gets it back. One who is connected to it is matched elsewhere.
func (l *Lobby) Quick(mode string, p Player) (Ticket, error) {
	m, err := l.mode(mode)
	if err == nil {
		p, err = m.admit(p)
	}
	switch {
	case err != nil:
		return Ticket{}, err
	case m.PrivateOnly:
		return Ticket{}, check.First("lobby", check.Invalid("mode %q has only private rooms", mode))
	case m.Rookies && p.Rookie:
		return l.open(m, Rookie, p)
	}
	if r, held := l.heldSeat(m, p); held != NoSeat {
		return r.reconnect(held), nil
	}
	if r := l.gather(m, p); r != nil {
		return r.join(p)
	}
	return l.open(m, Quick, p)
}

// Host opens a private room, with the player as its host. The room's view has the invite code.
func (l *Lobby) Host(mode string, p Player) (Ticket, error) {
	m, err := l.mode(mode)
	if err == nil {
		p, err = m.admit(p)
	}
	if err != nil {
		return Ticket{}, err
	}
	return l.open(m, Private, p)
}

// Join seats a player in the private room with an invite code. A player who has a seat there gets it back, as by
// [Lobby.Reconnect], even if the game has begun. Only a [Doorkeeper] takes anybody else by then, or a player who has left.
func (l *Lobby) Join(code string, p Player) (Ticket, error) {
	r := l.Invited(code)
	if r == nil {
		return Ticket{}, fmt.Errorf("lobby: %w", ErrCode)
	}
	if own := r.seatWhere(p.ID, (*seat).belongs); own != NoSeat {
		return r.reconnect(own), nil
	}
	refusal := r.refusal
	if r.admitsLate(p) {
		if own := r.seatWhere(p.ID, (*seat).left); own != NoSeat && !r.Barred(p.ID) {
			return r.rejoin(own)
		}
		refusal = r.seatingRefusal
	}
	if err := refusal(p); err != nil {
		return Ticket{}, fmt.Errorf("lobby: %w", err)
	}
	p, err := r.mode.admit(p)
	if err != nil {
		return Ticket{}, err
	}
	return r.join(p)
}

// Reconnect gives a token's seat to a new connection. Any earlier ticket for it becomes stale.
func (l *Lobby) Reconnect(token string) (Ticket, error) {
	r, seat, err := l.find(token)
	if err != nil {
		return Ticket{}, err
	}
	return r.reconnect(seat), nil
}

// ReconnectAs is [Lobby.Reconnect] for a server that knows who is asking. It refuses the token of another player id.
func (l *Lobby) ReconnectAs(token, player string) (Ticket, error) {
	r, seat, err := l.find(token)
	if err != nil {
		return Ticket{}, err
	}
	if owner := r.state.Seats[seat].Player.ID; owner != "" && owner != player {
		return Ticket{}, fmt.Errorf("lobby: %w for this player", ErrToken)
	}
	return r.reconnect(seat), nil
}

func (l *Lobby) find(token string) (_ *Room, seat int, err error) {
	id, err := RoomOf(token)
	if err != nil {
		return nil, NoSeat, err
	}
	if r := l.byID[id]; r != nil && r.state.Phase != Closed {
		for i := range r.state.Seats {
			if s := &r.state.Seats[i]; subtle.ConstantTimeCompare([]byte(s.Secret), []byte(token[len(id):])) == 1 && s.belongs() {
				return r, i, nil
			}
		}
	}
	return nil, NoSeat, fmt.Errorf("lobby: %w", ErrSeatLost)
}

// PlayAgain follows a finished game. From any but a private room, the player moves
// to an ordinary quick room, with a new ticket. A private room's host takes it back
// to waiting, and keeps the ticket.
func (l *Lobby) PlayAgain(t Ticket) (Ticket, error) {
	p, err := t.Room.Player(t)
	if err != nil {
		return Ticket{}, err
	}
	r := t.Room
	switch {
	case r.state.Phase != Finished:
		return Ticket{}, fmt.Errorf("lobby: playing again before the game is over: %w", sim.ErrPhase)
	case r.state.Kind == Private && t.Seat != r.state.Host:
		return Ticket{}, fmt.Errorf("lobby: %w", ErrNotHost)
	case r.state.Kind == Private:
		r.reopen()
		return t, nil
	}
	next, err := l.Quick(r.mode.Name, p)
	if err != nil {
		return Ticket{}, err
	}
	return next, r.Leave(t)
}

func (l *Lobby) mode(name string) (*Mode, error) {
	for i := range l.config.Modes {
		if l.config.Modes[i].Name == name {
			return &l.config.Modes[i], nil
		}
	}
	return nil, check.First("lobby", check.Invalid("there is no mode %.64q", name))
}
