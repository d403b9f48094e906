package referee

import (
	"fmt"

	"github.com/racekit-go/racekit/physics"
	"github.com/racekit-go/racekit/sim"
	"github.com/racekit-go/racekit/track"
)

// This file is how rules versions 1 and 2 judge a report: by its speed alone, and not by how the car turned or braked.

const (
	overTraction = 1.3
	nitroThrust  = 3.5 // times the traction
	downhill     = 4   // m/s²
	paceMargin   = 8   // m/s that a bounce off a wall can turn from spin into speed
	shoveTicks   = 240 // for which a shove may explain extra speed, the time to deliver it included
)

func (a *allowance) shove(now sim.Tick, speed float64) {
	if now > a.Shoved {
		a.Shove = 0
	}
	if speed > 0 {
		a.Shove, a.Shoved = a.Shove+speed, max(a.Shoved, now+shoveTicks)
	}
}

// judgeBySpeed returns where a report puts its car, and the allowance that it leaves.
func (r *Referee) judgeBySpeed(c *Car, report *Report) (track.Spot, allowance, error) {
	o, spec := r.owner(c), c.Spec
	left, seconds := o.Allowance, float64(float64(report.Tick-o.Tick)*sim.Dt)
	if report.Tick > r.race.Tick()+earliestReport {
		return o.Spot, left, fmt.Errorf("%w: its clock is %d ticks ahead", ErrSpeed, report.Tick-r.race.Tick())
	}
	if report.Canisters < 0 {
		return o.Spot, left, fmt.Errorf("%w: it has no nitro left", ErrSpeed)
	}
	if fired := o.Canisters - report.Canisters; fired > 0 {
		left.Boosted = report.Tick + sim.Ticks(spec.BoostTime) + boostFade
	}
	left.shove(o.Tick, 0)
	earned := slackRate
	for _, shove := range report.Shoves {
		other := &r.cars[shove.Car]
		if !r.encounter(c, other, report).explains(shove) {
			return o.Spot, left, fmt.Errorf("%w: a shove of %.1f m/s on car %d", ErrHit, shove.Vel.Len(), shove.Car)
		}
		left.shove(report.Tick, shove.Vel.Len()*other.Spec.Mass/spec.Mass)
		earned = contactSlackRate
	}

	top, thrust := float64(spec.TopSpeed*overTopSpeed), float64(spec.Traction*overTraction)
	if o.Tick < left.Boosted {
		top, thrust = max(top, float64(spec.BoostSpeed*overTopSpeed)), float64(spec.Traction*nitroThrust)
	}
	left.Shove = min(left.Shove, top)
	left.Pace = min(left.Pace+float64((thrust+downhill)*seconds), float64(top*overInASlide))
	speed := report.Body.Vel.Len()
	if speed > left.Pace+left.Shove {
		return o.Spot, left, fmt.Errorf("%w: %.1f m/s, where it could have reached %.1f", ErrSpeed, speed, left.Pace+left.Shove)
	}

	// Between two reports it can have gone a little faster than at either, and then hit something.
	fastest := min(max(speed, o.Body.Vel.Len())+float64(thrust*seconds), top) + left.Shove
	moved, reach := report.Body.Pos.Sub(o.Body.Pos).Len(), float64(fastest*seconds)
	slack := min(left.Slack+float64(earned*seconds), maxSlack)
	if moved > reach+slack {
		kind := ErrTeleport
		if moved < 2*reach {
			kind = ErrSpeed
		}
		return o.Spot, left, fmt.Errorf("%w: %.1f m in %.2f s", kind, moved, seconds)
	}
	left.Slack, left.Pace = slack-max(moved-reach, 0), min(max(left.Pace, speed), speed+paceMargin)

	spot, found := r.findOnRoad(report.Body.Pos, o.Spot, reach+slack)
	if !found {
		return o.Spot, left, fmt.Errorf("%w: it is beyond a wall", ErrTeleport)
	}
	if !r.Switches.OwnerReserve {
		return spot, left, nil
	}
	way := r.covered(o, report.Body.Pos, spot)
	if way > reach+slack {
		return o.Spot, left, fmt.Errorf("%w: %.1f m round a wall in %.2f s", ErrTeleport, way, seconds)
	}
	left.burn(spec, max(o.Canisters-report.Canisters, 0))
	left.travel(r.cruise(c), seconds, way)
	if !left.affords(r.cruise(c), speed) {
		return o.Spot, left, fmt.Errorf("%w: it has covered more ground than its top speed and its nitro allow", ErrSpeed)
	}
	return spot, left, nil
}

// resumeBySpeed has the allowance go on from a speed that the race has given the car, some seconds after its last report.
func (a *allowance) resumeBySpeed(spec *physics.Spec, now sim.Tick, seconds, speed float64, remote bool) {
	a.Slack = min(a.Slack+float64(slackRate*seconds), maxSlack)
	a.Pace = sim.Clamp(a.Pace+float64((float64(spec.Traction*overTraction)+downhill)*seconds), speed, speed+paceMargin)
	if !remote { // it may have been hit
		a.shove(now, 0)
		a.shove(now, speed-spec.TopSpeed-a.Shove)
	}
}
