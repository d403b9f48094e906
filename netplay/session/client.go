package session

import (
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

	predicts bool // as its hello said
	session  *Session
	ticket   lobby.Ticket
	heard    sim.Tick
	unheard  int  // calls of Advance since then
	quiet    bool // dropped for its silence
	course   int  // the last that it was sent
	inputs   inputs
	follow   following
	custom   []byte // the last view of a CustomGame that it was sent
	// watching is nil for a player.
	watching *spectator
}

// Session returns the one that the client is attached to, or nil.
func (c *Client) Session() *Session { return c.session }

// Ticket returns the client's claim to its seat. A spectator's has [lobby.NoSeat], and is good for nothing.
func (c *Client) Ticket() lobby.Ticket { return c.ticket }

// Greet answers a hello that a [Gate] has admitted.
func (c *Client) Greet(hello *wire.Hello, modes []string) {
	c.predicts = hello.Predict
	c.Send(&wire.Message{Welcome: &wireform.Welcome{Version: wire.Version, Modes: modes}})
}

// Send gives the client a message of its own.
func (c *Client) Send(m *wire.Message) {
	data, _ := m.Append(nil, c.Encoding) // every message can be encoded
	c.Outlet.Send(data, Reliable)
}

// enter takes the client out of any other session, and into one.
func (c *Client) enter(s *Session, t lobby.Ticket) {
	if c.session != nil {
		c.session.Detach(c)
	}
	*c = Client{Outlet: c.Outlet, Encoding: c.Encoding, predicts: c.predicts, Datagrams: c.Datagrams, session: s, ticket: t, heard: s.tick}
	s.clients, s.changed = append(s.clients, c), true
}
