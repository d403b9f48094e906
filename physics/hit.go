package physics

import "github.com/racekit-go/racekit/sim"

// WallHit stands in a [Hit] for the second vehicle when the first struck a wall.
const WallHit = -1

// Hit is one contact in one step.
type Hit struct {
	A, B    int      // the vehicles, by their numbers in the race
	Point   sim.Vec2 // m
	Speed   float64  // m/s at which they closed
	Impulse sim.Vec2 // N·s given to B, and taken from A
}
