package race

import "github.com/racekit-go/racekit/track"

// startingSpot returns where a car stands for the start.
func startingSpot(t *track.Track, config *Config, car int) track.Spot {
	if config.Interval == 0 {
		return t.GridSlot(car)
	}
	spot := t.GridSlot(0)
	left, right := t.Edges(spot)
	spot.Offset = float64((left - right) / 2)
	return spot
}

// sendOff starts each car whose interval is up.
func (r *Race) sendOff(events []Event) []Event {
	if r.config.Interval == 0 || r.state.Phase != Racing {
		return events
	}
	for _, c := range r.cars {
		if c.Waiting && r.clock() >= c.Start {
			c.Waiting = false
			r.rejoin(c)
			r.sendAway(c)
			events = append(events, Event{Kind: Started, Car: c.Number, Time: r.clock()})
		}
	}
	return events
}
