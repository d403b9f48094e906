package host

import (
	"context"
	"fmt"
	"sync"
	"time"

	"github.com/racekit-go/racekit/lobby"
	"github.com/racekit-go/racekit/netplay/wire"
)

// repeatTime is how long after a reservation's Wait a cluster still knows its room.
const repeatTime = 10 * time.Minute

// register knows which of a host's rooms each reservation went to, by the reservation's id, so that a repeat goes there too.
type register struct {
	mu    sync.Mutex
	rooms map[string]string
	busy  map[string]chan struct{} // each is closed once its booking has been saved or given up
}

// turn waits until no other call is booking an id. Call done when this one has finished.
func (g *register) turn(ctx context.Context, id string) (done func(), err error) {
	for id != "" {
		g.mu.Lock()
		other := g.busy[id]
		if other == nil {
			own := make(chan struct{})
			g.busy[id] = own
			g.mu.Unlock()
			return func() { g.endTurn(id, own) }, nil
		}
		g.mu.Unlock()
		if err := await(ctx, other); err != nil {
			return nil, err
		}
	}
	return func() {}, nil
}

func (g *register) endTurn(id string, own chan struct{}) {
	g.mu.Lock()
	defer g.mu.Unlock()
	delete(g.busy, id)
	close(own)
}

// swap is [Cluster.Book] for one host.
func (g *register) swap(id, was, room string) (holder string) {
	g.mu.Lock()
	defer g.mu.Unlock()
	holder = g.rooms[id]
	if holder != was && holder != "" {
		return holder
	}
	g.rooms[id] = room
	if room == "" {
		delete(g.rooms, id)
	}
	return room
}

// errOutrun is a booking that has been given up, as a repeat of it was quicker.
var errOutrun = fmt.Errorf("host: the same reservation is being booked in another room: %w", wire.ErrUnavailable)

// bookedRoom returns the room that a reservation last went to, on any host, or "".
func (h *Host) bookedRoom(ctx context.Context, r lobby.Reservation) (string, error) {
	return h.moveBooking(ctx, r, "", "")
}

// moveBooking has a reservation lead to a room, unless it leads to another than was. It returns where it leads then.
func (h *Host) moveBooking(ctx context.Context, r lobby.Reservation, was, room string) (holder string, err error) {
	cluster := h.config.Cluster
	switch {
	case r.Key == "":
		return room, nil
	case cluster == nil:
		return h.register.swap(r.Key, was, room), nil
	}
	return guard(ctx, h, "the cluster", requestTime, func(ctx context.Context) (string, error) {
		return cluster.Book(ctx, r.Key, was, room, max(r.Wait, h.config.Lobby.Grace)+repeatTime)
	})
}

// enrol notes the reservations of a single host's room, which may have been restored. The shard must be locked.
func (h *Host) enrol(r *room) {
	if h.config.Cluster != nil {
		return
	}
	for _, id := range r.Room().Reservations() {
		h.register.swap(id, "", r.id)
		r.reservations = append(r.reservations, id)
	}
}

// strikeOff forgets the reservations of a room that has gone. The shard must be locked.
func (h *Host) strikeOff(r *room) {
	for _, id := range r.reservations {
		h.register.swap(id, r.id, "")
	}
}
