package lobby

import (
	"encoding/hex"
	"fmt"
	"slices"

	"github.com/racekit-go/racekit/internal/check"
	"github.com/racekit-go/racekit/internal/names"
)

// vacancy returns the seat that the next person would get, or NoSeat.
func (r *Room) vacancy() int {
	seats := r.state.Seats
	if open := slices.IndexFunc(seats, func(s seat) bool { return s.Occupant == Open }); open != NoSeat {
		return open
	}
	for i := range seats {
		if r.givesWay(i) {
			return i
		}
	}
	return NoSeat
}

// seatWhere returns a seat of a player id that matches, or NoSeat. The empty id has none.
func (r *Room) seatWhere(id string, matches func(*seat) bool) int {
	for i := range r.state.Seats {
		if seat := &r.state.Seats[i]; id != "" && seat.Player.ID == id && matches(seat) {
			return i
		}
	}
	return NoSeat
}

func (r *Room) vacate(i int) {
	if r.state.Seats[i].Occupant == Human {
		r.forget(i)
		r.unbookSeat(i)
	}
	r.state.Seats[i] = seat{Seat: Seat{Colour: i}}
	if r.mode.Fill && r.state.Kind == Private {
		r.state.Seats[i].Occupant = Bot
	}
}

// vacancies returns how many more people the room could seat.
func (r *Room) vacancies() (n int) {
	for i := range r.state.Seats {
		if r.state.Seats[i].Occupant == Open || r.givesWay(i) {
			n++
		}
	}
	return n
}

// addBots gives the first n open seats to bots, or as many as are open.
func (r *Room) addBots(n int) {
	for i := range r.state.Seats {
		if seat := &r.state.Seats[i]; seat.Occupant == Open && n > 0 {
			seat.Occupant = Bot
			n--
		}
	}
}

// givesWay reports whether a seat has a bot that a person may replace.
func (r *Room) givesWay(i int) bool {
	if r.state.Seats[i].Occupant != Bot {
		return false
	}
	if r.state.Phase != Playing {
		return r.mode.Fill
	}
	defer r.contain()
	game, ok := ability[interface{ GivesWay(seat int) bool }](r)
	return ok && game.GivesWay(i)
}

// fitSeats gives a waiting room as many seats as its mode has, but takes none from a person.
func (r *Room) fitSeats() {
	s := &r.state
	for len(s.Seats) > r.mode.Seats && s.Seats[len(s.Seats)-1].Occupant != Human {
		s.Seats = s.Seats[:len(s.Seats)-1]
	}
	for len(s.Seats) < r.mode.Seats {
		s.Seats = append(s.Seats, seat{})
		r.vacate(len(s.Seats) - 1)
	}
}

// join seats a player who has been admitted, in a room that has a vacancy.
func (r *Room) join(p Player) (Ticket, error) {
	secret, err := r.lobby.random(secretBytes)
	if err != nil {
		return Ticket{}, err
	}
	t := r.connect(r.seat(p, secret))
	return t, r.err
}

// rejoin gives a player who has left a game their own seat back, under a new token.
func (r *Room) rejoin(i int) (Ticket, error) {
	secret, err := r.lobby.random(secretBytes)
	if err != nil {
		return Ticket{}, err
	}
	seat := &r.state.Seats[i]
	seat.Secret = hex.EncodeToString(secret)
	seat.Arrival = r.state.LastEpoch
	t := r.reconnect(i)
	return t, r.err
}

func (r *Room) seat(p Player, secret []byte) int {
	s, i := &r.state, r.vacancy()
	s.Seats[i] = seat{
		Seat:   Seat{Occupant: Human, Name: r.nameFor(p), Colour: i, Rookie: p.Rookie, Role: p.Role, Loadout: p.Loadout},
		Player: p, Secret: hex.EncodeToString(secret), Arrival: s.LastEpoch,
	}
	s.Seats[i].Player.Role, s.Seats[i].Player.Loadout = "", Loadout{} // a checkpoint need not hold them twice
	s.LastArrival = s.Now
	r.announce(Joined, i)
	if s.Phase == Playing {
		p.Name = s.Seats[i].Name
	}
	r.arrive(i, p)
	return i
}

// refusal says why a waiting room cannot seat some players together, if it cannot.
func (r *Room) refusal(players ...Player) error {
	if r.state.Phase != Waiting {
		return ErrStarted
	}
	return r.seatingRefusal(players...)
}

// seatingRefusal is refusal, whatever the room's phase.
func (r *Room) seatingRefusal(players ...Player) error {
	if r.vacancies() < len(players) {
		return ErrFull
	}
	for _, p := range players {
		if r.Barred(p.ID) {
			return ErrBarred
		}
		if r.seatWhere(p.ID, (*seat).belongs) != NoSeat {
			return check.Invalid("player %.64q has a seat in this room already", p.ID)
		}
	}
	return nil
}

func (r *Room) nameFor(p Player) string {
	taken := r.names()
	for n := 1; p.Name == ""; n++ {
		if name := fmt.Sprint("Player ", n); names.Distinct(name, taken) == name {
			return name
		}
	}
	return names.Distinct(p.Name, taken)
}

func (r *Room) reconnect(i int) Ticket {
	r.setPresence(i, Connected)
	r.announce(Reconnected, i)
	return r.connect(i)
}

// connect gives a seat a new epoch.
func (r *Room) connect(i int) Ticket {
	s := &r.state
	s.LastEpoch++
	s.LastActivity = s.Now
	seat := &s.Seats[i]
	seat.Epoch = s.LastEpoch
	s.Excused = slices.DeleteFunc(s.Excused, func(excused int) bool { return excused == i })
	if len(s.Excused) == 0 { // as in a restored room, so that both write the same bytes
		s.Excused = nil
	}
	seat.stopWaiting()
	t := r.ticket(i)
	r.releaseIfAllBack()
	r.settle()
	return t
}

// ticket returns that of a seat's present connection.
func (r *Room) ticket(seat int) Ticket {
	return Ticket{Room: r, Seat: seat, Token: r.token(seat), epoch: r.state.Seats[seat].Epoch}
}

func (r *Room) token(seat int) string { return r.state.ID + r.state.Seats[seat].Secret }

func (r *Room) setPresence(i int, p Presence) {
	defer r.contain()
	r.state.Seats[i].Presence = p
	if r.state.Phase == Playing {
		r.game.SetPresence(i, p)
	}
}

// seatOf returns the seat of a ticket that is still good.
func (r *Room) seatOf(t Ticket) (*seat, error) {
	if r == nil || t.Room != r || r.state.Phase == Closed || t.Seat < 0 || t.Seat >= len(r.state.Seats) ||
		t.epoch == 0 || r.state.Seats[t.Seat].Epoch != t.epoch {
		return nil, fmt.Errorf("lobby: %w", ErrStale)
	}
	return &r.state.Seats[t.Seat], nil
}

// Drop says that a ticket's connection was lost. The player can return by [Lobby.Reconnect].
func (r *Room) Drop(t Ticket) error {
	if _, err := r.seatOf(t); err != nil {
		return err
	}
	r.setPresence(t.Seat, r.disconnect(t.Seat))
	r.announce(Disconnected, t.Seat)
	r.settle()
	return nil
}

// disconnect ends a seat's epoch, and returns the presence that its player now has.
func (r *Room) disconnect(i int) Presence {
	s := &r.state
	s.Seats[i].Epoch = 0
	s.Seats[i].Since = s.Now
	s.LastDisconnection = s.Now
	if s.Phase != Waiting {
		return Dropped
	}
	if left := r.reservedFor(); s.Kind == Booked && left > r.lobby.config.Grace { // coming early costs nobody the seat
		s.Seats[i].Reserved = left
	}
	return Reconnecting
}

// Leave gives up a seat. In a game, the seat keeps its name and its points, and is in the result.
func (r *Room) Leave(t Ticket) error {
	if _, err := r.seatOf(t); err != nil {
		return err
	}
	r.depart(t.Seat)
	r.settle()
	return nil
}

func (r *Room) depart(i int) {
	r.disconnect(i)
	r.state.Seats[i].stopWaiting()
	if r.state.Phase == Waiting {
		r.vacate(i)
	} else {
		r.setPresence(i, Left)
	}
	r.announce(Departed, i)
}
