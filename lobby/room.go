package lobby

import (
	"cmp"
	"fmt"
	"math"
	"reflect"
	"runtime/debug"
	"slices"
	"time"

	"github.com/racekit-go/racekit/internal/check"
	"github.com/racekit-go/racekit/internal/names"
	"github.com/racekit-go/racekit/sim"
)

// Phase is the stage that a room has reached.
type Phase uint8

// The phases.
const (
	Waiting Phase = iota
	Playing
	Finished // at the final standings
	Closed
)

// String returns the phase's name in lower case.
func (p Phase) String() string { return check.Name(p, "waiting", "playing", "finished", "closed") }

// Room is a number of seats and the game that they play. The events that a command
// causes come from the next [Room.Advance].
type Room struct {
	lobby *Lobby
	index int // in the lobby's rooms
	mode  *Mode
	game  Game
	state state
	err   error
	// panicked keeps the room from asking a game that may be broken for its last scores.
	panicked bool
	closing  bool // the game is being brought to its end
	// bareType is a type of game that embeds no other, at which a search through wrappers can stop.
	bareType reflect.Type
	// due is the room's time at which a timer next runs out, or earlier.
	due time.Duration
	// startsAt is the room's time at which it is to start if nothing changes, or never.
	startsAt time.Duration
}

type state struct {
	ID, Code, Mode string
	Kind           Kind
	Secret         []byte // that seeds come from
	Phase          Phase
	Listed         bool
	Asked          bool // to start, by [Room.Start]
	Host           int
	Seats          []seat
	LastEpoch      uint64

	// Now is the room's own clock, which stands still during a hold. The four moments after it are on that clock.
	Now               time.Duration
	OpenedAt          time.Duration // when the room last began to wait
	LastArrival       time.Duration
	LastActivity      time.Duration
	LastDisconnection time.Duration
	HoldLeft          time.Duration

	Day     sim.Day
	EndedAt int64 // Unix milliseconds
	Pending []Event

	Match   string   `since:"2"` // the id of the latest game
	Played  int      `since:"2"`
	Results []Result `since:"2"` // not yet delivered
	Bracket string   `since:"2"`
	Ranked  bool     `since:"2"` // though it is not a quick room
	Barred  []string `since:"2"` // player ids

	Recordings int     `since:"2"` // of the latest game
	Pieces     []Piece `since:"2"` // not yet delivered

	Abandoned bool          `since:"3"` // the latest game was
	Bookings  []booking     `since:"3"`
	Ratings   []shownRating `since:"3"` // by seat, once the game has been rated
	// Excused are the seats whose people have not been connected since the game began, or since its host was lost.
	Excused []int `since:"3"`
	// Track is nil for the mode's own tracks.
	Track *roomTrack `since:"3"`
}

const never = time.Duration(math.MaxInt64)

// ID returns the room's id, which is no secret.
func (r *Room) ID() string { return r.state.ID }

// Phase returns the stage that the room has reached.
func (r *Room) Phase() Phase { return r.state.Phase }

// Mode returns the room's mode.
func (r *Room) Mode() Mode { return *r.mode }

// Game returns what the room plays, for its view. Give it commands only through [Room.Do].
func (r *Room) Game() Game { return r.game }

// Err returns the game's error or panic, if that is what closed the room.
func (r *Room) Err() error { return r.err }

// Advance lets time pass, and appends what happened to events. Timers run out at
// their exact moments, however the time is divided between calls.
func (r *Room) Advance(elapsed time.Duration, events []Event) []Event {
	s := &r.state
	elapsed = min(max(elapsed, 0), longestTimer)
	if s.HoldLeft > 0 && s.Phase != Closed {
		held := min(elapsed, s.HoldLeft)
		elapsed, s.HoldLeft = elapsed-held, s.HoldLeft-held
		if s.HoldLeft == 0 {
			r.release()
		}
	}
	budget := r.lobby.config.MaxCatchUp
	for s.HoldLeft == 0 && s.Phase != Closed {
		step := min(elapsed, r.due-s.Now)
		if s.Phase == Playing {
			elapsed = min(elapsed, budget)
			step = min(step, elapsed)
			budget -= step
			events = r.play(step, r.collect(events))
		}
		s.Now, elapsed = s.Now+step, elapsed-step
		if s.Now >= r.due {
			r.settle()
		}
		if elapsed == 0 {
			break
		}
	}
	if s.Phase == Closed {
		r.lobby.remove(r)
	}
	return r.collect(events)
}

func (r *Room) collect(events []Event) []Event {
	events, r.state.Pending = append(events, r.state.Pending...), r.state.Pending[:0]
	for post := range r.posts {
		events = post.collectPost(events)
	}
	return events
}

// contain, when deferred, turns a panic in a studio's game or start rule into the end of this room.
func (r *Room) contain() {
	if cause := recover(); cause != nil {
		r.panicked = true
		r.fail(fmt.Errorf("panic: %v\n%s", cause, debug.Stack()))
	}
}

func (r *Room) play(step time.Duration, before []Event) (events []Event) {
	defer r.contain()
	events = before // for the caller to have even if the game panics
	events, err := r.game.Advance(step, events)
	if err != nil {
		r.fail(err)
		return events
	}
	r.keepPieces(false)
	r.noticeEnd(r.state.Now + step)
	return events
}

func (r *Room) enter(phase Phase, kind EventKind) {
	r.state.Phase = phase
	r.lobby.reindex(r)
	r.announce(kind, NoSeat)
}

// Preparation returns a call of the mode's Prepare for the game that the room is waiting
// to play, or nil if there is none. Make the call away from the goroutine that runs the room.
func (r *Room) Preparation() func() {
	prepare := r.mode.Prepare
	if prepare == nil || r.state.Phase != Waiting {
		return nil
	}
	if m, id := r.mode, r.track().ID; id != "" {
		return func() { _ = m.tryTrack(id) } // a failure comes again when the game starts
	}
	day := r.lobby.today()
	unspent := state{Secret: r.state.Secret} // a copy, so that the game draws the same seed
	seed := unspent.nextSeed()
	return func() { prepare(day, seed) }
}

// start fills the seats that bots are to have, and begins play.
func (r *Room) start() {
	s := &r.state
	s.Day = r.lobby.today()
	s.Match = r.nextMatch()
	s.Asked = false
	s.Abandoned = false
	s.Recordings = 0
	if (s.Kind == Quick || s.Kind == Rookie) && !r.mode.NoBots {
		r.addBots(len(s.Seats))
	} else {
		r.addBots(r.mode.MinSeats - r.count(func(s *seat) bool { return s.Occupant != Open }))
	}
	r.nameAndEquipBots()
	r.shortenReservations()
	r.excuseAbsentees()
	field := Field{Kind: s.Kind, Day: s.Day, Seed: s.nextSeed(), Seats: r.appendSeats(nil), Match: s.Match, Players: r.Players(), Skills: r.skills()}
	field.Track = r.track().ID
	if err := r.game.Start(field); err != nil {
		r.fail(err)
		return
	}
	r.enter(Playing, Started)
}

func (r *Room) nameAndEquipBots() {
	bots := 0
	for i := range r.state.Seats {
		seat := &r.state.Seats[i]
		if seat.Occupant != Bot {
			continue
		}
		name := fmt.Sprint("Bot ", bots+1)
		if r.mode.BotName != nil {
			name = cmp.Or(r.mode.BotName(r.state.Kind, bots), name)
		}
		seat.Name = names.Distinct(name, r.names())
		if r.mode.BotLoadout != nil {
			seat.Loadout = r.mode.BotLoadout(bots)
		}
		bots++
	}
}

// reopen takes a finished private room back to waiting.
func (r *Room) reopen() {
	s := &r.state
	for i := range s.Seats {
		switch seat := &s.Seats[i]; {
		case seat.Occupant == Bot:
			seat.Name, seat.Loadout = "", Loadout{}
		case seat.Presence == Left:
			r.vacate(i)
		case seat.Presence == Dropped:
			seat.Presence = Reconnecting
		}
	}
	r.fitSeats()
	s.Ratings = nil
	r.rotate()
	s.OpenedAt = s.Now
	s.LastArrival = s.Now
	s.LastActivity = s.Now
	r.enter(Waiting, Reopened)
	r.settle()
}

func (r *Room) count(matches func(*seat) bool) (n int) {
	for i := range r.state.Seats {
		if matches(&r.state.Seats[i]) {
			n++
		}
	}
	return n
}

func (r *Room) names() []string {
	taken := make([]string, len(r.state.Seats))
	for i := range taken {
		taken[i] = r.state.Seats[i].Name
	}
	return slices.DeleteFunc(taken, func(name string) bool { return name == "" })
}
