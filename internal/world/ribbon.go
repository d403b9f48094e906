package world

import (
	"github.com/racekit-go/racekit/physics"
	"github.com/racekit-go/racekit/sim"
	"github.com/racekit-go/racekit/track"
)

// OnRibbon returns a world in plan view, for a track that is made of waypoints. It takes any vehicle.
func OnRibbon(t *track.Track) World {
	w := &ribbon{track: t}
	w.physics.Apart = func(a, b int) bool {
		gap := t.Gap(w.cars[a].distance, w.cars[b].distance)
		return gap > SameStretch || gap < -SameStretch
	}
	return w
}

// ribbon is a road between two walls, on which cars meet in plan view.
type ribbon struct {
	track   *track.Track
	physics Flat
	cars    []*ribbonCar
}

type ribbonCar struct {
	vehicle  physics.Vehicle
	body     *physics.Body
	actor    *Actor
	ground   Ground
	distance float64 // m round the lap
}

func (w *ribbon) Add(vehicle physics.Vehicle) (err error) {
	c := &ribbonCar{vehicle: vehicle, ground: Ground{track: w.track}}
	c.actor, err = w.physics.Add(vehicle, &c.ground)
	if err != nil {
		return err
	}
	c.body = vehicle.Body()
	w.cars = append(w.cars, c)
	return nil
}

func (w *ribbon) Stand(car int, at track.Spot, _ sim.Pose) {
	c, pos := w.cars[car], w.track.Point(at)
	c.ground.Reset(pos, at)
	c.vehicle.Place(pos, w.track.Direction(at), &c.ground)
	w.Resume(car, at)
}

func (w *ribbon) Carry(car int, reported physics.Body, from track.Spot, seconds float64) {
	c := w.cars[car]
	c.ground.Reset(reported.Pos, from)
	c.vehicle.Place(reported.Pos.AddScaled(reported.Vel, seconds), reported.Facing, &c.ground)
	c.body.Vel, c.body.Spin = reported.Vel, reported.Spin
}

func (w *ribbon) Resume(car int, at track.Spot) {
	c := w.cars[car]
	c.ground.Reset(c.body.Pos, at)
	c.distance = at.Distance
}

func (w *ribbon) Step(orders []Orders, spots []track.Spot, hits []physics.Hit) []physics.Hit {
	for car, c := range w.cars {
		o := &orders[car]
		o.giveTo(c.actor)
		c.ground.gripped, c.ground.grip = o.Gripped, o.Grip
	}
	hits = w.physics.Step(hits)
	for car, c := range w.cars {
		c.ground.gripped = false
		spots[car] = c.ground.Follow(c.body.Pos)
		c.distance = spots[car].Distance
	}
	return hits
}

func (*ribbon) Trouble(int) Trouble { return NoTrouble }
