package session

import (
	"slices"

	"github.com/racekit-go/racekit/internal/check"
	"github.com/racekit-go/racekit/lobby/raceset"
	"github.com/racekit-go/racekit/netplay/wire"
	"github.com/racekit-go/racekit/physics"
	"github.com/racekit-go/racekit/sim"
)

// maxLead is how many ticks ahead an input may be, and so how many can wait.
const maxLead = 2 * sim.TickRate

// inputs are one client's, waiting for their ticks.
type inputs struct {
	number  int64 // the highest seen
	waiting []wire.Input
	held    physics.Input
}

func controls(in *wire.Input) physics.Input {
	return physics.Input{Steer: in.Steer, Throttle: in.Throttle, Brake: in.Brake, Handbrake: in.Handbrake, Nitro: in.Nitro}
}

func (s *Session) queueInputs(c *Client, d *wire.Drive) error {
	if len(d.Inputs) > wire.MaxInputs {
		return check.Range("the number of inputs", len(d.Inputs), 0, wire.MaxInputs)
	}
	for i := range d.Inputs {
		if err := controls(&d.Inputs[i]).Validate(); err != nil {
			return err
		}
	}
	if d.Course != s.set.course || s.set.race == nil {
		return nil
	}
	q := &c.inputs
	for _, in := range d.Inputs {
		if in.Number > q.number && len(q.waiting) < maxLead {
			in.Tick = min(in.Tick, int64(s.set.race.Tick()+maxLead))
			q.number, q.waiting = in.Number, append(q.waiting, in)
		}
	}
	return nil
}

// applyInputs gives each car the latest input that is due. A tap of the nitro is never skipped.
func (s *Session) applyInputs() {
	if s.set.race == nil {
		return
	}
	now := int64(s.set.race.Tick())
	for _, c := range s.clients {
		q, due := &c.inputs, 0
		for tapped := false; !tapped && due < len(q.waiting) && q.waiting[due].Tick <= now; due++ {
			tapped = q.waiting[due].Nitro && !q.held.Nitro
			q.held = controls(&q.waiting[due])
		}
		if due > 0 || c.returned {
			q.waiting, c.returned = slices.Delete(q.waiting, 0, due), false
			if s.set.driving() {
				_ = s.room.Do(c.ticket, raceset.Drive(q.held)) // refused if the player has dropped
			}
		}
	}
}
