package referee

import "github.com/racekit-go/racekit/sim"

const (
	// SameHit is the ticks within which two owners' reports of each other are taken for one collision.
	SameHit = 45
	// maxShoves is the most that wait for one step: four for each car of the largest field.
	maxShoves = 512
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

// Delivery is a shove that the next step will pass on.
type Delivery struct {
	From int
	Shove
}

// relay queues a shove, unless the other car's owner has already told of the same collision.
func (r *Referee) relay(c *Car, shove Shove, report *Report) {
	o, other := r.owner(c), &r.cars[shove.Car]
	if r.race.Remote(other.Number) {
		if told := r.owner(other).Gave[c.Number]; told > 0 && report.Tick < told+SameHit && report.Tick > told-SameHit {
			return
		}
	}
	if r.race.Ghost(other.Number) || r.race.Ghost(c.Number) || len(r.State.Shoves) >= maxShoves {
		return
	}
	// A shove that was possible may still be overstated.
	_, closing := r.encounter(c, other, report)
	if most, size := float64(closing*hardestShare*c.Spec.Mass/(c.Spec.Mass+other.Spec.Mass))+1, shove.Vel.Len(); size > most {
		shove.Vel = shove.Vel.Scale(most / size)
	}
	direction := shove.Vel.Unit()
	pushing := max(o.Body.Vel.Dot(direction), report.Body.Vel.Dot(direction))
	shove.Until = pushing + float64(shove.Vel.Len()/2)
	o.Gave[other.Number] = report.Tick
	r.State.Shoves = append(r.State.Shoves, Delivery{c.Number, shove})
}

// deliver applies a shove to a car that the race moves, or allows for it in one that its owner does.
func (r *Referee) deliver(shove Shove) {
	c := &r.cars[shove.Car]
	if r.race.Remote(c.Number) {
		r.owner(c).Allowance.shove(r.race.Tick(), shove.Vel.Len())
		return
	}
	vel := shove.Limited(c.Body.Vel)
	c.Body.Vel = c.Body.Vel.Add(vel)
	if r.race.Sheds(c.Number) {
		c.Body.Knock = c.Body.Knock.Add(vel)
	}
}
