package weekend

import (
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/racekit-go/racekit/internal/check"
	"github.com/racekit-go/racekit/sim"
)

// This file has the admin's commands that move a weekend from one phase to the next.

// The first words of the commands that name a session.
const endWord, restartWord, confirmWord = "end", "restart", "confirm"

// repeatTime is how soon after another move a [Next] is taken for a repeat of it.
const repeatTime = 500 * time.Millisecond

// End returns the admin's command that cuts a session short, whether it is on track or stopped by a red flag.
// Sessions are numbered from 1, as in a [View]. The command is refused at any other time, so it is safe to repeat.
func End(session int) Command { return named(endWord, session) }

// Restart returns the admin's command that restarts a session that a red flag has stopped. It is safe to repeat.
func Restart(session int) Command { return named(restartWord, session) }

// Confirm returns the admin's command that makes a session's result final, and so ends the break after it. It is safe to repeat.
func Confirm(session int) Command { return named(confirmWord, session) }

func named(word string, session int) Command { return Command(word + " " + strconv.Itoa(session)) }

// control carries out an admin's [Command].
func (w *Weekend) control(c Command) error {
	s := &w.state
	switch {
	case c == RedFlag:
		return w.stop()
	case c == Next && s.Repeat > 0:
		return nil
	case c == Next:
		w.hurry()
		return nil
	}
	word, text, _ := strings.Cut(string(c), " ")
	session, err := strconv.Atoi(text)
	var inTurn bool
	switch word {
	case endWord:
		inTurn = s.Phase == OnTrack || s.Phase == Stopped
	case restartWord:
		inTurn = s.Phase == Stopped && !s.Ending
	case confirmWord:
		inTurn = s.Phase == Break
	default:
		err = sim.ErrInvalid
	}
	if err != nil {
		return check.First("weekend", check.Invalid("%.40q is not one of its commands: next, red flag, swap, end N, restart N and confirm N", c))
	}
	if !inTurn || session != s.Number+1 {
		return fmt.Errorf("weekend: %.40q while session %d is in the phase %q: %w", c, s.Number+1, s.Phase, sim.ErrPhase)
	}
	s.Ending = word == endWord
	w.hurry()
	return nil
}

// hurry has the weekend move on at its next step.
func (w *Weekend) hurry() { w.state.Hurried, w.state.Repeat = true, repeatTime }
