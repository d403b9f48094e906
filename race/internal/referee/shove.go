package referee

import (
	"github.com/racekit-go/racekit/sim"
	"github.com/racekit-go/racekit/track"
)

const (
	// SameHit is the ticks within which two owners' reports of each other are taken for one collision.
	SameHit = 45
	// maxShoves is the most that wait for one step: four for each car of the largest field.
	maxShoves = 512
	// Nearby is the furthest, in metres, that a car can be from one that it has just hit.
	Nearby = 30

	hardestShare  = 1.3 // of the closing speed that a collision exchanges
	hitMargin     = 6   // m
	closingMargin = 20  // m/s
	// yieldSeconds times the closing speed is how far an owner can push a rival on its screen from where the server has it.
	yieldSeconds = 0.3
)

// Shove is the change in velocity that one car gave another. Its fields are those of a race's Shove.
type Shove struct {
	Car   int
	Vel   sim.Vec2
	Until float64
}

// Limited returns as much of the shove as a car with a velocity can take.
func (s Shove) Limited(vel sim.Vec2) sim.Vec2 {
	direction := s.Vel.Unit()
	return direction.Scale(sim.Clamp(s.Until-vel.Dot(direction), 0, s.Vel.Len()))
}

// Delivery is a shove that the next step will pass on. One from the car itself is a rule's push.
type Delivery struct {
	From int
	Shove
}

// relay queues a shove, unless the other car's owner has already told of the same collision.
func (r *Referee) relay(c *Car, shove Shove, report *Report, spot track.Spot) {
	o, other := r.owner(c), &r.cars[shove.Car]
	if r.Switches.OwnersHeldToGrip && !r.touched(c, other, report, spot) {
		return
	}
	if r.race.Remote(other.Number) {
		if told := r.owner(other).Gave[c.Number]; told > 0 && report.Tick < told+SameHit && report.Tick > told-SameHit {
			return
		}
	}
	if r.race.Ghost(other.Number) || r.race.Ghost(c.Number) || len(r.State.Shoves) >= maxShoves {
		return
	}
	// A shove that was possible may still be overstated.
	closing := r.encounter(c, other, report).closing
	if most, size := float64(closing*hardestShare*c.Spec.Mass/(c.Spec.Mass+other.Spec.Mass))+1, shove.Vel.Len(); size > most {
		shove.Vel = shove.Vel.Scale(most / size)
	}
	direction := shove.Vel.Unit()
	pushing := max(o.Body.Vel.Dot(direction), report.Body.Vel.Dot(direction))
	shove.Until = pushing + float64(shove.Vel.Len()/2)
	o.Gave[other.Number] = report.Tick
	r.State.Shoves = append(r.State.Shoves, Delivery{c.Number, shove})
}

// Push has the next step send a rule's push to a car's owner. Those of one step go as one.
func (r *Referee) Push(car int, vel sim.Vec2) {
	for i := range r.State.Shoves {
		if d := &r.State.Shoves[i]; d.From == car && d.Car == car {
			d.Vel = Shove{Vel: d.Vel.Add(vel), Until: mostOwed}.Limited(sim.Vec2{})
			return
		}
	}
	r.State.Shoves = append(r.State.Shoves, Delivery{car, Shove{Car: car, Vel: vel, Until: mostOwed}})
}

// traffic returns by how many m/s other cars may have changed an owner's velocity since its last report, and the speed
// that they may have pushed it to, which it allows. The car itself may have changed its velocity by up to swerve first.
func (r *Referee) traffic(c *Car, report *Report, swerve float64, left *allowance) (hardest, pushedTo float64) {
	for i := range r.cars {
		other := &r.cars[i]
		if other == c {
			continue
		}
		if meeting := r.encounter(c, other, report); meeting.near {
			hardest = max(hardest, float64(hardestShare*(meeting.approach+swerve))+spinMargin)
			pushedTo = max(pushedTo, r.allowPush(c, other, meeting.fastest, left))
		}
	}
	if r.outlasts(report) { // there is no telling who was near
		hardest = left.Knocks
	}
	return hardest, pushedTo
}

// allowPush lets a car go as fast as another, at a speed, could have pushed it, and returns that. Another
// owner's word counts only up to what that car is allowed, so that two cheats cannot push each other ever faster.
func (r *Referee) allowPush(c, pusher *Car, speed float64, left *allowance) float64 {
	if r.race.Remote(pusher.Number) {
		o := r.owner(pusher)
		speed = min(speed, pusher.topSpeed(o.Tick < o.Allowance.Boosted-boostFade)+o.Allowance.Surplus)
	}
	// A light car bounces off a heavy one.
	share := max(hardestShare*pusher.Spec.Mass/(pusher.Spec.Mass+c.Spec.Mass), 1)
	speed += float64((share - 1) * max(speed-r.owner(c).Body.Vel.Len(), 0))
	left.Surplus = max(left.Surplus, speed-c.topSpeed(r.owner(c).Tick < left.Boosted))
	return speed
}

// expect allows for a shove that a car's owner is about to be sent.
func (r *Referee) expect(c *Car, d Delivery) {
	a, size := &r.owner(c).Allowance, d.Vel.Len()
	switch {
	case !r.Switches.OwnersHeldToGrip:
		a.shove(r.race.Tick(), size)
	case d.From == d.Car:
		a.owe(r.race.Tick(), size)
		a.Surplus = min(a.Surplus+size, mostOwed)
	default:
		a.owe(r.race.Tick(), size)
		r.allowPush(c, &r.cars[d.From], d.Until, a)
	}
}

// deliver applies a shove to a car that the race moves, or allows for it in one that its owner does.
func (r *Referee) deliver(d Delivery) {
	c := &r.cars[d.Car]
	if r.race.Remote(c.Number) {
		r.expect(c, d)
		return
	}
	vel := d.Limited(c.Body.Vel)
	c.Body.Vel = c.Body.Vel.Add(vel)
	if r.race.Sheds(c.Number) {
		c.Body.Knock = c.Body.Knock.Add(vel)
	}
}
