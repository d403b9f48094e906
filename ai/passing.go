package ai

import (
	"math"

	"github.com/racekit-go/racekit/race"
	"github.com/racekit-go/racekit/sim"
)

const (
	catchTime    = 0.9 // s before reaching a truck at which a rally driver pulls out
	passingRoom  = 1.0 // m left between the trucks
	rivalsHeeded = 3
)

// passingLane returns the offset beside the nearest truck that is in the way, and
// how far on the two will be level. With none, it returns the middle of the road.
func passingLane(c race.Cockpit, speed float64) (offset, within float64) {
	spec, own := c.Spec(), c.Spot()
	horizon := float64(speed*catchTime) + spec.Length
	for n := 1; n <= rivalsHeeded; n++ {
		rival, ok := c.Rival(n)
		gap, closing := rival.Gap-float64((rival.Length+spec.Length)/2), speed-rival.Speed
		if !ok || gap > horizon {
			break
		}
		// In the way means anywhere between this truck and the middle, which it is heading for.
		apart := float64((rival.Width+spec.Width)/2) + passingRoom
		aside := math.Abs(rival.Offset - sim.Clamp(rival.Offset, min(own.Offset, 0), max(own.Offset, 0)))
		if gap > float64(closing*catchTime)+spec.Length || aside > apart+passingRoom {
			continue
		}
		left, right := c.Track().Edges(own)
		left, right = left-spec.Width, right-spec.Width
		offset = sim.Clamp(rival.Offset-apart, -right, 0)
		if rival.Offset-apart < -right || own.Offset > rival.Offset && rival.Offset+apart < left {
			offset = sim.Clamp(rival.Offset+apart, 0, left)
		}
		// Turning in early would cut across a truck that is much slower.
		if closing > rival.Speed {
			return offset, rival.Gap
		}
		return offset, math.MaxFloat64
	}
	return 0, math.MaxFloat64
}
