package world

import (
	"github.com/racekit-go/racekit/internal/check"
)

// Trouble is why a vehicle in a [Space] needs to be put back.
type Trouble uint8

const (
	// NoTrouble is a vehicle that can drive on.
	NoTrouble Trouble = iota
	// Stranded is one that lies on its roof, or has stopped on its side or its belly with no wheel down.
	Stranded
	// OnReset is one that touches a surface whose material is Reset.
	OnReset
	// OutOfWorld is one that has fallen below the whole mesh, or flown far past its edge.
	OutOfWorld
)

func (t Trouble) String() string {
	return check.Name(t, "no trouble", "stranded", "on a reset surface", "out of the world")
}

const (
	// The world ends this far below the mesh and beside it, in metres.
	worldDepth, worldBorder = 3, 100
	// A vehicle that moves and turns more slowly than these, in m/s and rad/s, will not roll back onto its wheels.
	strandedSpeed, strandedSpin = 0.5, 0.3
)

// Trouble says how the last step left an actor. Ask after each step: a wheel may touch a surface for only one.
func (s *Space) Trouble(actor int) Trouble {
	a := s.actor(actor)
	if a == nil {
		return NoTrouble
	}
	c := a.chassis
	pos := c.Pose().Pos
	within := func(x, lo, hi float64) bool { return x >= lo-worldBorder && x <= hi+worldBorder }
	switch {
	case !(pos.Z >= s.lo.Z-worldDepth && within(pos.X, s.lo.X, s.hi.X) && within(pos.Y, s.lo.Y, s.hi.Y)):
		return OutOfWorld
	case a.footing.Reset:
		return OnReset
	case a.leaning && !a.footing.Touched && c.Tumble.Len() < strandedSpin && (a.onRoof || c.Pose().Vel.Len() < strandedSpeed):
		return Stranded
	}
	return NoTrouble
}

// forget clears what the vehicle has touched.
func (a *solidActor) forget() {
	a.footing.Touched, a.footing.Reset = false, false
	a.leaning, a.onRoof = false, false
}
