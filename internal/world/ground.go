package world

import (
	"github.com/racekit-go/racekit/physics"
	"github.com/racekit-go/racekit/sim"
	"github.com/racekit-go/racekit/track"
)

// Ground is a track's ribbon as the [physics.Ground] of one vehicle. A race's world makes its own.
// A client needs one to move its own car exactly as the server does.
type Ground struct {
	track *track.Track
	near  track.Spot // where searches start

	// The last search, which a step tends to repeat.
	sought sim.Vec2
	found  track.Spot

	// A car's orders can multiply the friction for one step.
	gripped bool
	grip    float32
}

// NewGround returns the ground for a vehicle that is at a spot of a track.
func NewGround(t *track.Track, at track.Spot) *Ground {
	g := &Ground{track: t}
	g.Reset(t.Point(at), at)
	return g
}

// Reset moves the ground to a vehicle that has been put at a position, on a spot.
func (g *Ground) Reset(pos sim.Vec2, at track.Spot) {
	g.near = at
	g.sought, g.found = pos, at
}

// Follow finds the vehicle, and searches from there until the next call. Call it after each step.
func (g *Ground) Follow(pos sim.Vec2) track.Spot {
	g.near = g.locate(pos)
	return g.near
}

// Patch implements [physics.Ground].
func (g *Ground) Patch(p sim.Vec2) physics.Patch {
	height, slope, surface := g.track.Terrain(g.locate(p))
	friction := float32(surface.Friction())
	if g.gripped {
		friction = float32(friction * g.grip)
	}
	return physics.Patch{Height: height, Slope: slope, Friction: friction, Drag: float32(surface.Drag())}
}

// Wall implements [physics.Ground].
func (g *Ground) Wall(p sim.Vec2) (clearance float64, normal sim.Vec2) {
	return g.track.Wall(g.locate(p))
}

func (g *Ground) locate(p sim.Vec2) track.Spot {
	if p != g.sought {
		g.sought, g.found = p, g.track.Locate(p, g.near)
	}
	return g.found
}
