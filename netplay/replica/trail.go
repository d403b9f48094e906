package replica

import (
	"slices"

	"github.com/racekit-go/racekit/race"
	"github.com/racekit-go/racekit/sim"
)

const (
	keptPoses, keptLags = 16, 9
	// lagSlew is the share by which a car may be drawn fast or slow, while its lag is adjusted.
	lagSlew = 0.05
	// coastTicks is how far a car is carried on past its last pose.
	coastTicks = 15
)

// sample is a car's pose at a tick, with what its engine sent beside it.
type sample struct {
	tick    sim.Tick
	pose    sim.Pose
	payload race.Payload
}

// trail is the latest poses of a car that is simulated elsewhere. They are as late
// as that player's connection, so each car is drawn with a lag of its own.
type trail struct {
	samples []sample  // the oldest first
	lags    []float64 // ticks by which each of the latest messages had it behind the clock
	lag     float64   // ticks
}

// add takes a car's pose from a message that has come at a time on the race's clock, in ticks.
func (t *trail) add(s sample, clock float64) {
	lag := clock - float64(s.tick)
	if len(t.lags) == 0 {
		t.lag = lag
	}
	t.lags = appendRecent(t.lags, lag, keptLags)
	if len(t.samples) == 0 || s.tick > t.last().tick {
		t.samples = appendRecent(t.samples, s, keptPoses)
	}
}

// appendRecent appends a value, and keeps no more than the latest few.
func appendRecent[T any](recent []T, value T, kept int) []T {
	return append(slices.Delete(recent, 0, max(len(recent)+1-kept, 0)), value)
}

// adjust moves the lag towards its usual value, as some ticks pass.
func (t *trail) adjust(passed float64) {
	var room [keptLags]float64
	if lags := append(room[:0], t.lags...); len(lags) > 0 {
		slices.Sort(lags)
		usual := lags[len(lags)/2]
		t.lag += sim.Clamp(usual-t.lag, -lagSlew*passed, lagSlew*passed)
		if t.lag > usual+coastTicks { // as after a stall, which would take too long to make up
			t.lag = usual
		}
	}
}

// last returns the newest pose, which there must be.
func (t *trail) last() sample { return t.samples[len(t.samples)-1] }

// at returns the car as it was at a tick, or between two. The trail must have a pose.
func (t *trail) at(tick float64) sample {
	after := slices.IndexFunc(t.samples, func(s sample) bool { return float64(s.tick) > tick })
	switch after {
	case 0:
		return t.samples[0]
	case -1:
		last := t.last()
		last.pose.Pos = last.pose.Pos.AddScaled(last.pose.Vel, min(tick-float64(last.tick), coastTicks)*sim.Dt)
		return last
	}
	from, to := t.samples[after-1], &t.samples[after]
	ticks := float64(to.tick - from.tick)
	from.pose = curve(from.pose, to.pose, ticks*sim.Dt, (tick-float64(from.tick))/ticks)
	return from
}

// curve returns the pose a share s of the way between two that are some seconds apart. Its position is on
// the cubic Hermite curve, which has the velocity of each, so that a bend or a jump shows no corners.
func curve(from, to sim.Pose, seconds, s float64) sim.Pose {
	pose := from.Lerp(to, s)
	pose.Pos = from.Pos.Lerp(to.Pos, s*s*(3-2*s)).
		AddScaled(from.Vel, seconds*s*(1-s)*(1-s)).
		AddScaled(to.Vel, seconds*s*s*(s-1))
	return pose
}
