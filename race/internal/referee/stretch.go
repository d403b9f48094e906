package referee

import (
	"math"

	"github.com/racekit-go/racekit/sim"
	"github.com/racekit-go/racekit/track"
)

const (
	// wallScrape is how much a wall can change a velocity in all, for each m/s by which it throws the car off.
	wallScrape = 1.3
	// landingSeconds is how long springs take to stop a fall.
	landingSeconds = 0.25
	// springRise is the m/s of a crest that is set against the next dip, so that a rough road gives no extra grip.
	springRise = 0.5
)

// stretch is the ground between two reports. The car's path is not known, so each figure is the most helpful one near it.
type stretch struct {
	friction float64 // as a share of tarmac's
	slope    float64 // m/s² of gravity along the ground
	descent  float64 // m/s² of that along the car's way
	walled   bool    // it may have touched a wall
	rebound  float64 // m/s of its change of velocity that walls can explain

	height, climb float64 // m and m/s, of the ground under the car at the end
}

// survey looks at the ground every few metres from one spot to another.
func (r *Referee) survey(c *Car, m *motion, from, to track.Spot) (s stretch) {
	t, change := r.track, m.change()
	radius := sim.Vec2{X: c.Spec.Length, Y: c.Spec.Width}.Scale(0.5).Len()
	swerve := float64(c.handling.grip * m.seconds * m.seconds / 4)
	reach := radius + wallMargin + swerve + float64(change.Len()*m.seconds/2) // m from the line between the spots
	headings := [...]sim.Vec2{m.before.Vel.Unit(), m.after.Vel.Unit()}

	along := t.Gap(from.Distance, to.Distance)
	steps := max(math.Ceil(math.Abs(along)/searchStep), 1)
	for step := 0.0; step <= steps; step++ {
		spot := t.SpotAt(from.Distance+along*step/steps, sim.Lerp(from.Offset, to.Offset, step/steps))
		height, slope, surface := t.Terrain(spot)
		s.height, s.climb = height, slope.Dot(m.after.Vel)
		s.friction = max(s.friction, frictionNear(t, spot, surface, reach))
		s.slope = max(s.slope, float64(slope.Len()*sim.Gravity))
		for _, heading := range headings {
			s.descent = max(s.descent, float64(-slope.Dot(heading)*sim.Gravity))
		}
		if clearance, normal := t.Wall(spot); clearance < reach {
			s.walled = true
			s.rebound = max(s.rebound, float64(change.Dot(normal)*wallScrape))
		}
	}
	return s
}

// frictionNear returns the most friction within some metres across the road of a spot on a surface.
func frictionNear(t *track.Track, spot track.Spot, surface track.Surface, reach float64) float64 {
	if surface == track.Tarmac {
		return 1
	}
	s := t.Section(spot.Distance)
	fromEdge := min(math.Abs(spot.Offset-s.Left), math.Abs(spot.Offset+s.Right))
	if fromEdge < reach+s.Kerb || s.Pit != 0 {
		return 1
	}
	return surface.Friction()
}

// flight follows a car up and down, which reports do not. In a dip or on landing its tyres carry more, and so grip more.
type flight struct {
	Height, Climb float64 // m and m/s
	Landing       float64 // m/s of fall that its springs have yet to stop
}

// follow takes a move that ends over a stretch, and returns the load on the wheels as a share of the car's weight.
func (f *flight) follow(ground *stretch, m *motion) (load float64) {
	fall := float64(sim.Gravity * m.seconds)
	f.Height += float64((f.Climb - float64(fall/2)) * m.seconds)
	f.Climb -= fall
	f.Landing -= fall
	if f.Height <= ground.height {
		f.Landing += ground.climb - f.Climb
		f.Height, f.Climb = ground.height, ground.climb
	}
	f.Landing = max(f.Landing, -springRise)
	if f.Landing <= 0 {
		return 1
	}
	const negligible = 1e-3 // m/s
	stopped := min(float64(f.Landing*m.seconds/landingSeconds)+negligible, f.Landing)
	f.Landing -= stopped
	return 1 + stopped/fall
}
