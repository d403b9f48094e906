package host

import (
	"fmt"
	"slices"
	"time"

	"github.com/racekit-go/racekit/lobby"
	"github.com/racekit-go/racekit/netplay/wire"
)

// longestQueue is how long a quick room waits on a shard that has no place for its game.
const longestQueue = time.Minute

// These tell players why their room will not start.
var (
	errSentOnByDrain = fmt.Errorf("%w: this server is being replaced; join again", lobby.ErrSeatLost)
	errSentOnByLoad  = fmt.Errorf("%w: this server is too busy to start the game; join again", lobby.ErrSeatLost)
	drainNotice      = &wire.Message{Error: &wire.Error{
		Code: wire.ErrUnavailable.Code, Text: "this server is being replaced, and the room can start only once it has been",
	}}
)

// census counts a shard's rooms as it ticks.
type census struct{ playing, gathering int }

func (c *census) count(r *room) {
	switch phase := r.Room().Phase(); {
	case phase == lobby.Playing:
		c.playing++
	case phase == lobby.Waiting && r.code == "": // a private room may never start
		c.gathering++
	}
}

// govern limits what the shard takes on until its next tick.
func (s *shard) govern(began time.Time, late time.Duration, rooms census) {
	s.governor.note(began, tickCost{late: late, work: time.Since(began), games: rooms.playing})
	openings, starts := s.governor.allowance(rooms.gathering)
	s.lobby.Allow(openings, starts)
	s.full.Store(openings == 0)
	if openings == 0 && time.Since(s.reportedFull) >= time.Minute {
		s.reportedFull = began
		// The shard's lock must not wait for the log.
		go s.host.config.Logger.Warn("shard is full, and refuses new rooms", "playing", rooms.playing, "gathering", rooms.gathering)
	}
}

// Full reports whether the host has as many games as [Config.MaxLoad] allows, and so refuses new rooms.
func (h *Host) Full() bool {
	return !slices.ContainsFunc(h.shards, func(s *shard) bool { return !s.full.Load() })
}

// tendQueue keeps players from waiting in a room that cannot start. Strangers are sent to look for
// another room. A private or a booked room is kept for the next host, as its code and tokens have been given out.
func (s *shard) tendQueue(r *room, elapsed time.Duration) {
	if !r.owned || r.Room().Phase() != lobby.Waiting {
		return
	}
	r.waited += elapsed
	switch {
	case s.draining && r.ofStrangers:
		r.sendOn(errSentOnByDrain)
	case s.draining:
		r.tellOfDrain()
	case r.ofStrangers && r.waited > longestQueue && s.governor.latest.games >= s.governor.capacity:
		r.sendOn(errSentOnByLoad)
	}
}

// sendOn closes a waiting room. Its clients lose their connections too, so that a load balancer can give them another host.
func (r *room) sendOn(reason error) {
	peers := r.peers()
	r.Dismiss(reason)
	r.Room().Close()
	for _, p := range peers {
		p.out.close(wire.ErrUnavailable)
	}
}

// tellOfDrain tells each client once.
func (r *room) tellOfDrain() {
	for client := range r.Clients {
		if st, ok := client.Outlet.(*stay); ok && !st.toldOfDrain {
			st.toldOfDrain = true
			client.Send(drainNotice)
		}
	}
}

func (r *room) peers() (all []*peer) {
	for client := range r.Clients {
		if st, ok := client.Outlet.(*stay); ok && st.peer.stay.Load() == st {
			all = append(all, st.peer)
		}
	}
	return all
}
