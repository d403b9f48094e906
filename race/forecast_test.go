package race_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/racekit-go/racekit/race"
	"github.com/racekit-go/racekit/sim"
)

func TestTheDistanceToGoIsNeverShortAndIsExactNearTheFlag(t *testing.T) {
	timed, flagged := sprint(0), sprint(8)
	timed.Duration = 130 * time.Second
	flagged.FlagAll = true
	for name, config := range map[string]race.Config{"laps": sprint(4), "timed": timed, "lapped cars are flagged": flagged} {
		config.FinishWindow = 0
		g := newSlotted(t, config, 30, 28, 17)
		finishes := make([][]float64, 3) // by car, where each step expected it to finish
		g.after = func(tower *race.Tower) {
			for i, car := range tower.Cars() {
				finishes[i] = append(finishes[i], car.Distance()+car.ToGo())
			}
		}
		v := g.run(10 * time.Minute)
		for i, expected := range finishes {
			end, lastLap := v.Cars[i].Distance, len(expected)-20*sim.TickRate
			for tick, distance := range expected {
				if distance < end-1e-6 || tick > lastLap && distance > end+1e-6 {
					assert.Failf(t, name, "at tick %d car %d expected to finish at %.0f m, and did at %.0f m", tick, i, distance, end)
					break
				}
			}
		}
	}
}
