//go:build unix

package host

import (
	"syscall"
	"time"
)

// processTimes returns the CPU time that the process has used, and the system's own clock. Both are zero if they are not known.
func processTimes() (used time.Duration, now time.Time) {
	var usage syscall.Rusage
	var clock syscall.Timeval
	if syscall.Getrusage(syscall.RUSAGE_SELF, &usage) != nil || syscall.Gettimeofday(&clock) != nil {
		return 0, time.Time{}
	}
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano()), time.Unix(clock.Unix())
}
