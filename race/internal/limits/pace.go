package limits

import (
	"math"

	"github.com/racekit-go/racekit/physics"
	"github.com/racekit-go/racekit/track"
)

const (
	slowest = 3 // m/s
	// Bends are looked for every lookStep m, up to lookReach m each way.
	lookStep, lookReach = 5, 120
)

// centreLineSpeed returns how fast a vehicle could pass a distance on the centre line, up to a limit in m/s.
// It must have got there from the bends behind, and be able to brake for those ahead.
func centreLineSpeed(t *track.Track, spec *physics.Spec, distance, limit float64) float64 {
	limit = max(limit, slowest)
	here := t.Section(distance)
	square := cornering(spec, &here, float64(limit*limit))
	friction := here.Surface.Friction()
	braking := float64(spec.Braking * friction)
	thrust := min(float64(spec.Traction*friction), spec.Power/(spec.Mass*limit))
	for _, way := range [...]struct{ direction, rate float64 }{{1, braking}, {-1, thrust}} {
		for gap := float64(lookStep); gap <= lookReach; gap += lookStep {
			change := float64(2 * way.rate * gap)
			if change >= square {
				break
			}
			there := t.Section(distance + float64(way.direction*gap))
			square = cornering(spec, &there, square-change) + change
		}
	}
	return max(math.Sqrt(square), slowest)
}

// cornering returns the greatest square of speed, up to a limit, at which a vehicle holds a section's bend.
func cornering(spec *physics.Spec, s *track.Section, limit float64) float64 {
	bend, grip := math.Abs(s.Curvature), float64(spec.Grip*s.Surface.Friction())
	if unaided := bend - float64(grip*spec.Downforce); unaided > 0 {
		limit = min(limit, grip/unaided)
	}
	if spec.TurnRate > 0 && bend > 0 {
		speed := spec.TurnRate / bend
		limit = min(limit, float64(speed*speed))
	}
	return limit
}
