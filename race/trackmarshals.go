package race

import (
	"github.com/racekit-go/racekit/physics"
	"github.com/racekit-go/racekit/sim"
)

const (
	// minProgress is how far round the lap, in metres, a car must get to count as
	// moving. Speed is no guide: one that bounces off a wall never stands still.
	minProgress = 8
	// A car is going the wrong way after wrongWayTicks nose first down the road,
	// at more than wrongWaySpeed in m/s. Reversing out of trouble is not.
	wrongWayTicks = sim.TickRate
	wrongWaySpeed = 2
	// A car has left the grid once it is driven gridSlot m on. Others can shunt it, but not for furthestShunt m.
	gridSlot, furthestShunt = 4, 100
	// movingSpeed, in m/s, is what shows that an owner is driving its car, whose pedals are unknown.
	movingSpeed = 0.5
)

// marshals watch a race's cars between steps. They charge for cuts, note violations, and put back
// a car that is stuck or lost. All that they remember of a car is saved with that car.
type marshals struct {
	race *Race
	// narrowest is the least distance from the centre line to an edge, in metres.
	narrowest float64
}

// marshalCars watches for cars that are stuck or going the wrong way, and notes who is driving.
func (m *marshals) marshalCars(events []Event) []Event {
	r := m.race
	for _, c := range r.cars {
		if c.Ghost > 0 {
			c.ageGhost(r.track, r.cars)
		}
		if !c.Running() || c.Waiting {
			continue
		}
		c.LeftGrid = c.LeftGrid || c.leavesGrid(r.inputs[c.Number], r.state.PaceSpeed > 0)
		if c.Respawns > 0 && c.Effort < effortTicks && c.drivesOn(r.inputs[c.Number]) {
			c.Effort++
		}
		if c.Distance() > c.Mark+minProgress || c.Control != Computer {
			c.markProgress()
		} else if r.onMesh && m.gainsOnBranch(c) {
			c.Idle = 0
		} else {
			c.Idle++
			c.Respawning = c.Respawning || c.stuck(r.ticks.stuck)
		}
		if c.Astray > 0 || c.body.Facing.Dot(r.track.Direction(c.Spot)) <= 0 { // a quick test, which most cars fail
			events = m.watchDirection(c, events)
		}
	}
	return events
}

// markProgress starts afresh the time in which the car must get further.
func (c *car) markProgress() {
	c.Mark, c.Idle = c.Distance(), 0
	if c.solid != nil {
		c.solid.Segment = 0
	}
}

// watchDirection tells when a car starts and stops going the wrong way.
func (m *marshals) watchDirection(c *car, events []Event) []Event {
	r := m.race
	if c.missedGate() { // it may be on its way back there
		return events
	}
	switch b := c.bearing(r.track); {
	case b.facing.X > 0:
		if c.Astray == wrongWayTicks {
			events = append(events, Event{Kind: RightWay, Car: c.Number, Time: r.clock()})
		}
		c.Astray = 0
	case c.Astray < wrongWayTicks && b.vel.X < -wrongWaySpeed:
		c.Astray++
		if c.Astray == wrongWayTicks {
			events = append(events, Event{Kind: WrongWay, Car: c.Number, Time: r.clock()})
		}
	}
	return events
}

// drivesOn reports whether the car's driver is trying to go forwards.
func (c *car) drivesOn(in physics.Input) bool {
	return in.Throttle > in.Brake || c.Control == Remote && c.body.Vel.Len() > movingSpeed
}

// leavesGrid reports whether the car is now away from where it started, by its driver's doing.
// After a formation lap, which the race drives, only the controls can tell.
func (c *car) leavesGrid(in physics.Input, afterFormation bool) bool {
	if afterFormation {
		return c.drivesOn(in)
	}
	away := c.Distance() - c.grid
	return away > furthestShunt || away > gridSlot && c.drivesOn(in)
}

// stuck reports whether the car's [Driver] has just run out of time to make progress.
func (c *car) stuck(after sim.Tick) bool { return c.Idle > 0 && c.Idle == after }
