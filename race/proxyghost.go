package race

import (
	"time"

	"github.com/racekit-go/racekit/sim"
)

// This file makes a proxy's ghost. Its reports came late and in bunches, so the ghost goes by their own times.

// sighting is a pose at a time since the race's first tick.
type sighting struct {
	at   time.Duration
	pose sim.Pose
}

// followProxy plays a playback to its end, and keeps the path of one of its proxies.
func (g *Ghost) followProxy(playback *Playback, c *car) (err error) {
	r := playback.player.race
	start := c.proxy.Run.At.Time
	seen := []sighting{{c.proxy.Shown.At(), c.proxy.Shown.Pose()}}
	r.proxies.witness = func(moved *car) {
		if shown := &c.proxy.Shown; moved == c && shown.At() > seen[len(seen)-1].at {
			seen = append(seen, sighting{shown.At(), shown.Pose()})
		}
	}
	var events []Event
	for !playback.Done() {
		events, err = playback.Step(events[:0])
		if err != nil {
			return err
		}
		reached := r.raceTime(c.proxy.Run.At.Time)
		if c.Crossed {
			reached = c.CountedAt
		}
		g.trace.add(c.Distance(), c.Elapsed(reached))
	}
	g.from = max(g.from, r.state.Base)
	for tick := range max(r.state.Tick-sim.Ticks(start), 0) + 1 {
		at := start + tick.Duration()
		for len(seen) > 1 && seen[1].at <= at {
			seen = seen[1:]
		}
		g.poses = append(g.poses, seen[0].towards(seen[min(1, len(seen)-1)], at))
	}
	return nil
}

// towards returns the pose at a time on the way to the next sighting.
func (s sighting) towards(next sighting, at time.Duration) sim.Pose {
	span := next.at - s.at
	if span == 0 || at <= s.at || jumped(s.pose, next.pose, span.Seconds()) {
		return s.pose
	}
	return s.pose.Lerp(next.pose, float64(at-s.at)/float64(span))
}
