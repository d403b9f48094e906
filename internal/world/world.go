// Package world moves the cars of a race: flat ones along a ribbon, and solids over a mesh. A [Flat]
// and a [Space] step those, and resolve their contacts. Their tests are with the vehicles, in package physics.
//
// A race knows its [World] only by that interface. It chooses each car's [Orders], has the world take a
// step, and counts laps from where that leaves the cars. A client that predicts its own car alone moves it on a [Ground].
package world

import (
	"github.com/racekit-go/racekit/physics"
	"github.com/racekit-go/racekit/sim"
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
	// Stand puts a car at rest on a spot, where the road has a pose.
	Stand(car int, at track.Spot, road sim.Pose)
	// Carry gives a car the motion that was reported from a spot, some seconds ago. Only a ribbon takes reports.
	Carry(car int, reported physics.Body, from track.Spot, seconds float64)
	// Resume says where a car is, after its vehicle has been restored.
	Resume(car int, at track.Spot)
	// Step moves every car by one tick under its orders, and appends their contacts to hits.
	// A ribbon fills in the cars' spots. On a mesh only the track's gates can tell those.
	Step(orders []Orders, spots []track.Spot, hits []physics.Hit) []physics.Hit
	// Trouble says whether the last step left a car needing to be put back.
	Trouble(car int) Trouble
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

func (o *Orders) giveTo(actor *Actor) {
	actor.Input = o.Input
	actor.Ghost = o.Ghost
	actor.Remote = o.Remote
	actor.Bump = o.Bump
}
