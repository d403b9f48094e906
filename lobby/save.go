package lobby

import (
	"fmt"
	"slices"
	"time"

	"github.com/racekit-go/racekit/internal/check"
	"github.com/racekit-go/racekit/internal/codec"
	"github.com/racekit-go/racekit/internal/matching"
	"github.com/racekit-go/racekit/sim"
)

// maxCheckpointBytes is the largest saved room, any recording included.
const maxCheckpointBytes = 128 << 20

var roomFormat = codec.Format{Name: "room", Version: 3, MaxSize: maxCheckpointBytes}

type checkpoint struct {
	State state
	Game  []byte
}

// AppendBinary saves the room and its game, in any phase, with a version and a
// checksum. The result is at most 128 MiB. It holds the players' tokens and the seed, so keep it secret.
func (r *Room) AppendBinary(b []byte) (_ []byte, err error) {
	defer check.Contain(&err)
	l := r.lobby
	game, err := r.game.AppendBinary(l.scratch[:0])
	if err != nil {
		return b, fmt.Errorf("lobby: saving the game: %w", err)
	}
	l.scratch = game
	return codec.Seal(b, roomFormat, &checkpoint{r.state, game})
}

// Restore adds a saved room. The lobby must have a mode of the same name, whose settings
// may have changed: a race or a match under way continues bit for bit under those that it
// began with, finished results stay as they were, and a waiting room takes the new ones.
// Its players get new tickets by [Lobby.Reconnect]; call [Room.Hold] to give them time to.
func (l *Lobby) Restore(data []byte) (_ *Room, err error) {
	defer check.Contain(&err)
	var saved checkpoint
	if err := codec.Open(data, roomFormat, &saved); err != nil {
		return nil, fmt.Errorf("lobby: %w", err)
	}
	s := &saved.State
	if err := s.validate(); err != nil {
		return nil, codec.Corrupt(err)
	}
	m, err := l.mode(s.Mode)
	switch {
	case err != nil:
		return nil, fmt.Errorf("lobby: %w: there is no mode %.64q", sim.ErrMismatch, s.Mode)
	case l.byID[s.ID] != nil || l.byCode[s.Code] != nil:
		return nil, check.First("lobby", check.Invalid("there is already a room with the id or the code of %s", s.ID))
	case len(l.rooms) >= l.config.MaxRooms:
		return nil, fmt.Errorf("lobby: %w", ErrTooManyRooms)
	}
	r, err := l.roomWith(m, *s)
	if err == nil {
		err = r.restoreTrack()
	}
	if err == nil {
		err = r.game.UnmarshalBinary(saved.Game)
	}
	if err != nil {
		return nil, fmt.Errorf("lobby: restoring the game: %w", err)
	}
	if s.Phase == Waiting {
		r.fitSeats()
	}
	r.upgrade()
	l.add(r)
	return r, nil
}

// validate refuses whatever could make the room misbehave.
func (s *state) validate() error {
	const oldest = 100 * 365 * 24 * time.Hour
	times := []time.Duration{s.OpenedAt, s.LastArrival, s.LastActivity, s.LastDisconnection}
	for _, seat := range s.Seats {
		times = append(times, seat.Since)
		if seat.Occupant > Human || seat.Presence > Left {
			return check.Invalid("a seat's occupant or presence is unknown")
		}
		if err := check.Range("a player's skill", seat.Player.Skill, -matching.MaxSkill, matching.MaxSkill); err != nil {
			return err
		}
		if seat.Reserved < 0 || seat.Reserved > longestTimer || seat.reserved() && seat.Presence != Reconnecting {
			return check.Invalid("a seat's reservation is out of range, or is for a player who is not awaited")
		}
	}
	for _, b := range s.Bookings {
		isStrange := func(i int) bool {
			return i < NoSeat || i >= len(s.Seats) || i != NoSeat && s.Seats[i].Occupant != Human
		}
		if b.ID == "" || len(b.Seats) == 0 || slices.ContainsFunc(b.Seats, isStrange) {
			return check.Invalid("a reservation has no id, or is not of people's seats")
		}
	}
	for _, t := range times {
		if err := check.Range("a timer", t, 0, s.Now); err != nil {
			return err
		}
	}
	return check.First("lobby",
		check.Range("the length of the id", len(s.ID), 2*idBytes, 2*idBytes),
		check.Range("the number of seats", len(s.Seats), 1, maxSeats),
		check.That(len(s.Ratings) == 0 || len(s.Ratings) == len(s.Seats), "the ratings are not those of the seats"),
		check.Range("the kind", uint8(s.Kind), 0, uint8(Booked)),
		check.Range("the phase", uint8(s.Phase), 0, uint8(Closed)),
		check.Range("the host", s.Host, NoSeat, len(s.Seats)-1),
		check.Range("the room's age", s.Now, 0, oldest),
		check.Range("the hold", s.HoldLeft, 0, longestTimer),
	)
}
