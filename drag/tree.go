package drag

import (
	"time"

	"github.com/racekit-go/racekit/internal/check"
	"github.com/racekit-go/racekit/sim"
)

// latestGreen is from staging.
const latestGreen = time.Minute

// Tree decides when the lights come on. It has no state.
type Tree interface {
	// Lights returns those of one staging. Stagings count from 1, and a run that is
	// rerun has a new one. A match puts the times in order, within a minute of staging.
	Lights(seed uint64, staging int) Lights
}

// Lights is the moments at which a tree's lamps come on. The zero value is a tree not yet lit.
type Lights struct {
	Ambers [3]time.Duration
	Green  time.Duration
}

// orderly returns the nearest lights that a run can be started by.
func (l Lights) orderly() Lights {
	latest := time.Millisecond
	for _, lamp := range []*time.Duration{&l.Ambers[0], &l.Ambers[1], &l.Ambers[2], &l.Green} {
		latest = min(max(lamp.Truncate(time.Millisecond), latest), latestGreen)
		*lamp = latest
	}
	return l
}

// FullTree is a [Tree] that waits, and then lights three ambers and the green in turn.
type FullTree struct {
	Staging          time.Duration
	MinWait, MaxWait time.Duration // a further wait, drawn from the seed
	Interval         time.Duration // between lamps
}

// defaultFullTree waits 2.6 to 3.4 s, and lights a lamp every half second.
func defaultFullTree() FullTree {
	return FullTree{Staging: 2 * time.Second, MinWait: 600 * time.Millisecond, MaxWait: 1400 * time.Millisecond, Interval: 500 * time.Millisecond}
}

// Validate reports the first setting that is out of range.
func (t FullTree) Validate() error {
	return check.First("drag: FullTree",
		millis("Staging", t.Staging, time.Millisecond, 20*time.Second),
		millis("MinWait", t.MinWait, 0, 20*time.Second),
		millis("MaxWait", t.MaxWait, t.MinWait, 20*time.Second),
		millis("Interval", t.Interval, 0, 5*time.Second),
	)
}

// Lights implements [Tree].
func (t FullTree) Lights(seed uint64, staging int) Lights {
	random := sim.NewRand(seed, "drag tree", staging)
	first := t.Staging + between(&random, t.MinWait, t.MaxWait)
	return Lights{Ambers: [3]time.Duration{first, first + t.Interval, first + 2*t.Interval}, Green: first + 3*t.Interval}
}

// between draws whole milliseconds, either end included.
func between(random *sim.Rand, lo, hi time.Duration) time.Duration {
	return lo + time.Duration(random.IntN(int((hi-lo).Milliseconds())+1))*time.Millisecond
}
