package referee

import (
	"github.com/racekit-go/racekit/physics"
	"github.com/racekit-go/racekit/sim"
	"github.com/racekit-go/racekit/track"
)

// coastTicks is the furthest that a report is carried forward on arrival, and again afterwards.
const coastTicks = 18

// Owner is what the referee knows of a car that is, or has been, simulated elsewhere.
type Owner struct {
	Handover  int
	Canisters int

	// The last report that was accepted, or where the race has had the car since.
	Tick  sim.Tick
	Body  physics.Body
	Spot  track.Spot
	Heard sim.Tick // the race's tick when it came
	Fresh bool     // no step has taken it up yet

	Allowance allowance
	Gave      []sim.Tick // when it last shoved each car
	Stock     int        // canisters in the race's own vehicle, which reports do not use up

	// Leapt is the race's tick at the last report that moved the car a long way at once, as those after a stall do.
	Leapt sim.Tick `since:"3"`
	// Forgiven is the tick at which it will have no strike left.
	Forgiven sim.Tick `since:"3"`
}

// restAt has the next report judged from where the race has the car.
func (o *Owner) restAt(now sim.Tick, c *Car) {
	o.Tick, o.Heard = now, now
	o.Body, o.Spot = *c.Body, *c.Spot
	o.Fresh = false
}

// owner returns nil for a car that has never been handed over.
func (r *Referee) owner(c *Car) *Owner {
	if !r.Watching() {
		return nil
	}
	return r.State.Owners[c.Number]
}

// accountable reports whether the car has an owner whose allowance lasts the whole race.
func (r *Referee) accountable(c *Car) bool { return r.Switches.OwnerReserve && r.owner(c) != nil }

// OutOfNitro reports whether a car's owner has used all its canisters, which the race's own vehicle still has.
func (r *Referee) OutOfNitro(car int) bool {
	c := &r.cars[car]
	return r.accountable(c) && r.owner(c).Canisters <= 0
}

// HandOver gives a car, as it is now, to its owner to simulate. Reports about what went before become stale.
func (r *Referee) HandOver(car int) {
	if !r.Watching() {
		r.State.Owners, r.State.Trails = make([]*Owner, len(r.cars)), make([]Trail, len(r.cars))
		r.layTrails(true)
	}
	c := &r.cars[car]
	o, speed := r.owner(c), c.Body.Vel.Len()
	if r.accountable(c) {
		r.account(c)
		if speed > c.Spec.TopSpeed && !o.Allowance.affords(r.cruise(c), speed) {
			c.Body.Vel = c.Body.Vel.Scale(c.Spec.TopSpeed / speed)
		}
	} else {
		if o == nil {
			canisters := c.Vehicle.Gauges().Canisters
			o = &Owner{Canisters: canisters, Stock: canisters, Gave: make([]sim.Tick, len(r.cars))}
			r.State.Owners[car] = o
		}
		o.Allowance = r.firstAllowance(c, speed)
	}
	if r.Switches.OwnersHeldToGrip { // its owner will stand the car on the ground
		o.Allowance.Flight.Height, _, _ = r.track.Terrain(*c.Spot)
		o.Allowance.Flight.Climb = 0
	}
	o.Handover++
	o.restAt(r.race.Tick(), c)
}

// firstAllowance is that of a car that is first handed over at a speed.
func (r *Referee) firstAllowance(c *Car, speed float64) allowance {
	a := allowance{Slack: maxSlack, Reserve: firstReserve}
	surplus := max(speed-c.Spec.TopSpeed, 0)
	if !r.Switches.OwnersHeldToGrip {
		a.Pace = speed + paceMargin
		a.shove(r.race.Tick(), surplus)
		return a
	}
	a.Pace = speed + sparePace
	a.Jolt = maxJolt
	a.Knocks = r.mostKnocks
	a.Surplus = surplus
	return a
}

// stalled reports whether a car's owner has been silent for so long that the race does not know where the car is.
func (r *Referee) stalled(c *Car) bool {
	return r.race.Remote(c.Number) && r.race.Tick()-r.owner(c).Heard >= coastTicks
}

// Excuse has the race move a car, as a rescue does. Its owner is charged for getting to where it was, and not for the move.
func (r *Referee) Excuse(car int, move func()) {
	c := &r.cars[car]
	o := r.owner(c)
	if o == nil {
		move()
		return
	}
	r.account(c)
	move()
	o.restAt(r.race.Tick(), c)
}

// Step takes up what the owners have reported since the last one. It returns the shoves that it has passed on, which are valid until the next report.
func (r *Referee) Step() []Delivery {
	if !r.Watching() {
		return nil
	}
	now := r.race.Tick()
	for car := range r.cars {
		switch c, o := &r.cars[car], r.State.Owners[car]; {
		case !r.race.Remote(car):
			if r.accountable(c) {
				r.account(c)
			}
		case o.Fresh:
			o.Fresh = false
			if r.Switches.OwnersHeldToGrip && o.Body.Pos.Sub(c.Body.Pos).Len() > Nearby {
				o.Leapt = now
			}
			r.race.Carry(car, o.Body, o.Spot, float64(float64(min(now-o.Tick, coastTicks))*sim.Dt))
		case r.stalled(c):
			c.Body.Vel, c.Body.Spin = sim.Vec2{}, 0
		}
	}
	delivered := r.State.Shoves
	for _, d := range delivered {
		r.deliver(d)
	}
	r.State.Shoves = delivered[:0]
	r.layTrails(false)
	return delivered
}
