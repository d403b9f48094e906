package race

import (
	"errors"
	"fmt"
	"math"

	"github.com/racekit-go/racekit/internal/codec"
	"github.com/racekit-go/racekit/physics"
	"github.com/racekit-go/racekit/race/internal/inputlog"
	"github.com/racekit-go/racekit/sim"
)

// player runs a race from its log. A [Playback] and a [Mirror] each have one.
type player struct {
	race *Race
	// hash gives what the log's checks are compared with.
	hash func(*Race) uint16
	// enter has a car come late. It is nil where none can.
	enter func(car int) error

	// These are for the call that is under way.
	events                  []Event
	stepsLeft, commandsLeft int
}

var (
	errTooLong    = errors.New("there are too many steps or commands before a check")
	errCheckFails = errors.New("the hash differs")
)

// loggedDriver drives a car as its log says.
type loggedDriver struct{}

func (loggedDriver) Drive(c Cockpit) physics.Input         { return c.race.logged[c.car.Number] }
func (loggedDriver) AppendBinary(b []byte) ([]byte, error) { return b, nil }
func (loggedDriver) UnmarshalBinary([]byte) error          { return nil }

// buildPlayed returns a new race of a setup, for a log to drive, given which of its cars have a driver.
func buildPlayed(construct constructor, setup Setup, garage Garage, rulebook Rulebook, drivers []bool) (*Race, error) {
	parts, err := setup.Parts(garage, rulebook)
	if err != nil {
		return nil, err
	}
	for car := range parts.Entries {
		if drivers[car] {
			parts.Entries[car].Driver = loggedDriver{}
		}
	}
	return parts.build(setup.Config, construct)
}

// restorePlayed gives a race that a log drives a state that [Race.takePublic] took.
func restorePlayed(r *Race, saved *snapshot) error {
	if len(saved.Cars) != len(r.cars) || len(saved.Rules) != len(r.rules) {
		return mismatch("the state is of another race")
	}
	for _, c := range r.cars {
		c.entry.Driver = loggedDriver{}
	}
	if err := saved.restoreTo(r); err != nil {
		return err
	}
	for i, c := range r.cars {
		if !saved.Cars[i].HasDriver && c.Control != Computer {
			c.entry.Driver = nil
		}
	}
	return nil
}

// playToCheck plays a log up to its next check, which must come within so many steps and commands. It appends what happened to events.
func (p *player) playToCheck(log *inputlog.Reader, steps, commands int, events []Event) ([]Event, error) {
	p.events = events
	p.stepsLeft, p.commandsLeft = steps, commands
	err := log.PlayToCheck(p)
	events, p.events = p.events, nil
	return events, err
}

// playCommands plays the commands that come before the log's next step.
func (p *player) playCommands(log *inputlog.Reader) error {
	p.commandsLeft = math.MaxInt
	return log.PlayCommands(p)
}

func (p *player) Inputs() []physics.Input { return p.race.logged }

func (p *player) Step() error {
	if p.stepsLeft == 0 {
		return errTooLong
	}
	p.stepsLeft--
	for _, c := range p.race.cars {
		c.takeLogged(p.race.logged[c.Number])
	}
	p.events = p.race.Step(p.events)
	return p.race.err
}

// takeLogged has a person's car take its input from the log, as a driver's does.
func (c *car) takeLogged(in physics.Input) {
	if in.Validate() == nil { // only a Driver can have given any other
		c.Input = in
	}
}

func (p *player) Command(data []byte) error {
	if p.commandsLeft == 0 {
		return errTooLong
	}
	p.commandsLeft--
	var c command
	var err error
	car, isPose := inputlog.PoseCar(data)
	if !isPose {
		err = codec.Decode(data, &c)
	}
	switch {
	case err != nil:
		return err
	case isPose && p.race.judge == nil:
		err = errors.New("a mirror takes no poses")
	case isPose:
		err = p.race.judge.playPose(car, data)
	case c.Kind == enterCommand && p.enter != nil:
		err = p.enter(c.Car)
	default:
		err = c.giveTo(p.race)
	}
	if err != nil { // whose kind would mislead
		return fmt.Errorf("%w: a command after tick %d is refused: %s", sim.ErrDiverged, p.race.state.Tick, err.Error())
	}
	return nil
}

func (p *player) Check(hash uint16) error {
	if hash != p.hash(p.race) {
		return errCheckFails
	}
	return nil
}
