package replica

import (
	"cmp"
	"time"

	"github.com/racekit-go/racekit/drag"
	"github.com/racekit-go/racekit/internal/check"
	"github.com/racekit-go/racekit/internal/wireform"
	"github.com/racekit-go/racekit/netplay/wire"
	"github.com/racekit-go/racekit/physics"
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
	// Err is why the link is Closed, or else why the latest Dial failed, or else why this
	// client cannot play the room that it is in. The last matches [wire.ErrVersion].
	Err error

	// State is nil until a seat's room has been heard from. While the link is being mended, it is the last that was known.
	State *wire.State
	Seat  int
	Token string // for getting the seat back in another process

	// Track is nil outside a race. The player's car in Race is in the present, and its times are the player's own.
	// If Predicted is set, so is every other car. If not, the others are a little in the past, and have only
	// what a frame carries: no respawns, penalty, LapStart or Input, nor the gauges of their wheels.
	// A route comes without its mesh at first, and Track is replaced once that has been fetched.
	Track *track.Track
	// Course is in the protocol's form, for the clients in other languages. Track and the next three say the same in Go's.
	Course *wireform.Course
	Laps   int            // or 0 in a timed race
	Seats  []int          // by car
	Specs  []physics.Spec // by car, with only the Kind, Length and Width
	Car    int
	Race   race.View
	// Correction is how far the server's last word moved the player's predicted car, in metres.
	Correction float64

	// MatchConfig is nil outside a drag match. Match is the server's latest word, with only what the protocol carries: it has
	// no presses, a NitrousLeft says only that a shot is burning, and a Throttle only that the car has left.
	MatchConfig *drag.Config
	Match       drag.View
	// Lane is the player's, or [drag.NoLane]. Dash is that lane in the present, ahead of Match.
	Lane int
	Dash drag.Dash
	// LastRun is what each car did in the last run to be scored, without its presses, launch rpm or distance.
	LastRun []drag.Result

	Custom []byte // the view of a studio's own game

	Predicted bool
	// Ahead is how far the present is past Race.Tick, which is under a tick. For smooth motion
	// at any frame rate, draw each predicted car this much further along its velocity.
	Ahead time.Duration
	// Away says, by car, whose player is not connected.
	Away []bool
	// Mismatches counts the times that the replica's copy of a race has gone otherwise than the server's.
	Mismatches int
	// PredictErr is set if the race is not Predicted because its setup cannot be read, the garage or
	// the rulebook cannot build a part of it, or the track's mesh has yet to be fetched.
	PredictErr error
	// Yours are the cars that your engine is to simulate: the player's own, and any bots that it has been given. Whenever
	// the Handover of one is not what you last saw, put the car at its Pose. See [Replica.Report].
	Yours []int
}

// View fills v as of the latest [Replica.Advance], reusing its slices.
func (r *Replica) View(v *View) {
	defer r.contain()
	*v = View{
		Err: cmp.Or(r.err, r.dialer.err, r.unplayable), State: r.state, Seat: r.seat, Car: race.NoCar, Custom: r.custom,
		Race: race.View{Order: v.Race.Order[:0], Cars: v.Race.Cars[:0]}, Away: v.Away[:0], Yours: v.Yours[:0], Mismatches: r.mismatches,
		Match: drag.View{Lanes: v.Match.Lanes[:0]}, Lane: drag.NoLane, LastRun: v.LastRun[:0],
	}
	_, v.RoundTrip = r.trips.spread(r.link.datagrams)
	switch {
	case r.err != nil:
		v.Link = Closed
	case !r.link.worked:
	case v.RoundTrip > slowTrip || r.now-r.link.heard > pingInterval+slowTrip:
		v.Link = Slow
	default:
		v.Link = Good
	}
	if r.join != nil {
		v.Token = r.join.Token
	}
	if r.race != nil && r.state != nil && r.state.Set != nil {
		r.race.view(v)
		v.PredictErr = r.race.predictErr
	}
	if r.drag.strip != nil && r.state != nil && r.state.Match != nil {
		r.drag.view(v, r.now)
	}
}
