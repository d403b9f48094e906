package host

import (
	"context"
	"errors"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/racekit-go/racekit/internal/matching"
	"github.com/racekit-go/racekit/internal/wireform"
	"github.com/racekit-go/racekit/lobby"
	"github.com/racekit-go/racekit/netplay/wire"
)

// This file is [lobby.Lobby.Regroup] across shards and hosts. The older room first keeps and saves a seat
// for everybody, and only then do they leave the younger. So a failure at any step leaves each player a seat.

const (
	regroupInterval = 250 * time.Millisecond
	// moveTime is how long a seat is kept for a player who is moving, which may take a new connection.
	moveTime = 5 * time.Second
	// retryTime is how long a move that has failed is left out of the plans.
	retryTime = time.Second
)

// moves are those that a host is making, or has lately failed to make.
type moves struct {
	mu     sync.Mutex
	busy   map[string]bool // the rooms at either end
	failed map[matching.Move]time.Time
}

// keepRegrouping moves this host's waiting players to the rooms that they should be in, until ctx is done.
func (h *Host) keepRegrouping(ctx context.Context) {
	ticker := time.NewTicker(regroupInterval)
	defer ticker.Stop()
	var movers sync.WaitGroup
	defer movers.Wait()
	all := moves{busy: map[string]bool{}, failed: map[matching.Move]time.Time{}}
	for {
		select {
		case <-ctx.Done():
			return
		case <-ticker.C:
		}
		isOwn := func(room string) bool { return h.directory.room(room) != nil }
		for key, rooms := range h.directory.offers() {
			for _, other := range h.clusterGathering(ctx, key) {
				if other.Offer.Range > 0 && !isOwn(other.ID) {
					rooms = append(rooms, matching.Room{ID: other.ID, Offer: other.Offer})
				}
			}
			for _, m := range all.begin(rooms, isOwn) {
				movers.Go(func() { all.end(m, h.move(ctx, m)) })
			}
		}
	}
}

// begin plans a pool's moves, and returns those that are this host's to make. Other hosts make the rest, from the same plan.
func (all *moves) begin(rooms []matching.Room, isOwn func(room string) bool) (own []matching.Move) {
	all.mu.Lock()
	defer all.mu.Unlock()
	maps.DeleteFunc(all.failed, func(_ matching.Move, at time.Time) bool { return time.Since(at) >= retryTime })
	for _, m := range matching.Plan(rooms, func(m matching.Move) bool { return all.failed[m].IsZero() }) {
		if isOwn(m.From) && !all.busy[m.From] && !all.busy[m.To] {
			all.busy[m.From], all.busy[m.To] = true, true
			own = append(own, m)
		}
	}
	return own
}

func (all *moves) end(m matching.Move, err error) {
	all.mu.Lock()
	defer all.mu.Unlock()
	delete(all.busy, m.From)
	delete(all.busy, m.To)
	if err != nil {
		all.failed[m] = time.Now()
	}
}

var errChanged = errors.New("host: the room has changed since its move was planned")

// traveller is a player who is to be moved.
type traveller struct {
	stay   *stay
	player lobby.Player
}

// move takes everybody in one of this host's rooms to a room on any host, or else nobody.
func (h *Host) move(ctx context.Context, m matching.Move) error {
	from := h.directory.room(m.From)
	if from == nil {
		return errChanged
	}
	travellers, err := guard(ctx, h, "a game", requestTime, func(ctx context.Context) (found []traveller, err error) {
		err = from.shard.within(ctx, func() error {
			found, err = from.travellers()
			return err
		})
		return found, err
	})
	if err != nil {
		return err
	}
	asked := call{Kind: receiveCall, Room: m.To}
	for _, t := range travellers {
		asked.Players = append(asked.Players, t.player)
	}
	kept, err := h.call(ctx, asked)
	if err == nil && (len(kept.Seats) != len(travellers) || len(kept.Booking.Tokens) != len(travellers)) {
		return errChanged
	} else if err != nil {
		return err
	}
	err = h.guard(ctx, "a game", requestTime, func(ctx context.Context) error { return h.carry(ctx, from, travellers, &kept) })
	if errors.Is(err, errChanged) {
		for _, seat := range kept.Seats {
			_ = h.Kick(ctx, m.To, seat) // or else the seat lapses
		}
	}
	return err
}

// travellers returns the room's people, unless they cannot all be moved. The shard must be locked.
func (r *room) travellers() (all []traveller, _ error) {
	r.shard.requeue(r)
	for client := range r.Clients {
		player, err := r.Room().Player(client.Ticket())
		if st, ok := client.Outlet.(*stay); ok && err == nil && !isClosed(st.peer.out.done) {
			all = append(all, traveller{st, player})
		}
	}
	if !r.owned || r.offer.Fixed || len(all) == 0 || len(all) != r.offer.People {
		return nil, errChanged
	}
	return all, nil
}

// receive keeps seats for the people of another room. The shard must be locked.
func (r *room) receive(players []lobby.Player, a *answer) (err error) {
	var before, after lobby.View
	r.Room().View(&before)
	isComing := func(here lobby.Player) bool {
		return here.ID != "" && slices.ContainsFunc(players, func(p lobby.Player) bool { return p.ID == here.ID })
	}
	if !before.Joinable || slices.ContainsFunc(r.Room().Players(), isComing) { // who would lose the connection that they have here
		return lobby.ErrFull
	}
	_, a.Booking.Tokens, err = r.shard.lobby.Reserve(lobby.Reservation{Room: r.id, Players: players, Wait: moveTime})
	if err != nil {
		return err
	}
	r.shard.requeue(r)
	r.Room().View(&after)
	for seat := range after.Seats { // which a quick room gives out in order
		if after.Seats[seat].Occupant != before.Seats[seat].Occupant {
			a.Seats = append(a.Seats, seat)
		}
	}
	return nil
}

// carry has the travellers leave their room and take the seats that are kept for them. It gives errChanged if none has left.
func (h *Host) carry(ctx context.Context, from *room, travellers []traveller, kept *answer) error {
	for _, t := range travellers {
		select {
		case t.stay.peer.turn <- struct{}{}:
			defer func() { <-t.stay.peer.turn }()
		case <-t.stay.peer.out.done:
			return errChanged
		case <-ctx.Done():
			return errChanged
		}
	}
	if err := from.shard.within(ctx, func() error { return from.seeOff(travellers) }); err != nil {
		return errChanged
	}
	for i, t := range travellers {
		t.stay.peer.takeUp(ctx, kept.Seats[i], kept.Booking.Tokens[i])
	}
	return nil
}

// seeOff has the travellers leave, if the room is as it was when they were counted. The shard must be locked.
func (r *room) seeOff(travellers []traveller) error {
	now, err := r.travellers()
	if err != nil || !slices.Equal(now, travellers) {
		return errChanged
	}
	for _, t := range travellers {
		t.stay.peer.stay.Store(t.stay.peer.newStay(nil))
		_ = r.Room().Leave(t.stay.client.Ticket()) // refused only if the game has failed
		r.Detach(&t.stay.client)
	}
	r.shard.requeue(r)
	return nil
}

// takeUp gives the client a seat that is kept for it. If that is on another host, the client gets there as after any lost connection.
func (p *peer) takeUp(ctx context.Context, seat int, token string) {
	id, _ := lobby.RoomOf(token) // the lobby refuses a bad one
	if p.host.directory.room(id) != nil {
		if _, err := p.seat(ctx, destination{id: id}, func(l *lobby.Lobby) (lobby.Ticket, error) { return l.Reconnect(token) }); err == nil {
			return
		}
	}
	p.reply(&wire.Message{Seated: &wireform.Seated{Seat: seat, Token: token}})
	p.out.close(wire.ErrUnavailable)
}
