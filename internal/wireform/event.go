package wireform

import (
	"github.com/racekit-go/racekit/scoring"
	"github.com/racekit-go/racekit/sim"
)

// What the Kind of a wire.Event begins with if a rule gave it, and if a secret rule did. The rule's own name for it follows.
const (
	RuleEvent   = "rule "
	SecretEvent = "secret "
)

// The Kinds of a wire.Event that tell a player of the referee's findings, and of a rule's push.
const (
	ViolationEvent  = "violation"
	MissedGateEvent = "missed gate"
	PushedEvent     = "pushed"
)

// OffenceNamed returns the offence that has a name, or zero.
func OffenceNamed(name string) scoring.Offence {
	const beyondAny = 64
	return named(name, scoring.Offence(beyondAny))
}

// PushOf rounds a change of velocity that is in the track's own axes and units.
func (s *Space) PushOf(push sim.Vec3) *Point {
	point := pointOf(push, s.scale())
	return &point
}

// Push is the inverse of PushOf.
func (s *Space) Push(p *Point) sim.Vec3 {
	return metresOf([3]int32{p.X, p.Y, p.Z}).Scale(1 / s.scale())
}
