package referee

import (
	"github.com/racekit-go/racekit/physics"
	"github.com/racekit-go/racekit/scoring"
	"github.com/racekit-go/racekit/sim"
	"github.com/racekit-go/racekit/track"
)

// This file judges a report by the one before. Whatever the car's own engine, brakes and tyres do not
// explain must be paid for out of the owner's allowance. That fills slowly, so a knock passes and a habit does not.

const (
	earliestReport = 15  // ticks that an owner's clock may be ahead
	oldestReport   = 120 // ticks for which the other cars' trails cover a late report

	overTopSpeed = 1.03
	overInASlide = 1.35 // for a moment, as a slide adds to the speed along the nose

	// Slack is distance that velocity does not explain, such as being pushed clear of a wall.
	maxSlack, slackRate = 10, 1.5 // m, and m/s at which it is earned
	contactSlackRate    = 15      // m/s, while cars are leaning on each other

	maxJolt   = 4 // m/s of unused grip that is kept for bumps
	sparePace = 3 // m/s of unused thrust that is kept

	// An owner resolves its own hits, and its report of one may be lost. So any car within reach
	// excuses a change of velocity, up to maxKnocks times the field's top speed. That comes back in knockSeconds.
	maxKnocks, knockSeconds = 2, 30
	owedTicks               = 10 * sim.TickRate // for which an owner may take a shove that it was sent
	mostOwed                = 300               // m/s

	spinMargin = 8   // m/s that a contact can turn from spin into speed
	wallDrag   = 0.1 // the least speed that a wall takes for each m/s by which it turns a car

	boostFade  = 90 // ticks after nitro in which the speed comes down
	wallMargin = 1  // m
	searchStep = 5  // m
)

// allowance is how much motion an owner can still account for.
type allowance struct {
	Pace    float64  // m/s that it could have reached
	Slack   float64  // m
	Boosted sim.Tick // the end of its nitro
	Shove   float64  // m/s of shoves and boosts that it may take,
	Shoved  sim.Tick // until this tick

	Reserve float64 `since:"2"` // m that it may yet gain on a car at top speed

	Jolt    float64 `since:"3"` // m/s of unused grip
	Knocks  float64 `since:"3"` // m/s that hits may yet explain
	Surplus float64 `since:"3"` // m/s over its top speed that slopes, boosts and pushes have given it
	Flight  flight  `since:"3"`
}

// owe notes a shove or a boost that is on its way to the owner.
func (a *allowance) owe(now sim.Tick, speed float64) {
	a.Shove, a.Shoved = min(a.Shove+speed, mostOwed), now+owedTicks
}

// refill adds what some seconds earn.
func (a *allowance) refill(mostKnocks, seconds float64) {
	a.Knocks = min(a.Knocks+float64(mostKnocks*seconds/knockSeconds), mostKnocks)
	a.Slack = min(a.Slack+float64(slackRate*seconds), maxSlack)
}

// motion is what a report says that its car has done since the one before.
type motion struct {
	before, after *physics.Body
	from, to      float64 // m/s, the speeds of those two
	seconds       float64
	boosting      bool
	overreach     float64 // m that it went beyond what its top speed allows
}

func (m *motion) change() sim.Vec2   { return m.after.Vel.Sub(m.before.Vel) }
func (m *motion) fastest() float64   { return max(m.from, m.to) }
func (m *motion) speedLost() float64 { return max(m.from-m.to, 0) }

// judge returns where a report puts its car, and the allowance that it leaves.
func (r *Referee) judge(c *Car, report *Report) (track.Spot, allowance, *refusal) {
	o := r.owner(c)
	left := o.Allowance
	if why := r.judgeClaims(c, report, &left); why != nil {
		return o.Spot, left, why
	}
	m := motion{
		before: &o.Body, after: &report.Body, from: o.Body.Vel.Len(), to: report.Body.Vel.Len(),
		seconds: float64(float64(report.Tick-o.Tick) * sim.Dt), boosting: o.Tick < left.Boosted,
	}
	left.refill(r.mostKnocks, m.seconds)
	if o.Tick > left.Shoved {
		left.Shove = 0
	}
	if len(report.Shoves) > 0 {
		left.Slack = min(left.Slack+float64(contactSlackRate*m.seconds), maxSlack)
	}

	spot, way, why := r.judgeWay(c, &m, &left)
	if why != nil {
		return o.Spot, left, why
	}
	ground := r.survey(c, &m, o.Spot, spot)
	load := left.Flight.follow(&ground, &m)
	can := c.handling.forces(c.Spec, &m, &ground, load)
	left.Surplus = c.handling.surplusAfter(c.Spec, left.Surplus, ground.descent, m.seconds)

	helped, why := r.judgeVelocity(c, report, &m, &ground, can, &left)
	if why != nil {
		return o.Spot, left, why
	}
	if why := judgePosition(&m, can, helped, &left); why != nil {
		return o.Spot, left, why
	}
	left.burn(c.Spec, max(o.Canisters-report.Canisters, 0))
	left.travel(r.cruise(c), m.seconds, way)
	if !left.affords(r.cruise(c), m.to) {
		return o.Spot, left, refuse(scoring.Speeding, max(-left.Reserve, 0), "it has covered more ground than its top speed and its boosts allow")
	}
	return spot, left, nil
}

// judgeClaims checks a report's clock, nitro and hits.
func (r *Referee) judgeClaims(c *Car, report *Report, left *allowance) *refusal {
	if ahead := report.Tick - r.race.Tick(); ahead > earliestReport {
		return refuse(scoring.WrongClock, float64(float64(ahead)*sim.Dt), "its clock is %d ticks ahead", ahead)
	}
	if report.Canisters < 0 {
		return refuse(scoring.Speeding, 0, "it has no nitro left")
	}
	if report.Canisters < r.owner(c).Canisters {
		left.Boosted = report.Tick + sim.Ticks(c.Spec.BoostTime) + boostFade
	}
	if r.outlasts(report) {
		return nil // its hits cannot be checked, and are not passed on
	}
	for _, shove := range report.Shoves {
		other := &r.cars[shove.Car]
		meeting := r.encounter(c, other, report)
		if !meeting.explains(shove) {
			return refuse(scoring.FalseHit, shove.Vel.Len(), "a shove of %.1f m/s on car %d", shove.Vel.Len(), shove.Car)
		}
		r.allowPush(c, other, meeting.fastest, left)
	}
	return nil
}

// judgeWay finds the car on the road, and returns the least distance that takes it there.
func (r *Referee) judgeWay(c *Car, m *motion, left *allowance) (spot track.Spot, way float64, why *refusal) {
	o := r.owner(c)
	// Between two reports it can have gone faster than at either, and then hit something.
	fastest := m.fastest() + float64(c.handling.launch(c.Spec, m.boosting)*m.seconds)
	top := c.topSpeed(m.boosting) + left.Surplus
	if o.Tick < left.Shoved { // it may have taken a shove late, when its surplus had faded
		top = max(top, m.fastest())
	}
	fastest = min(fastest, top) + left.Shove
	moved, reach := m.after.Pos.Sub(m.before.Pos).Len(), float64(fastest*m.seconds)
	if moved > reach+left.Slack {
		offence, metres := scoring.Teleport, moved
		if moved < 2*reach {
			offence, metres = scoring.Speeding, moved-reach
		}
		return spot, 0, refuse(offence, metres, "%.1f m in %.2f s", moved, m.seconds)
	}
	spot, found := r.findOnRoad(m.after.Pos, o.Spot, reach+left.Slack)
	if !found {
		return spot, 0, refuse(scoring.Teleport, moved, "it is beyond a wall")
	}
	way = r.covered(o, m.after.Pos, spot)
	if way > reach+left.Slack {
		return spot, 0, refuse(scoring.Teleport, way, "%.1f m round a wall in %.2f s", way, m.seconds)
	}
	m.overreach = max(moved-reach, 0)
	return spot, way, nil
}

// judgeVelocity checks how the car sped up, slowed and turned. It returns how much of that, in m/s, was not the car's own doing.
func (r *Referee) judgeVelocity(c *Car, report *Report, m *motion, ground *stretch, can forces, left *allowance) (helped float64, why *refusal) {
	beyondGrip := can.excess(m)
	byWall := sim.Clamp(beyondGrip, 0, ground.rebound)
	left.Jolt = min(left.Jolt+byWall-beyondGrip, maxJolt)

	ceiling := max(float64(c.topSpeed(m.boosting)*overInASlide)+left.Surplus, left.Pace)
	left.Pace = min(left.Pace+float64(can.thrust*m.seconds), ceiling) - float64(wallDrag*byWall)
	tooFast := m.to - left.Pace

	debt := max(tooFast, -left.Jolt, 0)
	shoved := min(debt, left.Shove)
	left.Shove -= shoved
	if unpaid := debt - shoved; unpaid > 0 {
		hardest, pushedTo := r.traffic(c, report, float64(can.turning*m.seconds), left)
		// Being pushed along costs nothing, as it cannot take a car past the one that pushes.
		unpaid = max(unpaid-max(min(m.to, pushedTo)-m.from, 0), 0)
		if ground.walled {
			hardest = max(hardest, spinMargin)
		}
		switch {
		case unpaid <= min(hardest, left.Knocks):
			left.Knocks -= unpaid
		case tooFast > shoved:
			return 0, refuse(scoring.Overdriving, debt, "%.1f m/s, where it could have reached %.1f", m.to, left.Pace+shoved)
		default:
			return 0, refuse(scoring.Overdriving, debt, "it turned or braked at %.0f m/s², which is more than its grip", m.change().Len()/m.seconds)
		}
	}
	left.Jolt = max(left.Jolt, 0)
	left.Pace = sim.Clamp(left.Pace, m.to, m.to+sparePace)
	return max(beyondGrip, debt), nil
}

// judgePosition checks that the car went where its velocities took it, so that it cannot turn hard and say that it did not.
func judgePosition(m *motion, can forces, helped float64, left *allowance) *refusal {
	// A step moves a car by the velocity that it ends with.
	expected := m.before.Vel.Add(m.after.Vel).Scale(m.seconds/2).AddScaled(m.change(), sim.Dt/2)
	missed := m.after.Pos.Sub(m.before.Pos).Sub(expected).Len()
	// It strays most by swerving one way and then the other, or by changing its velocity at one end of the time.
	swerve := float64(can.turning * m.seconds * m.seconds / 4)
	strayed := missed - swerve - float64((helped+m.speedLost())*m.seconds/2)
	if strayed > left.Slack {
		return refuse(scoring.Speeding, strayed, "it is %.1f m from where its velocity took it", missed)
	}
	left.Slack -= max(strayed, m.overreach)
	return nil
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
