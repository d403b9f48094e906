package draw

import (
	"time"

	"github.com/racekit-go/racekit/race"
	"github.com/racekit-go/racekit/sim"
)

// FrameTime is the time between the poses of a [Film].
const FrameTime = time.Second / 10

// Film is each car's poses through a race, by car number.
type Film [][]Pose

// Shoot keeps the view's poses if a frame is due.
func (f *Film) Shoot(v *race.View) {
	if *f == nil {
		*f = make(Film, len(v.Cars))
	}
	if v.Phase == race.Countdown || v.Tick%sim.Ticks(FrameTime) != 0 {
		return
	}
	for i := range v.Cars {
		(*f)[i] = append((*f)[i], Pose{v.Cars[i].Body.Pos, v.Cars[i].Body.Facing})
	}
}
