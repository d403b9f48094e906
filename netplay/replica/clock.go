package replica

import (
	"slices"
	"time"

	"github.com/racekit-go/racekit/sim"
)

// clock follows the times in the server's messages, as they would read had each come
// as promptly as the quickest. The server's own is half a round trip ahead of it.
type clock struct {
	offset, last time.Duration
	set          bool
}

func (c *clock) observe(local, remote time.Duration) {
	// A little lateness is jitter, and is followed slowly. More means that the server stood still.
	const jump, patience = 250 * time.Millisecond, 16
	if sample := remote - local; !c.set || sample > c.offset || sample < c.offset-jump {
		c.offset = sample
	} else {
		c.offset += (sample - c.offset) / patience
	}
	c.last, c.set = remote, true
}

// read stops a little past the last message, as the server may have stopped too.
func (c *clock) read(local, overrun time.Duration) time.Duration {
	return min(local+c.offset, c.last+overrun)
}

// roundTrips are the last few.
type roundTrips struct {
	times [8]time.Duration
	count int
}

func (r *roundTrips) add(trip time.Duration) {
	r.times[r.count%len(r.times)] = min(max(trip, 0), time.Second)
	r.count++
}

// spread returns the least, and the usual one of the path that inputs take. Pings go reliably, so one that
// is lost holds up the next few, as it would not hold up a datagram: with those, only the quicker pings count.
func (r *roundTrips) spread(datagrams bool) (least, usual time.Duration) {
	times := r.times
	seen := times[:min(max(r.count, 1), len(times))]
	slices.Sort(seen)
	if datagrams {
		return seen[0], seen[(len(seen)-1)/4]
	}
	return seen[0], seen[len(seen)/2]
}

// steadyClock is a race's clock for an engine to simulate by, in ticks. It follows the server's present, but never goes back.
type steadyClock struct {
	ticks   float64
	now     time.Duration // when it read that
	started bool
	waiting bool // for a server that has stood still
}

// follow brings the clock up to now, and returns the ticks that have passed on the client's own.
func (c *steadyClock) follow(now time.Duration, present float64) (passed float64) {
	const steadySlew = 0.02
	passed = ticksIn(now - c.now)
	off := present - (c.ticks + passed)
	c.waiting = c.started && off < -looseTicks
	switch {
	case !c.started:
		c.ticks, passed = present, 0
	case off > looseTicks:
		c.ticks = present
	case !c.waiting:
		c.ticks += passed + sim.Clamp(off, -steadySlew*passed, steadySlew*passed)
	}
	c.now, c.started = now, true
	return passed
}
