package referee

import (
	"fmt"

	"github.com/racekit-go/racekit/sim"
	"github.com/racekit-go/racekit/track"
)

// The referee's margins. They are wide enough that lag, slides and hard knocks are
// never refused. What a cheat can gain from them in all is bounded by its reserve.
const (
	earliestReport = 15  // ticks that an owner's clock may be ahead
	oldestReport   = 120 // and behind

	overTopSpeed = 1.03 // for slopes
	overInASlide = 1.35 // for a moment, as a slide adds to the speed along the nose
	overTraction = 1.3
	nitroThrust  = 3.5 // times the traction
	downhill     = 4   // m/s²
	paceMargin   = 8   // m/s that a bounce off a wall can turn from spin into speed

	// Slack is distance that speed does not explain, such as being pushed clear of a wall.
	maxSlack, slackRate = 10, 1.5 // m, and m/s at which it is earned
	contactSlackRate    = 15      // m/s, while cars are leaning on each other

	boostFade     = 90  // ticks after nitro in which the speed comes down
	shoveTicks    = 240 // for which a shove may explain extra speed, the time to deliver it included
	hardestShare  = 1.3 // of the closing speed that a collision exchanges
	hitMargin     = 6   // m
	closingMargin = 20  // m/s
	wallMargin    = 1   // m
	searchStep    = 5   // m
)

// allowance is how much motion an owner can still account for.
type allowance struct {
	Pace    float64  // m/s that it could have reached
	Slack   float64  // m
	Boosted sim.Tick // the end of its nitro
	Shove   float64  // m/s of extra speed from hits,
	Shoved  sim.Tick // until this tick

	Reserve float64 `since:"2"` // m that it may yet gain on a car at top speed
}

func (a *allowance) shove(now sim.Tick, speed float64) {
	if now > a.Shoved {
		a.Shove = 0
	}
	if speed > 0 {
		a.Shove, a.Shoved = a.Shove+speed, max(a.Shoved, now+shoveTicks)
	}
}

// judge returns where a report puts its car, and the allowance that it leaves.
func (r *Referee) judge(c *Car, report *Report) (track.Spot, allowance, error) {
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
		met, closing := r.encounter(c, other, report)
		if size := shove.Vel.Len(); !met || size > 2*hardestShare*(closing+closingMargin) {
			return o.Spot, left, fmt.Errorf("%w: a shove of %.1f m/s on car %d", ErrHit, size, shove.Car)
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
	left.travel(spec, seconds, way)
	if !left.affords(spec, speed) {
		return o.Spot, left, fmt.Errorf("%w: it has covered more ground than its top speed and its nitro allow", ErrSpeed)
	}
	return spot, left, nil
}

// findOnRoad looks for a position between the walls, within reach along the road of the last spot.
func (r *Referee) findOnRoad(pos sim.Vec2, last track.Spot, reach float64) (track.Spot, bool) {
	t := r.track
	for from, ahead := last, 0.0; ahead <= reach; from = t.SpotAt(last.Distance+ahead, 0) {
		spot := t.Locate(pos, from)
		if clearance, _ := t.Wall(spot); clearance > -wallMargin {
			return spot, true
		}
		ahead += searchStep
	}
	return last, false
}
