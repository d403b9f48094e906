package lobby

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/racekit-go/racekit/internal/check"
	"github.com/racekit-go/racekit/scoring"
	"github.com/racekit-go/racekit/sim"
)

const (
	// maxBarred is how many player ids a room bars.
	maxBarred = 256
	// A reservation waits for longestWait at most, or for longestQuickWait if strangers may be waiting with it.
	longestWait, longestQuickWait = 24 * time.Hour, time.Minute
)

// Reservation asks for seats for players who are to race together.
type Reservation struct {
	// Room is the id of a waiting room to seat them in. If it is empty, they get a room of Mode and Kind:
	//   - Quick: a party, among strangers of the first player's bracket.
	//   - Private: a new room, which the first player hosts and to which they can invite others.
	//   - Booked: a new room for these players alone, as a matchmaker or a tournament needs.
	Room, Mode string
	Kind       Kind
	Players    []Player
	// Wait is how long the seats are kept, during which the room does not start by itself. Zero is the config's Grace.
	// It is 24 hours at most, or a minute in a quick room.
	Wait time.Duration

	// The rest are for a new private or booked room.
	Options Command // given to its game first, if it is set
	Bots    int     // beyond any that the mode needs or puts in a private room
	Ranked  bool    // a booked room's results go on the mode's leaderboard
}

// Reserve keeps a seat for each player of a reservation, or for none. It returns their
// tokens, in order: each player takes up the seat by [Lobby.Reconnect].
func (l *Lobby) Reserve(asked Reservation) (r *Room, tokens []string, err error) {
	m, players, err := l.vet(&asked)
	if err != nil {
		return nil, nil, err
	}
	secrets, err := l.random(len(players) * secretBytes)
	if err == nil {
		r, err = l.roomFor(&asked, m, players)
	}
	if err != nil {
		return nil, nil, err
	}
	for n, p := range players {
		seat := &r.state.Seats[r.seat(p, secrets[n*secretBytes:][:secretBytes])]
		seat.Presence = Reconnecting
		seat.Since = r.state.Now
		seat.Reserved = max(cmp.Or(asked.Wait, l.config.Grace), 1) // zero would mean no reservation
		tokens = append(tokens, seat.Token)
		r.state.LastEpoch++
	}
	r.addBots(asked.Bots)
	r.state.LastActivity = r.state.Now
	r.settle()
	if r.err != nil {
		return nil, nil, r.err
	}
	if l.byID[r.state.ID] == nil {
		l.add(r)
	}
	return r, tokens, nil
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
		check.Range("Wait", asked.Wait, 0, longest),
		check.Range("Bots", asked.Bots, 0, m.Seats-len(asked.Players)),
		check.That(isNew || asked.Options == nil && asked.Bots == 0, "Options and Bots are for a new private or booked room"),
		check.That(!asked.Ranked || isNew && asked.Kind == Booked && m.Ranked, "Ranked is for a new booked room of a ranked mode"),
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

func (l *Lobby) roomFor(asked *Reservation, m *Mode, players []Player) (*Room, error) {
	if r := l.byID[asked.Room]; r != nil {
		return r, check.First("lobby", r.refusal(players...))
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
	if asked.Options != nil {
		err = r.Direct(asked.Options)
	}
	return r, err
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
