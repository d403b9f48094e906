package scoring

import (
	"fmt"
	"slices"
	"time"

	"github.com/racekit-go/racekit/internal/check"
)

// Offence is what a referee has found a car to do. Later releases may add others.
type Offence uint8

// The offences, each with what its [Violation]'s Amount is.
const (
	Speeding    Offence = iota + 1 // m gained that its limits do not explain
	Teleport                       // m that it jumped
	Shortcut                       // m that it has driven on since it missed a gate, or of a lap that it left out
	JumpStart                      // m that it had moved before its start
	WrongClock                     // s that its clock is ahead, or negative behind
	FalseHit                       // m/s of a shove that it cannot have given
	Overdriving                    // m/s by which it sped up, braked or turned harder than it can
)

// String returns the offence's name in lower case.
func (o Offence) String() string {
	return check.Name(o, "none", "speeding", "teleport", "shortcut", "jump start", "wrong clock", "false hit", "overdriving")
}

// Violation is one finding against a car that is simulated elsewhere.
type Violation struct {
	Offence Offence
	// Serious is set if the car's result cannot be trusted.
	Serious bool
	Amount  float32
	Time    time.Duration // race time
}

// String describes the violation in a line, for a log.
func (v Violation) String() string {
	unit, gravity := "m", "minor"
	switch v.Offence {
	case WrongClock:
		unit = "s"
	case FalseHit, Overdriving:
		unit = "m/s"
	}
	if v.Serious {
		gravity = "serious"
	}
	return fmt.Sprintf("%v at %v: %.1f %s, %s", v.Offence, v.Time.Round(time.Millisecond), v.Amount, unit, gravity)
}

// Violations is a car's record in one race. The zero Violations is a clean one.
type Violations struct {
	Count   int // of all
	Serious int // of those that are serious
	// Kept has up to eight in order, and then zeros. They are the first, but a serious one takes the place of a minor one.
	Kept [8]Violation
}

// Add enters a violation in the record.
func (r *Violations) Add(v Violation) {
	r.Count++
	if v.Serious {
		r.Serious++
	}
	kept := r.Kept[:]
	if free := slices.Index(kept, Violation{}); free >= 0 {
		kept[free] = v
		return
	}
	for i := len(kept) - 1; i >= 0 && v.Serious; i-- {
		if !kept[i].Serious {
			copy(kept[i:], kept[i+1:])
			kept[len(kept)-1] = v
			return
		}
	}
}
