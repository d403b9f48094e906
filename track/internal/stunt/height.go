package stunt

import (
	"slices"

	"github.com/racekit-go/racekit/sim"
)

// Heights, in metres.
const (
	bridgeHeight = 7.5 // from one road's surface to the other's
	lowestRoad   = 12  // above the floor, which leaves room for a wall's lower edge
	tallestHill  = 30
)

// terrace is a run of level stations. Slopes join each to the next.
type terrace struct{ first, last int }

// limit says that one terrace is at most some metres above another.
type limit struct {
	terrace, other int
	above          float64
}

// mostRise returns the height that a slope of some length may gain or lose.
func mostRise(length float64) float64 {
	const (
		steepest    = 0.17
		crestRadius = 250 // m, over which a car stays down at 49 m/s
	)
	return min(float64(length*(steepest/1.5)), float64(length*length/(6*crestRadius))) // the greatest slope and curvature of smooth
}

// terracesOf returns those of a road that is level at both ends.
func terracesOf(road []Station) []terrace {
	var all []terrace
	for i, s := range road {
		switch {
		case !s.level:
		case i > 0 && road[i-1].level:
			all[len(all)-1].last = i
		default:
			all = append(all, terrace{i, i})
		}
	}
	return all
}

// raise gives the roads their heights, and reports whether every crossing could be parted.
func (d *Design) raise(random *sim.Rand) bool {
	const attempts = 8
	d.addSummits()
	terraces, across := terracesOf(d.Line), terracesOf(d.Shortcut)
	terraceAt := func(station int) int {
		return slices.IndexFunc(terraces, func(t terrace) bool { return station <= t.last })
	}
	var slopes []limit
	join := func(a, b int, length float64) {
		slopes = append(slopes, limit{a, b, mostRise(length)}, limit{b, a, mostRise(length)})
	}
	join(0, len(terraces)-1, 0) // the two sides of the start line
	for i := 1; i < len(terraces); i++ {
		join(i-1, i, d.Line[terraces[i].first].distance-d.Line[terraces[i-1].last].distance)
	}
	fork, end := terraceAt(d.fork), terraceAt(d.join)
	if d.Shortcut != nil {
		join(fork, end, d.Shortcut[across[1].first].distance-d.Shortcut[across[0].last].distance)
	}

	heights := make([]float64, len(terraces))
	for range attempts {
		for i := range heights {
			heights[i] = random.Between(0, tallestHill)
		}
		limits := slices.Clone(slopes)
		for _, c := range d.crossings {
			under, over := terraceAt(c[0]), terraceAt(c[1])
			if heights[under] > heights[over] {
				under, over = over, under
			}
			if bridge := (limit{under, over, -bridgeHeight}); !slices.Contains(limits, bridge) {
				limits = append(limits, bridge)
			}
		}
		if !settle(heights, limits) {
			continue
		}
		lift := lowestRoad - slices.Min(heights)
		for i := range heights {
			heights[i] += lift
		}
		build(d.Line, terraces, heights)
		build(d.Shortcut, across, []float64{heights[fork], heights[end]})
		return true
	}
	return false
}

// addSummits puts a terrace of one station in each long stretch that has none, which makes a hill or a valley of it.
func (d *Design) addSummits() {
	const long = 260 // m
	terraces := terracesOf(d.Line)
	for i := 1; i < len(terraces); i++ {
		if from, to := terraces[i-1].last, terraces[i].first; d.Line[to].distance-d.Line[from].distance > long {
			d.Line[(from+to)/2].level = true
		}
	}
}

// settle lowers heights until they are within limits, by the Bellman-Ford method, and reports whether they can be.
func settle(heights []float64, limits []limit) bool {
	const rounding = 1e-9
	for range len(heights) + 1 {
		settled := true
		for _, l := range limits {
			if most := heights[l.other] + l.above; heights[l.terrace] > most+rounding {
				heights[l.terrace] = most
				settled = false
			}
		}
		if settled {
			return true
		}
	}
	return false
}

// build lifts a road onto its terraces and the slopes between them.
func build(road []Station, terraces []terrace, heights []float64) {
	for k, t := range terraces {
		for i := t.first; i <= t.last; i++ {
			road[i].Pos.Z += heights[k]
		}
		if k == 0 {
			continue
		}
		foot := terraces[k-1].last
		length, rise := road[t.first].distance-road[foot].distance, heights[k]-heights[k-1]
		for i := foot + 1; i < t.first; i++ {
			s := &road[i]
			share := (s.distance - road[foot].distance) / length
			s.Pos.Z += heights[k-1] + float64(rise*smooth(share))
			pitch := sim.Vec2{X: 1, Y: 6 * share * (1 - share) * rise / length}.Unit()
			ahead := s.along
			s.along = ahead.Scale(pitch.X).AddScaled(vertical, pitch.Y)
			s.Up = inSpace(s.Up.Plan().AddScaled(ahead.Plan(), float64(-pitch.Y*s.Up.Z)), float64(pitch.X*s.Up.Z))
		}
	}
}
