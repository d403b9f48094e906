package progress

import (
	"cmp"
	"time"

	"github.com/racekit-go/racekit/internal/check"
	"github.com/racekit-go/racekit/scoring/timing"
)

// This file keeps a car's best lap right when one of its laps is voided, taken back or forgotten.

// VoidLap sets whether one of a car's timed laps is void. Laps count from 1.
func (s *Sheet) VoidLap(c *Car, lap int, void bool) error {
	isOutLap := lap == 1 && s.Config.Order == timing.ByBestLap
	if lap <= max(c.Untimed, 0) || lap > c.Counted || isOutLap {
		return check.Invalid("the car has no time for lap %d", lap)
	}
	index := len(c.Timed) - 1 - (c.Counted - lap)
	switch {
	case index < 0: // a playback has forgotten the lap
	case c.Timed[index].Void != void:
		c.voidAt(index, void)
	case void:
		return check.Invalid("the car's lap %d is void already", lap)
	default:
		return check.Invalid("the car's lap %d is not void", lap)
	}
	return nil
}

// voidAt sets whether the lap at an index of Timed is void.
func (r *Record) voidAt(index int, void bool) {
	lap := &r.Timed[index]
	lap.Void = void
	if !void {
		r.BestLap = bestOf(r.BestLap, r.Timed[index:index+1])
	} else if lap.Time == r.BestLap {
		r.BestLap = bestOf(r.EarlierBest, r.Timed)
	}
}

// KeepLaps forgets all but the last few timed laps. It does not write to the memory of Timed.
func (r *Record) KeepLaps(n int) {
	first := max(len(r.Timed)-n, 0)
	r.EarlierBest = bestOf(r.EarlierBest, r.Timed[:first])
	r.Timed = r.Timed[first:]
}

// bestOf returns the quickest of a time, which may be zero for none, and of the laps that are not void.
func bestOf(best time.Duration, laps []Lap) time.Duration {
	for _, lap := range laps {
		if lap.Time > 0 && !lap.Void {
			best = min(cmp.Or(best, lap.Time), lap.Time)
		}
	}
	return best
}
