package replica

import (
	"math"
	"slices"
	"time"

	"github.com/racekit-go/racekit/internal/wireform"
	"github.com/racekit-go/racekit/physics"
	"github.com/racekit-go/racekit/sim"
)

// controls are what the player is doing with their hands.
type controls struct {
	held    physics.Input
	tapped  physics.Input // the nitro and the buttons, since the last tick
	last    physics.Input
	assists physics.Assists
}

func (c *controls) set(in physics.Input) {
	c.held = in
	c.tapped.Nitro, c.tapped.Buttons = c.tapped.Nitro || in.Nitro, c.tapped.Buttons|in.Buttons
}

// next returns the input for a vehicle's next tick. The vehicle may be nil.
func (c *controls) next(vehicle physics.Vehicle) physics.Input {
	in := c.held
	in.Nitro, in.Buttons = in.Nitro || c.tapped.Nitro, in.Buttons|c.tapped.Buttons
	in = c.assists.Apply(in, c.last, vehicle)
	c.tapped, c.last = physics.Input{}, in
	return in
}

const (
	history = 256 // ticks of input
	// The present follows its target by running up to this share fast or slow, unless it is over looseTicks out.
	slew, looseTicks = 0.1, 6
)

// inputs are the player's, tick by tick up to the present, and their way to the server.
type inputs struct {
	present float64       // in ticks
	now     time.Duration // when it was
	started bool

	tick   sim.Tick // that the next input is for
	recent [history]physics.Input

	number   int64
	unacked  []wireform.Input // the changes
	sentTick sim.Tick
}

// aim moves the present on, and reports whether it had to jump so far that ticks were left out or taken back.
func (q *inputs) aim(now time.Duration, target float64) (jumped bool) {
	passed := ticksIn(now - q.now)
	off := target - (q.present + passed)
	jumped = !q.started || math.Abs(target-q.present) > history/2
	switch {
	case jumped:
		last := q.at(q.tick - 1)
		for i := range q.recent {
			q.recent[i] = last
		}
		q.present, q.tick, q.sentTick = target, max(sim.Tick(target)-1, 0), 0
	case off > looseTicks:
		q.present = target
	case off < -looseTicks: // the server has stood still, so wait for it
		q.present = max(q.present, target)
	default:
		q.present += passed + sim.Clamp(off, -slew*passed, slew*passed)
	}
	q.now, q.started = now, true
	return jumped
}

func (q *inputs) behind() bool { return q.tick < sim.Tick(q.present) }

func (q *inputs) ahead() time.Duration {
	return time.Duration(sim.Clamp(q.present-float64(q.tick), 0, 1) * float64(sim.TickTime))
}

func (q *inputs) at(tick sim.Tick) physics.Input { return q.recent[(tick+history)%history] }

func (q *inputs) add(in physics.Input) {
	if q.number == 0 || in != q.at(q.tick-1) {
		q.number++
		q.unacked = slices.Delete(q.unacked, 0, max(len(q.unacked)+1-wireform.MaxInputs, 0))
		q.unacked = append(q.unacked, wireform.Input{
			Number: q.number, Tick: int64(q.tick), Steer: in.Steer, Throttle: in.Throttle, Brake: in.Brake, Handbrake: in.Handbrake, Nitro: in.Nitro, Buttons: in.Buttons,
		})
	}
	q.recent[q.tick%history] = in
	q.tick++
}

func (q *inputs) acknowledge(number int64) {
	q.unacked = slices.DeleteFunc(q.unacked, func(in wireform.Input) bool { return in.Number <= number })
}

// due returns those to send now, if any, valid until the next is added. On a path that can lose them, they are sent until they are acknowledged.
func (q *inputs) due(lossy bool) []wireform.Input {
	if len(q.unacked) == 0 || q.tick < q.sentTick+sendTicks {
		return nil
	}
	due := q.unacked
	q.sentTick = q.tick
	if !lossy {
		q.unacked = q.unacked[:0]
	}
	return due
}
