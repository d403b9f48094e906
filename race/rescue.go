package race

import (
	"math"
	"time"

	"github.com/racekit-go/racekit/internal/check"
	"github.com/racekit-go/racekit/sim"
)

const (
	firstRunUp = 25 // m; each is twice as long as the last
	mostRunUps = 5
	// leastGain is how much further, in metres, a car must get between rescues to need no run-up.
	// One that gets pastTrouble further has left the place behind.
	leastGain, pastTrouble = 1, 40
	// A car needs this many ticks to show what it can do, so asking twice in a row costs it nothing.
	attemptTicks = 2 * sim.TickRate
	// It must have tried to drive on for effortTicks of them.
	effortTicks = sim.TickRate
)

// trouble is the place where a car last needed rescuing.
type trouble struct {
	Furthest float64  // the greatest distance that it was rescued at
	Tried    sim.Tick // when its latest attempt began
	RunUps   int      // that it has been given
}

func (t *trouble) validate() error {
	const furthest = 1e11 // m, which no car reaches within a race's time
	return check.First("its rescues", check.Range("the distance", t.Furthest, -furthest, furthest), check.Range("the run-ups", t.RunUps, 0, mostRunUps))
}

// respawnCars puts back on the road those that are due.
func (m *marshals) respawnCars(events []Event) []Event {
	r := m.race
	if r.hasSolids {
		m.fetchHelpless()
	}
	for _, c := range r.cars {
		if !c.Respawning || c.proxy != nil { // which is put back once its reports have been judged
			continue
		}
		events = m.settle(c, events)
		if r.switches.RunUps {
			r.referee.Excuse(c.Number, func() { m.rescue(c) })
		} else {
			m.putBack(c)
		}
		c.Respawning = false
		c.markProgress()
		c.Void = c.Void || c.Excursion.Progress > c.Excursion.Driven+cutMargin
		c.Excursion = excursion{}
		events = m.noteRespawn(c, r.clock(), events)
		r.handOver(c)
	}
	return events
}

// fetchHelpless has each solid that cannot go on put back. Outside its race, that counts for nothing.
func (m *marshals) fetchHelpless() {
	for _, c := range m.race.cars {
		switch {
		case c.solid == nil || !c.solid.Helpless:
		case c.canRespawn(m.race.state.Phase):
			c.Respawning = true
		default:
			m.putBack(c)
		}
	}
}

// noteRespawn counts a respawn, the race's or an engine's, and makes the car a ghost.
func (m *marshals) noteRespawn(c *car, at time.Duration, events []Event) []Event {
	c.Ghost = m.race.ticks.ghost
	c.Respawns++
	m.rejoin(c)
	return append(events, Event{Kind: Respawned, Car: c.Number, Time: at})
}

// rescue puts a car back where it is or, if that did not help the last time, further and further back.
func (m *marshals) rescue(c *car) {
	r := m.race
	t, now := &c.Trouble, r.state.Tick
	distance, helpless := c.Distance(), c.solid != nil && c.solid.Helpless
	if r.onMesh { // and not wherever it has fallen to
		if !helpless {
			m.secure(c)
		}
		distance -= c.solid.Gates.Safe.Past
	}
	stuck := helpless || c.stuck(r.ticks.stuck)
	m.putBack(c)
	switch gain := distance - t.Furthest; {
	case c.Respawns == 0 || gain > pastTrouble:
		*t = trouble{Furthest: distance, Tried: now}
		if r.onMesh {
			c.solid.Rounds = 0
		}
	case gain > leastGain:
		t.Furthest, t.Tried = distance, now
	case helpless && c.Control != Computer && now >= t.Tried+attemptTicks: // a person who wants more of a run-up can ask
		t.Tried = now
	case !stuck && (now < t.Tried+attemptTicks || r.switches.RunUpsNeedEffort && c.Effort < effortTicks):
		return // the attempt goes on
	case t.RunUps < mostRunUps:
		runUp := float64(int(firstRunUp) << t.RunUps)
		if r.onMesh { // whose respawn has a run-up already
			m.moveTo(c, c.Distance()-runUp)
		} else {
			m.moveTo(c, min(distance, t.Furthest-runUp))
		}
		t.Tried = now
		t.RunUps++
	case r.onMesh && c.solid.Rounds < mostRounds-1:
		t.Tried, t.RunUps = now, 0
		c.solid.Rounds++
	case stuck && c.Control == Computer && !c.Awaited:
		if !r.onMesh { // where it has been put back for its furthest already
			m.moveTo(c, max(distance, t.Furthest)) // so that the run-ups cost it no place
		}
		r.retire(c)
	default:
		t.Tried, t.RunUps = now, 0
	}
	c.Effort = 0
}

// putBack stands a car on the centre line beside it or, on a mesh, at the respawn for the furthest that it has been on the road.
func (m *marshals) putBack(c *car) {
	r := m.race
	if s := c.solid; s != nil {
		s.Helpless = false
		s.Stranded, s.Missed = 0, 0
	}
	if r.onMesh {
		road, moved := c.solid.Gates.RespawnFor(r.track, c.solid.Gates.Safe)
		m.standAtGates(c, road, moved)
		return
	}
	spot := c.Spot
	spot.Offset = 0
	r.place(c, spot)
}

// standAtGates stands a solid where its gates have been put, which is some metres along the road from where it was.
func (m *marshals) standAtGates(c *car, road sim.Pose, moved float64) {
	spot := c.solid.Gates.Spot
	m.race.sheet.Put(&c.Car, spot, moved)
	m.race.world.Stand(c.Number, spot, road)
}

// moveTo stands a car on the centre line at a distance past the start line, on whichever lap that is.
// On a mesh it goes to the respawn for that distance.
func (m *marshals) moveTo(c *car, distance float64) {
	r := m.race
	t := r.track
	if r.onMesh {
		road, moved := c.solid.Gates.RespawnAt(t, distance-c.Distance())
		m.standAtGates(c, road, moved)
		return
	}
	if t.Open() {
		from, _ := t.Extent()
		r.place(c, t.SpotAt(max(distance, from+c.spec.Length), 0))
		return
	}
	r.place(c, t.SpotAt(distance, 0))
	c.Lap = int(math.Round((distance - c.Spot.Distance) / t.Length()))
}
