package timing

import (
	"cmp"
	"fmt"
	"time"
)

// A Point is a place where cars are timed. Point(n) is the split that ends sector
// n, from 1. The last sector ends at the Line.
type Point int

// The points that every track has.
const (
	Line   Point = 0  // the finish line, on the track or in the pit lane
	PitIn  Point = -1 // the entry to the pit lane
	PitOut Point = -2 // its exit

	// Rulings that belong to a moment are kept among a car's crossings.
	voided   Point = -3
	credited Point = -4
)

// String returns "line", "pit in", "pit out" or the like of "split 2".
func (p Point) String() string {
	switch p {
	case Line:
		return "line"
	case PitIn:
		return "pit in"
	case PitOut:
		return "pit out"
	}
	return fmt.Sprintf("split %d", int(p))
}

// A mark is one thing that a session was told of a car.
type mark struct {
	At    time.Duration
	Point Point
	Laps  int // credited
}

func compareMarks(a, b mark) int {
	if a.At != b.At {
		return cmp.Compare(a.At, b.At)
	}
	return cmp.Or(cmp.Compare(a.Point.rankInInstant(), b.Point.rankInInstant()), cmp.Compare(a.Laps, b.Laps))
}

// rankInInstant orders the marks of one instant. What happens on the line belongs to the
// lap that ends there.
func (p Point) rankInInstant() int {
	switch p {
	case PitIn:
		return maxSectors
	case Line:
		return maxSectors + 1
	case PitOut:
		return maxSectors + 2
	case credited:
		return maxSectors + 3
	}
	return int(p)
}
