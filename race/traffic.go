package race

import (
	"slices"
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
func (t *traffic) survey() {
	all, tangible := t.all, t.tangible[:0]
	for i := 1; i < len(all); i++ {
		for j := i; j > 0 && all[j].nearerTheLine(all[j-1]); j-- {
			all[j], all[j-1] = all[j-1], all[j]
		}
	}
	for _, c := range all {
		c.slot = -1
		if !c.ghost() {
			c.slot = len(tangible)
			tangible = append(tangible, c)
		}
	}
	t.tangible = tangible
}

// surveyTraffic brings the race's up to date.
func (r *Race) surveyTraffic() {
	r.traffic.survey()
	r.traffic.scattered = r.onMesh && slices.ContainsFunc(r.traffic.tangible, func(c *car) bool {
		return c.solid.Gates.Missed || r.track.Branch(c.Spot) > 0
	})
}

func (c *car) nearerTheLine(other *car) bool {
	return c.Spot.Distance < other.Spot.Distance || c.Spot.Distance == other.Spot.Distance && c.Number > other.Number
}
