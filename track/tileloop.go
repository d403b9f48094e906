package track

import (
	"math"
	"slices"

	"github.com/racekit-go/racekit/sim"
)

// tile is a square of the grid, or a step from one to another.
type tile struct{ x, y int }

func (a tile) plus(b tile) tile  { return tile{a.x + b.x, a.y + b.y} }
func (a tile) minus(b tile) tile { return tile{a.x - b.x, a.y - b.y} }
func (a tile) times(k int) tile  { return tile{a.x * k, a.y * k} }
func (a tile) dot(b tile) int    { return a.x*b.x + a.y*b.y }
func (a tile) left() tile        { return tile{-a.y, a.x} }
func (a tile) vec() sim.Vec2     { return sim.Vec2{X: float64(a.x), Y: float64(a.y)} }

// loop is a closed route through distinct tiles, each beside the one before.
type loop []tile

// What rounding a corner takes off the lap, in metres.
const (
	cornerSaving  = TileSize * (1 - math.Pi/4)
	sweeperSaving = 2 * cornerSaving
	chordSaving   = 0.06 // a polyline is a little shorter than its arc
)

func (l loop) wrap(i int) int { return (i%len(l) + len(l)) % len(l) }

func (l loop) at(i int) tile { return l[l.wrap(i)] }

// heading returns the step that leaves tile i.
func (l loop) heading(i int) tile { return l.at(i + 1).minus(l.at(i)) }

// turn returns 1 where tile i turns left, -1 where it turns right, and otherwise 0.
func (l loop) turn(i int) int {
	in, out := l.heading(i-1), l.heading(i)
	return in.x*out.y - in.y*out.x
}

// run counts the straight tiles from i on.
func (l loop) run(i int) int {
	n := 0
	for l.turn(i+n) == 0 {
		n++
	}
	return n
}

func (l loop) longestStraight() (first, length int) {
	for i := 0; i < len(l); i++ {
		n := l.run(i)
		if n > length {
			first, length = i, n
		}
		i += n
	}
	return first, length
}

// length returns the least that the paved lap measures without sweepers, in metres.
func (l loop) length() float64 {
	length := float64(len(l) * TileSize)
	for i := range l {
		if l.turn(i) != 0 {
			length -= cornerSaving + chordSaving
		}
	}
	return length
}

func (l loop) reverse() { slices.Reverse(l) }

func (l loop) startOnLongestStraight() {
	first, _ := l.longestStraight()
	start := l.wrap(first + startRunUp)
	copy(l, slices.Concat(l[start:], l[:start]))
}

// pickSweepers chooses corners to open out. A sweeper needs a straight tile on
// each side and the free tile inside its corner, and keeps off the grid.
func (l loop) pickSweepers(random *sim.Rand, minLength float64) []bool {
	sweepers := make([]bool, len(l))
	taken, spare := slices.Clone(l), l.length()-minLength
	for i := 2; i < len(l)-startRunUp-2; i++ {
		inside := l.at(i - 1).plus(l.heading(i))
		fits := l.turn(i) != 0 && l.turn(i-1) == 0 && l.turn(i+1) == 0 && !sweepers[i-2] &&
			!slices.Contains(taken, inside) && spare > sweeperSaving+chordSaving
		if fits && random.Chance(sweeperChance) {
			sweepers[i] = true
			taken = append(taken, inside)
			spare = spare - sweeperSaving - chordSaving
		}
	}
	return sweepers
}
