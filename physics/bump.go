package physics

import "github.com/racekit-go/racekit/sim"

// Bump is how a vehicle takes a hit from another.
type Bump uint8

const (
	// BumpMomentum leaves the vehicle with whatever speed the hit gave it.
	BumpMomentum Bump = iota
	// BumpShed is the old rule for AI trucks, which lose that speed again within
	// a quarter of a second.
	BumpShed
)

// shedShare of a knock goes each tick.
const shedShare = 0.25

// BumpOn returns the rule for AI trucks on a day: the old one before the
// cut-over date, so that earlier days keep their races. A zero cutOver means that
// the old rule never applied.
func BumpOn(day, cutOver sim.Day) Bump {
	if cutOver != 0 && day < cutOver {
		return BumpShed
	}
	return BumpMomentum
}

// shed takes away part of the knock. Tyres and walls take their share of it too,
// so no more goes than the body still moves that way: shedding never speeds it up.
func (b *Body) shed() {
	size := b.Knock.Len()
	if size < restingSpeed {
		b.Knock = sim.Vec2{}
		return
	}
	direction := b.Knock.Scale(1 / size)
	size = sim.Clamp(b.Vel.Dot(direction), 0, size)
	b.Vel = b.Vel.AddScaled(direction, -shedShare*size)
	b.Knock = direction.Scale((1 - shedShare) * size)
}
