package weekend

import (
	"cmp"
	"time"
)

// sectorTimes are one car's in one session. A race keeps only the splits of the current lap.
type sectorTimes struct {
	Splits []time.Duration // of the lap that the car is on, from its start
	Best   []time.Duration // by sector; empty until a lap has counted
}

// endLap closes the last sector. A lap that counts may improve the best times.
func (t *sectorTimes) endLap(lapTime time.Duration, counts bool) {
	t.Splits = append(t.Splits, lapTime)
	ends := t.Splits
	t.Splits = t.Splits[:0]
	if !counts {
		return
	}
	for len(t.Best) < len(ends) {
		t.Best = append(t.Best, 0)
	}
	var start time.Duration
	for i, end := range ends {
		t.Best[i] = min(cmp.Or(t.Best[i], end-start), end-start)
		start = end
	}
}
