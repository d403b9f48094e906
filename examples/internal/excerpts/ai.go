package excerpts

import (
	"time"

	"github.com/racekit-go/racekit/ai"
	"github.com/racekit-go/racekit/physics"
)

func _(line *ai.Line, spareCar physics.Vehicle, seed uint64, seat int) error {
	config, err := ai.DefaultCircuitConfig().WithLapTime(line, spareCar, 35*time.Second)
	if err != nil {
		return err
	}
	driver, err := config.New(line, seed, seat)
	if err != nil {
		return err
	}
	use(driver)
	return nil
}
