package roadfile

import (
	"fmt"
	"math"
	"slices"

	"github.com/racekit-go/racekit/sim"
)

// line is a centre line in metres, on its way to being a road.
type line struct {
	points   []point
	closed   bool
	reversed bool    // it is to be driven against the order of its points
	measured float64 // m
	changes  []string
}

func (l *line) report(format string, args ...any) {
	l.changes = append(l.changes, fmt.Sprintf(format, args...))
}

// index brings any number round a lap, or to the nearer end of an open road.
func (l *line) index(i int) int {
	n := len(l.points)
	if l.closed {
		return (i%n + n) % n
	}
	return min(max(i, 0), n-1)
}

func (l *line) at(i int) *point { return &l.points[l.index(i)] }

// step returns the way from a point to the next, which is nothing beyond the ends of an open road.
func (l *line) step(i int) sim.Vec2 { return l.at(i + 1).Pos.Sub(l.at(i).Pos) }

func (l *line) steps() int {
	if l.closed {
		return len(l.points)
	}
	return len(l.points) - 1
}

// turn returns the change of heading at a point, in radians and positive to the left.
func (l *line) turn(i int) float64 { return angleBetween(l.step(i-1), l.step(i)) }

func angleBetween(in, out sim.Vec2) float64 {
	if in == (sim.Vec2{}) || out == (sim.Vec2{}) {
		return 0
	}
	return sim.Atan2(in.Cross(out), in.Dot(out))
}

func (l *line) length() (metres float64) {
	for i := range l.steps() {
		metres += l.step(i).Len()
	}
	return metres
}

// between returns the point a share of the way from a to b.
func between(a, b point, share float64) point {
	a.Pos = a.Pos.Lerp(b.Pos, share)
	a.Left, a.Right = sim.Lerp(a.Left, b.Left, share), sim.Lerp(a.Right, b.Right, share)
	a.Height, a.Bank = sim.Lerp(a.Height, b.Height, share), sim.Lerp(a.Bank, b.Bank, share)
	return a
}

// median sorts the values, and returns the middle one.
func median(values []float64) float64 {
	slices.Sort(values)
	return values[len(values)/2]
}

// roundUp is for a figure in a report that says "up to".
func roundUp(metres float64) float64 { return float64(math.Ceil(metres*10) / 10) }
