package lobby

import (
	"fmt"
	"slices"

	"github.com/racekit-go/racekit/internal/check"
	"github.com/racekit-go/racekit/scoring"
	"github.com/racekit-go/racekit/sim"
)

// maxBarred is how many player ids a room bars.
const maxBarred = 256

// Drain has the lobby open no more rooms and start no more games. Those under way go on to their end.
func (l *Lobby) Drain() {
	l.draining = true
	for _, r := range l.rooms {
		if r.state.Phase == Waiting {
			r.announce(Changed, NoSeat)
		}
	}
}

// Direct passes a command from your own server to the game, as from [NoSeat].
func (r *Room) Direct(c Command) error {
	if r.state.Phase == Closed {
		return fmt.Errorf("lobby: directing a room that has closed: %w", sim.ErrPhase)
	}
	return r.apply(NoSeat, c)
}

// Kick makes the person in a seat leave. They may join again, unless they are barred.
func (r *Room) Kick(seat int) error {
	if r.state.Phase == Closed || seat < 0 || seat >= len(r.state.Seats) || !r.state.Seats[seat].belongs() {
		return check.First("lobby", check.Invalid("no person has seat %d", seat))
	}
	r.announce(Kicked, seat)
	awaited := r.state.Seats[seat].Awaited
	r.depart(seat)
	if awaited {
		r.releaseIfAllBack()
	}
	r.settle()
	return nil
}

// Bar kicks a player id, and keeps it out of this room from now on.
func (r *Room) Bar(player string) error {
	if r.Barred(player) {
		return nil
	}
	if err := check.First("lobby",
		check.That(r.state.Phase != Closed, "the room has closed"),
		check.Range("the length of the player's ID", len(player), 1, scoring.MaxPlayerBytes),
		check.Range("the number of barred players", len(r.state.Barred), 0, maxBarred-1),
	); err != nil {
		return err
	}
	r.state.Barred = append(r.state.Barred, player)
	r.announce(Changed, NoSeat)
	for i := range r.state.Seats {
		if r.state.Seats[i].Player.ID == player {
			_ = r.Kick(i) // refused if they have left already
		}
	}
	return nil
}

// Barred reports whether a player id is kept out of the room.
func (r *Room) Barred(player string) bool { return slices.Contains(r.state.Barred, player) }
