package ai

import (
	"cmp"
	"math"
	"time"

	"github.com/racekit-go/racekit/internal/check"
	"github.com/racekit-go/racekit/physics"
	"github.com/racekit-go/racekit/race"
)

const (
	// A search for a skill ends within closeEnough of the time asked for, and fails beyond tooFar.
	closeEnough, tooFar = 0.001, 0.01
	mostTrials          = 12
	// An inconsistent driver is timed over more laps: about this many metres, within limits.
	trialLength, mostTrialLaps = 20_000, 24
	trialPace                  = 1.5 // m/s, below which a trial is given up
)

// LapTime returns the driver's mean flying lap, alone on the line's track. On an open road it
// is the time from a standing start. It finds out by driving the vehicle, so give it one that is
// not in a race. That takes about 10 ms for each 5 km, and more for an inconsistent driver.
func (c CircuitConfig) LapTime(line *Line, vehicle physics.Vehicle) (time.Duration, error) {
	driver, err := c.New(line, 0, 0)
	if err != nil {
		return 0, err
	}
	t, config := line.track, race.DefaultConfig()
	config.Countdown, config.Laps = 0, 2
	if c.Consistency < 1 {
		config.Laps += int(min(trialLength/t.Length(), mostTrialLaps))
	}
	seconds := min(float64(float64(config.Laps)*t.Length())/trialPace, race.MaxDuration.Seconds())
	config.TimeLimit = time.Minute + time.Duration(seconds)*time.Second
	r, err := race.New(config, t, []race.Entry{{Name: "trial", Vehicle: vehicle, Driver: driver}})
	if err != nil {
		return 0, err
	}
	var events []race.Event
	for r.Phase() != race.Over {
		events = r.Step(events[:0])
	}
	laps, err := r.LapTimes(0)
	if err := cmp.Or(err, check.First("ai", check.That(r.Results()[0].Finished, "the vehicle cannot get round the line's track"))); err != nil {
		return 0, err
	}
	if !t.Open() {
		laps = laps[1:]
	}
	var total time.Duration
	for _, lap := range laps {
		total += lap
	}
	return total / time.Duration(len(laps)), nil
}

// WithLapTime returns the config with the Skill at which its [CircuitConfig.LapTime] is the one
// given. If no skill comes within 1%, the error matches [sim.ErrInvalid] and says what can be had.
func (c CircuitConfig) WithLapTime(line *Line, vehicle physics.Vehicle, lap time.Duration) (CircuitConfig, error) {
	// Time goes almost evenly with 1/skill, so the search is by false position on that.
	type trial struct{ slowness, seconds float64 }
	try := func(slowness float64) (trial, error) {
		c.Skill = max(1/slowness, leastSkill)
		took, err := c.LapTime(line, vehicle)
		return trial{slowness, took.Seconds()}, err
	}
	want := lap.Seconds()
	quick, err := try(1)
	if err != nil {
		return CircuitConfig{}, err
	}
	best := quick
	slow := trial{1 / leastSkill, float64(quick.seconds / leastSkill)}
	bracketed := false
	miss := func(t trial) float64 { return math.Abs(t.seconds - want) }
	for n := 0; n < mostTrials && want > quick.seconds && miss(best) > closeEnough*want && quick.slowness < 1/leastSkill; n++ {
		share := min((want-quick.seconds)/(slow.seconds-quick.seconds), 1)
		next, err := try(quick.slowness + float64(share*(slow.slowness-quick.slowness)))
		if err != nil {
			return CircuitConfig{}, err
		}
		if miss(next) < miss(best) {
			best = next
		}
		if next.seconds > want {
			slow, bracketed = next, true
			continue
		}
		if !bracketed { // the slow end is a guess, from the last two trials
			slope := max((next.seconds-quick.seconds)/(next.slowness-quick.slowness), 1e-6)
			slow.seconds = next.seconds + float64(slope*(slow.slowness-next.slowness))
		}
		quick = next
	}
	if miss(best) > tooFar*want {
		return CircuitConfig{}, check.First("ai", check.Invalid("no skill gives a lap of %v; the nearest is %.3f s", lap, best.seconds))
	}
	c.Skill = max(1/best.slowness, leastSkill)
	return c, nil
}

// WithPace is [CircuitConfig.WithLapTime] for a share of the best pace on the line, which is
// that of [DefaultCircuitConfig]. At 0.9 a lap takes the best time divided by 0.9.
func (c CircuitConfig) WithPace(line *Line, vehicle physics.Vehicle, share float64) (CircuitConfig, error) {
	if err := check.First("ai", check.Range("the share of the best pace", share, leastSkill, 1)); err != nil {
		return CircuitConfig{}, err
	}
	best, err := DefaultCircuitConfig().LapTime(line, vehicle)
	if err != nil {
		return CircuitConfig{}, err
	}
	return c.WithLapTime(line, vehicle, time.Duration(float64(best)/share))
}
