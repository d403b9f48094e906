package timeattack

import "math"

const (
	// A copy of a wobble differs from it by under a fifth. Two people's wobbles differ by more than their own size.
	sameWobble = 0.3

	// How closely a smooth stretch can be followed depends on how hard the car corners, so
	// these are for each m/s² of that: m to the side, and 1/m of curvature over the stretch.
	sameLine, sameCurvature = 0.006, 0.003
	leastLoad               = 2     // m/s²
	samePace                = 0.012 // as a share of the time
	// ownLine is how far a driver runs wide of its own line by going quicker, in m for each m/s² and share of the pace.
	// Two runs that differ by less aim at one planned line, as AI drivers do. Neither is steered along the other.
	ownLine = 0.25
	// Above slidingLoad, in m/s², tyres near their limit, and that distance grows with the cube of the load.
	slidingLoad = 7

	// A run is a copy if the stretches that follow another run weigh as much as it has telling stretches, and at least
	// leastWeight. That takes a third of them if they wobble, and half if they are smooth.
	wobbleWeight, smoothWeight, leastWeight = 3, 2, 8
)

// follows reports whether a path is too like another of the same course to have been driven without it.
func (p path) follows(original path) bool {
	telling, weight := 0, 0
	for i := range min(len(p), len(original)) {
		if original[i].telling {
			telling++
			weight += p[i].likeness(&original[i])
		}
	}
	return weight >= max(telling, leastWeight)
}

// likeness returns the weight of a stretch that follows another, or zero.
func (s *stretch) likeness(original *stretch) int {
	var aside, pace, curvature float64
	for i, a := range s.legs {
		b := original.legs[i]
		aside += float64(a.end.Sub(b.end).Len() / legs)
		pace += float64(math.Abs(a.ticks-b.ticks) / max(a.ticks, b.ticks) / legs)
		curvature += math.Abs(a.curvature - b.curvature)
	}
	load := max(original.load, leastLoad)
	sliding := max(load/slidingLoad, 1)
	switch {
	case original.wobble > 0 && curvature < sameWobble*original.wobble:
		return wobbleWeight
	case original.wobble > 0, aside < ownLine*load*sliding*sliding*pace:
		return 0
	case aside < sameLine*load && curvature < sameCurvature*load && pace < samePace:
		return smoothWeight
	}
	return 0
}
