package race

import (
	"slices"

	"github.com/racekit-go/racekit/track"
)

// traffic keeps the cars in their order round the lap, so that a driver finds its
// neighbours at a cost that does not grow with the field.
type traffic struct {
	all, tangible []*car // the second are no ghosts
	// scattered is set while a car on a mesh is on a branch or past a gate, where its spot does not say what it is near.
	scattered bool
}

func newTraffic(cars []*car) traffic {
	return traffic{all: slices.Clone(cars), tangible: make([]*car, 0, len(cars))}
}

// survey sorts by insertion, which is linear when few cars have passed each other.
// The order is total, so it does not depend on the one that the last step left.
func (t *traffic) survey(road *track.Track) {
	all, tangible := t.all, t.tangible[:0]
	for i := 1; i < len(all); i++ {
		for j := i; j > 0 && all[j].nearerTheLine(all[j-1]); j-- {
			all[j], all[j-1] = all[j-1], all[j]
		}
	}
	t.scattered = false
	for _, c := range all {
		c.slot = -1
		if !c.ghost() {
			c.slot = len(tangible)
			tangible = append(tangible, c)
			t.scattered = t.scattered || c.solid != nil && (c.solid.Gates.Missed || road.Branch(c.Spot) > 0)
		}
	}
	t.tangible = tangible
}

func (c *car) nearerTheLine(other *car) bool {
	return c.Spot.Distance < other.Spot.Distance || c.Spot.Distance == other.Spot.Distance && c.Number > other.Number
}
