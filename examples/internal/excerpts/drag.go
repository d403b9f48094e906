package excerpts

import (
	"time"

	"github.com/racekit-go/racekit/drag"
)

func _(seed uint64, entries []drag.Entry, lane int, moment, elapsed time.Duration, events []drag.Event, view drag.View) error {
	match, err := drag.New(drag.DefaultConfig(), seed, entries)
	if err != nil {
		return err
	}
	lost, err := match.Press(lane, view.Staging, drag.Press{At: moment, Action: drag.Shift})
	if err != nil {
		return err
	}
	events = match.Advance(elapsed, events[:0])
	match.View(&view)
	use(lost, events)
	return nil
}

func _() {
	config := drag.DefaultConfig()
	config.RedLight, config.ProTree, config.SpeedTrap = true, 400*time.Millisecond, true
	config.Car.Gearbox = [drag.MaxGears]int{9000, 5600, 3900}
	use(config)
}
