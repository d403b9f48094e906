package session

import (
	"github.com/racekit-go/racekit/internal/codec"
	"github.com/racekit-go/racekit/internal/wireform"
	"github.com/racekit-go/racekit/lobby"
	"github.com/racekit-go/racekit/netplay/wire"
	"github.com/racekit-go/racekit/sim"
)

// Client is one connection. Set its Outlet and its Encoding, and give its hello to [Client.Greet].
type Client struct {
	Outlet   Outlet
	Encoding wire.Encoding
	// Datagrams says that the Outlet may lose or reorder the stream of [Frames], and the client its inputs.
	Datagrams bool

	skills  skills
	session *Session
	ticket  lobby.Ticket
	heard   sim.Tick
	unheard int  // calls of Advance since then
	quiet   bool // dropped for its silence
	course  int  // the last that it was sent
	inputs  inputs
	follow  following
	yours   *carSet // that it was last told to simulate in this course, or nil
	custom  []byte  // the last view of a CustomGame that it was sent
	// watching is nil for a player.
	watching *spectator
}

// skills are what a client's hello said that it can do.
type skills struct {
	predicts bool
	tolerant bool // of msgpack fields that it does not know
	reports  bool // the poses of cars that its engine simulates
}

// form is how a client's messages are written.
type form uint8

const (
	asMsgpack form = iota
	asJSON
	asStrictMsgpack // without the fields that were added to protocol 2, which its first clients refuse
	forms
)

func (c *Client) form() form {
	switch {
	case c.Encoding != wire.Msgpack:
		return asJSON
	case c.skills.tolerant:
		return asMsgpack
	}
	return asStrictMsgpack
}

// append appends a message, every one of which can be encoded.
func (c *Client) append(b []byte, m *wire.Message) []byte {
	if c.form() == asStrictMsgpack {
		b, _ = codec.AppendAs(b, m, codec.Form{Short: true, Version: wire.Version})
	} else {
		b, _ = m.Append(b, c.Encoding)
	}
	return b
}

// Session returns the one that the client is attached to, or nil.
func (c *Client) Session() *Session { return c.session }

// Ticket returns the client's claim to its seat. A spectator's has [lobby.NoSeat], and is good for nothing.
func (c *Client) Ticket() lobby.Ticket { return c.ticket }

// Greet answers a hello that a [Gate] has admitted.
func (c *Client) Greet(hello *wire.Hello, modes []string) {
	c.skills = skills{predicts: hello.Predict, tolerant: hello.Tolerant || hello.Poses, reports: hello.Poses}
	c.Send(&wire.Message{Welcome: &wireform.Welcome{Version: wire.Version, Modes: modes}})
}

// Send gives the client a message of its own.
func (c *Client) Send(m *wire.Message) { c.Outlet.Send(c.append(nil, m), Reliable) }

// enter takes the client out of any other session, and into one.
func (c *Client) enter(s *Session, t lobby.Ticket) {
	if c.session != nil {
		c.session.Detach(c)
	}
	*c = Client{Outlet: c.Outlet, Encoding: c.Encoding, skills: c.skills, Datagrams: c.Datagrams, session: s, ticket: t, heard: s.tick}
	s.clients, s.changed = append(s.clients, c), true
}
