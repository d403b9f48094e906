// Package alloctest counts allocations for tests. [testing.AllocsPerRun] rounds
// its mean down, and so reports none for code that allocates on every other step.
package alloctest

import (
	"math"
	"runtime"
	"runtime/debug"
	"slices"
	"testing"
)

const attempts = 5

// Count returns how many allocations a whole run of steps makes. Each call of
// start sets the same scene afresh, which is not counted, and returns its step.
//
// The counter is the whole process's, and the runtime allocates now and then for
// its own ends, so Count takes the least of a few runs. What the steps allocate is
// in every run. No parallel test may call it.
func Count(steps int, start func() (step func())) int {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	defer debug.SetGCPercent(debug.SetGCPercent(-1)) // a collection empties pools
	least := math.MaxInt
	for attempt := 0; attempt < attempts && least > 0; attempt++ {
		step := start()
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		for range steps {
			step()
		}
		runtime.ReadMemStats(&after)
		least = min(least, int(after.Mallocs-before.Mallocs))
	}
	return least
}

// NeedPools skips a test under the race detector, which makes a [sync.Pool] drop items at random.
func NeedPools(tb testing.TB) {
	tb.Helper()
	build, known := debug.ReadBuildInfo()
	if known && slices.Contains(build.Settings, debug.BuildSetting{Key: "-race", Value: "true"}) {
		tb.Skip("the race detector empties pools at random")
	}
}

// Bytes returns how many bytes a job allocates, those that it frees again included. It is
// for bounds with room for the little that the runtime allocates. No parallel test may call it.
func Bytes(job func()) int64 {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	job()
	runtime.ReadMemStats(&after)
	return int64(after.TotalAlloc - before.TotalAlloc)
}
