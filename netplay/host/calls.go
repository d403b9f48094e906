package host

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/racekit-go/racekit/internal/check"
	"github.com/racekit-go/racekit/internal/codec"
	"github.com/racekit-go/racekit/lobby"
	"github.com/racekit-go/racekit/netplay/wire"
)

// askTime bounds a call to another host, which has to carry it out and then save it.
const askTime = requestTime + storeTime + time.Second

type callKind uint8

const (
	inspectCall callKind = iota
	reserveCall
	directCall
	kickCall
	barCall
	closeCall
	receiveCall // see regroup.go
)

// call is something that a backend asks of one room. It goes between hosts as msgpack, and so does its answer.
type call struct {
	Kind    callKind
	Room    string
	Seat    int
	Player  string
	Request wire.Request
	Players []lobby.Player
	Wait    time.Duration
	Key     string `since:"3"`
	// Placing is set for a reservation that named no room. Was is then the room that its Key led to.
	Placing bool   `since:"3"`
	Was     string `since:"3"`

	track *lobby.Track `codec:"-"` // that the Request chooses, once it is loaded
}

type answer struct {
	Error   *wire.Error
	Details Details
	Booking Booking
	Seats   []int `since:"3"` // that a receiveCall has kept, one for each of the Booking's tokens
}

// call carries out a call here, or else on the host that has its room.
func (h *Host) call(ctx context.Context, c call) (a answer, err error) {
	defer check.Contain(&err)
	a, err = h.carryOut(ctx, c)
	cluster := h.config.Cluster
	if cluster == nil || !errors.Is(err, wire.ErrNoRoom) {
		return a, err
	}
	data, err := codec.AppendShort(nil, &c)
	if err == nil {
		asked := data
		data, err = guard(ctx, h, "the cluster", askTime, func(ctx context.Context) ([]byte, error) { return cluster.Ask(ctx, c.Room, asked) })
	}
	if err == nil {
		err = codec.Decode(data, &a)
	}
	if err == nil && a.Error != nil {
		err = a.Error
	}
	return a, err
}

// Answer carries out a call that another host of a [Cluster] has made. Whoever can reach it
// controls every room, so it must take calls from your own hosts alone. It may wait for the
// checkpoint store, so give each call a goroutine of its own.
func (h *Host) Answer(ctx context.Context, data []byte) []byte {
	var c call
	var a answer
	err := codec.Decode(data, &c)
	if err == nil {
		a, err = h.carryOut(ctx, c)
	}
	if err != nil {
		a = answer{Error: wire.ErrorOf(err)}
	}
	data, _ = codec.AppendShort(nil, &a) // it holds only text and integers
	return data
}

// effect is a call that has been carried out in a room, and may yet be lost in a crash.
type effect struct {
	answer answer
	room   *room
	saved  chan struct{}        // closed once a checkpoint holds the effect, or nil if it needs none
	seats  map[int]lobby.Player // those that a reservation took
}

var errUnsaved = &wire.Error{Code: wire.ErrUnavailable.Code, Text: "the call has been carried out, but its room has not been saved, so a crash would undo it"}

// save queues the checkpoint that holds the effect. The shard must be locked.
func (e *effect) save(r *room) error {
	e.room = r
	if r.shard.host.config.Checkpoints != nil {
		e.saved = make(chan struct{})
	}
	if err := r.shard.saveAndTell(r, e.saved); err != nil {
		return errors.Join(errUnsaved, err)
	}
	return nil
}

// awaitSaved returns nil once the effect would outlive a crash.
func (e *effect) awaitSaved(ctx context.Context) error {
	if e.saved == nil {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, storeTime)
	defer cancel()
	select {
	case <-e.saved:
		return nil
	case <-e.room.outgoing.evicted:
	case <-ctx.Done():
	}
	return errors.Join(errUnsaved, ctx.Err())
}

// carryOut makes a call on one of this host's rooms, and returns once its effect is saved.
func (h *Host) carryOut(ctx context.Context, c call) (answer, error) {
	if err := await(ctx, h.ready); err != nil {
		return answer{}, err
	}
	if err := h.loadCalledTrack(ctx, &c); err != nil {
		return answer{}, err
	}
	e, err := guard(ctx, h, "a game", requestTime, func(ctx context.Context) (e effect, err error) {
		err = h.visit(ctx, destination{id: c.Room}, func(s *shard) error { return s.carryOut(c, &e) })
		return e, err
	})
	switch {
	case err != nil:
	case c.Kind == reserveCall:
		asked := lobby.Reservation{Room: c.Room, Players: c.Players, Wait: c.Wait, Key: c.Key}
		e.answer.Booking, err = h.reserve(ctx, order{asked, c.Placing, c.Was})
	default:
		err = e.awaitSaved(ctx)
	}
	return e.answer, err
}

func (s *shard) carryOut(c call, e *effect) error {
	r := s.rooms[s.lobby.Room(c.Room)]
	if r == nil || !r.owned || r.Room().Phase() == lobby.Closed {
		return wire.ErrNoRoom
	}
	s.busy.Store(r)
	if err := r.carryOut(c, &e.answer); err != nil || c.Kind <= reserveCall {
		return err
	}
	return e.save(r)
}

func (r *room) carryOut(c call, a *answer) error {
	switch room := r.Room(); c.Kind {
	case reserveCall:
		if c.Was == c.Room && !slices.Contains(room.Reservations(), c.Key) { // its game has ended, so this is no repeat
			return wire.ErrNoRoom
		}
	case inspectCall:
		a.Details = Details{Players: room.Players(), Spectators: r.Spectators()}
		room.View(&a.Details.View)
	case directCall:
		if c.track != nil {
			return room.Direct(*c.track)
		}
		return r.Direct(&c.Request)
	case kickCall:
		return room.Kick(c.Seat)
	case barCall:
		return room.Bar(c.Player)
	case closeCall:
		room.Close()
	case receiveCall:
		return r.receive(c.Players, a)
	default:
		return wire.ErrVersion
	}
	return nil
}
