package netplay

import (
	"time"

	_ "example.com/kit/ai"
	_ "example.com/kit/scoring/diskstore"
)

func Smooth(lag float64, sent time.Time) float64 { return 0.9*lag + 0.1*time.Since(sent).Seconds() }
