package mesh

import (
	"math"
	"slices"

	"github.com/racekit-go/racekit/sim"
)

// reach is how far a mesh may extend each way from its middle, in units. It leaves room at the edge of the grid for a probe.
const reach = 1_000_000 * perMetre

// place is a corner in units, before the mesh has an origin. Map coordinates are too large for a point.
type place [3]int64

func (p place) units() sim.Vec3 {
	return sim.Vec3{X: float64(p[0]), Y: float64(p[1]), Z: float64(p[2])}
}

// snap returns the places of a triangle's corners, sorted so that nothing depends on its winding.
func snap(corners [3]sim.Vec3) (places [3]place, placed bool) {
	const limit = 1e8 // m
	for i, v := range corners {
		for axis, x := range [...]float64{v.X, v.Y, v.Z} {
			if !(math.Abs(x) <= limit) {
				return places, false
			}
			places[i][axis] = int64(math.Round(x * perMetre))
		}
	}
	for _, i := range [...]int{0, 1, 0} { // which sorts three
		if slices.Compare(places[i][:], places[i+1][:]) > 0 {
			places[i], places[i+1] = places[i+1], places[i]
		}
	}
	return places, true
}

// frame chooses a shape's origin, and gives the shape those faces that fit on the grid there.
func (s *shape) frame(places []place, faces []indexed) {
	origin, fits := originOf(places)
	if !fits {
		places, faces = dropStrays(places, faces)
		origin, _ = originOf(places)
	}
	s.origin, s.faces = point{int32(origin[0] / perMetre), int32(origin[1] / perMetre), int32(origin[2] / perMetre)}, faces
	s.points = make([]point, len(places))
	for i, p := range places {
		s.points[i] = point{int32(p[0] - origin[0]), int32(p[1] - origin[1]), int32(p[2] - origin[2])}
	}
}

// originOf returns zero if that is within reach of some places, or else the whole metre at their middle.
func originOf(places []place) (origin place, fits bool) {
	if len(places) == 0 {
		return origin, true
	}
	for axis := range origin {
		lo, hi := places[0][axis], places[0][axis]
		for _, p := range places {
			lo, hi = min(lo, p[axis]), max(hi, p[axis])
		}
		if hi-lo > 2*reach {
			return origin, false
		}
		if lo < -reach || hi > reach {
			origin[axis] = (lo + hi) / (2 * perMetre) * perMetre
		}
	}
	return origin, true
}

// dropStrays keeps the faces that are within reach of the median place, and the places that they use.
func dropStrays(places []place, faces []indexed) ([]place, []indexed) {
	stray, values := make([]bool, len(places)), make([]int64, len(places))
	for axis := range 3 {
		for i, p := range places {
			values[i] = p[axis]
		}
		slices.Sort(values)
		median := values[len(values)/2]
		for i, p := range places {
			stray[i] = stray[i] || max(p[axis]-median, median-p[axis]) > reach
		}
	}
	var used numbering[place]
	var kept []indexed
	for _, f := range faces {
		if a, b, c := f.corners[0], f.corners[1], f.corners[2]; !stray[a] && !stray[b] && !stray[c] {
			kept = append(kept, indexed{[3]uint32{used.number(places[a]), used.number(places[b]), used.number(places[c])}, f.material})
		}
	}
	return used.items, kept
}
