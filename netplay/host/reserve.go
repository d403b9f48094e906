package host

import (
	"cmp"
	"context"
	"errors"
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

// order is a reservation on its way to a room. Its Key is the id that it shares with its repeats.
type order struct {
	lobby.Reservation
	placing bool   // the backend named no room, so repeats must be able to find the one that it gets
	was     string // the room that the Key led to before
}

// Reserve keeps seats for some players. See [lobby.Lobby.Reserve]. A party may get an open quick room on
// any host of a [Cluster]. A new room opens on this host. A repeat, on any host, gives the same booking.
// If the host has a store, Reserve returns a booking only once the room's checkpoint is stored.
func (h *Host) Reserve(ctx context.Context, r lobby.Reservation) (Booking, error) {
	r.Players = slices.Clone(r.Players) // as a call that hangs outlives this one
	r.Key = r.ID()
	r.Players = h.withSkills(ctx, h.modeOf(ctx, r), r.Players...)
	switch {
	case len(r.Key) > lobby.MaxLabel || r.Room != "" && !suitsOpenRoom(r): // for the lobby to refuse
		return h.reserve(ctx, order{Reservation: r})
	case r.Room != "":
		return h.reserveIn(ctx, r.Room, order{Reservation: r})
	}
	if err := await(ctx, h.ready); err != nil { // as a restored room may have it
		return Booking{}, err
	}
	b, err := h.findOrPlace(ctx, r)
	if errors.Is(err, errOutrun) {
		return h.findOrPlace(ctx, r)
	}
	return b, err
}

// modeOf returns the mode of a reservation's room, if that could be a rated one.
func (h *Host) modeOf(ctx context.Context, r lobby.Reservation) string {
	if r.Room == "" || len(h.config.Ratings) == 0 {
		return r.Mode
	}
	room, _ := h.Inspect(ctx, r.Room) // the reservation meets the same failure
	return room.Mode
}

func suitsOpenRoom(r lobby.Reservation) bool {
	return r.Options == nil && r.Bots == 0 && !r.Ranked && r.Track.ID == ""
}

// findOrPlace gives a repeat the room that it had, and finds any other reservation a room.
func (h *Host) findOrPlace(ctx context.Context, r lobby.Reservation) (Booking, error) {
	was, err := h.bookedRoom(ctx, r)
	if err != nil {
		return Booking{}, err
	}
	o := order{r, true, was}
	if was != "" {
		if b, err := h.reserveIn(ctx, was, o); !errors.Is(err, wire.ErrNoRoom) {
			return b, err
		}
	}
	for _, room := range h.gathering(ctx, r) {
		if b, err := h.reserveIn(ctx, room.ID, o); err == nil {
			return b, nil
		}
	}
	if o.Track.ID != "" {
		o.Track, err = h.loadTrack(ctx, o.Mode, o.Track.ID)
	}
	if err != nil {
		return Booking{}, err
	}
	return h.reserve(ctx, o)
}

// reserveIn books seats in a room on any host.
func (h *Host) reserveIn(ctx context.Context, room string, o order) (Booking, error) {
	a, err := h.call(ctx, call{Kind: reserveCall, Room: room, Players: o.Players, Wait: o.Wait, Key: o.Key, Placing: o.placing, Was: o.was})
	return a.Booking, err
}

// gathering returns the rooms of a cluster that a party may try. One that is matched by skill starts on this host, and is moved if need be.
func (h *Host) gathering(ctx context.Context, r lobby.Reservation) []Summary {
	const most = 4 // each may cost the party a call
	if r.Kind != lobby.Quick || len(r.Players) == 0 || !suitsOpenRoom(r) || h.matchesBySkill(r.Mode) && !h.Draining() {
		return nil
	}
	rooms := h.clusterGathering(ctx, pool{r.Mode, r.Players[0].Bracket})
	return rooms[:min(len(rooms), most)]
}

// clusterGathering returns none if there is no cluster, or it does not answer.
func (h *Host) clusterGathering(ctx context.Context, key pool) []Summary {
	cluster := h.config.Cluster
	if cluster == nil {
		return nil
	}
	rooms, err := guard(ctx, h, "the cluster", requestTime, func(context.Context) ([]Summary, error) {
		return cluster.Gathering(key.mode, key.bracket), nil
	})
	if err != nil && ctx.Err() == nil {
		h.config.Logger.Error("finding the cluster's open rooms", "error", err)
	}
	return rooms
}

// reserve books seats on this host, and gives them up again if the booking cannot be saved.
func (h *Host) reserve(ctx context.Context, o order) (Booking, error) {
	if err := await(ctx, h.ready); err != nil {
		return Booking{}, err
	}
	done, err := h.register.turn(ctx, o.Key) // or a repeat could be given seats that this call then gives up
	if err != nil {
		return Booking{}, err
	}
	defer done()
	e, err := guard(ctx, h, "a game", requestTime, func(ctx context.Context) (effect, error) { return h.book(ctx, o.Reservation) })
	if err != nil && e.room == nil {
		return Booking{}, err
	}
	holder := e.room.id
	if err == nil && o.placing {
		holder, err = h.moveBooking(ctx, o.Reservation, o.was, holder)
	}
	if err == nil && holder == e.room.id && e.awaitSaved(ctx) == nil {
		return e.answer.Booking, nil
	}
	_ = hang.Do(context.Background(), stallTime, func(context.Context) error { // watch reports a stall
		return e.room.shard.locked(e.cancelBooking)
	})
	if err == nil && holder != e.room.id {
		return Booking{}, errOutrun
	}
	return Booking{}, &wire.Error{Code: wire.ErrUnavailable.Code, Text: "the booking could not be saved, and has been given up"}
}

func (h *Host) book(ctx context.Context, asked lobby.Reservation) (e effect, err error) {
	to := destination{id: asked.Room}
	if asked.Room == "" && asked.Kind == lobby.Quick && len(asked.Players) > 0 {
		to = h.quickDestination(asked.Mode, asked.Players...)
	}
	var unsaved error
	_, err = h.own(ctx, to, func(l *lobby.Lobby) (r *lobby.Room, err error) {
		earlier := cmp.Or(l.Room(asked.Room), l.Reserved(asked.Key))
		var before map[int]lobby.Player
		if earlier != nil {
			before = reservedSeats(earlier, asked.Players)
		}
		r, e.answer.Booking.Tokens, err = l.Reserve(asked)
		if err != nil {
			return r, err
		}
		e.seats = reservedSeats(r, asked.Players)
		for seat := range before { // which an earlier call gave, and this one must not give up
			delete(e.seats, seat)
		}
		return r, nil
	}, func(r *room) {
		e.answer.Booking.Room, e.answer.Booking.Code = r.id, r.code
		if asked.Key != "" && !slices.Contains(r.reservations, asked.Key) {
			r.reservations = append(r.reservations, asked.Key)
		}
		unsaved = e.save(r)
	})
	return e, cmp.Or(err, unsaved)
}

// reservedSeats returns the seats that some players have. Those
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
