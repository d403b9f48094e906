package race

import (
	"github.com/racekit-go/racekit/sim"
	"github.com/racekit-go/racekit/track"
)

// startingPlace returns where a car stands for the start, and the number of that slot on the grid.
func startingPlace(t *track.Track, config *Config, car int) (spot track.Spot, road sim.Pose, slot int) {
	if config.Interval == 0 {
		return t.GridSlot(car), t.GridPose(car), car
	}
	spot = t.GridSlot(0)
	if t.IsRoute() && t.Mesh() != nil { // the middle of whose line may have no room
		return spot, t.GridPose(0), 0
	}
	left, right := t.Edges(spot)
	spot.Offset = float64((left - right) / 2)
	return spot, t.Pose(spot), 0
}

// sendOff starts each car whose interval is up.
func (r *Race) sendOff(events []Event) []Event {
	if r.config.Interval == 0 || r.state.Phase != Racing {
		return events
	}
	for _, c := range r.cars {
		if c.Waiting && r.clock() >= c.Start {
			c.Waiting = false
			r.marshals.rejoin(c)
			r.sendAway(c)
			events = append(events, Event{Kind: Started, Car: c.Number, Time: r.clock()})
		}
	}
	return events
}
