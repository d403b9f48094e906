package session

import (
	"fmt"

	"github.com/racekit-go/racekit/internal/wireform"
	"github.com/racekit-go/racekit/lobby"
	"github.com/racekit-go/racekit/netplay/wire"
	"github.com/racekit-go/racekit/sim"
)

// spectator is what a session keeps for a client that watches.
type spectator struct {
	player string
	delay  sim.Tick
	slot   int   // its bit in the audience of a held message
	next   int64 // the serial of the first held message that it has not passed
}

// Watch lets a client watch the room, in any phase and without a seat, if the room's mode has a place
// for one more spectator. It is sent all that goes to everyone, after the mode's delay. The player
// id may be empty; it is for keeping out those who are barred.
func (s *Session) Watch(c *Client, player string) error {
	switch mode := s.room.Mode(); {
	case s.room.Phase() == lobby.Closed:
		return wire.ErrNoRoom
	case s.room.Barred(player):
		return lobby.ErrBarred
	case s.Spectators() >= mode.Spectators:
		return fmt.Errorf("%w: it takes %d spectators", lobby.ErrFull, mode.Spectators)
	default:
		c.enter(s, lobby.Ticket{Seat: lobby.NoSeat})
		c.watching = &spectator{player: player, delay: sim.Ticks(mode.SpectatorDelay), slot: s.freeSlot(), next: s.held.end()}
		c.Send(&wire.Message{Seated: &wireform.Seated{Seat: lobby.NoSeat, Delay: mode.SpectatorDelay.Milliseconds()}})
		return nil
	}
}

// Spectators returns how many clients are watching.
func (s *Session) Spectators() (n int) {
	for _, c := range s.clients {
		if c.watching != nil {
			n++
		}
	}
	return n
}

// freeSlot returns the lowest slot that no spectator has.
func (s *Session) freeSlot() (slot int) {
	var taken audience
	for _, c := range s.clients {
		if c.watching != nil {
			taken.add(c.watching.slot)
		}
	}
	for taken.has(slot) {
		slot++
	}
	return slot
}
