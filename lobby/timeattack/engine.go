package timeattack

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/racekit-go/racekit/internal/check"
	"github.com/racekit-go/racekit/lobby/raceset"
	"github.com/racekit-go/racekit/physics"
	"github.com/racekit-go/racekit/race"
	"github.com/racekit-go/racekit/scoring"
	"github.com/racekit-go/racekit/sim"
)

// This file is for runs that a studio's own engine has simulated, which can be judged but not simulated again.

// tryCar returns who simulates the config's car. If that is an engine, or the car is in three dimensions, it builds a course ahead
// of any room, so that a rule or a track that cannot work is refused with the config. Any other failure is left for a room to report.
func (c Config) tryCar() (_ raceset.Authority, unfit error) {
	isProxy, isSolid := true, false
	failed := check.Try(func() {
		vehicle, err := c.NewVehicle()
		isProxy = err == nil && vehicle.Spec().Kind == physics.ProxyKind
		_, isSolid = vehicle.(physics.Solid)
		unfit = err
	})
	if failed == nil && (isProxy || isSolid) {
		_, unfit = c.Course(0)
	}
	if !errors.Is(unfit, sim.ErrInvalid) {
		unfit = nil
	}
	if failed != nil || !isProxy {
		return raceset.Server, unfit
	}
	return raceset.Engine, unfit
}

func (c *Course) byEngine() bool { return c.setup.Models[0].Kind == physics.ProxyKind }

// engineMethods are those of a race that a room's run can call for an engine's car.
var engineMethods = [...]string{"Report", "Respawn", "Command", "SetControl", "Reconnect", "SetAwaited", "Retire"}

// judge plays a replay that is known to be of the course's setup, which has the race's referee judge every pose again.
func (c *Course) judge(replay *race.Replay, commands []race.Command) (Run, error) {
	for _, command := range commands {
		if command.Car == race.NoCar || !slices.Contains(engineMethods[:], command.Method) {
			return Run{}, fmt.Errorf("timeattack: %w: the replay calls %s after tick %d, which a player cannot", sim.ErrMismatch, command.Method, command.Tick)
		}
	}
	playback, err := replay.Play(c.garage)
	if err := cmp.Or(checkRuleCommands(commands, replay.Ticks()), err); err != nil {
		return Run{}, err
	}
	var (
		run    Run
		view   race.View
		events []race.Event
		survey surveyor
	)
	for !playback.Done() {
		events, err = playback.Step(events[:0])
		if err != nil {
			return Run{}, err
		}
		playback.View(&view)
		survey.watch(c.Track(), &view)
		for i := range events {
			if e := &events[i]; e.Kind == race.Split {
				run.Splits = append(run.Splits[:min(e.Split, len(run.Splits))], e.LapTime)
			}
		}
	}
	results := playback.Results()
	if err := checkJudged(results[0]); err != nil {
		return Run{}, err
	}
	if !slices.Equal(results, replay.Results()) {
		return Run{}, fmt.Errorf("timeattack: %w: the replay claims another result than its poses give", sim.ErrDiverged)
	}
	run.Time, run.path = results[0].Time, survey.path
	run.Replay, err = replay.AppendBinary(nil)
	return run, err
}

// checkJudged refuses a result that has a serious violation, and names the first, or one that has no time.
func checkJudged(r scoring.Result) error {
	if i := slices.IndexFunc(r.Violations.Kept[:], func(v scoring.Violation) bool { return v.Serious }); i >= 0 {
		return fmt.Errorf("timeattack: %w: %v", ErrUnfinished, r.Violations.Kept[i])
	}
	if !timed(r) {
		return fmt.Errorf("timeattack: %w", ErrUnfinished)
	}
	return nil
}
