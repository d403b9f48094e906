package host

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"github.com/racekit-go/racekit/internal/hang"
	"github.com/racekit-go/racekit/lobby"
	"github.com/racekit-go/racekit/netplay/wire"
)

// Booking is the seats that a reservation got.
type Booking struct {
	Room, Code string   // the code is a private room's
	Tokens     []string // one for each player, who joins by it
}

// Reserve keeps seats for some players. See [lobby.Lobby.Reserve]. A party may
// get an open quick room on any host of a [Cluster]. A new room opens on this host.
// If the host has a store, Reserve returns a booking only once the room's checkpoint is stored.
func (h *Host) Reserve(ctx context.Context, r lobby.Reservation) (Booking, error) {
	r.Players = slices.Clone(r.Players)              // as a call that hangs outlives this one
	if r.Options != nil || r.Bots != 0 || r.Ranked { // which an existing room refuses
		return h.reserve(ctx, r)
	}
	in := func(room string) (Booking, error) {
		a, err := h.call(ctx, call{Kind: reserveCall, Room: room, Players: r.Players, Wait: r.Wait})
		return a.Booking, err
	}
	if r.Room != "" {
		return in(r.Room)
	}
	for _, room := range h.gathering(ctx, r) {
		if b, err := in(room); err == nil {
			return b, nil
		}
	}
	return h.reserve(ctx, r)
}

// gathering returns the rooms of a cluster that a party may try.
func (h *Host) gathering(ctx context.Context, r lobby.Reservation) []string {
	cluster := h.config.Cluster
	if cluster == nil || r.Kind != lobby.Quick || len(r.Players) == 0 {
		return nil
	}
	rooms, err := guard(ctx, h, "the cluster", requestTime, func(context.Context) ([]string, error) {
		return cluster.Gathering(r.Mode, r.Players[0].Bracket), nil
	})
	if err != nil { // the party gets a room on this host
		h.config.Logger.Error("finding a party a room", "error", err)
	}
	return rooms
}

// reserve books seats on this host, and gives them up again if the booking cannot be saved.
func (h *Host) reserve(ctx context.Context, asked lobby.Reservation) (Booking, error) {
	if err := await(ctx, h.ready); err != nil {
		return Booking{}, err
	}
	e, err := guard(ctx, h, "a game", requestTime, func(ctx context.Context) (effect, error) { return h.book(ctx, asked) })
	if err != nil && e.room == nil {
		return Booking{}, err
	}
	if err == nil && e.awaitSaved(ctx) == nil {
		return e.answer.Booking, nil
	}
	_ = hang.Do(context.Background(), stallTime, func(context.Context) error { // watch reports a stall
		return e.room.shard.locked(e.cancelBooking)
	})
	return Booking{}, &wire.Error{Code: wire.ErrUnavailable.Code, Text: "the booking could not be saved, and has been given up"}
}

func (h *Host) book(ctx context.Context, asked lobby.Reservation) (e effect, err error) {
	to := destination{id: asked.Room}
	if asked.Room == "" && asked.Kind == lobby.Quick && len(asked.Players) > 0 {
		to.pool = &pool{asked.Mode, asked.Players[0].Bracket}
	}
	var unsaved error
	_, err = h.own(ctx, to, func(l *lobby.Lobby) (r *lobby.Room, err error) {
		r, e.answer.Booking.Tokens, err = l.Reserve(asked)
		if err == nil {
			e.seats = reservedSeats(r, asked.Players)
		}
		return r, err
	}, func(r *room) {
		e.answer.Booking.Room, e.answer.Booking.Code = r.id, r.code
		unsaved = e.save(r)
	})
	return e, cmp.Or(err, unsaved)
}

// reservedSeats returns the seats that some players have just been given. Those
// without ids cannot be told from other people, and are found only in a room of their own.
func reservedSeats(r *lobby.Room, players []lobby.Player) map[int]lobby.Player {
	var v lobby.View
	r.View(&v)
	people := map[int]lobby.Player{}
	for seat, p := range r.Players() {
		if v.Seats[seat].Occupant == lobby.Human {
			people[seat] = p
		}
	}
	if len(people) > len(players) {
		maps.DeleteFunc(people, func(_ int, p lobby.Player) bool {
			return p.ID == "" || !slices.ContainsFunc(players, func(asked lobby.Player) bool { return asked.ID == p.ID })
		})
	}
	return people
}

// cancelBooking frees the seats that are still kept for a reservation. The shard must be locked.
func (e *effect) cancelBooking() error {
	room := e.room.Room()
	var v lobby.View
	room.View(&v)
	for seat, p := range room.Players() {
		if booked, ok := e.seats[seat]; ok && p.ID == booked.ID && v.Seats[seat].Presence == lobby.Reconnecting {
			_ = room.Kick(seat) // refused if the room has closed
		}
	}
	return nil
}
