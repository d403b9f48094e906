package lobby

import (
	"time"

	"github.com/racekit-go/racekit/internal/check"
)

// Occupant is who has a seat.
type Occupant uint8

// The occupants.
const (
	Open Occupant = iota
	Bot
	Human
)

// String returns the occupant's name in lower case.
func (o Occupant) String() string { return check.Name(o, "open", "bot", "human") }

// Presence says whether a person is there.
type Presence uint8

// The kinds of presence.
const (
	Connected Presence = iota
	// Reconnecting is a player who dropped while waiting, and whose grace has not run out.
	Reconnecting
	// Dropped is one who is away from a game, and may return.
	Dropped
	// Left is one who has given the seat up. Only a [Doorkeeper] can let such a player back.
	Left
)

// String returns the presence's name in lower case.
func (p Presence) String() string {
	return check.Name(p, "connected", "reconnecting", "dropped", "left")
}

// Seat is what everybody may know of one place in a room.
type Seat struct {
	Occupant Occupant
	Name     string // unlike any other in the room; a bot has one from the start of play
	Colour   int    // an index into the game's palette, unlike any other in the room
	Presence Presence
	Rookie   bool
	Role     string  `since:"2"`
	Loadout  Loadout `since:"2"`
}

// Ticket is one connection's claim to a seat. Keep it on the server, and give the client only the Token.
type Ticket struct {
	Room  *Room
	Seat  int
	Token string
	epoch uint64
}

type seat struct {
	Seat
	Player  Player        // but for the Role and the Loadout, which are in the Seat
	Secret  string        // the rest of its token, after the room's id
	Epoch   uint64        // of the connection; 0 for none
	Arrival uint64        // orders the people by joining
	Since   time.Duration // the room's time when the connection dropped
	Awaited bool          // by a hold
	// Reserved is how long after Since the seat is kept for a player whom the room waits for, or else zero.
	Reserved      time.Duration `since:"2"`
	burstRestored time.Duration `codec:"-"` // the room's time at which the player may send a whole burst of messages again
}

func (s *seat) player() Player {
	p := s.Player
	if s.Occupant == Human {
		p.Role, p.Loadout = s.Role, s.Loadout
	}
	return p
}

func (s *seat) connected() bool { return s.Occupant == Human && s.Presence == Connected }

// belongs reports whether a person has the seat, and is there or could return.
func (s *seat) belongs() bool { return s.Occupant == Human && s.Presence != Left }

func (s *seat) left() bool { return s.Occupant == Human && s.Presence == Left }

// held reports whether the seat's person is away, and could return.
func (s *seat) held() bool { return s.belongs() && !s.connected() }

// stopWaiting ends the wait for the seat's player, by a reservation and by a hold.
func (s *seat) stopWaiting() { s.Reserved, s.Awaited = 0, false }

func (s *seat) reserved() bool { return s.Reserved > 0 }

// reservedFor returns what is left of the seat's reservation at a time.
func (s *seat) reservedFor(now time.Duration) time.Duration { return max(s.Since+s.Reserved-now, 0) }
