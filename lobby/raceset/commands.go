package raceset

import (
	"fmt"

	"github.com/racekit-go/racekit/internal/check"
	"github.com/racekit-go/racekit/lobby"
	"github.com/racekit-go/racekit/physics"
	"github.com/racekit-go/racekit/race"
	"github.com/racekit-go/racekit/sim"
)

// Limits on a host's [Options].
const (
	maxHostedLaps = 10
	minPace       = 0.5
)

// The commands.
type (
	// Drive sets the controls of a car that the server simulates. They hold until the next.
	Drive physics.Input
	// Report moves a car that its owner or an engine simulates. See [race.Race.Report].
	Report race.Report
	// Respawn asks to be put back on the road.
	Respawn struct{}
	// Back says that the player's advertisement is over. It counts during the banner too.
	Back struct{}
	// Ready asks for the next race. It counts only during the standings.
	Ready struct{}
	// RuleCommand is for one of the race's rules. See [race.Race.Command]. A player may send 20 at once, and then ten a second.
	RuleCommand struct{ Kind, Data string }
	// Options are chosen before a set starts: by the host of a hosted race, or by your server in any room.
	Options struct {
		Laps int     // a host may choose up to 10
		Pace float64 // of the AI, from 0.5 to 1
	}
)

// HostOnly implements [lobby.Command].
func (Drive) HostOnly() bool { return false }

// HostOnly implements [lobby.Command].
func (Report) HostOnly() bool { return false }

// HostOnly implements [lobby.Command].
func (Respawn) HostOnly() bool { return false }

// HostOnly implements [lobby.Command].
func (Back) HostOnly() bool { return false }

// HostOnly implements [lobby.Command].
func (Ready) HostOnly() bool { return false }

// HostOnly implements [lobby.Command].
func (Options) HostOnly() bool { return true }

// HostOnly implements [lobby.Command].
func (RuleCommand) HostOnly() bool { return false }

// Apply implements [lobby.Game].
func (s *Set) Apply(seat int, c lobby.Command) error {
	phase, seated := s.state.Phase, seat >= 0 && seat < len(s.drivers())
	switch command := c.(type) {
	case Options:
		return s.choose(command, seat)
	case Back:
		if seated && (phase == Banner || phase == Break) {
			return s.report(seat, &s.drivers()[seat].Back)
		}
	case Ready:
		if seated && phase == Standings {
			return s.report(seat, &s.drivers()[seat].Ready)
		}
	default:
		if s.running() {
			return s.Heat.Apply(seat, c)
		}
	}
	return s.outOfTurn(c)
}

func (s *Set) outOfTurn(c lobby.Command) error {
	return fmt.Errorf("raceset: %T while the set is at %v: %w", c, s.state.Phase, sim.ErrPhase)
}

func (s *Set) report(seat int, flag *bool) error {
	if !*flag {
		*flag = true
		s.tell(lobby.Event{Kind: Reported, To: lobby.Everyone, Seat: seat})
	}
	return nil
}

func (s *Set) choose(o Options, seat int) error {
	if s.running() {
		return s.outOfTurn(o)
	}
	mostLaps := maxHostedLaps
	if seat == lobby.NoSeat {
		mostLaps = race.MaxLaps
	}
	if err := check.First("raceset: Options",
		check.That(s.config.Hosted || seat == lobby.NoSeat, "this mode has none"),
		check.Range("Laps", o.Laps, 1, mostLaps),
		check.Range("Pace", o.Pace, minPace, 1),
	); err != nil {
		return err
	}
	s.state.Options, s.state.Chosen = o, true
	return nil
}
