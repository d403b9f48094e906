// Package session translates between one room and the protocol's messages. It has no
// goroutine, clock or socket, so it is all that another game server needs in order to run
// racekit's rooms for racekit's clients. Package host is built on it.
package session

import (
	"cmp"
	"fmt"
	"math"
	"runtime/debug"
	"slices"
	"time"

	"github.com/racekit-go/racekit/drag"
	"github.com/racekit-go/racekit/internal/wireform"
	"github.com/racekit-go/racekit/lobby"
	"github.com/racekit-go/racekit/netplay/wire"
	"github.com/racekit-go/racekit/race"
	"github.com/racekit-go/racekit/sim"
)

const (
	frameTicks = 3 // between frames
	// heartbeatTicks is the longest that a client hears nothing, so that it can answer even if its timers are asleep.
	heartbeatTicks = 2 * sim.TickRate

	// A player who is silent for this long during play has dropped, until heard from again.
	quietInRace, quietInDrag = 2 * time.Second, 460 * time.Millisecond
	// The server must also have had this many turns at reading since then, or the delay may be its own.
	quietTurns = 3
)

// Stream says which unsent message a newer one may replace: any other of its own stream, unless that is [Reliable].
// An [Outlet] that queues messages can do so to keep a slow client up to date.
type Stream uint8

// The streams. There are others, which need only be told apart.
const (
	Reliable Stream = iota // nothing replaces it
	Frames                 // may go as datagrams
	orders
	states
	views // of a [CustomGame]
)

// Outlet takes one client's messages. Its methods must not wait, or call the session.
type Outlet interface {
	// Send is given data that it may keep but not change.
	Send(data []byte, s Stream)
	// Detached says that the session has finished with the client, and why, if that was not its own doing.
	Detached(reason error)
}

// Session is a room and its clients. Like the room, it is for one goroutine at a time.
// A panic in a studio's plug-in closes the room, and goes no further.
type Session struct {
	// Observe, if it is set, is given each step of a race that had events.
	Observe func(*race.Race, []race.Event)

	lobby   *lobby.Lobby
	room    *lobby.Room
	clients []*Client
	held    heldLog
	races   *raceFeed
	match   DragGame
	err     error

	tick, told sim.Tick // the session's own count, and when it last sent the state
	spare      time.Duration
	changed    bool
	view       lobby.View
	strip      drag.View
	scratch    []byte
}

// New returns the session of one of a lobby's rooms.
func New(l *lobby.Lobby, room *lobby.Room) *Session {
	s := &Session{lobby: l, room: room, changed: true}
	if game, ok := abilityOf[RaceGame](room.Game()); ok {
		s.races = &raceFeed{game: game}
		s.races.simulators, _ = lobby.As[simulators](room.Game())
	} else if game, ok := abilityOf[DragGame](room.Game()); ok {
		s.match = game
	}
	return s
}

// Room returns the room.
func (s *Session) Room() *lobby.Room { return s.room }

// Clients yields each client that is attached, spectators too.
func (s *Session) Clients(yield func(*Client) bool) { slices.Values(s.clients)(yield) }

// Err returns the failure that closed the room, if one did.
func (s *Session) Err() error { return cmp.Or(s.room.Err(), s.err) }

// Guard calls do, which may use the room. If a plug-in panics in it, the room closes.
func (s *Session) Guard(do func()) {
	defer s.contain()
	do()
}

func (s *Session) contain() {
	if cause := recover(); cause != nil {
		s.err = fmt.Errorf("session: panic: %v\n%s", cause, debug.Stack())
		s.room.Close()
	}
}

// Attach gives a client the seat of a new ticket, in place of any other client that had it.
func (s *Session) Attach(c *Client, t lobby.Ticket) {
	if i := slices.IndexFunc(s.clients, func(old *Client) bool { return old != c && old.ticket.Seat == t.Seat }); i >= 0 {
		if old := s.clients[i]; old.ticket.Token == t.Token {
			s.remove(old, wire.ErrReplaced)
		} else {
			s.remove(old, lobby.ErrSeatLost)
		}
	}
	c.enter(s, t)
	c.Send(&wire.Message{Seated: &wireform.Seated{Seat: t.Seat, Token: t.Token}})
}

// Detach says that a client's connection is gone. Its player has dropped, and can reconnect.
func (s *Session) Detach(c *Client) {
	if c.session == s {
		_ = s.room.Drop(c.ticket) // refused if it has dropped or left already
		s.remove(c, nil)
	}
}

// Dismiss detaches every client, for a reason, and leaves the room as it is.
func (s *Session) Dismiss(reason error) {
	for len(s.clients) > 0 {
		s.remove(s.clients[0], reason)
	}
}

func (s *Session) remove(c *Client, reason error) {
	s.clients, c.session = slices.DeleteFunc(s.clients, func(other *Client) bool { return other == c }), nil
	s.changed = s.changed || c.watching != nil
	c.Outlet.Detached(reason)
}

// Advance lets time pass, in whole ticks and up to a second, and sends what follows from
// it. It appends the room's events. After [lobby.RoomClosed] the session is finished.
func (s *Session) Advance(elapsed time.Duration, events []lobby.Event) []lobby.Event {
	for _, c := range s.clients {
		c.unheard = min(c.unheard+1, quietTurns)
	}
	s.spare += min(max(elapsed, 0), time.Second)
	for s.spare >= sim.TickTime && s.room.Phase() != lobby.Closed {
		events = s.step(events)
		s.spare -= sim.TickTime
	}
	if s.room.Phase() == lobby.Closed {
		events = s.room.Advance(0, events)
		s.releaseDelayed(math.MaxInt64) // there is nothing left to give away
		if s.Err() != nil {
			s.Dismiss(wire.ErrInternal)
		}
		s.Dismiss(lobby.ErrSeatLost)
	}
	return events
}

func (s *Session) step(before []lobby.Event) (events []lobby.Event) {
	defer s.contain()
	events = before
	s.tick++
	s.noticeSilence()
	if s.races != nil {
		s.applyInputs()
	}
	events = s.room.Advance(sim.TickTime, events)
	if s.room.Phase() == lobby.Closed {
		return events
	}
	fresh := events[len(before):]
	if s.races != nil {
		s.sendCourse(fresh)
	}
	changed := slices.ContainsFunc(fresh, lobby.Event.Changes)
	if changed || s.changed || s.tick-s.told >= heartbeatTicks && !s.streamingPoses() {
		s.sendState()
		s.sendViews(true)
	}
	for _, e := range fresh {
		s.sendEvent(e)
	}
	if changed {
		s.removeBarred()
	}
	s.sendPlay()
	s.releaseDelayed(s.tick)
	return events
}

func (s *Session) sendEvent(e lobby.Event) {
	s.send(e.To, Reliable, &wire.Message{Event: &wire.Event{Kind: string(e.Kind), Seat: e.Seat, Time: e.Time.Milliseconds(), Data: e.Data}})
	if e.Kind != lobby.Kicked {
		return
	}
	for _, c := range s.clients {
		if _, err := s.room.Player(c.ticket); err != nil && c.ticket.Seat == e.Seat { // and not one who has taken the seat since
			s.remove(c, fmt.Errorf("%w: the server has removed the player", lobby.ErrSeatLost))
			return
		}
	}
}

func (s *Session) removeBarred() {
	for _, c := range slices.Clone(s.clients) {
		if c.watching != nil && s.room.Barred(c.watching.player) {
			s.remove(c, fmt.Errorf("%w: the server has removed the spectator", lobby.ErrSeatLost))
		}
	}
}

func (s *Session) sendPlay() {
	if s.races != nil {
		s.sendRace()
	}
	if s.tick%frameTicks != 0 || s.room.Phase() != lobby.Playing {
		return
	}
	if s.match != nil {
		s.sendStrip()
	}
	s.sendViews(false)
}

func (s *Session) noticeSilence() {
	limit := sim.Tick(quietInRace / sim.TickTime)
	if s.match != nil {
		limit = sim.Tick(quietInDrag / sim.TickTime)
	}
	for _, c := range s.clients {
		if s.room.Phase() != lobby.Playing || c.watching != nil {
			c.heard = s.tick
		} else if !c.quiet && s.tick-c.heard > limit && c.unheard == quietTurns {
			c.quiet, _ = true, s.room.Drop(c.ticket)
		}
	}
}
