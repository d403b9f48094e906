// Package world moves the cars of a race, and finds where on the track that leaves them.
//
// A race knows its [World] only by that interface. It chooses each car's [Orders], has the world take a
// step, and counts laps from where the world says that the cars are. A studio needs this package only
// to move a car outside a race, on a [Ground].
package world

import (
	"github.com/racekit-go/racekit/physics"
	"github.com/racekit-go/racekit/track"
)

// SameStretch is how far apart along the road, in metres, two cars can touch.
// Any that are further are on and under a bridge.
const SameStretch = 40

// World has the cars of one race, numbered in the order that they were added. All its
// state is in their vehicles and their spots, so restoring those restores it.
type World interface {
	// Add takes a vehicle, or says why it cannot drive here.
	Add(physics.Vehicle) error
	// Stand puts a car on a spot, still and facing the right way.
	Stand(car int, at track.Spot)
	// Carry gives a car the motion that was reported from a spot, some seconds ago.
	Carry(car int, reported physics.Body, from track.Spot, seconds float64)
	// Resume says where a car is, after its vehicle has been restored.
	Resume(car int, at track.Spot)
	// Step moves every car by one tick under its orders. It fills in the cars' spots, and appends their contacts to hits.
	Step(orders []Orders, spots []track.Spot, hits []physics.Hit) []physics.Hit
}

// Orders say how one car is to take a step.
type Orders struct {
	Input physics.Input
	Ghost bool // others drive through it
	// Remote marks a car that is simulated elsewhere. It coasts, and touches only walls.
	Remote bool
	Bump   physics.Bump
	// If Gripped is set, the grip of the ground under the car is multiplied by Grip.
	Gripped bool
	Grip    float32
}

// New returns the world that a track calls for, with no cars.
func New(t *track.Track) World {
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
	physics physics.World
	cars    []*ribbonCar
}

type ribbonCar struct {
	vehicle  physics.Vehicle
	body     *physics.Body
	actor    *physics.Actor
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

func (w *ribbon) Stand(car int, at track.Spot) {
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
		c.actor.Input = o.Input
		c.actor.Ghost = o.Ghost
		c.actor.Remote = o.Remote
		c.actor.Bump = o.Bump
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
