package cluster

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"time"

	"github.com/nats-io/nats.go"

	"github.com/racekit-go/racekit/netplay/host"
	"github.com/racekit-go/racekit/netplay/wire"
	"github.com/racekit-go/racekit/sim"
)

// roomHeader names the room of a call. An empty answer says that the host does not run that room.
const roomHeader = "Racekit-Room"

// answerTime is how long a host has for another's call. It ends before the caller stops listening, so that no booking stands that nobody has heard of.
const answerTime = callTime - 500*time.Millisecond

// roomID matches every id that a lobby gives, and nothing that has a meaning in a subject or a header.
var roomID = regexp.MustCompile(`^[0-9a-f]{1,64}$`)

var errUnanswered = &wire.Error{Code: wire.ErrUnavailable.Code, Text: "the room's host has not answered, and may or may not have carried out the call"}

func (n *Node) callSubject(id string) string { return n.config.Name + ".calls." + escape(id) }

// Ask sends a call once, since the caller alone knows whether it is safe to repeat.
func (r router) Ask(ctx context.Context, room string, call []byte) ([]byte, error) {
	if !roomID.MatchString(room) {
		return nil, wire.ErrorOf(wire.ErrNoRoom)
	}
	answer, err := r.askOwner(ctx, room, call)
	if errors.Is(err, errBetweenHosts) && r.hasClosed(ctx, room) {
		return nil, wire.ErrorOf(wire.ErrNoRoom)
	}
	return answer, err
}

// hasClosed tells a room that has just closed from one that is moving. No host runs either, but the lease of the first ends in a moment.
func (r router) hasClosed(ctx context.Context, room string) bool {
	const endingTime = 250 * time.Millisecond
	waiting, cancel := context.WithTimeout(ctx, endingTime)
	defer cancel()
	for !r.stopping() && pause(waiting, glanceTime) {
		if owner, err := r.owner(ctx, room); err == nil && owner.id == "" {
			return !r.runs(room)
		}
	}
	return false
}

func (r router) askOwner(ctx context.Context, room string, call []byte) ([]byte, error) {
	owner, err := r.owner(ctx, room)
	switch running := r.host.Load(); {
	case err != nil:
		return nil, err
	case owner.id == "" && running != nil && r.runs(room): // it has closed, or has only just been adopted, or the host is stopping
		return answerOf(r.answer(ctx, running, room, call))
	case owner.id == "":
		return nil, wire.ErrorOf(wire.ErrNoRoom)
	}
	var reply *nats.Msg
	conn := r.directory.js.Conn()
	err = r.directory.call(ctx, func(ctx context.Context) (err error) {
		reply, err = conn.RequestMsgWithContext(ctx, &nats.Msg{Subject: r.callSubject(owner.id), Header: nats.Header{roomHeader: {room}}, Data: call})
		return err
	})
	switch {
	case err == nil:
		return answerOf(reply.Data)
	case errors.Is(err, nats.ErrMaxPayload):
		return nil, fmt.Errorf("cluster: %w: a call of %d bytes is over NATS's max_payload of %d", sim.ErrInvalid, len(call), conn.MaxPayload())
	}
	r.alarms.raise("calling another host", err)
	return nil, errors.Join(wire.ErrorOf(errUnanswered), ctx.Err())
}

func answerOf(data []byte) ([]byte, error) {
	if len(data) == 0 {
		return nil, moving()
	}
	return data, nil
}

// runs reports whether the node has given a room to its host.
func (n *Node) runs(room string) bool {
	n.mu.Lock()
	defer n.mu.Unlock()
	h := n.held[room]
	return h != nil && h.running
}

// answer returns nothing for a room that is on its way to or from the host, which would say that there is no such room.
func (n *Node) answer(ctx context.Context, running *host.Host, room string, call []byte) []byte {
	if !n.runs(room) || n.stopping() {
		return nil
	}
	answer := running.Answer(ctx, call)
	if n.stopping() {
		return nil
	}
	return answer
}

// answerCalls takes other hosts' calls, until stop is called. Each has a goroutine, as it may wait for a shard or a save.
func (n *Node) answerCalls(ctx context.Context, running *host.Host) (stop func()) {
	calls, err := n.directory.js.Conn().Subscribe(n.callSubject(n.id), func(m *nats.Msg) {
		go func() {
			ctx, cancel := context.WithTimeout(ctx, answerTime)
			defer cancel()
			n.alarms.raise("answering another host", m.Respond(n.answer(ctx, running, m.Header.Get(roomHeader), m.Data)))
		}()
	})
	if err != nil {
		n.alarms.raise("listening for other hosts", err)
		return func() {}
	}
	return func() { _ = calls.Unsubscribe() } // which fails only if the connection has closed
}
