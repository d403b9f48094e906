package physics

import (
	"github.com/racekit-go/racekit/internal/check"
	"github.com/racekit-go/racekit/sim"
)

// Bounds far beyond any vehicle, within which the arithmetic stays finite.
const (
	maxCoordinate = 1e9  // m
	maxSpeed      = 1000 // m/s
	maxSpin       = 30   // rad/s
)

// Below these a fading motion is over. Left to fade for ever it would reach the
// subnormal numbers, on which arithmetic is many times slower.
const (
	restingSpin  = 1e-6 // rad/s
	restingSpeed = 1e-3 // m/s
)

// Body is a vehicle's motion in plan view: the part of its state that contacts
// act on and that other players see.
type Body struct {
	Pos    sim.Vec2 // m, of the centre of mass
	Facing sim.Vec2 // unit vector out of the nose
	Vel    sim.Vec2 // m/s, slide included
	Spin   float64  // rad/s, anticlockwise
	// Knock is the part of Vel that came from hits and that the [BumpShed] rule
	// has yet to take away, in m/s.
	Knock sim.Vec2
}

// Move moves and turns the body by one tick.
func (b *Body) Move() {
	b.Spin = sim.Clamp(b.Spin, -maxSpin, maxSpin)
	b.Pos = b.Pos.AddScaled(b.Vel, sim.Dt)

	// A tick's turn is small enough for a short series, and one Newton step keeps
	// the facing at unit length without a square root.
	angle := b.Spin * sim.Dt
	square := angle * angle
	facing := b.Facing.Rotate(sim.Vec2{X: 1 - float64(square*0.5), Y: float64(angle * (1 - float64(square*(1.0/6))))})
	b.Facing = facing.Scale(1.5 - float64(0.5*facing.Dot(facing)))
}

// Speed returns how fast the body moves along its facing, in m/s: negative in reverse.
func (b *Body) Speed() float64 { return b.Vel.Dot(b.Facing) }

// Lerp returns the motion a share of the way to another, for drawing between two ticks.
func (b Body) Lerp(to Body, share float64) Body {
	return Body{
		Pos: b.Pos.Lerp(to.Pos, share), Facing: b.Facing.Lerp(to.Facing, share).Unit(),
		Vel: b.Vel.Lerp(to.Vel, share), Spin: sim.Lerp(b.Spin, to.Spin, share),
	}
}

// Validate reports the first value that no body could have.
func (b *Body) Validate() error {
	return check.First("physics: Body",
		check.Range("Pos.X", b.Pos.X, -maxCoordinate, maxCoordinate),
		check.Range("Pos.Y", b.Pos.Y, -maxCoordinate, maxCoordinate),
		check.Range("the length of Facing", b.Facing.Len(), 0.99, 1.01),
		check.Range("the length of Vel", b.Vel.Len(), 0, maxSpeed),
		check.Range("Spin", b.Spin, -maxSpeed, maxSpeed),
		check.Range("the length of Knock", b.Knock.Len(), 0, maxSpeed),
	)
}
