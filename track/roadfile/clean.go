package roadfile

import (
	"math"

	"github.com/racekit-go/racekit/internal/check"
	"github.com/racekit-go/racekit/sim"
	"github.com/racekit-go/racekit/track"
	"github.com/racekit-go/racekit/track/internal/survey"
)

const (
	// A logger that stands still wanders within bunchRadius metres. No road turns
	// through bunchTurning radians in that space, by kinks of more than bunchKink.
	bunchRadius  = 9
	bunchTurning = 1.5 * math.Pi
	bunchKink    = math.Pi / 6
	bunchPasses  = 4 // a wide bunch becomes a few points, which are then a bunch themselves

	doublingBack = 0.6 * math.Pi // radians of turn at one point
	fewPoints    = 12            // below which a sketch may well be all corners
)

// dropStrays removes each lone fix that lies far off a road which carries straight on.
// The apex of a hairpin is as sharp, but there the road goes back the way it came.
func (l *line) dropStrays() {
	kept := make([]point, 0, len(l.points))
	for i, p := range l.points {
		in := l.step(i - 2).Unit()
		out := l.step(i + 1).Unit()
		across := l.at(i + 1).Pos.Sub(l.at(i - 1).Pos)
		carriesOn := i >= 2 && i < len(l.points)-2 && min(in.Dot(across.Unit()), out.Dot(across.Unit())) > 0.7
		away := min(l.step(i-1).Len(), l.step(i).Len())
		if !carriesOn || away < bunchRadius || math.Abs(l.turn(i)) < doublingBack {
			kept = append(kept, p)
		}
	}
	rest := line{points: survey.Thin(kept, distinct)}
	if len(l.points) < fewPoints && rest.length() < track.MinLength*(1+2*lengthTolerance) {
		return // without those corners the sketch would be no road
	}
	if strays := len(l.points) - len(kept); strays > 0 {
		l.report("Left out %s that lay far off the road.", count(strays, "point"))
	}
	l.points = rest.points
}

// mergeBunches puts one point in place of each cloud of them.
func (l *line) mergeBunches() {
	given := len(l.points)
	for range bunchPasses {
		before := len(l.points)
		l.points = survey.Thin(l.withoutBunches(), distinct)
		if len(l.points) == before {
			break
		}
	}
	if merged := given - len(l.points); merged > 0 {
		l.report("Left out %s that bunched where the car stood or crept.", count(merged, "point"))
	}
}

func (l *line) withoutBunches() []point {
	kept := make([]point, 0, len(l.points))
	for i := 0; i < len(l.points); {
		end := l.bunchFrom(i)
		if end == i {
			kept = append(kept, l.points[i])
			i++
			continue
		}
		centre, spread := centreOf(l.points[i:end])
		// The first and last fixes of a bunch need not be kinks, so take in all that are as near.
		reach := sim.Clamp(float64(3*spread), 3, bunchRadius)
		for len(kept) > 0 && kept[len(kept)-1].Pos.Sub(centre.Pos).Len() < reach {
			kept = kept[:len(kept)-1]
		}
		kept = append(kept, centre)
		i = end
		for i < len(l.points) && l.points[i].Pos.Sub(centre.Pos).Len() < reach {
			i++
		}
	}
	return kept
}

// bunchFrom returns the end of the bunch that starts at a point, or the point itself if none does.
func (l *line) bunchFrom(start int) (end int) {
	if math.Abs(l.turn(start)) < bunchKink {
		return start
	}
	const mostCalm = 4 * bunchRadius / distinct // points in a row with no kink, which bounds the search
	centre, turning := l.points[start].Pos, 0.0
	end = start
	for i := start; i < min(len(l.points), end+mostCalm) && l.points[i].Pos.Sub(centre).Len() < bunchRadius; i++ {
		centre = centre.Lerp(l.points[i].Pos, 1/float64(i-start+1))
		if kink := math.Abs(l.turn(i)); kink >= bunchKink {
			turning, end = turning+kink, i+1
		}
	}
	near := func(i int) bool { return l.points[i].Pos.Sub(centre).Len() < bunchRadius/2 }
	atAnEnd := start == 1 && near(0) || end == len(l.points)-1 && near(end)
	if turning > bunchTurning || atAnEnd && turning > doublingBack {
		return end
	}
	return start
}

// centreOf returns the middle of some points, and their mean distance from it.
func centreOf(points []point) (centre point, spread float64) {
	centre = points[0]
	heights := make([]float64, len(points))
	for i, p := range points {
		centre, heights[i] = between(centre, p, 1/float64(i+1)), p.Height
	}
	centre.Height = median(heights)
	for _, p := range points {
		spread += p.Pos.Sub(centre.Pos).Len()
	}
	return centre, spread / float64(len(points))
}

// checkOrder refuses points that are a scatter and not a line.
func (l *line) checkOrder() error {
	if len(l.points) == 1 {
		return undecided(ErrScale, "all the points are in one place (degrees need a header that names lat and lon)")
	}
	sharp := 0
	for i := range l.points {
		if math.Abs(l.turn(i)) > doublingBack {
			sharp++
		}
	}
	if len(l.points) >= fewPoints && 2*sharp > len(l.points) {
		return check.Invalid("the line doubles back at %d of its %d points, as a list of cones or places would; "+
			"want a road's centre line, in driving order", sharp, len(l.points))
	}
	return nil
}
