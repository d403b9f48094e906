package race

import (
	"github.com/racekit-go/racekit/internal/check"
	"github.com/racekit-go/racekit/internal/world"
	"github.com/racekit-go/racekit/physics"
	"github.com/racekit-go/racekit/sim"
)

// ruling is how the rules are handling a car.
type ruling struct {
	Held   uint16 // the buttons of the step before the latest
	Next   nextStep
	Gained float64 // the share of grip, in the last step
}

// nextStep is what the rules ask of a car's next step.
type nextStep struct {
	Limited, Gripped, Driven bool

	Limit float64 // m/s
	Grip  float64
	Input physics.Input
}

func (g *ruling) validate() error {
	return check.First("what the rules did to it",
		check.Range("the limit", g.Next.Limit, 0, fastestPush),
		check.Range("the grip", g.Next.Grip, 0, mostGrip),
		check.Range("the grip gained", g.Gained, -1, mostGrip),
		g.Next.Input.Validate(),
	)
}

// hashRuling adds all that the rules have done to the car to a hash.
func (c *car) hashRuling(h sim.Hash) sim.Hash {
	p, next := &c.Penalty, &c.Ruling.Next
	in := &next.Input
	h = h.Int(c.Outlasted).Uint(uint64(p.Time)).Int(p.Places).Float(next.Limit).Float(next.Grip).Uint(uint64(in.Buttons))
	for _, control := range controlsOf(in) {
		h = h.Int(int(*control))
	}
	return hashFlags(h, p.Disqualify, p.CostsLaps, next.Limited, next.Gripped, next.Driven, in.Nitro)
}

func controlsOf(in *physics.Input) [4]*int8 {
	return [...]*int8{&in.Steer, &in.Throttle, &in.Brake, &in.Handbrake}
}

func hashFlags(h sim.Hash, flags ...bool) sim.Hash {
	var bits uint64
	for i, set := range flags {
		if set {
			bits |= 1 << i
		}
	}
	return h.Uint(bits)
}

// moveCars chooses the inputs and moves the cars, as the rules have it. What is recorded and shown is
// each driver's choice, from which the rules will do the same again. Events from first on are those of this step.
func (t *Tower) moveCars(events []Event, first int) []Event {
	r := t.race
	for i, c := range r.cars {
		c.Ruling.Held = r.inputs[i].Buttons
	}
	r.chooseInputs()
	if r.state.Phase == Racing {
		events = t.consult(callBefore, events, first)
	}
	if r.err != nil {
		return events
	}
	for i, c := range r.cars {
		c.amendOrders(&r.orders[i])
		if r.switches.EasedLimiter {
			c.easeThrottle(&r.orders[i].Input)
		}
	}
	r.stepWorld()
	for i, c := range r.cars {
		if next := &c.Ruling.Next; next.Limited && !r.orders[i].Remote && c.proxy == nil {
			b := c.levelled()
			c.setLevelled(noFaster(b.Vel, next.Limit), b.Spin)
		}
		c.Ruling.Next = nextStep{}
	}
	return events
}

// amendOrders adds what the rules ask of the car to its orders for this step.
func (c *car) amendOrders(o *world.Orders) {
	next := &c.Ruling.Next
	o.Ghost = o.Ghost || c.ghost()
	o.Gripped, o.Grip = next.Gripped, float32(next.Grip)
	c.Ruling.Gained = 0
	if next.Gripped {
		c.Ruling.Gained = next.Grip - 1
	}
	if next.Driven {
		o.Input = next.Input
	}
	if next.Driven || next.Limited && next.Limit < walkingPace {
		c.Idle = 0 // it is held, and not stuck
	}
	if !next.Limited {
		return
	}
	if speed := c.levelled().Vel.Len(); speed >= next.Limit {
		o.Input.Throttle = 0 // Nitro is left, since letting it go would make a new press of one that is held
		next.Limit = max(next.Limit, speed-float64(c.spec.Braking*sim.Dt))
	}
}

// easeThrottle closes the throttle as the car nears its limit, so that the engine does only the work of holding it there.
func (c *car) easeThrottle(in *physics.Input) {
	const band = 0.4 // m/s under the limit, over which it closes
	next := &c.Ruling.Next
	if !next.Limited || next.Limit == 0 {
		return
	}
	body := c.levelled()
	if float64(in.Throttle)*body.Speed() < 0 { // against the car's motion it is a brake
		return
	}
	most := physics.Axis(max(next.Limit-body.Vel.Len(), 0) / min(band, next.Limit))
	in.Throttle = min(max(in.Throttle, -most), most)
}

// walkingPace is a limit, in m/s, under which a car cannot be expected to make progress.
const walkingPace = 5
