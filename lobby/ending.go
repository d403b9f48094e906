package lobby

import (
	"cmp"
	"fmt"
	"time"
)

// A [Concluder] is advanced by concludingStep at a time, and for concludingTime at most.
const concludingStep, concludingTime = 100 * time.Millisecond, 10 * time.Minute

// Concluder is a [Game] that can come to an early end, so that a room which closes during play keeps
// what has been won. Any other game is then abandoned, with no points for anybody.
type Concluder interface {
	// Conclude has the game move towards its end, and start nothing new. It reports whether the winner had been
	// decided already. The room calls it and Advance in turn, without waiting, until there are scores. By then
	// every player has dropped or left. If any call returns false, the game's result is Abandoned.
	Conclude() (decided bool)
}

// noticeEnd finishes the room if its game has scores.
func (r *Room) noticeEnd(now time.Duration) {
	if r.state.Phase == Playing && r.game.Scores() != nil {
		r.finish(now, true)
	}
}

// finish ends play, and keeps the result. If the game is not scored, the room makes the result without it.
func (r *Room) finish(now time.Duration, scored bool) {
	s := &r.state
	s.LastActivity = now
	s.EndedAt = r.lobby.now.UnixMilli()
	s.Abandoned = s.Abandoned || !scored
	r.due = s.Now // a finished room has other timers
	r.enter(Finished, Ended)
	r.unbookAll()
	for i := range s.Seats {
		if seat := &s.Seats[i]; seat.Rookie && !s.Abandoned {
			seat.Rookie, seat.Player.Rookie = false, false
			r.tell(i, Graduated, i)
		}
	}
	r.keepResult(scored)
	if !r.panicked {
		r.keepPieces(true)
	}
}

// endEarly ends any game that is under way, as the room is about to close.
func (r *Room) endEarly() {
	if r.state.Phase != Playing || r.closing {
		return
	}
	r.closing = true
	if !r.panicked {
		r.conclude()
	}
	if r.state.Phase == Playing {
		r.finishUnscored()
	}
	r.closing = false
}

func (r *Room) finishUnscored() {
	defer r.contain()
	r.finish(r.state.Now, false)
}

// conclude finishes the room if its game has scores, or can be brought to them.
func (r *Room) conclude() {
	defer r.contain()
	s := &r.state
	s.Abandoned = r.err != nil
	r.noticeEnd(s.Now) // the last player to leave may have ended the game
	game, ok := ability[Concluder](r)
	if !ok || s.Phase != Playing {
		return
	}
	for i := range s.Seats {
		if s.Seats[i].belongs() {
			r.game.SetPresence(i, Dropped)
		}
	}
	var unseen []Event
	var err error
	for spent := time.Duration(0); s.Phase == Playing && err == nil && spent < concludingTime; spent += concludingStep {
		decided := game.Conclude()
		unseen, err = r.game.Advance(concludingStep, unseen[:0])
		s.Abandoned = s.Abandoned || !decided || err != nil
		r.keepPieces(false)
		r.noticeEnd(s.Now)
	}
}

func (r *Room) fail(err error) {
	r.err = cmp.Or(r.err, fmt.Errorf("lobby: mode %q: %w", r.mode.Name, err))
	r.Close()
}

// Close ends the room at once. A game that is under way gives its [Result]. The next Advance gives the last events.
func (r *Room) Close() {
	r.endEarly()
	if r.state.Phase != Playing { // or else this is a panic in endEarly, whose caller closes the room
		r.shut()
	}
}

func (r *Room) shut() {
	if r.state.Phase == Closed {
		return
	}
	r.unbookAll()
	r.enter(Closed, RoomClosed)
}
