package replica

import (
	"cmp"
	"errors"
	"slices"
	"time"

	"github.com/racekit-go/racekit/internal/check"
	"github.com/racekit-go/racekit/internal/wireform"
	"github.com/racekit-go/racekit/netplay"
	"github.com/racekit-go/racekit/netplay/wire"
	"github.com/racekit-go/racekit/sim"
)

const (
	firstRetry, lastRetry = 100 * time.Millisecond, time.Second
	// A ping goes when nothing else has for keepAlive, and at least every pingInterval.
	keepAlive, pingInterval = 100 * time.Millisecond, 500 * time.Millisecond
	// joinTime is how long a server may be silent over a join, as it may have to ask its cluster.
	joinTime = 6 * time.Second
	// lateJoinTime is how long a join may be on its way. A host closes a connection that is silent for far less.
	lateJoinTime = 30 * time.Second
	maxTasks     = 256
)

// TaskKind says what a [Task] is.
type TaskKind uint8

// The kinds of task.
const (
	Idle          TaskKind = iota // there is nothing more to do
	Dial                          // connect to URL, and then call Opened or Lost
	Write                         // send Data
	WriteDatagram                 // send Data as a datagram
	HangUp                        // close the connection once what was written has gone, or give up dialling
	Fetch                         // get a track's mesh from URL, whose last 64 bytes are its hash, and then call Fetched
)

// Task is something for whoever has the socket to do. Its Data is theirs to keep.
type Task struct {
	Kind TaskKind
	URL  string
	Data []byte
}

type linkPhase uint8

const (
	down linkPhase = iota
	dialling
	open
)

// link is one connection, or one try at it.
type link struct {
	phase               linkPhase
	url                 string
	datagrams           bool
	heard, sent, pinged time.Duration
	welcomed, worked    bool
	asking              bool          // for a seat
	stalled             bool          // by building a mesh, for which the server's silence is not to be blamed
	redirected          bool          // to this URL
	report              wireform.Ping // what the next ping is to tell the server
}

// dialer decides where and when to connect next.
type dialer struct {
	due, wait time.Duration
	tries     int
	redirect  string
	err       error // of the latest try
	random    sim.Rand
	// unanswered has the times at which it gave up a connection while a join was on its way.
	unanswered []time.Duration
}

// lateJoin reports whether a join of its own could just have reached the server and taken the seat. Each join is blamed once.
func (d *dialer) lateJoin(now time.Duration) bool {
	d.forgetJoins(now)
	if len(d.unanswered) == 0 {
		return false
	}
	d.unanswered = d.unanswered[1:]
	return true
}

func (d *dialer) forgetJoins(now time.Duration) {
	d.unanswered = slices.DeleteFunc(d.unanswered, func(at time.Duration) bool { return now-at > lateJoinTime })
}

// Next takes the next task, which is [Idle] if there is none.
func (r *Replica) Next() Task {
	if len(r.tasks) == 0 {
		return Task{}
	}
	task := r.tasks[0]
	r.tasks = slices.Delete(r.tasks, 0, 1)
	return task
}

// Opened says that dialling has succeeded, and whether the connection has datagrams. The player
// is what the server's authentication asks for: by default, a lasting and secret id.
func (r *Replica) Opened(now time.Duration, player string, datagrams bool) {
	r.now = max(r.now, now)
	l := &r.link
	if l.phase != dialling {
		return
	}
	l.phase, l.heard = open, r.now
	l.datagrams = datagrams
	r.dialer.err = nil
	hello := &wire.Hello{Version: wire.Version, Player: player, Predict: true, Tolerant: true, Poses: r.config.Engine}
	if err := r.send(&wire.Request{Hello: hello}); err != nil {
		r.end(errors.Join(ErrClosed, err))
	}
	if r.join != nil {
		_ = r.send(&wire.Request{Join: r.join}) // its size has been checked
	}
}

// Lost says that the connection has ended, or that dialling has failed for a reason. The replica dials again in a moment.
func (r *Replica) Lost(now time.Duration, reason error) {
	r.now = max(r.now, now)
	if r.link.phase == dialling {
		r.dialer.err = reason
	}
	r.hangUp()
}

func (r *Replica) hangUp() {
	d := &r.dialer
	if r.link.phase == down {
		return
	}
	if r.link.asking {
		d.forgetJoins(r.now)
		d.unanswered = append(d.unanswered, r.now)
	}
	if r.link.worked {
		d.wait = firstRetry
	}
	// At a random moment, so that a restarted host is not met by everyone at once.
	d.due = r.now + time.Duration(d.random.Between(0.5, 1)*float64(d.wait))
	if d.redirect != "" && !r.link.redirected && !r.link.worked { // but no server can keep it dialling without a pause
		d.due = r.now
	}
	d.wait = min(2*d.wait, lastRetry)
	r.link, r.seated, r.tasks = link{}, false, append(r.tasks, Task{Kind: HangUp})
}

// dial follows any redirect, and otherwise tries the next of the URLs.
func (r *Replica) dial() {
	d := &r.dialer
	url := d.redirect
	if url == "" {
		url = r.config.URLs[d.tries%len(r.config.URLs)]
		d.tries++
	}
	r.link = link{phase: dialling, url: url, heard: r.now, redirected: d.redirect != ""}
	r.tasks = append(r.tasks, Task{Kind: Dial, URL: url})
	d.redirect = ""
}

var errDialTimeout = errors.New("the server did not answer in time")

// watchLink dials when that is due, and gives up on a server that is silent.
func (r *Replica) watchLink() {
	l, d := &r.link, &r.dialer
	if l.stalled {
		l.heard, l.stalled = r.now, false
	}
	switch silence := r.now - l.heard; {
	case l.phase == down:
		if r.err == nil && r.now >= d.due && len(r.tasks) < maxTasks {
			r.dial()
		}
	case silence > r.config.Timeout && (silence > joinTime || !l.welcomed || !l.asking):
		r.Lost(r.now, errDialTimeout)
	}
}

func (r *Replica) keepAlive() {
	l, playing := &r.link, r.state != nil && r.state.Phase == "playing"
	if l.phase == open && (playing && r.now-l.sent >= keepAlive || r.now-l.pinged >= pingInterval || r.trips.count == 0 && l.pinged == 0) {
		l.pinged = max(r.now, 1)
		ping := l.report
		ping.Sent, l.report = r.now.Milliseconds(), wireform.Ping{}
		_ = r.send(&wire.Request{Ping: &ping})
	}
}

func (r *Replica) encode(request *wire.Request) ([]byte, error) {
	data, err := request.Append(nil, r.config.Encoding)
	return data, check.First("replica", err, check.Range("the size of the request", len(data), 0, wire.MaxRequestBytes))
}

func (r *Replica) send(request *wire.Request) error {
	l := &r.link
	if len(r.tasks) >= maxTasks { // nobody is sending them
		r.hangUp()
	}
	if l.phase != open {
		return cmp.Or(r.err, ErrOffline)
	}
	data, err := r.encode(request)
	if err != nil {
		return err
	}
	task := Task{Kind: Write, Data: data}
	if (request.Drive != nil || request.Poses != nil) && l.datagrams && len(data) <= netplay.MaxDatagram {
		task.Kind = WriteDatagram
	}
	r.tasks, l.sent = append(r.tasks, task), r.now
	l.asking = l.asking || request.Join != nil || request.Command != nil && request.Command.Kind == wire.CommandAgain
	return nil
}
