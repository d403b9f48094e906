package weekend

import (
	"cmp"
	"slices"

	"github.com/racekit-go/racekit/scoring"
)

// grid returns the current session's, as indices into the state's Cars. It is the order of the latest
// qualifying, or a reversed one, with any car that missed that session behind. Grid penalties come last.
func (w *Weekend) grid() (field []int) {
	s, reversed := &w.state, w.session().Reversed
	for _, result := range slices.Backward(s.Results) {
		if result.Kind == Qualifying || result.Kind == Race && reversed > 0 {
			for _, line := range reverse(result, reversed) {
				field = append(field, w.carNamed(line.Name))
			}
			break
		}
	}
	for index := range s.Cars {
		if !slices.Contains(field, index) {
			field = append(field, index)
		}
	}
	field = slices.DeleteFunc(field, func(index int) bool { return s.Cars[index].Withdrawn })
	return dropBack(field, func(index int) int { return s.Cars[index].GridPenalty })
}

// reverse returns a result's lines with the first few of each class in reverse order.
// Only a finisher or a car with a qualifying time moves, so that nobody gains by staying out.
func reverse(result Result, few int) []Line {
	var classes []string
	for _, line := range result.Lines {
		if !slices.Contains(classes, line.Class) {
			classes = append(classes, line.Class)
		}
	}
	lines := slices.Clone(result.Lines)
	for _, class := range classes {
		var slots []int
		for slot, line := range result.Lines {
			earned := line.Status == scoring.Finished
			if result.Kind != Race {
				earned = line.BestLap > 0 && line.Status != scoring.Disqualified
			}
			if line.Class == class && earned && len(slots) < few {
				slots = append(slots, slot)
			}
		}
		for i, slot := range slots {
			lines[slot] = result.Lines[slots[len(slots)-1-i]]
		}
	}
	return lines
}

// dropBack moves each car with a penalty that many slots back, or as far as there is room, and the other cars close up.
// Of two that are due the same slot, the one that was further back has it.
func dropBack(field []int, penalty func(index int) int) []int {
	type drop struct{ index, slot int }
	var drops []drop
	var grid []int
	for slot, index := range field {
		if places := penalty(index); places > 0 {
			drops = append(drops, drop{index, slot + places})
		} else {
			grid = append(grid, index)
		}
	}
	slices.SortStableFunc(drops, func(a, b drop) int { return cmp.Compare(a.slot, b.slot) })
	taken := len(field)
	for i := len(drops) - 1; i >= 0; i-- {
		drops[i].slot = min(drops[i].slot, taken-1)
		taken = drops[i].slot
	}
	for _, d := range drops {
		grid = slices.Insert(grid, d.slot, d.index)
	}
	return grid
}
