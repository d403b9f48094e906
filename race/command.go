package race

import (
	"errors"

	"github.com/racekit-go/racekit/internal/check"
	"github.com/racekit-go/racekit/internal/codec"
	"github.com/racekit-go/racekit/race/internal/inputlog"
	"github.com/racekit-go/racekit/race/internal/progress"
)

type commandKind uint8

const (
	controlCommand commandKind = iota
	driverCommand
	awaitCommand
	ignoreCommand
	respawnCommand
	retireCommand
	reportCommand
	restartCommand
	ruleCommand
	reconnectCommand
	enterCommand
	endCommand
	fallBackCommand
	amendCommand
)

// method returns the name of the method of [Race] that gives the command.
func (k commandKind) method() string {
	return check.Name(k, "SetControl", "SetDriver", "SetAwaited", "SetAwaited", "Respawn", "Retire", "Report", "Restart", "Command", "Reconnect", "Enter", "End", "FallBackOn", "Amend")
}

// command is a call that changed a race, as a log holds it.
type command struct {
	Kind       commandKind
	Car        int
	Control    Control
	Report     *Report
	Restart    *Restart
	Rule, Data string
	Fallback   []progress.Outcome `since:"3"`
}

func (c *command) append(b []byte) ([]byte, error) {
	b, err := codec.AppendAs(b, c, codec.Form{Short: true, Tight: true})
	if err == nil && len(b) > inputlog.MaxCommandBytes {
		err = check.Invalid("a command has %d bytes", len(b))
	}
	return b, err
}

// giveTo gives the command again, to a race that is played from a log.
func (c *command) giveTo(r *Race) error {
	switch {
	case c.Kind == controlCommand:
		return r.SetControl(c.Car, c.Control)
	case c.Kind == driverCommand:
		return r.SetDriver(c.Car, loggedDriver{})
	case c.Kind == awaitCommand || c.Kind == ignoreCommand:
		return r.SetAwaited(c.Car, c.Kind == awaitCommand)
	case c.Kind == respawnCommand:
		return r.Respawn(c.Car)
	case c.Kind == reconnectCommand:
		return r.Reconnect(c.Car)
	case c.Kind == retireCommand:
		return r.Retire(c.Car)
	case c.Kind == endCommand:
		return r.End()
	case c.Kind == fallBackCommand:
		return r.setFallback(c.Fallback)
	case c.Kind == amendCommand:
		_, err := r.Amend(c.Rule, c.Data, nil)
		return err
	case c.Kind == reportCommand && c.Report != nil && r.judge != nil:
		_ = r.judge.report(c.Car, *c.Report) // a refusal is part of the race
		return nil
	case c.Kind == restartCommand && c.Restart != nil:
		return r.Restart(*c.Restart)
	case c.Kind == ruleCommand:
		return r.Command(c.Rule, c.Car, c.Data)
	default:
		return errors.New("it is of no known kind")
	}
}
