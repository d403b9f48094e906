package race

import "slices"

// traffic keeps the cars in their order round the lap, so that a driver finds its
// neighbours at a cost that does not grow with the field.
type traffic struct{ all, solid []*car }

func newTraffic(cars []*car) traffic {
	return traffic{all: slices.Clone(cars), solid: make([]*car, 0, len(cars))}
}

// survey sorts by insertion, which is linear when few cars have passed each other.
// The order is total, so it does not depend on the one that the last step left.
func (t *traffic) survey() {
	for i := 1; i < len(t.all); i++ {
		for j := i; j > 0 && t.all[j].nearerTheLine(t.all[j-1]); j-- {
			t.all[j], t.all[j-1] = t.all[j-1], t.all[j]
		}
	}
	t.solid = t.solid[:0]
	for _, c := range t.all {
		c.slot = -1
		if !c.ghost() {
			c.slot, t.solid = len(t.solid), append(t.solid, c)
		}
	}
}

func (c *car) nearerTheLine(other *car) bool {
	return c.Spot.Distance < other.Spot.Distance || c.Spot.Distance == other.Spot.Distance && c.number > other.number
}
