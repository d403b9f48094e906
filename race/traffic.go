package race

import (
	"slices"

	"github.com/racekit-go/racekit/track"
)

// traffic keeps the cars in their order round the lap, so that a driver finds its
// neighbours at a cost that does not grow with the field.
type traffic struct {
	all, solid []*car
	// scattered is set while a car on a mesh is on a branch or past a gate, where its spot does not say what it is near.
	scattered bool
}

func newTraffic(cars []*car) traffic {
	return traffic{all: slices.Clone(cars), solid: make([]*car, 0, len(cars))}
}

// survey sorts by insertion, which is linear when few cars have passed each other.
// The order is total, so it does not depend on the one that the last step left.
func (t *traffic) survey(road *track.Track) {
	all, solid := t.all, t.solid[:0]
	for i := 1; i < len(all); i++ {
		for j := i; j > 0 && all[j].nearerTheLine(all[j-1]); j-- {
			all[j], all[j-1] = all[j-1], all[j]
		}
	}
	t.scattered = false
	for _, c := range all {
		c.slot = -1
		if !c.ghost() {
			c.slot = len(solid)
			solid = append(solid, c)
			t.scattered = t.scattered || c.solid != nil && (c.solid.Gates.Missed || road.Branch(c.Spot) > 0)
		}
	}
	t.solid = solid
}

func (c *car) nearerTheLine(other *car) bool {
	return c.Spot.Distance < other.Spot.Distance || c.Spot.Distance == other.Spot.Distance && c.Number > other.Number
}
