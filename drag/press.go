package drag

import (
	"cmp"
	"time"

	"github.com/racekit-go/racekit/internal/check"
)

// Action is what a [Press] does.
type Action uint8

// The actions. The throttle matters only on the line, and the others only once the car has left.
// Under [Config.RedLight] a Shift on the line is what leaves it.
const (
	ThrottleDown Action = iota
	ThrottleUp
	Shift
	Nitrous
)

// String returns the action's name in lower case.
func (a Action) String() string {
	return check.Name(a, "throttle down", "throttle up", "shift", "nitrous")
}

// Press is one thing that a driver does.
type Press struct {
	At     time.Duration // the moment, on the tree that the driver saw
	Action Action
	Gear   int // to shift up to, or 0 for the next
}

// validate reports the first value that is out of range.
func (p Press) validate() error {
	if p.At >= 0 && p.Action <= Nitrous && (p.Gear == 0 || p.Action == Shift && p.Gear > 0 && p.Gear <= MaxGears) {
		return nil
	}
	return check.First("drag: Press",
		check.That(p.At >= 0, "At is before staging"),
		check.Range("Action", uint8(p.Action), 0, uint8(Nitrous)),
		check.Range("Gear", p.Gear, 0, MaxGears),
		check.Invalid("only a Shift has a Gear"),
	)
}

// comparePresses is a total order, so the order in which presses arrive never matters.
func comparePresses(a, b Press) int {
	return cmp.Or(cmp.Compare(a.At, b.At), cmp.Compare(a.Action, b.Action), cmp.Compare(b.Gear, a.Gear))
}
