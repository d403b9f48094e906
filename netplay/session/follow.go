package session

import (
	"slices"

	"github.com/racekit-go/racekit/internal/wireform"
	"github.com/racekit-go/racekit/lobby/raceset"
	"github.com/racekit-go/racekit/netplay"
	"github.com/racekit-go/racekit/netplay/wire"
	"github.com/racekit-go/racekit/sim"
)

const (
	// stateTicks is the least time between two of a race's states for one client.
	stateTicks = sim.TickRate / 2
	// repeatedSteps is how many frames' steps go in a datagram, so that two in a row can be lost.
	repeatedSteps = 3
	// frameHeader is the most bytes of a frame that are not its steps.
	frameHeader = 48
)

// following is what a session keeps for a client that runs the race itself.
type following struct {
	on, wantsState bool
	stopped        bool // just now, so it needs its own car's state with the next frame
	nextState      sim.Tick
}

// stepFeed is the latest steps of a race.
type stepFeed struct {
	recent [repeatedSteps][]byte // the newest last
	serial int64
}

func (s *Session) follow(c *Client, r *wireform.Follow) {
	f := s.races
	// Only a player is shown the present.
	if f.race == nil || r.Course != f.course || c.watching != nil || f.game.Authority() != raceset.Server {
		return
	}
	c.follow.wantsState = !r.Stop
	if r.Stop && c.follow.on {
		c.follow.on, c.follow.stopped, f.framed = false, true, -1
		s.sendOrder(func(other *Client) bool { return other == c })
	}
}

func (s *Session) owedState(c *Client) bool {
	return c.follow.wantsState && s.tick >= c.follow.nextState
}

// sendSteps sends the followers what has happened since the last call, and the state to those that are owed it.
func (s *Session) sendSteps() {
	f, feed := s.races, &s.races.steps
	if !slices.ContainsFunc(s.clients, func(c *Client) bool { return c.follow.on || s.owedState(c) }) {
		return
	}
	spare := feed.recent[0]
	copy(feed.recent[:], feed.recent[1:])
	feed.recent[repeatedSteps-1] = f.race.AppendSteps(spare[:0])
	feed.serial++

	frame := wireform.Frame{Course: f.course, Tick: int64(f.race.Tick()), Serial: feed.serial, Steps: feed.recent[repeatedSteps-1:]}
	s.sendWhere(Reliable, &wire.Message{Frame: &frame}, func(c *Client) bool { return c.follow.on && !c.Datagrams })
	frame.Steps = feed.fitting()
	for _, c := range s.clients {
		if c.follow.on && c.Datagrams {
			frame.Acked = c.inputs.number
			s.sendTo(c, f.lossyStream(), &wire.Message{Frame: &frame})
		}
	}
	if slices.ContainsFunc(s.clients, s.owedState) {
		s.sendRaceState()
	}
}

// fitting returns as many of the latest steps as a datagram holds, and at least the last.
func (f *stepFeed) fitting() [][]byte {
	first, size := repeatedSteps-1, frameHeader+len(f.recent[repeatedSteps-1])
	for first > 0 && f.recent[first-1] != nil && size+len(f.recent[first-1]) <= netplay.MaxDatagram {
		first--
		size += len(f.recent[first])
	}
	return f.recent[first:]
}

func (s *Session) sendRaceState() {
	f := s.races
	state, err := f.race.AppendState(nil)
	if err == nil { // or else the client goes on as it was
		s.sendWhere(Reliable, &wire.Message{Frame: &wireform.Frame{Course: f.course, Tick: int64(f.race.Tick()), Serial: f.steps.serial, State: state}}, s.owedState)
	}
	for _, c := range s.clients {
		if s.owedState(c) {
			c.follow = following{on: c.follow.on || err == nil, nextState: s.tick + stateTicks}
		}
	}
}
