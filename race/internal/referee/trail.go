package referee

import (
	"iter"
	"math"
	"slices"

	"github.com/racekit-go/racekit/internal/plane"
	"github.com/racekit-go/racekit/sim"
	"github.com/racekit-go/racekit/track"
)

const (
	trailStep = 12 // ticks between samples
	// viewDelay is how many ticks old an owner's picture of the other cars may be.
	viewDelay = 42
	// OldestView is the greatest age, in ticks, of a picture in which an owner's hit is believed.
	OldestView = viewDelay - trailStep/2
	// NewestView is the least such age.
	NewestView = -trailStep / 2
	// A trail reaches back to what the oldest report's owner saw.
	trailLength = (oldestReport+viewDelay)/trailStep + 2
)

// Trail is where a car has lately been, for judging claims to have hit it.
type Trail [trailLength]sample

// sample is kept small, as every checkpoint of an owner-simulated race holds them all.
type sample struct{ X, Y, VelX, VelY float32 }

func sampleOf(c *Car) sample {
	return sample{float32(c.Body.Pos.X), float32(c.Body.Pos.Y), float32(c.Body.Vel.X), float32(c.Body.Vel.Y)}
}

func (s sample) pos() sim.Vec2 { return sim.Vec2{X: float64(s.X), Y: float64(s.Y)} }
func (s sample) vel() sim.Vec2 { return sim.Vec2{X: float64(s.VelX), Y: float64(s.VelY)} }

// layTrails samples every car when that is due, or fills the trails from where they stand.
func (r *Referee) layTrails(fill bool) {
	if !fill && r.race.Tick()%trailStep != 0 {
		return
	}
	for i := range r.cars {
		c, t := &r.cars[i], &r.State.Trails[i]
		t[r.race.Tick()/trailStep%trailLength] = sampleOf(c)
		for k := 0; fill && k < trailLength; k++ {
			t[k] = sampleOf(c)
		}
	}
}

// meeting is what another car's trail says of a hit on it.
type meeting struct {
	near     bool    // the owner may have seen it close enough to hit
	closing  float64 // m/s, the most that their velocities differed then
	approach float64 // m/s, the same before the hit
	fastest  float64 // m/s, the other car's greatest speed then
}

// explains reports whether an honest owner could have claimed a shove.
func (m meeting) explains(shove Shove) bool {
	return m.near && shove.Vel.Len() <= 2*hardestShare*(m.closing+closingMargin)
}

// seen yields, oldest first, the samples of a car that an owner may have had on its screen from one tick to another.
func (r *Referee) seen(other *Car, from, to sim.Tick) iter.Seq[sample] {
	return func(yield func(sample) bool) {
		newest := max(r.race.Tick()-1, 0) / trailStep
		for k := max((from-viewDelay)/trailStep, newest-trailLength+1, 0); k <= min(to/trailStep+1, newest); k++ {
			if !yield(r.State.Trails[other.Number][k%trailLength]) {
				return
			}
		}
		if to/trailStep >= newest {
			yield(sampleOf(other))
		}
	}
}

// encounter looks for another car, as an owner may have seen it, near the owner's way since its last report.
func (r *Referee) encounter(c, other *Car, report *Report) (m meeting) {
	before, after := &r.owner(c).Body, &report.Body
	reach := float64((c.Spec.Length+other.Spec.Length+after.Pos.Sub(before.Pos).Len())/2) + hitMargin
	middle := before.Pos.Lerp(after.Pos, 0.5)
	var last sample
	looked := false
	for s := range r.seen(other, r.owner(c).Tick, report.Tick) {
		within := reach + float64(s.vel().Len()*(trailStep*sim.Dt))
		if r.Switches.OwnersHeldToGrip {
			within += float64(s.vel().Sub(before.Vel).Len() * yieldSeconds)
		}
		near := s.pos().Sub(middle).Len() < within
		// A car whose owner's stall ends moves in jumps, and a frame may show it anywhere between two samples.
		passed := looked && r.Switches.HitsAlongTrails && plane.Distance(middle, last.pos(), s.pos()) < reach
		if near || passed {
			m.near = true
			m.approach = max(m.approach, s.vel().Sub(before.Vel).Len())
			m.closing = max(m.closing, m.approach, s.vel().Sub(after.Vel).Len())
			m.fastest = max(m.fastest, s.vel().Len())
		}
		last, looked = s, true
	}
	if !m.near && r.leapt(other, report) {
		closing := before.Vel.Len() + other.Spec.TopSpeed
		return meeting{near: true, closing: closing, approach: closing}
	}
	return m
}

// leapt reports whether a report claims a hit on a car that has just leapt along the road. Its trail has missed where frames showed it.
func (r *Referee) leapt(other *Car, report *Report) bool {
	o := r.owner(other)
	return o != nil && o.Leapt > max(report.Tick-viewDelay-trailStep, 0) &&
		slices.ContainsFunc(report.Shoves, func(s Shove) bool { return s.Car == other.Number })
}

// touched reports whether another car really was beside an owner's at a report, and is not far off yet.
// An honest owner also hits cars that are only on its screen, such as one whose owner has stalled. Those must feel nothing.
func (r *Referee) touched(c, other *Car, report *Report, spot track.Spot) bool {
	apart := max(other.Body.Pos.Sub(report.Body.Pos).Len(), math.Abs(r.track.Gap(spot.Distance, other.Spot.Distance)))
	if r.outlasts(report) || r.stalled(other) || apart > Nearby {
		return false
	}
	// A hit is claimed by the next report.
	reach := float64((c.Spec.Length+other.Spec.Length)/2) + hitMargin + float64(report.Body.Vel.Len()*(trailStep/2*sim.Dt))
	for s := range r.seen(other, report.Tick-trailStep/2, report.Tick) {
		// The sample stands for the way that the car went just before and after it.
		ahead := sim.Clamp(report.Body.Pos.Sub(s.pos()).Dot(s.vel())/max(s.vel().Dot(s.vel()), 1), -trailStep/2*sim.Dt, trailStep/2*sim.Dt)
		nearest := s.pos().AddScaled(s.vel(), ahead)
		if nearest.Sub(report.Body.Pos).Len() < reach && !r.walledOff(report.Body.Pos, nearest, spot) {
			return true
		}
	}
	return false
}

// walledOff reports whether a wall stands between a position on a spot and another.
func (r *Referee) walledOff(from, to sim.Vec2, spot track.Spot) bool {
	steps := math.Ceil(to.Sub(from).Len())
	for step := 1.0; step < steps; step++ {
		spot = r.track.Locate(from.Lerp(to, step/steps), spot)
		if clearance, _ := r.track.Wall(spot); clearance < 0 {
			return true
		}
	}
	return false
}
