package wireform

import (
	"github.com/racekit-go/racekit/internal/units"
	"github.com/racekit-go/racekit/physics"
	"github.com/racekit-go/racekit/sim"
)

// Body is a car's motion. X is east, Y north, and the heading anticlockwise from east.
type Body struct {
	X       int32 `json:"x"`
	Y       int32 `json:"y"`
	Heading int32 `json:"heading"`
	VX      int32 `json:"vx"`
	VY      int32 `json:"vy"`
	Spin    int32 `json:"spin"` // hundredths of a radian a second
}

func bodyOf(b *physics.Body) Body {
	return Body{
		X: cm(b.Pos.X), Y: cm(b.Pos.Y),
		Heading: milliradians(b.Facing),
		VX:      cm(b.Vel.X), VY: cm(b.Vel.Y),
		Spin: units.Scaled(b.Spin, 100),
	}
}

// Physics returns the body in SI units.
func (b Body) Physics() physics.Body {
	return physics.Body{Pos: metres(b.X, b.Y), Facing: sim.Direction(float64(b.Heading) / 1000), Vel: metres(b.VX, b.VY), Spin: float64(b.Spin) / 100}
}

func cm(metres float64) int32 { return units.Scaled(metres, 100) }

func milliradians(direction sim.Vec2) int32 { return units.Scaled(direction.Angle(), 1000) }

func metres(x, y int32) sim.Vec2 { return sim.Vec2{X: float64(x) / 100, Y: float64(y) / 100} }
