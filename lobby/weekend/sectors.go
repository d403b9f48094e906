package weekend

import (
	"cmp"
	"slices"
	"time"
)

// keptLaps is how many of a car's latest laps can still be taken out of its best sectors.
const keptLaps = 32

// sectorTimes are one car's in one session. A race keeps only the splits of the current lap.
type sectorTimes struct {
	Splits []time.Duration // of the lap that the car is on, from its start
	Best   []time.Duration // by sector, of the laps before Latest; empty until one of those has counted
	Latest []timedLap
}

type timedLap struct {
	Number int
	Ends   []time.Duration // of its sectors, from its start
	Void   bool
}

// endLap closes the last sector. A lapTime of zero is a lap without a time.
func (t *sectorTimes) endLap(number int, lapTime time.Duration, void bool) {
	lap := timedLap{Number: number, Ends: slices.Concat(t.Splits, []time.Duration{lapTime}), Void: void}
	t.Splits = t.Splits[:0]
	if lapTime == 0 {
		return
	}
	if len(t.Latest) >= keptLaps {
		t.Best = t.Latest[0].improve(t.Best)
		t.Latest = slices.Delete(t.Latest, 0, 1)
	}
	t.Latest = append(t.Latest, lap)
}

// void follows the stewards' deleting or restoring a lap.
func (t *sectorTimes) void(number int, void bool) {
	for i := range t.Latest {
		if t.Latest[i].Number == number {
			t.Latest[i].Void = void
		}
	}
}

// best returns the best time of each sector over a car's first so many laps.
func (t *sectorTimes) best(laps int) []time.Duration {
	best := append([]time.Duration(nil), t.Best...)
	for _, lap := range t.Latest {
		if lap.Number <= laps {
			best = lap.improve(best)
		}
	}
	return best
}

// improve lowers each of the best times that the lap beat, unless it is void.
func (l timedLap) improve(best []time.Duration) []time.Duration {
	if l.Void {
		return best
	}
	for len(best) < len(l.Ends) {
		best = append(best, 0)
	}
	var start time.Duration
	for i, end := range l.Ends {
		best[i] = min(cmp.Or(best[i], end-start), end-start)
		start = end
	}
	return best
}
