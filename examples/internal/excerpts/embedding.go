package excerpts

import (
	"crypto/rand"
	"time"

	"github.com/racekit-go/racekit/lobby"
	"github.com/racekit-go/racekit/lobby/raceset"
)

func _(id string, now time.Time, elapsed time.Duration, events []lobby.Event) error {
	l, err := lobby.New(lobby.DefaultConfig(raceset.Mode("rally", raceset.DefaultConfig())), rand.Reader, time.Now())
	if err != nil {
		return err
	}

	ticket, err := l.Quick("rally", lobby.Player{ID: id})
	if err != nil {
		return err
	}
	err = ticket.Room.Do(ticket, raceset.Drive{Throttle: 127})
	if err != nil {
		return err
	}
	err = ticket.Room.Drop(ticket)
	if err != nil {
		return err
	}

	l.SetTime(now)
	for room := range l.Rooms() {
		events = room.Advance(elapsed, events[:0])
	}
	use(events)
	return nil
}
