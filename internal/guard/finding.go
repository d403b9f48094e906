package main

import (
	"cmp"
	"fmt"
	"slices"
)

// A finding is one violation.
type finding struct {
	place   string // a file or folder relative to the module, or a target
	line    int    // 0 when the place has no lines
	problem string
}

func (f finding) where() string {
	if f.line == 0 {
		return f.place
	}
	return fmt.Sprintf("%s:%d", f.place, f.line)
}

func (f finding) String() string { return f.where() + ": " + f.problem }

// sorted puts findings in reading order and drops repeats.
func sorted(found []finding) []finding {
	slices.SortFunc(found, func(a, b finding) int {
		return cmp.Or(cmp.Compare(a.place, b.place), cmp.Compare(a.line, b.line), cmp.Compare(a.problem, b.problem))
	})
	return slices.Compact(found)
}
