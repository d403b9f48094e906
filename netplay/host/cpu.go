package host

import (
	"runtime"
	"time"
)

// cpuMeter measures how much of its cores the process uses. The zero meter always reads zero.
type cpuMeter struct {
	at   time.Time
	used time.Duration
}

// newCPUMeter returns the zero meter if the system gives no CPU time, or if the
// clock is not the system's, as in testing/synctest, and so cannot be compared with it.
func newCPUMeter() cpuMeter {
	used, systemTime := processTimes()
	now := time.Now()
	if now.Sub(systemTime).Abs() > time.Hour {
		return cpuMeter{}
	}
	return cpuMeter{now, used}
}

// share returns the part of GOMAXPROCS that has been used since the last call.
func (m *cpuMeter) share(now time.Time) float64 {
	if m.at.IsZero() {
		return 0
	}
	before := *m
	m.at = now
	m.used, _ = processTimes()
	return float64(m.used-before.used) / float64(now.Sub(before.at)) / float64(runtime.GOMAXPROCS(0))
}
