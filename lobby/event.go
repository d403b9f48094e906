package lobby

import "time"

// EventKind says what an [Event] is. A game adds its own, and later releases may add more.
type EventKind string

// A room's own kinds of event. After any of them the view has changed.
const (
	Joined       EventKind = "joined"       // Seat
	Disconnected EventKind = "disconnected" // Seat
	Reconnected  EventKind = "reconnected"  // Seat
	Departed     EventKind = "departed"     // Seat left, or its grace ran out while waiting
	HostChanged  EventKind = "host"         // Seat is the host
	Changed      EventKind = "changed"      // a slot, a listing, a hold or a player's presence
	Started      EventKind = "started"
	Ended        EventKind = "ended"     // play is over or abandoned, and [Room.Results] and [Room.Entries] are ready
	Graduated    EventKind = "graduated" // To is a rookie no longer
	Reopened     EventKind = "reopened"
	Kicked       EventKind = "kicked" // Seat, which then departs
	RoomClosed   EventKind = "closed" // the room has closed, and has left its lobby
)

// Everyone is the To of an event for the whole room, and NoSeat the Seat of one that concerns no seat.
const (
	Everyone = -1
	NoSeat   = -1
)

// Event is something that happened in a room.
type Event struct {
	Kind EventKind
	To   int           // the seat to tell, or Everyone
	Seat int           // the seat that it concerns
	Time time.Duration // as its kind says
	Data string        `since:"2"` // of a [Message]
}

// maxPending bounds the events of commands that no Advance has collected.
const maxPending = 4096

func (r *Room) announce(kind EventKind, seat int) { r.tell(Everyone, kind, seat) }

func (r *Room) tell(to int, kind EventKind, seat int) {
	if len(r.state.Pending) < maxPending || kind == RoomClosed {
		r.state.Pending = append(r.state.Pending, Event{Kind: kind, To: to, Seat: seat})
	}
}
