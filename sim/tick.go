package sim

import "time"

const (
	// TickRate is the number of steps that a race takes each second.
	TickRate = 60
	// Dt is the length of one step, in seconds.
	Dt = 1.0 / TickRate
	// TickTime is the same, rounded up so that advancing by it always takes a step.
	TickTime = time.Second/TickRate + 1
)

// Tick counts steps. Times are derived from the count, so they never drift.
type Tick int64

// Ticks returns the fewest steps that last at least d.
func Ticks(d time.Duration) Tick {
	whole, part := d/time.Second, d%time.Second*TickRate
	ticks := Tick(whole*TickRate + part/time.Second)
	if part%time.Second > 0 {
		ticks++
	}
	return ticks
}

// Duration returns how long t steps last, rounded down to a nanosecond.
func (t Tick) Duration() time.Duration {
	return time.Duration(t/TickRate)*time.Second + time.Duration(t%TickRate)*time.Second/TickRate
}
