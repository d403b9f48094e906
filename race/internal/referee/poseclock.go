package referee

import (
	"time"

	"github.com/racekit-go/racekit/scoring"
)

// This file judges the clock by which an engine times its poses.

const (
	// clockLead is how far ahead of the race's it may be.
	clockLead = 500 * time.Millisecond
	// A clock is behind by the least lateness of its poses in a clockWindow. A stall in
	// the network makes poses late too, but the last of those that it held back is not.
	clockWindow = 5 * time.Second
	// It may be behind by clockLag. It is serious if it stays over seriousLag behind, and is not catching up.
	clockLag, seriousLag = time.Second, 3 * time.Second
)

// clockAccount is what is known of a car's clock. Its times are the race's own.
type clockAccount struct {
	Ahead     time.Duration // when it was last flagged for being so, or zero
	WindowEnd time.Duration
	Behind    time.Duration // in this window so far
	WasBehind time.Duration // in the one before
}

// Early reports whether a pose is timed too far ahead to be taken.
func Early(at, now time.Duration) bool { return at > now+clockLead }

// Warned reports whether a car has just been flagged for an early pose, so that another changes nothing.
func (r *Run) Warned(now time.Duration) bool {
	return r.Clock.Ahead > 0 && now < r.Clock.Ahead+clockWindow
}

// JudgeClock takes the time of a pose as it arrives.
func (r *Run) JudgeClock(at, now time.Duration) scoring.Violation {
	c := &r.Clock
	if Early(at, now) {
		again := c.Ahead > 0 && now < c.Ahead+2*clockWindow
		c.Ahead = max(now, 1)
		return scoring.Violation{Offence: scoring.WrongClock, Serious: again, Amount: float32((at - now).Seconds())}
	}
	if now < c.WindowEnd {
		c.Behind = min(c.Behind, now-at)
		return scoring.Violation{}
	}
	behind, was := c.Behind, c.WasBehind
	c.WindowEnd, c.WasBehind = now+clockWindow, behind
	c.Behind = now - at
	serious := min(behind, was) > seriousLag && behind > was-clockLag
	if serious || behind > clockLag && was <= clockLag {
		return scoring.Violation{Offence: scoring.WrongClock, Serious: serious, Amount: float32(-behind.Seconds())}
	}
	return scoring.Violation{}
}
