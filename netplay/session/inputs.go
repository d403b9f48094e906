package session

import (
	"slices"

	"github.com/racekit-go/racekit/internal/check"
	"github.com/racekit-go/racekit/internal/wireform"
	"github.com/racekit-go/racekit/lobby/raceset"
	"github.com/racekit-go/racekit/physics"
	"github.com/racekit-go/racekit/sim"
)

// maxLead is how many ticks ahead an input may be.
const maxLead = 2 * sim.TickRate

// remindTicks is how often a held input is given again, as a car that changes hands forgets it.
const remindTicks = 6

// inputs are one client's, waiting for their ticks. Each tick has one at most, which bounds them.
type inputs struct {
	number  int64 // the highest seen
	waiting []input
	held    physics.Input
	again   bool // the held one is to be given at the next tick
}

type input struct {
	physics.Input
	tick sim.Tick
	taps uint32 // what was pressed in those that this replaced
}

// nitroSwitch is the nitro's bit among an input's switches, above those of its buttons.
const nitroSwitch = 1 << 16

func switches(in physics.Input) uint32 {
	if in.Nitro {
		return uint32(in.Buttons) | nitroSwitch
	}
	return uint32(in.Buttons)
}

// add replaces any that are waiting for the same tick or a later one, so the newest always counts.
func (q *inputs) add(in input) {
	for last := len(q.waiting) - 1; last >= 0 && q.waiting[last].tick >= in.tick; last-- {
		in.taps |= q.waiting[last].taps | switches(q.waiting[last].Input)&^switches(q.before(last))
		q.waiting = q.waiting[:last]
	}
	q.waiting = append(q.waiting, in)
}

func (q *inputs) before(i int) physics.Input {
	if i == 0 {
		return q.held
	}
	return q.waiting[i-1].Input
}

// take returns the input for a tick, if it has changed. A tap of the nitro or a button lasts a tick at least.
func (q *inputs) take(now sim.Tick) (in physics.Input, changed bool) {
	var taps uint32
	changed = q.again || q.number > 0 && now%remindTicks == 0
	for len(q.waiting) > 0 && q.waiting[0].tick <= now {
		q.held, changed, taps = q.waiting[0].Input, true, taps|q.waiting[0].taps
		q.waiting = slices.Delete(q.waiting, 0, 1)
	}
	in, q.again = q.held, taps != 0
	in.Nitro, in.Buttons = in.Nitro || taps&nitroSwitch != 0, in.Buttons|uint16(taps)
	return in, changed
}

func controls(in *wireform.Input) physics.Input {
	return physics.Input{Steer: in.Steer, Throttle: in.Throttle, Brake: in.Brake, Handbrake: in.Handbrake, Nitro: in.Nitro, Buttons: in.Buttons}
}

func (s *Session) queueInputs(c *Client, d *wireform.Drive) error {
	if len(d.Inputs) > wireform.MaxInputs {
		return check.Range("the number of inputs", len(d.Inputs), 0, wireform.MaxInputs)
	}
	for i := range d.Inputs {
		if err := controls(&d.Inputs[i]).Validate(); err != nil {
			return err
		}
	}
	if d.Course != s.races.course || s.races.race == nil {
		return nil
	}
	q, now := &c.inputs, s.races.race.Tick()
	for _, in := range d.Inputs {
		if in.Number > q.number {
			q.number = in.Number
			q.add(input{Input: controls(&in), tick: min(max(sim.Tick(in.Tick), now), now+maxLead)})
		}
	}
	return nil
}

// applyInputs gives each car the latest input that is due.
func (s *Session) applyInputs() {
	if s.races.race == nil {
		return
	}
	for _, c := range s.clients {
		in, changed := c.inputs.take(s.races.race.Tick())
		if changed && s.races.driving() {
			_ = s.room.Do(c.ticket, raceset.Drive(in)) // refused if the player has dropped
		}
	}
}
