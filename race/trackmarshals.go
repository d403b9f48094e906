package race

import "github.com/racekit-go/racekit/sim"

const (
	// minProgress is how far round the lap, in metres, a car must get to count as
	// moving. Speed is no guide: one that bounces off a wall never stands still.
	minProgress = 8
	// A car is going the wrong way after wrongWayTicks nose first down the road,
	// at more than wrongWaySpeed in m/s. Reversing out of trouble is not.
	wrongWayTicks = sim.TickRate
	wrongWaySpeed = 2
)

// marshalCars watches for cars that are stuck or going the wrong way.
func (r *Race) marshalCars(events []Event) []Event {
	for _, c := range r.cars {
		if c.Ghost > 0 {
			c.ageGhost(r.track, r.cars)
		}
		if !c.Running() || c.Waiting {
			continue
		}
		if distance := c.Distance(); distance > c.Mark+minProgress || c.Control != Computer {
			c.Mark, c.Idle = distance, 0
		} else {
			c.Idle++
			c.Respawning = c.Respawning || c.stuck(r.ticks.stuck)
		}

		road := r.track.Direction(c.Spot)
		switch {
		case c.body.Facing.Dot(road) > 0:
			if c.Astray == wrongWayTicks {
				events = append(events, Event{Kind: RightWay, Car: c.Number, Time: r.clock()})
			}
			c.Astray = 0
		case c.Astray < wrongWayTicks && c.body.Vel.Dot(road) < -wrongWaySpeed:
			c.Astray++
			if c.Astray == wrongWayTicks {
				events = append(events, Event{Kind: WrongWay, Car: c.Number, Time: r.clock()})
			}
		}
	}
	return events
}

// stuck reports whether the car's [Driver] has just run out of time to make progress.
func (c *car) stuck(after sim.Tick) bool { return c.Idle > 0 && c.Idle == after }
