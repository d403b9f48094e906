package lobby

import (
	"cmp"
	"time"

	"github.com/racekit-go/racekit/sim"
)

// settle applies every rule whose moment has come, and notes when the next is due.
// Whatever changes a room's seats or phase ends by calling it.
func (r *Room) settle() {
	defer r.contain()
	s := &r.state
	r.due, r.startsAt = never, never
	if s.Phase == Closed {
		return
	}
	r.endGraces()
	r.chooseHost()
	if s.Phase == Waiting && s.HoldLeft == 0 && r.count((*seat).belongs) > 0 {
		if left, due := r.startsIn(); due {
			r.startsAt = s.Now + left
		}
		if r.passedOrWake(r.startsAt) && r.takeStart() {
			r.start()
			r.endGraces() // as a private room's longer grace is over
		}
	}
	if r.deserted() {
		r.endEarly()
		spectatorsSeeEnd := max(s.LastDisconnection, s.LastActivity) + r.mode.SpectatorDelay
		if s.Phase != Finished || s.Abandoned || r.passedOrWake(spectatorsSeeEnd) {
			r.Close()
		}
	}
	if s.Phase == Waiting {
		r.lobby.requeue(r)
	}
}

// takeStart uses one of the starts that the lobby allows. If there is none, the room asks again as it next advances.
func (r *Room) takeStart() bool {
	if r.lobby.starts <= 0 {
		r.passedOrWake(r.state.Now + sim.TickTime)
		return false
	}
	r.lobby.starts--
	return true
}

// deserted reports whether everybody has left, or the room has been empty or idle for too long.
func (r *Room) deserted() bool {
	s := &r.state
	switch {
	case r.count((*seat).belongs) == 0:
		return true
	case r.count((*seat).reserved) > 0:
		return false
	case r.count((*seat).connected) == 0 && r.passedOrWake(s.LastDisconnection+max(r.mode.Empty, r.privateGrace())):
		return true
	}
	return s.Phase != Playing && r.passedOrWake(s.LastActivity+r.lobby.config.Idle)
}

// passedOrWake reports whether a moment has come. If not, it sets the room to settle again at that moment.
func (r *Room) passedOrWake(moment time.Duration) bool {
	if moment > r.state.Now {
		r.due = min(r.due, moment)
	}
	return moment <= r.state.Now
}

// privateGrace is the config's, or zero if this is not a waiting private room.
func (r *Room) privateGrace() time.Duration {
	if r.state.Kind != Private || r.state.Phase != Waiting {
		return 0
	}
	return r.lobby.config.PrivateGrace
}

func (r *Room) firstComer() int { return r.earliest((*seat).belongs) }

func (r *Room) endGraces() {
	for i := range r.state.Seats {
		seat, grace := &r.state.Seats[i], r.lobby.config.Grace
		if r.privateGrace() > 0 && i == r.firstComer() {
			grace = max(grace, r.privateGrace())
		}
		if seat.Presence == Reconnecting && r.state.Phase != Closed && r.passedOrWake(seat.Since+cmp.Or(seat.Reserved, grace)) {
			r.endGrace(i)
		}
	}
}

func (r *Room) endGrace(i int) {
	if r.state.Phase == Waiting {
		r.vacate(i)
		r.announce(Departed, i)
		return
	}
	r.state.Seats[i].Reserved = 0
	r.setPresence(i, Dropped)
	r.announce(Changed, i)
}

func (r *Room) startsIn() (time.Duration, bool) {
	s, config := &r.state, &r.lobby.config
	expected := r.count((*seat).reserved) > 0 && (!s.Asked || s.Kind == Booked)
	if expected || r.startRefusal() != nil {
		return 0, false
	}
	rules := [...]StartRule{Quick: config.Quick, Private: config.Private, Rookie: config.Rookie, Booked: Timer{}}
	left, due := rules[s.Kind].StartsIn(Wait{
		SinceOpening: s.Now - s.OpenedAt, SinceArrival: s.Now - s.LastArrival,
		People: r.count((*seat).belongs), Seats: len(s.Seats), Asked: s.Asked,
	})
	return min(max(left, 0), longestTimer), due
}

// chooseHost replaces a host who has left or been away too long with the earliest
// to have joined of those who are connected, or if need be of those who could return.
func (r *Room) chooseHost() {
	s := &r.state
	if s.Kind != Private {
		return
	}
	gone := s.Host == NoSeat || !s.Seats[s.Host].belongs()
	if !gone && (s.Seats[s.Host].connected() || !r.passedOrWake(s.Seats[s.Host].Since+r.lobby.config.HostAway)) {
		return
	}
	next := r.earliest((*seat).connected)
	if next == NoSeat && gone {
		next = r.earliest((*seat).belongs)
	}
	if next != NoSeat || gone {
		s.Host = next
		r.announce(HostChanged, next)
	}
}

func (r *Room) earliest(matches func(*seat) bool) int {
	seats, first := r.state.Seats, NoSeat
	for i := range seats {
		if matches(&seats[i]) && (first == NoSeat || seats[i].Arrival < seats[first].Arrival) {
			first = i
		}
	}
	return first
}
