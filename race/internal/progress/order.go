package progress

import (
	"cmp"
	"slices"
)

// Reorder lets each car take the place of the one directly above it, as often as
// it can, and reports whether any did. The margin is not transitive, so the live
// order is state that is amended, and cannot be had by sorting.
func (s *Sheet) Reorder() (changed bool) {
	order := s.State.Order
	for i := 1; i < len(order); i++ {
		for j := i; j > 0 && s.overtakes(s.cars[order[j]], s.cars[order[j-1]]); j-- {
			order[j], order[j-1] = order[j-1], order[j]
			changed = true
		}
	}
	return changed
}

func (s *Sheet) overtakes(c, above *Car) bool {
	if c.Finished || above.Finished || c.Outlasted != above.Outlasted {
		return compareDistance(c, above) < 0
	}
	return c.Distance()-above.Distance() > s.Config.OvertakeMargin
}

// placeFinishers places each car that has just finished, and reports whether any car moved.
func (s *Sheet) placeFinishers() (changed bool) {
	for _, crossed := range s.crossings {
		if crossed.car.Finished && s.PlaceFinisher(crossed.car) {
			changed = true
		}
	}
	return changed
}

// PlaceFinisher gives a car its true place, without waiting for the interval or the margin, and
// reports whether any car moved. Those above it keep their order, as do those below.
func (s *Sheet) PlaceFinisher(finisher *Car) (changed bool) {
	bySide := func(a, b int) int {
		return cmp.Compare(compareDistance(s.cars[a], finisher), compareDistance(s.cars[b], finisher))
	}
	if slices.IsSortedFunc(s.State.Order, bySide) {
		return false
	}
	slices.SortStableFunc(s.State.Order, bySide)
	return true
}

// SortOrder makes the live order the true one, with no margin.
func (s *Sheet) SortOrder() { s.sort(s.State.Order, compareDistance) }

func (s *Sheet) sort(order []int, compare func(a, b *Car) int) {
	slices.SortFunc(order, func(a, b int) int { return compare(s.cars[a], s.cars[b]) })
}

// ClassPlace returns the place within its class of the car at an index of an order.
func (s *Sheet) ClassPlace(order []int, index int) int {
	place, class := 1, s.cars[order[index]].Class
	for _, above := range order[:index] {
		if s.cars[above].Class == class {
			place++
		}
	}
	return place
}

// compareDistance ranks by eliminations outlasted, then by distance covered, then by who got there soonest, then by the grid.
func compareDistance(a, b *Car) int {
	return cmp.Or(
		cmp.Compare(b.Outlasted, a.Outlasted), cmp.Compare(b.Distance(), a.Distance()),
		cmp.Compare(a.LapStart-a.Start, b.LapStart-b.Start), cmp.Compare(a.Number, b.Number),
	)
}
