package timeattack

import (
	"math"

	"github.com/racekit-go/racekit/sim"
)

// Boards keep prints, so a change to any of these lets earlier runs be copied.
const (
	printPlaces = 64 // spread evenly along a path

	// A smooth stretch has the same print only if it is the same to within these.
	printMetres, printTicks = 0.005, 0.002
	// printGrain is the share of a stretch's wobble, within a factor of two, to which its curvature is rounded.
	printGrain = 0.25
)

// A mark is a print of one stretch of a path: a hash that a copy of the stretch is likely to share.
type mark struct {
	stretch int
	print   uint64
}

// marks returns those of the path's telling stretches. A short path has several for each.
func (p path) marks() (marks []mark) {
	if len(p) == 0 {
		return nil
	}
	for place := range printPlaces {
		if i := place * len(p) / printPlaces; p[i].telling {
			marks = append(marks, mark{i, p[i].print(place)})
		}
	}
	return marks
}

// print hashes a stretch's wobble, which a copy keeps at any pace and to either side, or else its exact line and pace.
// Each place rounds on grids with offsets of its own, so two runs share a print the more often the more alike they are.
func (s *stretch) print(place int) uint64 {
	offsets := sim.NewRand(0, "prints", place)
	hash := sim.Hash(0).Int(place)
	round := func(value, grid float64) {
		hash = hash.Float(math.Floor(float64(value/grid) + float64(offsets.Float64())))
	}
	if s.wobble > 0 {
		grid := powerOfTwo(float64(s.wobble * printGrain * (1 + offsets.Float64())))
		hash = hash.Float(grid)
		for _, l := range s.legs {
			round(l.curvature, grid)
		}
		return uint64(hash)
	}
	for _, l := range s.legs {
		round(l.end.X, printMetres)
		round(l.end.Y, printMetres)
		round(l.ticks, printTicks)
	}
	return uint64(hash)
}

// powerOfTwo rounds a positive number down to one.
func powerOfTwo(x float64) float64 {
	const fractionBits = 52
	return math.Float64frombits(math.Float64bits(x) >> fractionBits << fractionBits)
}
