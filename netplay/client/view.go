package client

import (
	"github.com/racekit-go/racekit/netplay/replica"
	"github.com/racekit-go/racekit/netplay/wire"
	"github.com/racekit-go/racekit/race"
)

// View is what to draw now.
type View = replica.View

// The states of a view's Link.
const (
	Connecting = replica.Connecting
	Good       = replica.Good
	Slow       = replica.Slow
	Closed     = replica.Closed
)

// View fills v, reusing its slices.
func (c *Client) View(v *View) {
	c.advance(func(r *replica.Replica) { r.View(v) })
}

// Notices appends the server's events, refusals, boards and directories since the last call. The latest 256 are kept.
func (c *Client) Notices(notices []wire.Message) []wire.Message {
	c.with(func(r *replica.Replica) { notices = r.Notices(notices) })
	return notices
}

// Events appends the race's events since the last call. See [replica.Replica.Events].
func (c *Client) Events(events []race.Event) []race.Event {
	c.with(func(r *replica.Replica) { events = r.Events(events) })
	return events
}

// Rules lets draw read the race's rules as they are predicted. It must not keep them, or call the client.
func (c *Client) Rules(draw func([]race.Rule)) {
	c.with(func(r *replica.Replica) { draw(r.Rules()) })
}
