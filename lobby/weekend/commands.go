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
	// Next is an admin's. It does whichever of [End], [Restart] and [Confirm] moves the weekend on, and under
	// a red flag that is Restart. Within half a second of any of those it is taken for a repeat, and does nothing.
	Next Command = "next"
	// RedFlag is an admin's. It stops a race, to be restarted from the leader's last crossing of the line.
	RedFlag Command = "red flag"
	// Swap asks for the team's car at its next pit stop, or for the next session if that comes first. If the AI is driving, it comes in.
	// An engine's car makes no stops, and is taken at once if its driver is away.
	// From the driver who has the car, it calls the swap off.
	Swap Command = "swap"
)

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
	case !isOwn && (!isRule || ruling.Kind != stewards):
		return w.Heat.Apply(seat, c)
	case seat != lobby.NoSeat && !s.Seats[seat].Admin:
		return fmt.Errorf("weekend: %w", ErrNotAdmin)
	case isOwn:
		return w.control(own)
	}
	return w.instruct(ruling)
}

func (w *Weekend) outOfTurn(c lobby.Command) error {
	return fmt.Errorf("weekend: %T while it is %v: %w", c, w.state.Phase, sim.ErrPhase)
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
	if w.Race().Phase() == race.Countdown || w.visit(number).Held > 0 || w.unattended(number) {
		return w.relieve(number)
	}
	return nil
}

// unattended reports whether a car of the race is an engine's, and waits for a driver who is away.
func (w *Weekend) unattended(number int) bool {
	return w.Authority() == raceset.Engine && w.Simulator(number) == lobby.NoSeat
}

// callIn has the pit crew of each car that a teammate is waiting for make a stop, and calls it off if nobody is any longer.
// An engine's car has no crew, and changes hands where it stands once it is unattended.
func (w *Weekend) callIn() error {
	for number, index := range w.state.Field {
		c := &w.state.Cars[index]
		if w.unattended(number) {
			if err := w.relieve(number); err != nil {
				return err
			}
		}
		wanted, verb := c.Relief != lobby.NoSeat && w.Authority() != raceset.Engine, "call"
		if wanted == c.Called {
			continue
		}
		if !wanted {
			verb = "uncall"
		}
		c.Called = wanted
		if err := w.Race().Command(stewards, race.NoCar, fmt.Sprint(verb, " ", number)); err != nil {
			return err
		}
	}
	return nil
}
