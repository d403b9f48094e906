package capi

// #include "exports.h"
import "C"

import (
	"cmp"
	"math"
	"time"

	"github.com/racekit-go/racekit/netplay/replica"
	"github.com/racekit-go/racekit/netplay/wire"
	"github.com/racekit-go/racekit/race"
	"github.com/racekit-go/racekit/sim"
	"github.com/racekit-go/racekit/track"
)

// picture is all that can be read between one rk_advance and the next.
type picture struct {
	view    replica.View
	joining bool
	refusal error
	events  []race.Event
	notices []wire.Message
	props   []Prop
	state   serial[wire.State]
	track   serial[track.Track]
	verge   track.Surface
	gaps    gaps
}

// serial numbers the values of something that is replaced whole, so that a caller reads each only once.
type serial[T any] struct {
	latest *T
	count  int32
}

func (s *serial[T]) see(value *T) {
	if value != s.latest {
		s.latest, s.count = value, s.count%math.MaxInt32+1
	}
}

func (s *serial[T]) number() C.int32_t {
	if s.latest == nil {
		return 0
	}
	return C.int32_t(s.count)
}

func (c *client) takePicture() {
	p, v := &c.picture, &c.picture.view
	c.replica.View(v)
	v.Err = cmp.Or(c.crash, v.Err)
	if v.Track == nil { // as after a panic part of the way through a view
		v.Race.Cars = v.Race.Cars[:0]
	}
	p.joining, p.refusal = c.replica.Joining()
	p.events = c.replica.Events(p.events[:0])
	p.notices = c.replica.Notices(p.notices[:0])
	p.state.see(v.State)
	if v.Track != nil && v.Track != p.track.latest {
		p.verge = v.Track.Layout().Outside
	}
	p.track.see(v.Track)
	p.gaps.see(v)
	p.props = p.props[:0]
	if !v.Predicted {
		return
	}
	for _, rule := range c.replica.Rules() {
		p.props = appendOwnProps(p.props, rule, v)
		if c.game.Props != nil {
			p.props = c.game.Props(p.props, rule, v)
		}
	}
}

//export rk_advance
func rk_advance(handle C.rk_client, now C.double) C.rk_status {
	return at(handle, now, func(c *client, now time.Duration) error {
		if c.crash == nil {
			c.replica.Advance(now)
			c.takePicture()
		}
		return nil
	})
}

func flag(set bool) C.int32_t {
	if set {
		return 1
	}
	return 0
}

func seconds(d time.Duration) C.double { return C.double(d.Seconds()) }

//export rk_read_view
func rk_read_view(handle C.rk_client, view *C.rk_view, size C.int32_t) C.rk_status {
	return with(handle, func(c *client) error {
		p, v := &c.picture, &c.picture.view
		out := C.rk_view{
			round_trip: seconds(v.RoundTrip), correction: C.double(v.Correction), link: C.int32_t(v.Link), joining: flag(p.joining), seat: -1,
			state_serial: p.state.number(), track_serial: p.track.number(),
			countdown: seconds(v.Race.Countdown), clock: seconds(v.Race.Clock), time_left: seconds(v.Race.TimeLeft),
			phase: C.int32_t(v.Race.Phase), tick: C.int32_t(v.Race.Tick), car: C.int32_t(v.Car),
			predicted: flag(v.Predicted), mismatches: C.int32_t(v.Mismatches), notices: C.int32_t(len(p.notices)), dragging: flag(v.MatchConfig != nil),
		}
		if v.State != nil {
			out.seat = C.int32_t(v.Seat)
		}
		if v.Track != nil {
			out.lap_length, out.laps, out.verge = C.double(v.Track.Length()), C.int32_t(v.Laps), C.int32_t(p.verge)
			out.open, out.interval = flag(v.Track.Open()), seconds(sim.Tick(v.Course.Interval).Duration())
		}
		return writeStruct(view, size, out)
	})
}
