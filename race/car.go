package race

import (
	"math"

	"github.com/racekit-go/racekit/internal/check"
	"github.com/racekit-go/racekit/internal/world"
	"github.com/racekit-go/racekit/physics"
	"github.com/racekit-go/racekit/race/internal/limits"
	"github.com/racekit-go/racekit/race/internal/progress"
	"github.com/racekit-go/racekit/race/internal/referee"
	"github.com/racekit-go/racekit/sim"
	"github.com/racekit-go/racekit/track"
)

// car is one car of a race. Its laps and its place are in the progress.Car, which the race's sheet keeps.
type car struct {
	carState
	progress.Car
	limits limits.Account
	proxy  *proxy // nil unless an engine simulates it
	solid  *solid // nil unless the race simulates it in three dimensions
	frame  *frame // nil unless it is on a route or a mesh

	entry Entry
	spec  physics.Spec
	body  *physics.Body
	alone bool    // it touches no other car
	grid  float64 // its distance at the start
	// slot is the car's index among those that are no ghosts, or -1.
	slot int
}

// carState is what is saved of a car, besides its progress, its vehicle and its driver.
type carState struct {
	Control Control
	Awaited bool
	Waiting bool          // for its own start
	Input   physics.Input // the person's latest

	Ghost sim.Tick // left as a ghost after a respawn
	Grace float64  // m for which it may yet stay a ghost beyond that time

	Respawning bool
	Respawns   int
	Trouble    trouble
	Mark       float64  // the distance at which the car last made progress
	Idle       sim.Tick // since then
	Astray     sim.Tick // driven the wrong way, up to wrongWayTicks

	Excursion excursion // in rules version 2
	Ruling    ruling
	Effort    sim.Tick // for which it has tried to drive on in its latest attempt, up to effortTicks
}

// enter puts one more car on the grid.
func (r *Race) enter(entry Entry) error {
	if r.proxies.poses == nil && isProxy(entry.Vehicle) {
		return errStrayProxy()
	}
	if isSolid(entry.Vehicle) && !r.switches.Solids {
		return check.First("race", check.Invalid("the vehicle %q moves in three dimensions, and needs a Version of 3 or later", entry.Vehicle.Spec().Kind))
	}
	if err := r.world.Add(entry.Vehicle); err != nil {
		return err
	}
	c := &car{entry: entry, spec: entry.Vehicle.Spec(), body: entry.Vehicle.Body(), solid: newSolid(entry.Vehicle)}
	c.Car = progress.Car{Number: len(r.cars), Name: entry.Name, Class: entry.Class}
	c.configure(r.config)
	c.Waiting = c.Start > 0
	if r.track.IsRoute() || r.onMesh {
		c.frame = &frame{segment: -1}
	}
	if entry.Human {
		c.Control, c.Awaited = Manual, true
	}
	spot, road, slot := startingPlace(r.track, r.config, c.Number)
	c.Spot = spot
	r.world.Stand(c.Number, spot, road)
	if r.onMesh {
		c.solid.Gates = progress.GatesAt(r.track, spot)
	}
	r.sheet.Add(&c.Car, mostLaps(r.config, r.track, &c.spec))
	if pastTheLine(r.track, spot, slot) {
		c.Lap = 0
	}
	c.Mark, c.grid = c.Distance(), c.Distance()
	if r.proxies.poses != nil {
		r.proxies.enterProxy(c, road)
	}

	r.referee.Add(referee.Car{Number: c.Number, Vehicle: entry.Vehicle, Spec: &c.spec, Body: c.body, Spot: &c.Spot})
	r.setup.enter(entry.Name, entry.Class, c.model(), entry.Human)
	r.cars = append(r.cars, c)
	r.hasSolids = r.hasSolids || c.solid != nil
	r.inputs = append(r.inputs, physics.Input{})
	r.logged = append(r.logged, physics.Input{})
	r.orders = append(r.orders, world.Orders{})
	r.spots = append(r.spots, c.Spot)
	return nil
}

func (c *car) configure(config *Config) {
	c.Start = (sim.Tick(c.Number) * sim.Ticks(config.Interval)).Duration()
	c.alone = config.Ghosts
}

// mostLaps returns how many laps a vehicle could complete.
func mostLaps(config *Config, t *track.Track, spec *physics.Spec) int {
	if config.Laps > 0 {
		return config.Laps
	}
	return 2 + int(sim.Clamp(config.Duration.Seconds()*spec.TopSpeed/t.Length(), 0, MaxLaps))
}

// place stands a car on a spot of a ribbon, facing the right way.
func (r *Race) place(c *car, spot track.Spot) {
	c.Spot = spot
	r.world.Stand(c.Number, spot, r.track.Pose(spot))
}

// stopMarshalling is for a car whose race is over.
func (c *car) stopMarshalling() { c.Astray, c.Respawning = 0, false }

func (c *car) model() Model { return Model{Kind: c.spec.Kind, Settings: c.spec.Settings} }

func (c *car) ghost() bool {
	return c.Ghost > 0 || c.Control == Parked || !c.Running() || c.Waiting || c.alone
}

func (c *car) offRoad(t *track.Track) bool { return c.beyondLimits(t) != 0 }

// beyondLimits returns how far the whole car is off the road, in metres: positive on the left, negative
// on the right, and 0 if any of it is on the road or it is in the pit lane.
func (c *car) beyondLimits(t *track.Track) float64 {
	left, right := t.Edges(c.Spot)
	if c.Spot.Offset <= left && c.Spot.Offset >= -right {
		return 0
	}
	reach := c.reach(c.bearing(t).facing)
	depth := max(c.Spot.Offset-reach-left, 0) - max(-c.Spot.Offset-reach-right, 0)
	if depth == 0 || t.InPit(c.Spot) {
		return 0
	}
	return depth
}

// reach returns how far the car's body sticks out to each side of a line through its centre,
// in metres. It takes the car's facing with X along that line.
func (c *car) reach(facing sim.Vec2) float64 {
	return float64((float64(math.Abs(facing.X)*c.spec.Width) + float64(math.Abs(facing.Y)*c.spec.Length)) / 2)
}
