package host

import (
	"context"
	"errors"

	"github.com/racekit-go/racekit/internal/check"
	"github.com/racekit-go/racekit/internal/hang"
	"github.com/racekit-go/racekit/netplay/session"
	"github.com/racekit-go/racekit/netplay/wire"
)

// stay is a connection's time in one room. Each room gets a new one, so that no two shards share a client.
type stay struct {
	peer    *peer
	shard   *shard         // nil outside a room
	entered *room          // even once the client has left it
	evicted chan struct{}  // closed once the room is another host's
	client  session.Client // guarded by the shard's lock

	toldOfDrain bool // guarded likewise
}

func (p *peer) newStay(r *room) *stay {
	st := &stay{peer: p, client: p.greeted}
	if r != nil {
		st.entered = r
		st.shard, st.evicted = r.shard, r.outgoing.evicted
	}
	st.client.Outlet = st
	return st
}

// Send implements [session.Outlet]. The client hears no more from a room that it has moved on from.
func (st *stay) Send(data []byte, stream session.Stream) {
	if st.peer.stay.Load() == st {
		st.peer.Send(data, stream)
	}
}

// Detached implements [session.Outlet].
func (st *stay) Detached(reason error) {
	if st.peer.stay.Load() == st {
		st.peer.Detached(reason)
	}
}

// Send implements [session.Outlet].
func (p *peer) Send(data []byte, stream session.Stream) {
	p.host.tally.messagesOut.Add(1)
	p.host.tally.bytesOut.Add(int64(len(data)))
	if !p.out.add(data, stream) {
		p.out.close(wire.ErrSlow)
	}
}

// Detached implements [session.Outlet].
func (p *peer) Detached(reason error) {
	if errors.Is(reason, wire.ErrReplaced) || errors.Is(reason, wire.ErrUnavailable) {
		p.out.close(reason)
	} else if reason != nil {
		p.reply(&wire.Message{Error: wire.ErrorOf(reason)})
	}
}

// room returns the one that the client is in, or nil.
func (st *stay) room() *room {
	if s := st.client.Session(); s != nil {
		return st.shard.rooms[s.Room()]
	}
	return nil
}

// locked calls do with the shard's lock held, unless done is closed while it has to wait.
// A stay without a shard is for the goroutine that reads, alone.
func (st *stay) locked(done <-chan struct{}, do func(*stay) error) (err error) {
	if st.shard != nil {
		if err := st.shard.lockWithin(done); err != nil {
			return err
		}
		defer st.shard.unlock()
		st.shard.busy.Store(st.room())
	}
	defer check.Contain(&err)
	return do(st)
}

// eventually calls do with the shard's lock held. It does not wait long for that: a shard that has stalled gets the call as it goes on.
func (st *stay) eventually(do func(*stay)) {
	_ = hang.Do(context.Background(), stallTime, func(context.Context) error { // watch reports a stall, and the session a game's panic
		return st.locked(nil, func(st *stay) error {
			do(st)
			return nil
		})
	})
}

// locked calls do with the lock of the client's shard held, unless the connection is closed while it waits.
func (p *peer) locked(do func(*stay) error) error { return p.stay.Load().locked(p.out.done, do) }
