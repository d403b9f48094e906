package race

import (
	"math"
	"slices"

	"github.com/racekit-go/racekit/internal/world"
	"github.com/racekit-go/racekit/sim"
	"github.com/racekit-go/racekit/track"
)

const (
	// A ghost waits to be clear of the others for graceDistance at most, by when it is up to speed.
	// It uses that up at no less than graceSpeed, so that a standing one waits for 10 s.
	graceDistance, graceSpeed = 100, 10 // m, and m/s

	clearGap    = 1   // m between bodies
	warningTime = 1.5 // s that a driver is given to see a car, before braking for it
	// sway is how much wider, in metres to each side, a car's path is taken to be for each m/s at which it is closing.
	sway = 0.5
)

// rejoin keeps a car that has been a ghost from touching the others until it is clear of them.
func (m *marshals) rejoin(c *car) {
	if m.race.switches.GhostsWait {
		c.Ghost, c.Grace = max(c.Ghost, 1), graceDistance
	}
}

// ageGhost counts down a ghost's time, and holds its last tick while it is in another car's way.
// Of two ghosts that are in each other's way, only the second waits.
func (c *car) ageGhost(t *track.Track, field []*car) {
	if c.Ghost == 1 && c.Grace > 0 && c.inTraffic(t, field) {
		c.Grace -= float64(max(c.body.Vel.Len(), graceSpeed) * sim.Dt)
		return
	}
	if c.Ghost > 1 || !c.insideAnother(field) {
		c.Ghost--
	}
}

// insideAnother reports whether a solid's hull is in that of one which is no ghost. The two would be thrown apart, so it waits however long that lasts.
func (c *car) insideAnother(field []*car) bool {
	return c.solid != nil && slices.ContainsFunc(field, func(other *car) bool { return other.solid != nil && !other.ghost() && overlaps(c, other, 0) })
}

func (c *car) inTraffic(t *track.Track, field []*car) bool {
	for _, other := range field {
		if !other.ghost() && couldHit(t, c, other) {
			return true
		}
	}
	return false
}

// couldHit reports whether two cars touch, or could before their drivers had time to avoid it.
func couldHit(t *track.Track, a, b *car) bool {
	if a.solid != nil && b.solid != nil {
		// Where two roads meet or cross, their spots say nothing.
		closing := a.pose().Vel.Sub(b.pose().Vel).Len()
		if !sameRoad(t, a, b) || t.Branch(a.Spot) > 0 {
			return overlaps(a, b, clearGap+float64(closing*warningTime))
		}
		if math.Abs(t.Gap(a.Spot.Distance, b.Spot.Distance)) >= world.SameStretch && overlaps(a, b, clearGap) {
			return true
		}
	}
	gap := t.Gap(a.Spot.Distance, b.Spot.Distance)
	if gap < 0 {
		a, b = b, a
		gap = -gap
	}
	if gap < world.SameStretch { // the inside of a bend is shorter than its centre line
		gap = min(gap, apart(a, b))
	}
	onA, onB := a.bearing(t), b.bearing(t)
	velA, velB := onA.vel, onB.vel

	closing := max(velA.X-velB.X, 0)
	braking := closing * closing / (2 * min(a.spec.Braking, b.spec.Braking))
	along := gap - a.reach(onA.facing.Left()) - b.reach(onB.facing.Left())
	if along > clearGap+float64(closing*warningTime)+braking {
		return false
	}
	side := b.Spot.Offset - a.Spot.Offset
	converging := max(float64((velA.Y-velB.Y)*math.Copysign(1, side)), 0)
	across := math.Abs(side) - a.reach(onA.facing) - b.reach(onB.facing)
	return across < clearGap+float64(closing*sway)+float64(converging*warningTime)
}
