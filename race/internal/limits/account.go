// Package limits works out what a car gains by leaving the road, and what that is to cost.
//
// Nobody knows how the driver would have done on the road, so the gain is the greater of two estimates. One is
// the time saved by the shorter or wider way, which catches a slow driver. The other is the time gained on a car that keeps
// to the centre line, which catches one who straightens a bend or runs wide to carry speed through it.
//
// In each step a race calls [Account.Watch], and [Account.Follow] if the car is off the road or its account
// is open. It calls [Account.Settle] when that is due, or cannot wait.
package limits

import (
	"math"
	"time"

	"github.com/racekit-go/racekit/internal/check"
	"github.com/racekit-go/racekit/physics"
	"github.com/racekit-go/racekit/sim"
	"github.com/racekit-go/racekit/track"
)

const (
	// A gain costs markUp times itself, rounded up to a whole costStep. The mark-up pays
	// for the speed that a cut is worth before the car leaves the road and after it is back.
	markUp   = 2
	costStep = 500 * time.Millisecond
	// leastGain, in seconds, is less than a tick. Any less is noise.
	leastGain = 0.01
	mostGain  = 3600

	// settleTicks is how long a car is watched once it is back, for a spin or the second half of a chicane.
	settleTicks = sim.TickRate
	// carryTicks is how long after a cut a car may still be the quicker for it.
	carryTicks = 2 * sim.TickRate

	// An accident explains an excursion for accidentTicks. It excuses excusedGain seconds, which
	// is more than a car gains by being sent across a bend, and not a drive across the infield.
	accidentTicks = 3 * sim.TickRate
	excusedGain   = 2
	// A car is pushed off by a nudge towards that side, or by a shunt from behind or from either side, in m/s.
	nudge, shunt = 0.5, 2
	// A car spins when it turns at over spinRate, in rad/s, until it is going backwards. A drift does not get
	// so far. The spin is over once the car is going forwards again at recoverySpeed, in m/s.
	spinRate, recoverySpeed = 1, 8
	// A car has bogged down while it goes at less than this share of its pace.
	boggedShare = 0.5
)

// Account is one car's. The zero Account has nothing on it.
type Account struct {
	Excursion excursion

	Push sim.Vec2 // m/s that recent pushes have added, along the road and to its left
	// These are the ticks up to which a push and a spin explain an excursion, and a cut's speed lasts.
	PushedUntil, SpunUntil, CarriedUntil sim.Tick
}

// excursion is a car's time with all four wheels off the road, so far. Its gains are in seconds.
type excursion struct {
	Until   sim.Tick // at which it is settled, unless the car leaves the road again
	Fastest float64  // m/s
	Shorter float64  // gained by the shorter way, less the time spent bogged down
	Quicker float64  // gained on a car that keeps to the centre line
	Excused bool
}

// Validate refuses a saved account that could make a later step misbehave.
func (a *Account) Validate() error {
	const most = 1e12
	e := &a.Excursion
	return check.First("its track limits",
		check.Range("the speed", e.Fastest, 0, most),
		check.Range("the gain", math.Abs(e.Shorter)+math.Abs(e.Quicker), 0, most),
		check.Range("the push", a.Push.Len(), 0, most),
	)
}

// Open reports whether the car is on an excursion that has not been settled.
func (a *Account) Open() bool { return a.Excursion.Until > 0 }

// Due reports whether the car has been back on the road for long enough to settle.
func (a *Account) Due(now sim.Tick) bool { return a.Open() && now >= a.Excursion.Until }

// Carries reports whether the car may still have speed from a cut.
func (a *Account) Carries(now sim.Tick) bool { return now < a.CarriedUntil }

// NotePush takes a change in velocity that the driver did not ask for, with X along the road and Y to its left.
func (a *Account) NotePush(now sim.Tick, vel sim.Vec2) {
	a.Push = a.Push.Add(vel)
	a.PushedUntil = now + accidentTicks
}

// Watch forgets old pushes, and notes whether the car is spinning or has yet to get going again.
func (a *Account) Watch(now sim.Tick, body *physics.Body) {
	if a.PushedUntil > 0 && now >= a.PushedUntil {
		a.Push = sim.Vec2{}
		a.PushedUntil = 0
	}
	speed := body.Speed()
	if speed < recoverySpeed && (now < a.SpunUntil || speed < 0 && math.Abs(body.Spin) > spinRate) {
		a.SpunUntil = now + accidentTicks
	}
}

// Follow adds a step in which the car moved some metres along the road to a spot. Depth
// is how far it is beyond the limits: positive on the left, negative on the right and 0 within them.
func (a *Account) Follow(now sim.Tick, t *track.Track, spec *physics.Spec, body *physics.Body, spot track.Spot, moved, depth float64) {
	if depth == 0 && !a.Open() {
		return
	}
	e := &a.Excursion
	e.Excused = e.Excused || now < a.SpunUntil || depth != 0 && a.pushedTowards(depth)
	e.Fastest = max(e.Fastest, body.Vel.Len())
	pace := centreLineSpeed(t, spec, spot.Distance, e.Fastest)
	roadTime := moved / pace

	gained := roadTime - sim.Dt
	if depth == 0 { // back on the road, only a loss is the excursion's
		e.Quicker += min(gained, 0)
		return
	}
	e.Until = now + settleTicks
	e.Quicker += gained
	e.Shorter += float64(roadTime * shareSaved(t, spot, depth))
	if math.Abs(roadTime) < boggedShare*sim.Dt && body.Vel.Len() < boggedShare*pace {
		e.Shorter -= sim.Dt - float64(math.Abs(roadTime)/boggedShare)
	}
}

// shareSaved returns the share of its time that a car saves by being at a depth beyond the limits, whatever its pace.
func shareSaved(t *track.Track, spot track.Spot, depth float64) float64 {
	// A line is shorter than the one beside it by the gap between them times the angle that they turn through.
	section := t.Section(spot.Distance)
	share := float64(depth * section.Curvature)
	// A verge that grips as the road does widens every arc, and speed goes as the root of the radius.
	if _, _, verge := t.Terrain(spot); verge.Friction() >= section.Surface.Friction() {
		share = max(share, math.Abs(depth)/(2*(section.Left+section.Right)))
	}
	return share
}

// pushedTowards reports whether a push explains leaving the road on a side. Running into the car ahead does not.
func (a *Account) pushedTowards(side float64) bool {
	outwards := a.Push.Y * math.Copysign(1, side)
	return outwards > nudge || max(math.Abs(a.Push.Y), a.Push.X) > shunt
}

// Settle closes the excursion, if there is one, and returns what it costs.
func (a *Account) Settle(now sim.Tick) time.Duration {
	e := a.Excursion
	a.Excursion = excursion{}
	gain := max(e.Shorter, e.Quicker)
	if e.Excused {
		gain -= excusedGain
	}
	if gain < leastGain {
		return 0
	}
	a.CarriedUntil = min(now, e.Until-settleTicks) + carryTicks
	return time.Duration(math.Ceil(min(gain, mostGain)*markUp/costStep.Seconds())) * costStep
}
