package nakama_test

import (
	"fmt"

	"github.com/heroiclabs/nakama-common/runtime"
	"github.com/stretchr/testify/require"

	"github.com/racekit-go/racekit/contrib/nakama"
	"github.com/racekit-go/racekit/internal/wireform"
	"github.com/racekit-go/racekit/lobby"
	"github.com/racekit-go/racekit/netplay/wire"
)

// client is one session, and what it has been sent.
type client struct {
	runtime.MatchData
	match         *match
	user, session string
	encoding      wire.Encoding
	spoke         bool
	unsent        int
	member        bool // of the match
	kicked        bool
	cutOff        bool // Nakama has closed its socket

	seat, frames, pongs int
	state               *wire.State
	course              *wireform.Course
	latest              *wire.Message  // that had a frame
	poses               wireform.Poses // the latest
	refusals            []string
	heard               []string // messages
}

func (c *client) GetUserId() string    { return c.user }    //nolint:revive // Nakama's name
func (c *client) GetSessionId() string { return c.session } //nolint:revive // Nakama's name
func (c *client) GetUsername() string  { return "user " + c.user }

type data struct {
	*client
	opCode int64
	bytes  []byte
}

func (d data) GetOpCode() int64 { return d.opCode }
func (d data) GetData() []byte  { return d.bytes }

func (c *client) receive(m *wire.Message) {
	switch {
	case m.Seated != nil:
		c.seat = m.Seated.Seat
	case m.Pong != nil:
		c.pongs++
	case m.State != nil:
		c.state = m.State
	case m.Course != nil:
		c.course = m.Course
	case m.Poses != nil:
		c.poses = m.Poses
	case m.Frame != nil:
		c.latest, c.frames = m, c.frames+1
	case m.Event != nil && m.Event.Kind == string(lobby.Message):
		c.heard = append(c.heard, m.Event.Data)
	case m.Error != nil:
		c.refusals = append(c.refusals, m.Error.Code)
	}
}

func (c *client) send(r wire.Request) {
	bytes, _ := r.Append(nil, c.encoding)
	c.spoke = true
	c.write(nakama.OpCode, bytes)
}

// write follows Nakama's Pipeline.matchDataSend and MatchHandler.QueueData.
func (c *client) write(opCode int64, bytes []byte) {
	const inputQueueSize = 128
	switch m := c.match; {
	case !c.member:
		c.cutOff = true
	case len(m.inbox) < inputQueueSize:
		m.inbox = append(m.inbox, data{c, opCode, bytes})
	}
}

func (c *client) ping(times int) {
	for range times {
		c.send(wire.Request{Ping: &wireform.Ping{}})
	}
}

func (c *client) do(kind wire.CommandKind) { c.send(wire.Request{Command: &wire.Command{Kind: kind}}) }

func (m *match) attempt(user string, metadata map[string]string) (c *client, refusal string) {
	m.sessions++
	c = &client{match: m, user: user, session: fmt.Sprint(m.sessions), encoding: wire.Encoding(m.sessions % 2)}
	m.clients[c.session] = c
	var allowed bool
	m.state, allowed, refusal = m.handler.MatchJoinAttempt(m.ctx, m.log, nil, m.server, m, 0, m.state, c, metadata)
	require.Equal(m.t, allowed, refusal == "")
	return c, refusal
}

func (c *client) enter() {
	m := c.match
	c.member = true
	m.state = m.handler.MatchJoin(m.ctx, m.log, nil, m.server, m, 0, m.state, []runtime.Presence{c})
}

func (c *client) greet() {
	c.send(wire.Request{Hello: &wire.Hello{Version: wire.Version}})
	c.send(wire.Request{Join: &wire.Join{}})
}

func (m *match) join(user string, metadata map[string]string) *client {
	c, refusal := m.attempt(user, metadata)
	require.Empty(m.t, refusal)
	c.enter()
	c.greet()
	m.play(func() bool { return c.state != nil })
	return c
}

func (c *client) leave() {
	m := c.match
	c.member = false
	m.state = m.handler.MatchLeave(m.ctx, m.log, nil, m.server, m, 0, m.state, []runtime.Presence{c})
}
