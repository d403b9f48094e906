package drag

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/racekit-go/racekit/internal/check"
	"github.com/racekit-go/racekit/sim"
)

// Reasons for refusing a press.
var (
	// ErrRepeated is a press that has been made already.
	ErrRepeated = errors.New("the press is a repeat")
	// ErrCovered is a press for a car that a bot has.
	ErrCovered = errors.New("a bot has the car")
)

// Press places a person's press, made during the staging that the view showed, and
// returns how much later than its stated moment it had to go.
//
// It goes no further back than FreeLag, nor into the time that a bot had the car:
// what the bot did stands. A press from the future goes at the present.
func (m *Match) Press(lane, staging int, p Press) (lost time.Duration, err error) {
	s := &m.state
	seat, err := m.player(lane)
	if err != nil {
		return 0, err
	}
	p.At = p.At.Truncate(time.Millisecond)
	switch {
	case s.Phase != Running || staging != s.Staging:
		return 0, fmt.Errorf("drag: a press for a run that is not on: %w", sim.ErrPhase)
	case seat.Away:
		return 0, fmt.Errorf("drag: %w", ErrCovered)
	case slices.Contains(seat.Sent, p):
		return 0, fmt.Errorf("drag: %w", ErrRepeated)
	}
	if err := p.validate(); err != nil {
		return 0, err
	}
	placed := p
	placed.At = max(min(p.At, s.Now), s.Now-m.config.FreeLag, seat.CoverEnded)
	if err := m.lanes[lane].Press(placed); err != nil {
		return 0, err
	}
	seat.Sent = append(seat.Sent, p)
	return max(placed.At-p.At, 0), nil
}

// SetAway says whether a person has dropped. Their bot takes the car at its next glance.
func (m *Match) SetAway(lane int, away bool) error {
	seat, err := m.player(lane)
	if err != nil || seat.Away == away {
		return err
	}
	seat.Away = away
	if away {
		seat.Attended = seat.Attended && m.state.Now > 0
		m.announce(Covered, lane)
		return nil
	}
	m.announce(Returned, lane)
	seat.MissedRuns = 0
	switch s := &m.state; s.Phase {
	case Running: // the bot has made its presses up to its next glance
		seat.Attended, seat.CoverEnded = true, s.Now+(glance-s.Now%glance)%glance
	case Held:
		m.stage()
	}
	return nil
}

// Resign takes a person out of the match for good. If one car remains it wins, and
// otherwise a run that is on is rerun. Points already scored are kept.
func (m *Match) Resign(lane int) error {
	seat, err := m.player(lane)
	if err != nil {
		return err
	}
	seat.Out = true
	m.announce(Resigned, lane)
	if m.remaining() < MinLanes {
		m.end(Won)
	} else if m.state.Phase != Paused {
		m.stage()
	}
	return nil
}

// SetHeld says whether the match has lost its host. Holding it voids a run that is on,
// and releasing it stages that run again. Points already scored are kept.
func (m *Match) SetHeld(held bool) error {
	s := &m.state
	if s.Phase == Over {
		return fmt.Errorf("drag: the match is over: %w", sim.ErrPhase)
	}
	if s.NoHost != held {
		s.NoHost = held
		m.stage()
	}
	return nil
}

// player returns the seat of a person who is still in the match.
func (m *Match) player(lane int) (*seat, error) {
	s := &m.state
	switch {
	case lane < 0 || lane >= len(s.Seats):
		return nil, check.First("drag", check.Range("the lane", lane, 0, len(s.Seats)-1))
	case !s.Seats[lane].Human:
		return nil, fmt.Errorf("drag: %w", ErrCovered)
	case s.Phase == Over || s.Seats[lane].Out:
		return nil, fmt.Errorf("drag: the match is over for lane %d: %w", lane, sim.ErrPhase)
	}
	return &s.Seats[lane], nil
}
