package replica

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/racekit-go/racekit/drag"
	"github.com/racekit-go/racekit/internal/check"
	"github.com/racekit-go/racekit/netplay/wire"
	"github.com/racekit-go/racekit/physics"
	"github.com/racekit-go/racekit/race"
	"github.com/racekit-go/racekit/race/rules"
	"github.com/racekit-go/racekit/sim"
)

// Reasons that a request cannot reach the server.
var (
	// ErrOffline is a link that is down, and being mended.
	ErrOffline = errors.New("the client is not connected")
	// ErrClosed is a client that has been closed, or turned away for good.
	ErrClosed = errors.New("the client is closed")
)

// Replica is one player's side of a game. It is not safe for concurrent use.
// A panic in a studio's vehicle closes it, and goes no further.
type Replica struct {
	config Config
	now    time.Duration
	err    error // why it is closed
	link   link
	dialer dialer
	tasks  []Task
	trips  roundTrips

	join    *wire.Join // how to get the seat, or to get it back
	joining bool       // for the first time
	refusal error      // of the latest join
	seated  bool
	seat    int

	state      *wire.State
	race       *racing
	unplayable error // why the room's race or match cannot be shown
	left       leftRace
	meshes     meshes
	drag       dragging
	controls   controls
	custom     []byte
	notices    []wire.Message
	events     []race.Event
	mismatches int
	placings   int // of cars that were its engine's, in every race so far
}

// New returns a replica, whose first task is to dial.
func New(config Config) (*Replica, error) {
	if err := config.Validate(); err != nil {
		return nil, err
	}
	config.URLs = slices.Clone(config.URLs)
	if config.Garage == nil {
		config.Garage = physics.Build
	}
	if config.Rulebook == nil {
		config.Rulebook = rules.Book()
	}
	return &Replica{config: config, dialer: dialer{wait: firstRetry, random: sim.Rand(config.Seed)}}, nil
}

// Close hangs up for good. The seat is held as for any drop; to give it up, first send [wire.CommandLeave].
func (r *Replica) Close() { r.end(ErrClosed) }

// Err returns why the replica is closed, or nil.
func (r *Replica) Err() error { return r.err }

func (r *Replica) end(why error) {
	if r.err == nil {
		r.hangUp()
		r.err = why
		r.answer(why)
	}
}

func (r *Replica) contain() {
	if cause := recover(); cause != nil {
		r.race = nil
		r.end(fmt.Errorf("%w: panic: %v", ErrClosed, cause))
	}
}

// Advance brings the replica up to a time: it predicts, sends the player's inputs, and looks after the link.
func (r *Replica) Advance(now time.Duration) {
	defer r.contain()
	r.now = max(r.now, now)
	r.watchLink()
	if r.race != nil && r.seated {
		r.race.advance()
		r.fetchMesh()
	}
	r.keepAlive()
}

// Join asks for a seat, now or once there is a connection, and follows any redirect. From then on
// the replica gets the seat back after any drop. [Replica.Joining] tells how it went.
func (r *Replica) Join(j wire.Join) error {
	if r.err != nil {
		return r.err
	}
	if r.join != nil {
		return fmt.Errorf("replica: it has a seat, or is asking for one: %w", sim.ErrPhase)
	}
	request := &wire.Request{Join: &j}
	if _, err := r.encode(request); err != nil {
		return err
	}
	r.join, r.joining, r.refusal = &j, true, nil
	_ = r.send(request) // or else once it has connected
	return nil
}

// Joining reports whether a join is still to be answered. After that it gives any refusal, which is a [*wire.Error] if it is the server's.
func (r *Replica) Joining() (waiting bool, refusal error) { return r.joining, r.refusal }

// CancelJoin gives up a join that is still to be answered.
func (r *Replica) CancelJoin() {
	if r.joining {
		r.join, r.joining = nil, false
		r.hangUp() // so that no late answer seats it
	}
}

func (r *Replica) answer(refusal error) {
	if r.joining {
		r.joining, r.refusal = false, refusal
	}
}

// Send sends a request with a Command, Custom, Say or Rule. Any refusal, board or directory comes through [Replica.Notices].
func (r *Replica) Send(request wire.Request) error {
	parts := 0
	for _, set := range [...]bool{request.Command != nil, len(request.Custom) > 0, request.Say != "", request.Rule != nil} {
		if set {
			parts++
		}
	}
	if parts != 1 {
		return check.First("replica", check.Invalid("a request needs one of Command, Custom, Say and Rule"))
	}
	err := r.send(&wire.Request{Command: request.Command, Custom: request.Custom, Say: request.Say, Rule: request.Rule})
	if request.Command != nil && request.Command.Kind == wire.CommandLeave && !r.joining {
		r.leave()
	}
	return err
}

func (r *Replica) leave() {
	if r.race != nil && r.link.datagrams {
		_, trip := r.trips.spread(true)
		r.left = leftRace{course: r.race.course.ID, tick: r.race.newest, until: r.now + trip + strayTime}
	}
	r.unseat()
}

// Drive sets the controls, which hold until the next call. A tap of the nitro or of a button counts, however short.
func (r *Replica) Drive(in physics.Input) error {
	if err := in.Validate(); err != nil {
		return err
	}
	r.controls.set(in)
	return nil
}

// Assist applies assists to the controls at each tick, while the player's vehicle is a [physics.Car] or a [physics.RigidCar].
func (r *Replica) Assist(assists physics.Assists) { r.controls.assists = assists }

// Press makes a drag racer's press, at the moment that the view now shows. The view answers at once.
func (r *Replica) Press(action drag.Action, gear int) error {
	if r.link.phase != open {
		return ErrOffline
	}
	press, err := r.drag.press(r.now, action, gear)
	if err != nil {
		return err
	}
	return r.send(&wire.Request{Press: &press})
}

// Notices appends the server's events, refusals, boards and directories since the last call. The latest 256 are kept.
func (r *Replica) Notices(notices []wire.Message) []wire.Message {
	notices, r.notices = append(notices, r.notices...), r.notices[:0]
	return notices
}

// Events appends the race's events since the last call, for sounds and effects. Up to 1,024 are kept.
//
// While the whole race is predicted, contacts, respawns and rules' events come as soon as they are predicted, and
// only once. Laps, places and finishes wait for the server. Otherwise there are only the rules' events,
// and for the cars that you simulate, their violations, missed gates and pushes.
func (r *Replica) Events(events []race.Event) []race.Event {
	events, r.events = append(events, r.events...), r.events[:0]
	return events
}

func (r *Replica) report(e *race.Event) {
	const keptEvents = 1024
	if len(r.events) == keptEvents {
		r.events = slices.Delete(r.events, 0, keptEvents/2)
	}
	r.events = append(r.events, *e)
}

// Rules returns the race's rules as they are predicted, to draw what they have put on the track. They are valid
// until the next call, and are for reading. It returns nil unless the whole race is being predicted.
func (r *Replica) Rules() []race.Rule {
	if r.race == nil || !r.race.following() {
		return nil
	}
	return r.race.rollback.Predicted().Rules()
}

func (r *Replica) unseat() {
	r.join, r.seated = nil, false
	r.state, r.custom = nil, nil
	r.forgetGame()
}

func (r *Replica) forgetGame() {
	r.race = nil
	r.drag = dragging{}
	r.unplayable = nil
}
