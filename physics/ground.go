package physics

import "github.com/racekit-go/racekit/sim"

// Ground is the world under and beside one vehicle. Each vehicle has its own, so
// an implementation can remember where that vehicle is and search only near it.
type Ground interface {
	// Patch describes the ground at a point.
	Patch(p sim.Vec2) Patch
	// Wall returns the distance in metres from a point to the nearest wall,
	// negative inside it, and the wall's unit normal, which points out of it.
	Wall(p sim.Vec2) (clearance float64, normal sim.Vec2)
}

// Patch is the ground at one point. At 32 bytes it stays in registers, which is
// why its shares are float32.
type Patch struct {
	Height   float64  // m
	Slope    sim.Vec2 // rise per metre along X and along Y
	Friction float32  // grip as a share of tarmac's
	Drag     float32  // rolling resistance as a share of the load
}

// Tarmac returns endless level ground with full grip and no walls.
func Tarmac() Ground { return tarmac{} }

type tarmac struct{}

func (tarmac) Patch(sim.Vec2) Patch { return Patch{Friction: 1, Drag: 0.012} }

func (tarmac) Wall(sim.Vec2) (clearance float64, normal sim.Vec2) {
	return maxCoordinate, sim.Vec2{X: 1}
}
