package lobby

import (
	"cmp"
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"slices"
	"time"

	"github.com/racekit-go/racekit/internal/check"
)

// A reservation waits for longestWait at most, or for longestQuickWait if strangers may be waiting with it.
const longestWait, longestQuickWait = 24 * time.Hour, time.Minute

// Reservation asks for seats for players who are to race together.
type Reservation struct {
	// Room is the id of a waiting room to seat them in. If it is empty, they get a room of Mode and Kind:
	//   - Quick: a party, among strangers of the first player's bracket and of the party's mean skill.
	//   - Private: a new room, which the first player hosts and to which they can invite others.
	//   - Booked: a new room for these players alone, as a matchmaker or a tournament needs.
	Room, Mode string
	Kind       Kind
	Players    []Player
	// Wait is how long the seats are kept, during which the room does not start by itself. Zero is the config's Grace.
	// It is 24 hours at most, or a minute in a quick room.
	Wait time.Duration

	// The next four are for a new private or booked room.
	Track   Track   // to race on, if it has an ID
	Options Command // given to its game first, if it is set
	Bots    int     // beyond any that the mode needs or puts in a private room
	Ranked  bool    // a booked room's results go on the mode's leaderboard, and are rated

	// Key, of up to 64 bytes, is your own name for the reservation. You need one only to book
	// two rooms for the same players at once, or to repeat a reservation whose players have no ids.
	Key string
}

// ID returns what a reservation shares with its repeats: its Key, or else a hash of all but its Wait and its players' Skill.
// It is empty if there is no Key and no player has an id, as a repeat cannot then be told from other people.
func (asked Reservation) ID() string {
	if asked.Key != "" || !slices.ContainsFunc(asked.Players, func(p Player) bool { return p.ID != "" }) {
		return asked.Key
	}
	const hashBytes = 12
	asked.Wait = 0
	asked.Players = slices.Clone(asked.Players)
	for i := range asked.Players {
		asked.Players[i].Skill = 0
	}
	asked.Track = Track{ID: asked.Track.ID}
	sum := sha256.Sum256(fmt.Appendf(nil, "%#v %#v", asked.Options, asked.withoutOptions()))
	return base64.RawURLEncoding.EncodeToString(sum[:hashBytes])
}

// withoutOptions lets the options be printed apart, since a pointer in a field prints as its address.
func (asked Reservation) withoutOptions() Reservation {
	asked.Options = nil
	return asked
}

// booking is a reservation that a room remembers until its game ends.
type booking struct {
	ID    string
	Seats []int // of its players, in order; NoSeat where one has been given up
}

// Reserve keeps a seat for each player of a reservation, or for none. It returns their
// tokens, in order: each player takes up the seat by [Lobby.Reconnect]. A player who has a seat in the room keeps it.
// Until the room's game ends, a repeat of the reservation gives the same room and the same tokens.
func (l *Lobby) Reserve(asked Reservation) (r *Room, tokens []string, err error) {
	id := asked.ID()
	m, players, err := l.vet(&asked)
	if err != nil {
		return nil, nil, err
	}
	secrets, err := l.random(len(players) * secretBytes)
	if err == nil {
		r, err = l.roomFor(&asked, id, m, players)
	}
	if err != nil {
		return nil, nil, err
	}
	seats := r.bookedSeats(id, players)
	for n, p := range players {
		if seats[n] == NoSeat {
			seats[n] = r.seat(p, secrets[n*secretBytes:][:secretBytes])
			r.keepSeat(seats[n], cmp.Or(asked.Wait, l.config.Grace))
		}
		tokens = append(tokens, r.token(seats[n]))
	}
	r.book(booking{id, seats})
	isNew := l.byID[r.state.ID] == nil
	if isNew {
		r.addBots(asked.Bots)
	}
	r.settle()
	switch {
	case r.err != nil:
		return nil, nil, r.err
	case isNew:
		l.add(r)
	default:
		l.fileReservations(r)
	}
	return r, tokens, nil
}

// keepSeat has a seat that has just been given wait for its player.
func (r *Room) keepSeat(i int, wait time.Duration) {
	s := &r.state
	seat := &s.Seats[i]
	seat.Presence = Reconnecting
	seat.Since = s.Now
	seat.Reserved = max(wait, 1) // zero would mean no reservation
	s.LastEpoch++
	s.LastActivity = s.Now
}

// booking returns the room's booking with an id, or nil.
func (r *Room) booking(id string) *booking {
	if i := slices.IndexFunc(r.state.Bookings, func(b booking) bool { return b.ID == id }); i >= 0 {
		return &r.state.Bookings[i]
	}
	return nil
}

// book has a waiting room remember a reservation. It keeps one for each seat at most, and forgets the oldest.
func (r *Room) book(b booking) {
	s := &r.state
	switch known := r.booking(b.ID); {
	case known != nil:
		*known = b
	case b.ID != "" && s.Phase == Waiting:
		s.Bookings = append(s.Bookings, b)
		if len(s.Bookings) > len(s.Seats) {
			r.unbook(func(other booking) bool { return other.ID == s.Bookings[0].ID })
		}
	}
}

// bookedSeats returns the seat that each of a reservation's players has already, by that reservation or in another way, or NoSeat.
func (r *Room) bookedSeats(id string, players []Player) []int {
	known := r.booking(id)
	seats := make([]int, len(players))
	for n, p := range players {
		seats[n] = r.seatWhere(p.ID, (*seat).belongs)
		if seats[n] == NoSeat && known != nil {
			seats[n] = known.Seats[n]
		}
	}
	return seats
}

// Reservations returns the ID of each [Reservation] that has seats in the room, until its game ends.
// A server of several lobbies sends a repeat to the lobby of that room.
func (r *Room) Reservations() (ids []string) {
	for _, b := range r.state.Bookings {
		ids = append(ids, b.ID)
	}
	return ids
}

// Reserved returns the room that has the seats of the [Reservation] with an ID, or nil.
func (l *Lobby) Reserved(id string) *Room { return l.byReservation[id] }

// fileReservations lets repeats find a room.
func (l *Lobby) fileReservations(r *Room) {
	for _, id := range r.Reservations() {
		l.byReservation[id] = r
	}
}

// unbook forgets the bookings that match.
func (r *Room) unbook(matches func(booking) bool) {
	var kept []booking
	for _, b := range r.state.Bookings {
		if !matches(b) {
			kept = append(kept, b)
		} else if r.lobby.byReservation[b.ID] == r {
			delete(r.lobby.byReservation, b.ID)
		}
	}
	r.state.Bookings = kept
}

func (r *Room) unbookAll() { r.unbook(func(booking) bool { return true }) }

// unbookSeat takes a seat that has been given up out of the bookings, and forgets any that has no other.
func (r *Room) unbookSeat(seat int) {
	for _, b := range r.state.Bookings {
		if n := slices.Index(b.Seats, seat); n >= 0 {
			b.Seats[n] = NoSeat
		}
	}
	r.unbook(func(b booking) bool { return slices.Max(b.Seats) == NoSeat })
}

// vet checks a reservation. It returns the mode, and the players as the mode admits them.
func (l *Lobby) vet(asked *Reservation) (*Mode, []Player, error) {
	if asked.Room != "" {
		r := l.byID[asked.Room]
		if r == nil {
			return nil, nil, check.First("lobby", check.Invalid("there is no room %.64q", asked.Room))
		}
		asked.Mode, asked.Kind = r.state.Mode, r.state.Kind
	}
	m, err := l.mode(asked.Mode)
	if err != nil {
		return nil, nil, err
	}
	isNew := asked.Room == "" && asked.Kind != Quick
	longest := longestWait
	if asked.Kind == Quick {
		longest = longestQuickWait
	}
	if err := check.First("lobby: Reservation",
		check.That(asked.Kind == Quick && !m.PrivateOnly || asked.Kind == Private || asked.Kind == Booked, "the mode has no such Kind of room to reserve"),
		check.Range("the number of Players", len(asked.Players), 1, m.Seats),
		checkText("Key", asked.Key, MaxLabel),
		check.Range("Wait", asked.Wait, 0, longest),
		check.That(asked.Bots == 0 || !m.NoBots, "it has Bots, and this mode has none"),
		check.Range("Bots", asked.Bots, 0, m.Seats-len(asked.Players)),
		check.That(isNew || asked.Options == nil && asked.Bots == 0 && asked.Track.ID == "", "Track, Options and Bots are for a new private or booked room"),
		check.That(!asked.Ranked || isNew && asked.Kind == Booked && (m.Ranked || m.SkillRange > 0), "Ranked is for a new booked room of a ranked mode"),
	); err != nil {
		return nil, nil, err
	}
	players := make([]Player, len(asked.Players))
	for i, p := range asked.Players {
		if p.ID != "" && slices.ContainsFunc(players[:i], func(other Player) bool { return other.ID == p.ID }) {
			return nil, nil, check.First("lobby: Reservation", check.Invalid("player %.64q is in it twice", p.ID))
		}
		players[i], err = m.admit(p)
		if err != nil {
			return nil, nil, fmt.Errorf("player %d: %w", i+1, err)
		}
	}
	return m, players, nil
}

// roomFor returns a room that has, or can give, a seat for each player of a reservation.
func (l *Lobby) roomFor(asked *Reservation, id string, m *Mode, players []Player) (*Room, error) {
	if r := cmp.Or(l.byID[asked.Room], l.byReservation[id]); r != nil {
		return r, check.First("lobby", r.bookingRefusal(id, players))
	}
	if asked.Kind == Quick {
		if r := l.gather(m, players...); r != nil {
			return r, nil
		}
	}
	r, err := l.newRoom(m, asked.Kind, players[0].Bracket)
	if err != nil {
		return nil, err
	}
	r.state.Ranked = asked.Ranked
	if asked.Track.ID != "" {
		err = r.Direct(asked.Track)
	}
	if err == nil && asked.Options != nil {
		err = r.Direct(asked.Options)
	}
	return r, err
}

// bookingRefusal says why the room cannot seat those of a reservation's players who have no seat in it yet.
func (r *Room) bookingRefusal(id string, players []Player) error {
	same := func(seat int, p Player) bool { return seat == NoSeat || r.state.Seats[seat].Player.ID == p.ID }
	if known := r.booking(id); known != nil && !slices.EqualFunc(known.Seats, players, same) {
		return check.Invalid("the Key %q is that of a reservation for other players", id)
	}
	var newcomers []Player
	for n, seat := range r.bookedSeats(id, players) {
		if seat == NoSeat {
			newcomers = append(newcomers, players[n])
		}
	}
	if len(newcomers) == 0 && r.state.Phase != Closed {
		return nil
	}
	return r.refusal(newcomers...)
}

// reservedFor returns what is left of the room's longest reservation.
func (r *Room) reservedFor() (left time.Duration) {
	for i := range r.state.Seats {
		left = max(left, r.state.Seats[i].reservedFor(r.state.Now))
	}
	return left
}

// shortenReservations cuts every reservation down to the config's Grace, as a game starts. Otherwise an absent
// player's car could stand on the grid to the end, and the result would count as that player's own.
func (r *Room) shortenReservations() {
	now, grace := r.state.Now, r.lobby.config.Grace
	for i := range r.state.Seats {
		if seat := &r.state.Seats[i]; seat.reservedFor(now) > grace {
			seat.Since, seat.Reserved = now, grace
			r.due = min(r.due, now+grace)
		}
	}
}
