package world

import (
	"math"

	"github.com/racekit-go/racekit/sim"
)

const (
	wakeLength = 40 // m, over which a wake fades to nothing
	wakeSpread = 1  // m by which it is wider on each side than the vehicle that leaves it
)

// draft tells each drafter of its shelter, before anything moves.
func (w *Flat) draft() {
	for _, a := range w.actors {
		a.from, a.shelter = a.body.Pos, 0
	}
	w.sortSweep()
	for i, e := range w.sweep {
		a := e.actor
		if a.Ghost {
			continue
		}
		for _, next := range w.sweep[i+1:] {
			if next.low > e.high+wakeLength {
				break
			}
			b := next.actor
			behind, ahead := a.inWakeOf(b), b.inWakeOf(a)
			if behind+ahead > 0 && !b.Ghost && (w.Apart == nil || !w.Apart(a.index, b.index)) {
				a.shelter, b.shelter = max(a.shelter, behind), max(b.shelter, ahead)
			}
		}
	}
	for _, a := range w.actors {
		if a.drafter != nil && !a.Remote {
			a.drafter.Draft(a.shelter)
		}
	}
}

// inWakeOf returns the shelter that a leader gives. A wake trails along the leader's path,
// and is worth only as much as the air in it keeps up with the follower.
func (a *Actor) inWakeOf(leader *Actor) float64 {
	between, vel := leader.body.Pos.Sub(a.body.Pos), a.body.Vel
	if between.Dot(leader.body.Vel) <= 0 || between.Dot(between) >= wakeLength*wakeLength {
		return 0
	}
	place := between.Unrotate(leader.body.Vel.Unit())
	behind := min(place.X/(a.half.X+leader.half.X), 1) // a car alongside has none
	across := max(1-math.Abs(place.Y)/(a.half.Y+leader.half.Y+wakeSpread), 0)
	along := sim.Clamp(leader.body.Vel.Dot(vel)/(vel.Dot(vel)+1), 0, 1)
	return float64(behind * across * along * (1 - float64(place.X/wakeLength)))
}
