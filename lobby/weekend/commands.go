package weekend

import (
	"errors"
	"fmt"

	"github.com/racekit-go/racekit/internal/check"
	"github.com/racekit-go/racekit/lobby"
	"github.com/racekit-go/racekit/lobby/raceset"
	"github.com/racekit-go/racekit/race"
	"github.com/racekit-go/racekit/sim"
)

// ErrNotAdmin refuses an admin's command from anybody else.
var ErrNotAdmin = errors.New("only an admin may do that")

// Command is one of a weekend's own. A client sends its text as a custom request.
type Command string

// The commands.
const (
	// Next is an admin's. It ends the session by [race.Race.End], cuts a break short, or restarts a stopped race.
	Next Command = "next"
	// RedFlag is an admin's. It stops a race, to be restarted from the leader's last crossing of the line.
	RedFlag Command = "red flag"
	// Swap asks for the team's car at its next pit stop, or for the next session if that comes first.
	// From the driver who has the car, it calls the swap off.
	Swap Command = "swap"
)

const stewards = "stewards"

// HostOnly implements [lobby.Command].
func (Command) HostOnly() bool { return false }

// Decode reads a client's custom request.
func (*Weekend) Decode(data []byte) (lobby.Command, error) { return Command(data), nil }

// Apply implements [lobby.Game].
func (w *Weekend) Apply(seat int, c lobby.Command) error {
	s := &w.state
	if s.Phase == Waiting || s.Phase == Over {
		return w.outOfTurn(c)
	}
	if err := check.First("weekend", check.Range("the seat", seat, lobby.NoSeat, len(s.Seats)-1)); err != nil {
		return err
	}
	ruling, isRule := c.(raceset.RuleCommand)
	own, isOwn := c.(Command)
	switch {
	case own == Swap:
		return w.swap(seat)
	case isOwn && own != Next && own != RedFlag:
		return check.First("weekend", check.Invalid("%.40q is not one of its commands", own))
	case !isOwn && (!isRule || ruling.Kind != stewards):
		return w.Heat.Apply(seat, c)
	case seat != lobby.NoSeat && !s.Seats[seat].Admin:
		return fmt.Errorf("weekend: %w", ErrNotAdmin)
	case own == Next:
		s.Hurried = true
		return nil
	case own == RedFlag:
		return w.stop()
	}
	return w.instruct(ruling)
}

func (w *Weekend) outOfTurn(c lobby.Command) error {
	return fmt.Errorf("weekend: %T while it is %v: %w", c, w.state.Phase, sim.ErrPhase)
}

// instruct passes an admin's command to the stewards. A red flag is the weekend's to show and take in.
func (w *Weekend) instruct(c raceset.RuleCommand) error {
	isFlag := c.Data == "yellow" || c.Data == "green"
	switch {
	case c.Data == "red":
		return w.stop()
	case w.state.Phase == Break || w.state.Phase == Stopped && isFlag:
		return w.outOfTurn(c)
	}
	return w.Heat.Apply(lobby.NoSeat, c)
}

func (w *Weekend) swap(seat int) error {
	s := &w.state
	if seat == lobby.NoSeat || s.Seats[seat].Car == none {
		return check.First("weekend", check.Invalid("the seat has no car to share"))
	}
	c := &s.Cars[s.Seats[seat].Car]
	c.Relief = seat
	if seat == c.Seat {
		c.Relief = lobby.NoSeat
		return nil
	}
	number := w.Car(c.Seat)
	if s.Phase != OnTrack || number == race.NoCar {
		return nil
	}
	if w.Race().Phase() == race.Countdown || w.pits().Visit(number).Held > 0 {
		return w.relieve(number)
	}
	return nil
}
