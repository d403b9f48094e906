package lobby

import "time"

// holdable is a game that has something to do when its host is lost.
type holdable interface{ SetHeld(bool) }

// Hold is for a room that has been restored without its connections. Every ticket
// becomes stale, and the room stands still until those who were connected have
// reconnected, or for the given time at most. Whoever is missing then has just dropped.
func (r *Room) Hold(limit time.Duration) {
	s := &r.state
	if s.Phase == Closed {
		return
	}
	defer r.contain()
	s.HoldLeft = min(max(limit, 1), longestTimer)
	for i := range s.Seats {
		if seat := &s.Seats[i]; seat.connected() {
			seat.Presence = r.disconnect(i)
			seat.Awaited = true
			s.Excused = append(s.Excused, i)
		}
	}
	if game, ok := ability[holdable](r); ok && s.Phase == Playing {
		game.SetHeld(true)
	}
	r.lobby.requeue(r)
	r.announce(Changed, NoSeat)
}

func (r *Room) releaseIfAllBack() {
	if r.state.HoldLeft > 0 && r.count(func(s *seat) bool { return s.Awaited }) == 0 {
		r.release()
	}
}

func (r *Room) release() {
	defer r.contain()
	s := &r.state
	s.HoldLeft = 0
	for i := range s.Seats {
		if seat := &s.Seats[i]; seat.Awaited {
			seat.Awaited = false
			r.setPresence(i, seat.Presence)
		}
	}
	if game, ok := ability[holdable](r); ok && s.Phase == Playing {
		game.SetHeld(false)
	}
	r.announce(Changed, NoSeat)
	r.settle()
}
