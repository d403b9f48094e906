package client

import (
	"cmp"
	"time"

	"github.com/racekit-go/racekit/drag"
	"github.com/racekit-go/racekit/internal/check"
	"github.com/racekit-go/racekit/netplay/wire"
	"github.com/racekit-go/racekit/race"
	"github.com/racekit-go/racekit/track"
)

// Link is how the connection is doing.
type Link uint8

// The states of a link.
const (
	Connecting Link = iota // or reconnecting
	Good
	Slow // the round trip is over 300 ms, or an answer is overdue
	Closed
)

// String returns the state's name in lower case.
func (l Link) String() string { return check.Name(l, "connecting", "good", "slow", "closed") }

const slowTrip = 300 * time.Millisecond

// View is what to draw now. What it points to never changes, and must be left as it is.
type View struct {
	Link      Link
	RoundTrip time.Duration
	Err       error // why the link is Closed, or else why the latest Dial failed

	// State is nil until a seat's room has been heard from. While the link is being mended, it is the last that was known.
	State *wire.State
	Seat  int
	Token string // for getting the seat back in another process

	// Track is nil outside a race. In Race, the other cars are a little in the past, and
	// the player's is in the present. Its times are the player's own. A car has what
	// a frame carries: no class, lap times, respawns or OffRoad, and another's has no Input, nor
	// the gauges of its wheels and tilt.
	Track  *track.Track
	Course *wire.Course
	Car    int
	Race   race.View
	// Correction is how far the server's last word moved the predicted car, in metres.
	Correction float64

	// Strip is nil outside a drag match. Dash is the player's own lane, ahead of it.
	Strip *wire.Strip
	Dash  drag.Dash

	Custom []byte // the view of a studio's own game
}

// View fills v, reusing its slices.
func (c *Client) View(v *View) {
	c.mu.Lock()
	defer c.mu.Unlock()
	now := c.now()
	*v = View{Err: cmp.Or(c.err, c.dialErr), State: c.state, Seat: c.seat, Car: race.NoCar, Custom: c.custom, Race: race.View{Order: v.Race.Order[:0], Cars: v.Race.Cars[:0]}}
	switch _, v.RoundTrip = c.trips.spread(); {
	case c.err != nil:
		v.Link = Closed
	case c.link == nil || !c.link.worked:
	case v.RoundTrip > slowTrip || now-c.link.heard > pingInterval+slowTrip:
		v.Link = Slow
	default:
		v.Link = Good
	}
	if c.join != nil {
		v.Token = c.join.Token
	}
	if r := c.race; r != nil && len(r.frames) > 0 && c.state != nil && c.state.Set != nil {
		v.Track, v.Course, v.Car = r.track, r.course, r.car
		if r.view(now, c.state, &v.Race); r.predictor != nil {
			v.Correction = r.predictor.missed
		}
	}
	if c.drag.strip != nil {
		v.Strip, v.Dash = c.drag.strip, c.drag.dash(now)
	}
}
