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

// sendWhere encodes a message once for each form among the clients that want it.
func (s *Session) sendWhere(stream Stream, m *wire.Message, wanted func(*Client) bool) {
	var byForm [forms]outgoing
	for _, c := range s.clients {
		if !wanted(c) {
			continue
		}
		encoded := &byForm[c.form()]
		if encoded.data == nil {
			encoded.queued = queued{s.encode(m, c), stream}
		}
		s.deliver(c, encoded)
	}
}

func (s *Session) encode(m *wire.Message, c *Client) []byte {
	data := c.append(s.scratch[:0], m)
	if cap(data) > wire.MaxRequestBytes { // a course is too rare to keep room for
		return data
	}
	s.scratch = data
	return slices.Clone(data)
}
