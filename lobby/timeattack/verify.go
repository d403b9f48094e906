package timeattack

import (
	"errors"
	"fmt"
	"time"

	"github.com/racekit-go/racekit/internal/check"
	"github.com/racekit-go/racekit/internal/ration"
	"github.com/racekit-go/racekit/race"
	"github.com/racekit-go/racekit/scoring"
	"github.com/racekit-go/racekit/sim"
)

// ErrUnfinished is a run that did not reach the finish, or was disqualified.
var ErrUnfinished = errors.New("the run has no time, as it did not finish or was disqualified")

// Run is a finished run, as it went when it was simulated here.
type Run struct {
	Time   time.Duration   // with any penalties
	Splits []time.Duration // on a circuit, those of the last lap
	// Replay is that simulation's own recording. It has nothing of the sender's but inputs and commands.
	// Keep it from other players, and give them a [Ghost].
	Replay []byte

	path path // nil if there is nothing in it to copy
}

// Verify simulates a replay from somebody whom you do not trust. It must be within the config's limits, of this
// course, driven by its inputs alone, and finished. Otherwise the error names the cause, and matches [ErrUnfinished],
// [sim.ErrInvalid], [sim.ErrCorrupt], [sim.ErrVersion], [sim.ErrMismatch] or [sim.ErrDiverged].
//
// An engine's run cannot be simulated. Its poses are judged again instead, and one with a serious violation is [ErrUnfinished].
//
// It takes milliseconds, so call it away from the tick.
func (c *Course) Verify(data []byte) (Run, error) {
	replay, err := c.read(data)
	if err != nil {
		return Run{}, err
	}
	return c.verify(replay)
}

func (c *Course) read(data []byte) (*race.Replay, error) {
	if err := c.checkSize(data); err != nil {
		return nil, err
	}
	replay := new(race.Replay)
	return replay, replay.UnmarshalAs(c.setup, data)
}

func (c *Course) checkSize(data []byte) error {
	return check.First("timeattack", check.Range("the replay's size in bytes", len(data), 1, c.maxBytes))
}

func (c *Course) verify(replay *race.Replay) (_ Run, err error) {
	defer check.Contain(&err)
	replay = replay.With(c.rulebook)
	longest := sim.Ticks(c.setup.Config.Countdown) + sim.Ticks(c.setup.Config.TimeLimit) + 1
	if err := check.First("timeattack", check.Range("the run's length in ticks", replay.Ticks(), 0, longest)); err != nil {
		return Run{}, err
	}
	commands, err := replay.Commands()
	if err != nil {
		return Run{}, err
	}
	if c.byEngine() {
		return c.judge(replay, commands)
	}
	if err := checkCommands(commands, replay.Ticks()); err != nil {
		return Run{}, err
	}
	if err := replay.VerifyAs(c.setup, c.garage); err != nil {
		return Run{}, err
	}
	return c.rerun(replay, commands)
}

// checkCommands allows what a room would have. A computer's car is rescued and takes hits in a way that a person's is not.
func checkCommands(commands []race.Command, ticks sim.Tick) error {
	for _, c := range commands {
		switch {
		case c.Method == "SetControl" && c.Control != race.Manual && c.Control != race.Parked:
			return fmt.Errorf("timeattack: %w: the car is put under %v control after tick %d", sim.ErrMismatch, c.Control, c.Tick)
		case c.Method == "SetDriver" || c.Method == "Report":
			return fmt.Errorf("timeattack: %w: the replay calls %s after tick %d", sim.ErrMismatch, c.Method, c.Tick)
		}
	}
	return checkRuleCommands(commands, ticks)
}

// checkRuleCommands holds the commands to rules to a room's rate.
func checkRuleCommands(commands []race.Command, ticks sim.Tick) error {
	forRules := 0
	for _, c := range commands {
		if c.Method == "Command" {
			forRules++
		}
	}
	most := ration.RuleCommandBurst + int(ticks/sim.Ticks(ration.RuleCommandInterval))
	return check.First("timeattack", check.Range("the number of commands to rules", forRules, 0, most))
}

// leastMoves is the fewest moves of the wheel that make a run anybody's own. Whoever
// holds the throttle and lets the walls do the steering drives the same path.
const leastMoves = 8

// rerun gives a verified replay's inputs and commands to a race of the course's own.
func (c *Course) rerun(replay *race.Replay, commands []race.Command) (Run, error) {
	playback, err := replay.Play(c.garage)
	if err != nil {
		return Run{}, err
	}
	own, err := c.NewRace()
	if err != nil {
		return Run{}, err
	}
	var (
		view   race.View
		events []race.Event
		survey surveyor
		steer  int8
		moves  int // of the wheel
	)
	for !playback.Done() {
		for len(commands) > 0 && commands[0].Tick <= own.Tick() {
			if err := applyCommand(own, commands[0]); err != nil {
				return Run{}, err
			}
			commands = commands[1:]
		}
		events, err = playback.Step(events[:0])
		if err != nil {
			return Run{}, err
		}
		playback.View(&view)
		survey.watch(c.Track(), &view)
		in := view.Cars[0].Input
		if in.Steer != steer {
			steer = in.Steer
			moves++
		}
		if err := own.SetInput(0, in); err != nil {
			return Run{}, err
		}
		events = own.Step(events[:0])
	}
	if moves < leastMoves {
		return runOf(own, nil)
	}
	return runOf(own, survey.path)
}

// applyCommand gives a recorded command to a race of one car.
func applyCommand(r *race.Race, c race.Command) error {
	switch c.Method {
	case "Respawn":
		return r.Respawn(0)
	case "SetControl":
		return r.SetControl(0, c.Control)
	case "Command":
		return r.Command(c.Rule, 0, c.Data)
	}
	return nil
}

func runOf(r *race.Race, p path) (Run, error) {
	replay, err := r.Replay()
	if err != nil {
		return Run{}, err
	}
	result := r.Results()[0]
	if !timed(result) {
		return Run{}, fmt.Errorf("timeattack: %w", ErrUnfinished)
	}
	run := Run{Time: result.Time, path: p}
	run.Splits, err = r.Splits(0)
	if err != nil {
		return Run{}, err
	}
	run.Replay, err = replay.AppendBinary(nil)
	return run, err
}

func timed(r scoring.Result) bool { return r.Finished && !r.Disqualified }
