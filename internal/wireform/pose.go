package wireform

import (
	"math"

	"github.com/racekit-go/racekit/internal/units"
	"github.com/racekit-go/racekit/sim"
)

// Pose is a [sim.Pose] as it is packed, along a track's own axes.
type Pose struct {
	Pos [3]int32 // cm from the origin of the [Space]
	Vel [3]int16 // cm/s
	Rot uint32
}

// Pack rounds a pose that is in the track's own axes and units.
func (s *Space) Pack(p sim.Pose) Pose {
	pos, vel := p.Pos.Scale(s.scale()).Sub(s.origin()), p.Vel.Scale(s.scale())
	speed := func(part float64) int16 { return int16(min(max(cm(part), -math.MaxInt16), math.MaxInt16)) }
	return Pose{
		Pos: [3]int32{cm(pos.X), cm(pos.Y), cm(pos.Z)},
		Vel: [3]int16{speed(vel.X), speed(vel.Y), speed(vel.Z)},
		Rot: packRotation(p.Rot.Unit()),
	}
}

// Unpack is the inverse of Pack.
func (s *Space) Unpack(p Pose) sim.Pose {
	return sim.Pose{
		Pos: metresOf(p.Pos).Add(s.origin()).Scale(1 / s.scale()),
		Rot: unpackRotation(p.Rot),
		Vel: metresOf(p.Vel).Scale(1 / s.scale()),
	}
}

// scale returns the metres in one of the track's units.
func (s *Space) scale() float64 { return float64(max(s.Unit, 1)) / 1e6 }

func (s *Space) origin() sim.Vec3 { return metresOf([3]int32{s.Origin.X, s.Origin.Y, s.Origin.Z}) }

func metresOf[T int16 | int32](cm [3]T) sim.Vec3 {
	return sim.Vec3{X: float64(cm[0]) / 100, Y: float64(cm[1]) / 100, Z: float64(cm[2]) / 100}
}

// A rotation is the index of its quaternion's largest part, and then the other three, each of which is within 1/√2 of zero.
const (
	indexBits, partBits = 2, 10
	partZero            = 1<<(partBits-1) - 1
	partSteps           = partZero * math.Sqrt2 // in 1
)

func packRotation(q sim.Quat) uint32 {
	parts, largest := [4]float64{q.X, q.Y, q.Z, q.W}, 0
	for i, part := range parts {
		if math.Abs(part) > math.Abs(parts[largest]) {
			largest = i
		}
	}
	packed, shift := uint32(largest), indexBits
	for i, part := range parts {
		if i != largest {
			packed |= uint32(units.Scaled(part, math.Copysign(partSteps, parts[largest]))+partZero) << shift
			shift += partBits
		}
	}
	return packed
}

func unpackRotation(packed uint32) sim.Quat {
	var parts [4]float64
	largest, rest := int(packed%(1<<indexBits)), 1.0
	packed >>= indexBits
	for i := range parts {
		if i != largest {
			parts[i] = (float64(packed%(1<<partBits)) - partZero) / partSteps
			rest -= float64(parts[i] * parts[i])
			packed >>= partBits
		}
	}
	parts[largest] = math.Sqrt(max(rest, 0))
	return sim.Quat{X: parts[0], Y: parts[1], Z: parts[2], W: parts[3]}.Unit()
}
