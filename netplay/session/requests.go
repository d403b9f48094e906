package session

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/racekit-go/racekit/drag"
	"github.com/racekit-go/racekit/internal/check"
	"github.com/racekit-go/racekit/internal/wireform"
	"github.com/racekit-go/racekit/lobby"
	"github.com/racekit-go/racekit/lobby/dragmatch"
	"github.com/racekit-go/racekit/lobby/raceset"
	"github.com/racekit-go/racekit/netplay/wire"
	"github.com/racekit-go/racekit/race"
	"github.com/racekit-go/racekit/sim"
)

// Handle carries out a client's request, and returns any refusal for the caller to send.
//
// It leaves to the caller what concerns more than one room: a hello, a join, the leaderboard,
// the directory, and playing again from any but a private room. For those, call [Session.Heard].
func (s *Session) Handle(c *Client, r *wire.Request) error {
	if c.session != s {
		return lobby.ErrStale
	}
	defer s.contain()
	s.Heard(c)
	if c.session != s {
		return nil
	}
	if r.Command != nil && r.Command.Kind == wire.CommandTrack { // whose store's failure is not for a player to read
		return s.room.Do(c.ticket, lobby.Track{ID: r.Command.Track})
	}
	if r.Command != nil && r.Command.Kind == wire.CommandLoadout { // which is refused as invalid, or else has failed
		return s.room.SetLoadout(c.ticket, lobby.Loadout(r.Command.Loadout))
	}
	return s.refusal(s.dispatch(c, r))
}

// Direct gives the game a request from your own server, as from [lobby.NoSeat]. It takes
// a custom command, a rule's command, or a command that sets options or the track.
func (s *Session) Direct(r *wire.Request) (err error) {
	defer func() { err = cmp.Or(err, s.Err()) }()
	defer s.contain()
	if err := check.Range("the size of the command", len(r.Custom), 0, wire.MaxRequestBytes); err != nil {
		return check.First("session", err)
	}
	command, err := s.decode(r)
	if err == nil {
		err = s.room.Direct(command)
	}
	return s.refusal(err)
}

// refusal lets a player see a game's own reason for refusing, but not the text of a plug-in's failure.
func (s *Session) refusal(err error) error {
	if err != nil && s.Err() == nil && !errors.Is(err, race.ErrRule) && errors.Is(wire.ErrorOf(err), wire.ErrInternal) {
		// The room is sound, so this is the game's own reason.
		return fmt.Errorf("%w: %w", &wire.Error{Code: wire.ErrRefused.Code, Text: err.Error()}, err)
	}
	return err
}

// Heard says that a client is still there. One that had been dropped for its silence gets its car back.
func (s *Session) Heard(c *Client) {
	c.heard, c.unheard = s.tick, 0
	if c.session != s || !c.quiet {
		return
	}
	ticket, err := s.lobby.Reconnect(c.ticket.Token)
	if err != nil {
		s.remove(c, err)
		return
	}
	c.ticket, c.quiet, c.inputs.again = ticket, false, true
}

func (s *Session) dispatch(c *Client, r *wire.Request) error {
	switch {
	case r.Ping != nil:
		c.Send(r.Pong())
	case r.Drive != nil && s.races != nil:
		return s.queueInputs(c, r.Drive)
	case r.Report != nil && s.races != nil:
		return s.report(c, r.Report)
	case r.Poses != nil && s.races != nil:
		return s.takePoses(c, r.Poses)
	case r.Follow != nil && s.races != nil:
		s.follow(c, r.Follow)
	case r.Press != nil:
		return unlessLate(s.room.Do(c.ticket, dragmatch.Press{Staging: r.Press.Staging, Press: r.Press.Drag()}))
	case r.Say != "":
		return s.room.Say(c.ticket, r.Say)
	case r.Command != nil && r.Command.Kind != wire.CommandOptions:
		return s.command(c, r.Command)
	case r.Command != nil || r.Custom != nil || r.Rule != nil:
		command, err := s.decode(r)
		if err != nil {
			return err
		}
		return s.room.Do(c.ticket, command)
	}
	return nil
}

// unlessLate forgives what was on its way when the game moved on.
func unlessLate(err error) error {
	if errors.Is(err, sim.ErrPhase) || errors.Is(err, drag.ErrRepeated) {
		return nil
	}
	return err
}

func (s *Session) command(c *Client, command *wire.Command) error {
	room, t := s.room, c.ticket
	switch command.Kind {
	case wire.CommandStart:
		return room.Start(t)
	case wire.CommandLeave:
		defer s.Detach(c)
		if c.watching != nil {
			return nil
		}
		return room.Leave(t)
	case wire.CommandAgain:
		room.View(&s.view)
		if s.view.Kind == lobby.Private {
			_, err := s.lobby.PlayAgain(t)
			return err
		}
	case wire.CommandSlot:
		if command.On {
			return room.SetSlot(t, command.Slot, lobby.Bot)
		}
		return room.SetSlot(t, command.Slot, lobby.Open)
	case wire.CommandList:
		return room.SetListed(t, command.On)
	case wire.CommandRespawn:
		return room.Do(t, raceset.Respawn{})
	case wire.CommandBack:
		return unlessLate(room.Do(t, raceset.Back{}))
	case wire.CommandReady:
		return unlessLate(room.Do(t, raceset.Ready{}))
	}
	return check.Invalid("there is no command %.32q here", command.Kind)
}

func (s *Session) report(c *Client, r *wireform.Report) error {
	if r.Course != s.races.course {
		return nil
	}
	return unlessLate(s.room.Do(c.ticket, raceset.Report(r.Race())))
}

// decode returns the game's command that a request stands for.
func (s *Session) decode(r *wire.Request) (lobby.Command, error) {
	game, custom := abilityOf[CustomGame](s.room.Game())
	switch {
	case r.Rule != nil:
		return raceset.RuleCommand(*r.Rule), nil
	case r.Command != nil && r.Command.Kind == wire.CommandOptions:
		return raceset.Options{Laps: r.Command.Laps, Pace: float64(r.Command.Pace) / 100}, nil
	case r.Command != nil && r.Command.Kind == wire.CommandTrack:
		return lobby.Track{ID: r.Command.Track}, nil
	case r.Custom == nil:
		return nil, check.Invalid("that request is no command of a game")
	case !custom:
		return nil, check.Invalid("this game has no custom commands")
	}
	return game.Decode(r.Custom)
}
