package referee

import (
	"github.com/racekit-go/racekit/internal/plane"
	"github.com/racekit-go/racekit/sim"
)

const (
	trailStep = 12 // ticks between samples
	// viewDelay is how many ticks old an owner's picture of the other cars may be.
	viewDelay = 42
	// OldestView and NewestView bound the age, in ticks, of a picture in which an owner's hit is believed.
	OldestView, NewestView = viewDelay - trailStep/2, -trailStep / 2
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

// encounter reports whether another car, as an owner may have seen it, was close
// enough to hit since the last report, and the most that their velocities differed.
func (r *Referee) encounter(c, other *Car, report *Report) (met bool, closing float64) {
	before, after := &r.owner(c).Body, &report.Body
	reach := float64((c.Spec.Length+other.Spec.Length+after.Pos.Sub(before.Pos).Len())/2) + hitMargin
	middle := before.Pos.Lerp(after.Pos, 0.5)
	var last sample
	looked := false
	look := func(s sample) {
		near := s.pos().Sub(middle).Len() < reach+float64(s.vel().Len()*(trailStep*sim.Dt))
		// A car whose owner's stall ends moves in jumps, and a frame may show it anywhere between two samples.
		passed := looked && r.Switches.HitsAlongTrails && plane.Distance(middle, last.pos(), s.pos()) < reach
		if near || passed {
			met = true
			closing = max(closing, s.vel().Sub(before.Vel).Len(), s.vel().Sub(after.Vel).Len())
		}
		last, looked = s, true
	}
	newest := max(r.race.Tick()-1, 0) / trailStep
	for k := max((r.owner(c).Tick-viewDelay)/trailStep, newest-trailLength+1, 0); k <= min(report.Tick/trailStep+1, newest); k++ {
		look(r.State.Trails[other.Number][k%trailLength])
	}
	if report.Tick/trailStep >= newest {
		look(sampleOf(other))
	}
	return met, closing
}
