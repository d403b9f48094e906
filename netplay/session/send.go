package session

import (
	"slices"

	"github.com/racekit-go/racekit/lobby"
	"github.com/racekit-go/racekit/netplay/wire"
)

// send sends a message to a seat, or to [lobby.Everyone].
func (s *Session) send(to int, stream Stream, m *wire.Message) {
	s.sendWhere(stream, m, func(c *Client) bool { return to == lobby.Everyone || to == c.ticket.Seat })
}

func (s *Session) sendTo(c *Client, stream Stream, m *wire.Message) {
	s.deliver(c, &outgoing{queued: queued{s.encode(m, c), stream}})
}

// sendWhere encodes a message once for each version and encoding among the clients that want it.
func (s *Session) sendWhere(stream Stream, m *wire.Message, wanted func(*Client) bool) {
	var encoded [wire.Newest + 1][wire.JSON + 1]struct {
		outgoing
		done bool
	}
	for _, c := range s.clients {
		if !wanted(c) {
			continue
		}
		e := &encoded[c.version()][min(c.Encoding, wire.JSON)]
		if !e.done {
			e.queued, e.done = queued{s.encode(m, c), stream}, true
		}
		s.deliver(c, &e.outgoing)
	}
}

func (s *Session) encode(m *wire.Message, c *Client) []byte {
	data, _ := m.AppendFor(s.scratch[:0], c.Encoding, c.version()) // every message can be encoded
	if cap(data) > wire.MaxRequestBytes {                          // a course is too rare to keep room for
		return data
	}
	s.scratch = data
	return slices.Clone(data)
}

// sendByVersion is [Session.sendWhere] for a message with opaque bytes, which differ between
// versions. It calls write once for each version among the clients that want the message.
func (s *Session) sendByVersion(stream Stream, wanted func(*Client) bool, write func(version int) *wire.Message) {
	for version := wire.Version; version <= wire.Newest; version++ {
		speaks := func(c *Client) bool { return c.version() == version && wanted(c) }
		if slices.ContainsFunc(s.clients, speaks) {
			s.sendWhere(stream, write(version), speaks)
		}
	}
}
