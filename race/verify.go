package race

import (
	"errors"
	"fmt"
	"slices"

	"github.com/racekit-go/racekit/internal/codec"
	"github.com/racekit-go/racekit/physics"
	"github.com/racekit-go/racekit/race/internal/inputlog"
	"github.com/racekit-go/racekit/sim"
)

// ErrUnverifiable is a replay with an owner-simulated car or a proxy, whose motion is its owner's word.
var ErrUnverifiable = errors.New("a race with owner-simulated cars can be replayed but not verified")

// Command is a call that changed a recorded race.
type Command struct {
	Tick   sim.Tick // the steps that had been taken
	Method string   // of [Race], such as "Respawn"
	Car    int      // or [NoCar]

	Control    Control  // of SetControl
	Restart    *Restart // of Restart
	Rule, Data string   // of Command and Amend
}

// Commands returns every call that changed the race, other than SetInput, in order.
// Only a replay from [OpenPieces] can fail to, as it reads every piece.
func (p *Replay) Commands() (commands []Command, err error) {
	for at := (*piece)(nil); !p.endsWith(at); {
		at, err = p.after(at)
		if err != nil {
			return nil, err
		}
		err = at.Data.Recording.scan(func(c Command) error {
			commands = append(commands, c)
			return nil
		})
		if err != nil {
			return nil, err
		}
	}
	return commands, nil
}

// scan gives each of the recording's commands to a function, and runs no race.
func (t *recording) scan(each func(Command) error) error {
	s := &scanner{tick: t.Link.From, inputs: make([]physics.Input, t.Starters), each: each}
	log := t.Log.Reader()
	err := log.PlayCommands(s)
	for err == nil && !log.AtEnd() {
		err = log.PlayToCheck(s)
		if err == nil {
			err = log.PlayCommands(s)
		}
	}
	if errors.Is(err, inputlog.ErrTruncated) || err == nil && s.tick != t.end() {
		return codec.Corrupt(fmt.Errorf("race: the replay's inputs end at tick %d, not %d", s.tick, t.end()))
	}
	return err
}

// scanner is an inputlog.Player that only keeps count.
type scanner struct {
	tick   sim.Tick
	inputs []physics.Input
	each   func(Command) error
}

func (s *scanner) Inputs() []physics.Input { return s.inputs }
func (s *scanner) Check(uint16) error      { return nil }

func (s *scanner) Step() error {
	s.tick++
	return nil
}

func (s *scanner) Command(data []byte) error {
	if car, isPose := inputlog.PoseCar(data); isPose {
		return s.each(Command{Tick: s.tick, Method: reportCommand.method(), Car: car})
	}
	var c command
	if err := codec.Decode(data, &c); err != nil {
		return fmt.Errorf("race: a command after tick %d: %w", s.tick, err)
	}
	if c.Kind == enterCommand && len(s.inputs) < MaxCars {
		s.inputs = append(s.inputs, physics.Input{})
	}
	if c.Kind == restartCommand || c.Kind == endCommand || c.Kind == fallBackCommand || c.Kind == amendCommand {
		c.Car = NoCar
	}
	return s.each(Command{Tick: s.tick, Method: c.Kind.method(), Car: c.Car, Control: c.Control, Restart: c.Restart, Rule: c.Rule, Data: c.Data})
}

// VerifyAs is [Replay.Verify] for a replay from somebody whom you do not trust. The replay must be of
// the race that you expected: the same settings, version, track, rules, vehicles and classes. Names may differ.
// It must have no command for the whole race, such as a Restart, which hands out laps.
// Otherwise the error matches [sim.ErrMismatch], and names the difference.
func (p *Replay) VerifyAs(expected Setup, garage Garage) error {
	if err := expected.Validate(); err != nil {
		return err
	}
	if err := p.data.Setup.differs(&expected); err != nil {
		return err
	}
	return p.verify(garage, func(c Command) error {
		if c.Car == NoCar {
			return mismatch("the replay calls %s after tick %d, which only the race's server may", c.Method, c.Tick)
		}
		return nil
	})
}

// differs reports the first way in which a race is not the one expected.
func (s *Setup) differs(expected *Setup) error {
	switch {
	case s.Config != expected.Config:
		return mismatch("the replay's Config is %+v", s.Config)
	case s.TrackHash != expected.TrackHash:
		return mismatch("the replay is on another track")
	case !slices.Equal(s.Rules, expected.Rules):
		return mismatch("the replay has other rules")
	case len(s.Entrants) != len(expected.Entrants):
		return mismatch("the replay has %d cars, not %d", len(s.Entrants), len(expected.Entrants))
	}
	for car, e := range s.Entrants {
		want := expected.Entrants[car]
		if s.Models[e.Model] != expected.Models[want.Model] || e.Class != want.Class || e.Human != want.Human {
			return mismatch("the replay's car %d has another vehicle, class or kind of driver", car)
		}
	}
	return nil
}

// Verify runs the race again from its inputs. If the cars go otherwise than they did,
// the error names the first tick that differs, and matches [sim.ErrDiverged].
// It shows that the results follow from the inputs and commands, not who gave them, nor that
// the race was the one that you meant: see [Replay.VerifyAs].
func (p *Replay) Verify(garage Garage) error {
	return p.verify(garage, func(Command) error { return nil })
}

// verify plays every piece on from the one before, and never from a keyframe.
func (p *Replay) verify(garage Garage, allow func(Command) error) error {
	playback := p.newPlayback(garage)
	for !p.endsWith(playback.piece) {
		next, err := p.after(playback.piece)
		if err != nil {
			return err
		}
		if err := next.Data.Recording.verifiable(allow); err != nil {
			return err
		}
		if playback.piece != nil {
			playback.turnTo(next)
		} else if err := playback.start(next); err != nil {
			return err
		}
		if err := playback.verifyPiece(); err != nil {
			return err
		}
	}
	return nil
}

// verifiable refuses a recording with a command that is not allowed, or with an owner's car.
func (t *recording) verifiable(allow func(Command) error) error {
	owned := false
	err := t.scan(func(c Command) error {
		owned = owned || c.Control == Remote || c.Method == reportCommand.method()
		return allow(c)
	})
	if err == nil && owned {
		return fmt.Errorf("race: %w", ErrUnverifiable)
	}
	return err
}

// verifyPiece plays to the end of the piece, and checks what that claims.
func (p *Playback) verifyPiece() error {
	var events []Event
	err := p.applyCommands()
	for err == nil && !p.played() {
		events, err = p.step(events[:0])
		if err == nil {
			err = p.applyCommands()
		}
	}
	if err != nil {
		return err
	}
	// A replay says nothing of the fields that results have gained since its version.
	r, claim := p.player.race, &p.piece.Data
	known := r.config.Version
	if len(r.cars) == len(claim.Setup.Entrants) && r.Hash() == claim.Hash && slices.Equal(codec.As(r.Results(), known), codec.As(claim.Results, known)) {
		return p.checkEnd()
	}
	if p.replay.shelf != nil {
		return inPiece(claim.Recording.Link.Number, fmt.Errorf("%w: at tick %d, its last, the hash or the results differ", sim.ErrDiverged, r.state.Tick))
	}
	return fmt.Errorf("race: %w: at tick %d, the last, the hash or the results differ", sim.ErrDiverged, r.state.Tick)
}

// checkEnd makes sure that seeking from a piece's keyframe shows the race that playing up to it has given.
func (p *Playback) checkEnd() error {
	if p.replay.shelf == nil {
		return nil
	}
	number := p.piece.Data.Recording.Link.Number
	twin := p.replay.newPlayback(p.garage)
	if err := twin.restore(p.piece.End, p.player.race.state.Tick); err != nil {
		return inPiece(number, err)
	}
	if twin.player.race.Hash() != p.player.race.Hash() || !slices.Equal(twin.player.race.Results(), p.player.race.Results()) {
		return inPiece(number, fmt.Errorf("%w: the state that it ends with is not what its inputs give", sim.ErrDiverged))
	}
	return nil
}
