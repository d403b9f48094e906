// Package bridge drives a replica by encoded requests, so that the WebAssembly exports one call.
package bridge

import (
	"errors"
	"time"

	"github.com/racekit-go/racekit/contrib/js/internal/value"
	"github.com/racekit-go/racekit/drag"
	"github.com/racekit-go/racekit/internal/check"
	"github.com/racekit-go/racekit/netplay/replica"
	"github.com/racekit-go/racekit/netplay/wire"
	"github.com/racekit-go/racekit/physics"
	"github.com/racekit-go/racekit/race"
	"github.com/racekit-go/racekit/sim/mesh"
)

// Bridge is one client.
type Bridge struct {
	config  replica.Config
	replica *replica.Replica
	codec   value.Codec
	request Request
	reply   Reply
	views   views
}

// New returns a bridge that waits for its settings.
func New(garage race.Garage, rulebook race.Rulebook) *Bridge {
	b := &Bridge{config: replica.DefaultConfig()}
	b.config.Garage, b.config.Rulebook = garage, rulebook
	return b
}

// Call takes a [Request], and appends the [Reply].
func (b *Bridge) Call(out, request []byte) []byte {
	reply := &b.reply
	*reply = Reply{Tasks: reply.Tasks[:0], Notices: reply.Notices[:0], Events: reply.Events[:0], Rules: reply.Rules[:0]}
	reply.Error = errorOf(b.answer(request))
	if b.replica != nil {
		b.report()
	}
	out, err := value.Append(&b.codec, out, reply)
	if err != nil { // which only a studio's rule can cause
		reply.Rules, reply.Error = nil, errorOf(err)
		out, _ = value.Append(&b.codec, out, reply)
	}
	return out
}

func (b *Bridge) answer(request []byte) (err error) {
	defer check.Contain(&err)
	b.request = Request{}
	if err := value.Decode(&b.codec, request, &b.request); err != nil {
		return err
	}
	if b.replica == nil {
		return b.start(b.request.Start)
	}
	return b.do(&b.request)
}

func (b *Bridge) start(s *Settings) (err error) {
	if s == nil {
		return check.Invalid("the first request must have the settings")
	}
	config := b.config
	config.URLs, config.Seed = s.URLs, s.Seed
	override(&config.PredictAll, s.PredictAll)
	override(&config.Delay, s.Delay)
	override(&config.Timeout, s.Timeout)
	b.replica, err = replica.New(config)
	return err
}

func override[T any](setting, given *T) {
	if given != nil {
		*setting = *given
	}
}

func (b *Bridge) do(q *Request) error {
	r := b.replica
	switch {
	case q.Opened != nil:
		r.Opened(q.Now, q.Opened.Player, q.Opened.Datagrams)
	case q.Lost != nil:
		r.Lost(q.Now, &wire.Error{Code: codeOffline, Text: *q.Lost})
	case q.Receive != nil:
		r.Receive(q.Now, q.Receive)
		b.views.look(r, q.Now)
	case q.Fetched != nil && q.Fetched.Failure != nil:
		r.Fetched(q.Now, nil, errors.New(*q.Fetched.Failure))
	case q.Fetched != nil:
		ground, err := mesh.Open(q.Fetched.File)
		r.Fetched(q.Now, ground, err)
	case q.Advance:
		b.advance(q.Now)
	case q.Close:
		r.Close()
		b.views.look(r, q.Now)
	case q.Join != nil:
		return r.Join(*q.Join)
	case q.CancelJoin:
		r.CancelJoin()
	case q.Send != nil:
		return r.Send(*q.Send)
	case q.Drive != nil:
		return r.Drive(*q.Drive)
	case q.Assist != nil && q.Assist.Default:
		r.Assist(physics.DefaultAssists())
	case q.Assist != nil:
		r.Assist(q.Assist.Assists)
	case q.Press != nil:
		b.advance(q.Now)
		return press(r, q.Press)
	case q.View:
		b.advance(q.Now)
		b.reply.View, b.reply.Shared = b.views.picture(q.Now)
	case q.Events:
		b.reply.Events = r.Events(b.reply.Events)
	case q.Rules:
		for _, rule := range r.Rules() {
			b.reply.Rules = append(b.reply.Rules, Rule{rule.Model().Kind, rule})
		}
	case q.Mesh:
		b.reply.Mesh = b.views.mesh()
	case q.Point != nil:
		b.reply.Point = b.views.point(*q.Point)
	default:
		return check.Invalid("an argument is missing")
	}
	return nil
}

func (b *Bridge) advance(now time.Duration) {
	b.replica.Advance(now)
	b.views.look(b.replica, now)
}

func press(r *replica.Replica, p *Press) error {
	for action := drag.ThrottleDown; action <= drag.Nitrous; action++ {
		if action.String() == p.Action {
			return r.Press(action, p.Gear)
		}
	}
	return check.Invalid("the action is %.64q; it must be throttle down, throttle up, shift or nitrous", p.Action)
}

var taskNames = [...]string{replica.Dial: "dial", replica.Write: "write", replica.WriteDatagram: "datagram", replica.HangUp: "hang up", replica.Fetch: "fetch"}

// report adds what every reply has.
func (b *Bridge) report() {
	r, reply := b.replica, &b.reply
	for task := r.Next(); task.Kind != replica.Idle; task = r.Next() {
		reply.Tasks = append(reply.Tasks, Task{taskNames[task.Kind], task.URL, task.Data})
	}
	waiting, refusal := r.Joining()
	reply.Joining, reply.Refusal, reply.Closed = waiting, errorOf(refusal), errorOf(r.Err())
	reply.Notices = r.Notices(reply.Notices)
	reply.Changed, b.views.changed = b.views.changed, false
}

// The codes that the protocol lacks.
const codeOffline, codeClosed = "offline", "closed"

// errorOf keeps the text of every error, which a server would not.
func errorOf(err error) *wire.Error {
	if err == nil {
		return nil
	}
	if known := (*wire.Error)(nil); errors.As(err, &known) {
		return known
	}
	e := wire.ErrorOf(err)
	e.Text = err.Error()
	switch {
	case errors.Is(err, replica.ErrClosed):
		e.Code = codeClosed
	case errors.Is(err, replica.ErrOffline):
		e.Code = codeOffline
	}
	return e
}
