package replica

import (
	"errors"
	"time"

	"github.com/racekit-go/racekit/internal/wireform"
	"github.com/racekit-go/racekit/netplay/wire"
	"github.com/racekit-go/racekit/sim"
)

// strayTime is how long after a later message a datagram may still arrive.
const strayTime = 250 * time.Millisecond

// leftRace is the race that the player has just left. Every room numbers its courses
// from 1, so a datagram of that race could otherwise be taken for one of the next room's.
type leftRace struct {
	course int
	tick   sim.Tick
	until  time.Duration
}

func (l *leftRace) sent(m *wire.Message, now time.Duration) bool {
	const near = 2 * sim.TickRate
	var tick sim.Tick
	switch {
	case m.Frame != nil && m.Frame.State == nil && m.Frame.Course == l.course:
		tick = sim.Tick(m.Frame.Tick)
	case m.Poses != nil && m.Poses.Of(l.course):
		tick = m.Poses.Tick()
	default:
		return false
	}
	return now < l.until && tick > l.tick-near && tick < l.tick+near
}

// Receive takes a message from the server, and keeps no reference to it. One that cannot be read ends the connection.
func (r *Replica) Receive(now time.Duration, data []byte) {
	defer r.contain()
	r.now = max(r.now, now)
	if r.link.phase != open {
		return
	}
	var m wire.Message
	if m.Decode(data) != nil {
		r.hangUp()
		return
	}
	r.link.heard = r.now
	if m.Seated != nil || m.Error != nil || m.Event != nil && m.Event.Kind == "reopened" {
		r.link.asking = false
	}
	switch {
	case m.Pong != nil:
		trip := r.now - time.Duration(m.Pong.Sent)*time.Millisecond
		r.trips.add(trip)
		r.link.report.Trip = int32(min(max(trip, time.Millisecond), time.Minute).Milliseconds())
	case m.Welcome != nil:
		r.link.welcomed, r.link.worked = true, r.join == nil
	case m.Seated != nil && r.join != nil:
		r.takeSeat(m.Seated)
	case m.Error != nil && r.refused(m.Error):
	case m.Event != nil || m.Error != nil || m.Board != nil || m.Rooms != nil:
		r.notice(&m)
	case r.seated:
		r.receiveRoom(&m)
	}
}

func (r *Replica) takeSeat(seated *wireform.Seated) {
	back := &wire.Join{Way: wire.JoinToken, Token: seated.Token}
	if r.join.Way == wire.JoinWatch {
		back = r.join
	}
	r.unseat()
	r.join, r.seat, r.seated, r.link.worked = back, seated.Seat, true, true
	r.answer(nil)
}

func (r *Replica) notice(m *wire.Message) {
	const keptNotices = 256
	r.notices = append(r.notices[max(len(r.notices)+1-keptNotices, 0):], *m)
	if m.Event != nil && r.race != nil {
		r.race.hear(m.Event)
	}
}

func (r *Replica) receiveRoom(m *wire.Message) {
	switch {
	case m.State != nil:
		r.state = m.State
		if m.State.Phase == "waiting" {
			r.forgetGame()
		}
	case m.Course != nil:
		var err error
		r.race, err = newRacing(r, m.Course)
		r.setUnplayable(err)
	case m.Strip != nil && r.state != nil && r.state.Match != nil:
		r.setUnplayable(r.drag.receive(r.now, m.Strip, r.state.Match))
	case m.Custom != nil:
		r.custom = m.Custom
	case r.left.sent(m, r.now):
	case r.race != nil:
		r.race.receive(m)
	}
}

// setUnplayable records why the room's game cannot be played, or with nil that it can be. The player gets one notice of it.
func (r *Replica) setUnplayable(cause error) {
	if cause == nil {
		r.unplayable = nil
	} else if r.unplayable == nil {
		refusal := &wire.Error{Code: wire.ErrVersion.Code, Text: "this client cannot play the room, and may need an update: " + cause.Error()}
		r.unplayable = refusal
		r.notice(&wire.Message{Error: refusal})
	}
}

// refused reports whether it has dealt with an error in full.
func (r *Replica) refused(e *wire.Error) bool {
	ofJoin := e.Request == "join" && r.join != nil
	switch {
	case errors.Is(e, wire.ErrReplaced) && r.dialer.lateJoin(r.now):
		r.hangUp()
	case errors.Is(e, wire.ErrReplaced), errors.Is(e, wire.ErrDenied), errors.Is(e, wire.ErrVersion):
		r.end(errors.Join(ErrClosed, e))
	case ofJoin && errors.Is(e, wire.ErrRedirect):
		r.dialer.redirect, r.join.Redirected = e.URL, true
		r.hangUp()
		r.watchLink()
	case e.Fatal:
	case ofJoin && (r.join.Way == wire.JoinToken || !r.joining) && (errors.Is(e, wire.ErrUnavailable) || errors.Is(e, wire.ErrInternal)):
		r.hangUp() // its room may be between hosts
	case ofJoin && r.joining:
		r.unseat()
		r.answer(e)
	case ofJoin || e.Request == "" && (e.Code == "seat_lost" || errors.Is(e, wire.ErrInternal)) && !r.joining:
		r.unseat()
		return false
	default:
		return false
	}
	return true
}
