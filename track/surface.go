package track

import "github.com/racekit-go/racekit/sim/mesh"

// Surface is what the ground is made of.
type Surface uint8

// The surfaces. The zero value is tarmac.
const (
	Tarmac Surface = iota
	Kerb
	Grass
	Dirt
	Sand
	Snow
	surfaceCount
)

var surfaces = [surfaceCount + 1]struct {
	name           string
	friction, drag float64
}{
	Tarmac:       {"tarmac", 1, 0.012},
	Kerb:         {"kerb", 0.92, 0.02},
	Grass:        {"grass", 0.5, 0.06},
	Dirt:         {"dirt", 0.8, 0.03},
	Sand:         {"sand", 0.7, 0.12},
	Snow:         {"snow", 0.55, 0.03},
	surfaceCount: {"unknown", 1, 0},
}

// Friction returns the surface's grip as a share of tarmac's.
func (s Surface) Friction() float64 { return surfaces[min(s, surfaceCount)].friction }

// Drag returns the rolling resistance as a share of the load on a wheel.
func (s Surface) Drag() float64 { return surfaces[min(s, surfaceCount)].drag }

// Material returns the surface as a mesh holds it.
func (s Surface) Material() mesh.Material {
	return mesh.Material{Friction: float32(s.Friction()), Drag: float32(s.Drag()), Surface: uint8(s)}
}

// String returns the surface's name in lower case.
func (s Surface) String() string { return surfaces[min(s, surfaceCount)].name }
