//go:build !unix

package host

import "time"

func processTimes() (used time.Duration, now time.Time) { return 0, time.Time{} }
