package referee

import (
	"math"

	"github.com/racekit-go/racekit/physics"
	"github.com/racekit-go/racekit/sim"
	"github.com/racekit-go/racekit/track"
)

// The referee judges each report by the one before, with margins that a cheat could take again
// and again. So an owner also keeps one account for the whole race, its reserve. Only time, nitro
// and surplus speed pay into it, and every metre comes out of it, whoever moved the car.

const (
	// maxReserve is the most, in metres, that going slowly saves up. It covers being pushed through
	// two canisters of another's nitro, and keeps a slow lap from paying for an impossible one.
	maxReserve   = 60
	firstReserve = maxReserve / 2
)

// cruise returns the speed, in m/s, that a car can keep up for ever without spending its reserve.
func (r *Referee) cruise(c *Car) float64 {
	if !r.Switches.OwnersHeldToGrip {
		return float64(c.Spec.TopSpeed * overTopSpeed)
	}
	return c.topSpeed(false)
}

// travel earns the distance of some seconds at top speed, and spends what the car covered in them.
func (a *allowance) travel(top, seconds, metres float64) {
	earned := float64((top + a.Surplus) * seconds)
	a.Reserve = min(a.Reserve+earned-metres, max(a.Reserve, maxReserve))
}

// burn earns what canisters of nitro add to the top speed, while they burn and as that fades.
func (a *allowance) burn(spec *physics.Spec, canisters int) {
	seconds := spec.BoostTime.Seconds() + boostFade*sim.Dt/2
	a.Reserve += float64(max(spec.BoostSpeed-spec.TopSpeed, 0) * overTopSpeed * seconds * float64(canisters))
}

// affords reports whether the reserve would last if the race had to carry the car on at a speed.
func (a *allowance) affords(top, speed float64) bool {
	excess := max(speed-top-a.Surplus, 0)
	return a.Reserve >= float64(excess*(2*coastTicks*sim.Dt))
}

// account charges an owner for how the race has moved its car since the last report:
// coasting, or under another Control. It goes on from there with what it has left.
func (r *Referee) account(c *Car) {
	o, now := r.owner(c), r.race.Tick()
	a, spec := &o.Allowance, c.Spec
	seconds := float64(float64(now-o.Tick) * sim.Dt) // negative if the owner's clock was ahead

	stock := c.Vehicle.Gauges().Canisters
	a.burn(spec, max(o.Stock-stock, 0))
	o.Canisters, o.Stock = o.Canisters-(o.Stock-stock), stock

	if r.race.Racing() {
		metres := 0.0
		if r.track.Gap(o.Spot.Distance, c.Spot.Distance) > 0 { // or else the car has yet to catch up with its report
			metres = r.covered(o, c.Body.Pos, *c.Spot)
		}
		a.travel(r.cruise(c), seconds, metres)
	}
	if r.Switches.OwnersHeldToGrip {
		r.resume(c, seconds)
	} else {
		a.resumeBySpeed(spec, now, seconds, c.Body.Vel.Len(), r.race.Remote(c.Number))
	}
	o.restAt(now, c)
}

// resume has an owner's allowance go on from the motion that the race has given its car, some seconds after its last report.
func (r *Referee) resume(c *Car, seconds float64) {
	o, speed := r.owner(c), c.Body.Vel.Len()
	a := &o.Allowance
	a.refill(r.mostKnocks, seconds)
	a.Pace = sim.Clamp(a.Pace+float64(c.Spec.Traction*seconds), speed, speed+sparePace)
	a.Jolt = sim.Clamp(a.Jolt+float64(c.Spec.Grip*seconds), 0, maxJolt)
	a.Surplus = c.handling.surplusAfter(c.Spec, a.Surplus, 0, max(seconds, 0))
	if !r.race.Remote(c.Number) && !o.Fresh && !c.Vehicle.Gauges().Boosting { // a slope, a boost or a hit may have sped it up
		gained := min(speed-o.Body.Vel.Len(), speed-c.topSpeed(false)-a.Surplus)
		a.Surplus += max(gained, 0)
	}
}

// covered returns the least distance that takes an owner's car from where it last was to a position on a spot.
func (r *Referee) covered(o *Owner, pos sim.Vec2, spot track.Spot) float64 {
	straight, along := pos.Sub(o.Body.Pos).Len(), r.track.Gap(o.Spot.Distance, spot.Distance)
	if along <= straight {
		return straight
	}
	return max(straight, shortestWay(r.track, o.Spot.Distance, along)) // the straight line may go through a wall
}

// shortestWay returns the length of a stretch of road by the inside wall of every bend. No car can cover it in less.
func shortestWay(t *track.Track, from, length float64) (way float64) {
	steps := math.Ceil(length / searchStep)
	a := t.Section(from)
	for step := 1.0; step <= steps; step++ {
		b := t.Section(from + length*step/steps)
		ahead := a.Direction.Add(b.Direction).Unit()
		centre := b.Pos.Sub(a.Pos).Dot(ahead)
		perOffset := b.Direction.Sub(a.Direction).Left().Dot(ahead) // m longer for each metre to the left
		left := centre + float64(perOffset*max(a.LeftWall, b.LeftWall))
		right := centre - float64(perOffset*max(a.RightWall, b.RightWall))
		way += max(min(left, right), 0)
		a = b
	}
	return way
}
