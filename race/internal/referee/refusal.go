package referee

import (
	"fmt"

	"github.com/racekit-go/racekit/scoring"
	"github.com/racekit-go/racekit/sim"
)

// A refusal gains a car nothing, so one alone is minor. It is serious once it is the
// third strike against an owner, who loses one for each minute that goes by.
const (
	seriousStrikes = 3
	strikeTicks    = 60 * sim.TickRate
)

// refusal is why a report was not believed: a violation for the record, and an error for the owner.
type refusal struct {
	offence scoring.Offence
	amount  float64
	err     error
}

// refuse describes an offence of some amount.
func refuse(offence scoring.Offence, amount float64, format string, args ...any) *refusal {
	kind := ErrSpeed
	switch offence {
	case scoring.Teleport:
		kind = ErrTeleport
	case scoring.FalseHit:
		kind = ErrHit
	}
	return &refusal{offence, amount, fmt.Errorf("%w: %s", kind, fmt.Sprintf(format, args...))}
}

// strike enters a refusal in a car's record.
func (r *Referee) strike(c *Car, why *refusal) {
	o, now := r.owner(c), r.race.Tick()
	o.Forgiven = min(max(o.Forgiven, now), now+(seriousStrikes-1)*strikeTicks) + strikeTicks
	serious := o.Forgiven > now+(seriousStrikes-1)*strikeTicks
	r.race.Flag(c.Number, scoring.Violation{Offence: why.offence, Serious: serious, Amount: float32(why.amount)})
}
