package cli

import (
	"fmt"

	"github.com/racekit-go/racekit/scoring"
)

// Gap says how far behind the winner a car ended.
func Gap(r, winner scoring.Result) string {
	switch down := winner.Laps - r.Laps; {
	case !r.Finished:
		return "unfinished"
	case r.Name == winner.Name:
		return ""
	case down == 1:
		return "+1 lap"
	case down > 1:
		return fmt.Sprintf("+%d laps", down)
	}
	return fmt.Sprintf("+%.3f", float64(Millis(r.Time)-Millis(winner.Time))/1000)
}
