package rules

import (
	"cmp"
	"math"
	"slices"
	"time"

	"github.com/racekit-go/racekit/internal/check"
	"github.com/racekit-go/racekit/race"
	"github.com/racekit-go/racekit/sim"
)

// The names of the events of [Checkpoints].
const (
	Extended  = "extended"    // a car has passed a gate
	OutOfTime = "out of time" // and has been retired
)

const maxGates = 1000

// Gate is a line across the road that gives a car more time, once on each lap.
type Gate struct {
	Distance float64 // m round the lap, from 1 to its length, and at least 1 past the gate before
	Bonus    time.Duration
}

// Checkpoints gives each car a clock that runs down, as in an arcade. Gates add to it, cuts take from it, and
// a car whose time runs out is retired. The clocks stand still under a full-course yellow or a red flag,
// and a restarted race starts them afresh. Its kind is "checkpoints".
type Checkpoints struct {
	Base[checkpointsSettings, checkpointsState]
}

type checkpointsState struct {
	Racing  bool     // it has seen the green
	Runners []runner // by car
}

type checkpointsSettings struct {
	Start time.Duration
	Gates []Gate
}

type runner struct {
	Left      sim.Tick
	Lap, Gate int // the next that it is to pass
}

// NewCheckpoints returns the rule, with the time that each car starts with, and the gates in their order round the lap.
func NewCheckpoints(start time.Duration, gates ...Gate) *Checkpoints {
	c := &Checkpoints{}
	c.Kind, c.Settings = "checkpoints", checkpointsSettings{start, slices.Clone(gates)}
	c.CheckState = c.checkState
	return c
}

// TimeLeft returns how long a car has.
func (c *Checkpoints) TimeLeft(car int) time.Duration {
	if car < 0 || car >= len(c.State.Runners) {
		return 0
	}
	return max(c.State.Runners[car].Left, 0).Duration()
}

// Start implements [race.Rule].
func (c *Checkpoints) Start(t *race.Tower) error {
	err := cmp.Or(
		check.Range("the time to start with", c.Settings.Start, time.Second, race.MaxDuration),
		check.Range("the number of gates", len(c.Settings.Gates), 1, maxGates),
	)
	from := 1.0
	for _, gate := range c.Settings.Gates {
		err = cmp.Or(err, check.Range("a gate's Distance", gate.Distance, from, t.Track().Length()), check.Range("a gate's Bonus", gate.Bonus, 0, time.Hour))
		from = gate.Distance + 1
	}
	c.State = checkpointsState{Runners: slices.Repeat([]runner{{Left: sim.Ticks(c.Settings.Start)}}, len(t.Cars()))}
	return check.First("rules: Checkpoints", err)
}

// Welcome implements [race.Welcomer]. The car has the whole of the time to start with.
func (c *Checkpoints) Welcome(*race.Tower) {
	c.State.Runners = append(c.State.Runners, runner{Left: sim.Ticks(c.Settings.Start)})
}

// checkState refuses the state of other cars, or of a gate that it lacks.
func (c *Checkpoints) checkState(s *checkpointsState) error {
	err := check.That(sameField(s.Runners, c.State.Runners), "it is of other cars")
	for _, r := range s.Runners {
		err = cmp.Or(err, check.Range("a car's next gate", r.Gate, 0, len(c.Settings.Gates)-1), check.Range("a car's lap", r.Lap, 0, math.MaxInt32))
	}
	return err
}

// Before implements [race.Rule].
func (c *Checkpoints) Before(t *race.Tower) {
	if c.State.Racing {
		return
	}
	c.State.Racing = true
	for number, car := range t.Cars() {
		c.State.Runners[number].Lap = lapsAtGreen(car)
	}
}

// After implements [race.Rule].
func (c *Checkpoints) After(t *race.Tower) {
	gates, stopped := c.Settings.Gates, clocksAreStopped(t)
	for i := range t.Events() {
		if e := &t.Events()[i]; e.Kind == race.Cut {
			r := &c.State.Runners[e.Car]
			r.Left -= min(sim.Ticks(e.Cost), max(r.Left, 0))
		}
	}
	for number, car := range t.Cars() {
		if !car.Running() {
			continue
		}
		r := &c.State.Runners[number]
		if !stopped {
			r.Left--
		}
		for car.Distance() >= float64(float64(r.Lap)*t.Track().Length())+gates[r.Gate].Distance {
			r.Left += sim.Ticks(gates[r.Gate].Bonus)
			r.Gate++
			if r.Gate == len(gates) {
				r.Lap, r.Gate = r.Lap+1, 0
			}
			t.Tell(number, Extended, "")
		}
		if r.Left <= 0 {
			car.Retire()
			t.Tell(number, OutOfTime, "")
		}
	}
}
