package roadfile

import (
	"math"
	"slices"

	"github.com/racekit-go/racekit/sim"
	"github.com/racekit-go/racekit/track/internal/survey"
)

const (
	quiet      = 0.15 // m of noise, below which a line counts as drawn and not logged
	loudest    = 3    // m of noise, above which the wiggles are taken for bends
	noiseReach = 30   // m: points further apart than this say nothing about noise
	// A road is expected to hold its curvature for bendLength metres. At first that is taken
	// to be firstCurvature, in 1/m. Each round lowers it to what the last found, plus leastCurvature.
	bendLength     = 10
	firstCurvature = 1.0 / 35
	leastCurvature = 1.0 / 400
	rounds         = 5

	lapMargin = 64 // points repeated at each end of a lap, so that its two ends are smoothed alike
)

// noise estimates the scatter of the points across the road, in metres. A road's
// curvature changes slowly from point to point, and that of noise does not.
func (l *line) noise() float64 {
	// White noise of 1 m gives this median to a fourth difference: 0.6745 × √70.
	const whiteMedian = 5.64
	wiggles := make([]float64, len(l.points))
	for i := range wiggles {
		var curvature [3]float64
		var span float64
		for k := range curvature {
			reach := float64((l.step(i+k-2).Len() + l.step(i+k-1).Len()) / 2)
			curvature[k] = l.turn(i+k-1) / max(reach, distinct)
			span += reach
		}
		if apart := float64(span / 3); apart < noiseReach {
			wiggles[i] = float64(math.Abs(curvature[0]+curvature[2]-curvature[1]-curvature[1]) * apart * apart)
		}
	}
	return min(float64(median(wiggles)/whiteMedian), loudest)
}

// denoise moves the points onto the smoothing spline that suits their noise. It is stiff along
// straights and supple in bends, and barely moves points that are far apart.
func (l *line) denoise(noise float64) {
	const closest = 2.5 // m between points, nearer than which they add only noise
	apart := max(closest, 4*noise)
	thinned := line{points: survey.Thin(l.points, apart), closed: l.closed}
	n := len(thinned.points)
	if n <= survey.MinLapPoints {
		return
	}
	if !l.closed {
		thinned.points[n-1] = l.points[len(l.points)-1]
	} else if thinned.step(-1).Len() < apart {
		thinned.points = thinned.points[:n-1]
	}
	l.points = thinned.points

	margin := 0
	if l.closed {
		margin = lapMargin
	}
	positions := make([]sim.Vec2, len(l.points)+2*margin)
	curvatures := slices.Repeat([]float64{firstCurvature}, len(positions))
	for range rounds {
		for i := range positions {
			positions[i] = l.at(i - margin).Pos
		}
		smoothSpline(positions, func(i int) float64 { return noise * noise / (curvatures[i] * curvatures[i] * bendLength) })
		for i := 1; i < len(positions)-1; i++ {
			in, out := positions[i].Sub(positions[i-1]), positions[i+1].Sub(positions[i])
			curvatures[i] = min(leastCurvature+2*math.Abs(angleBetween(in, out))/max(in.Len()+out.Len(), distinct), firstCurvature)
		}
	}
	smooth := line{points: slices.Clone(l.points), closed: l.closed}
	furthest := 0.0
	for i := range l.points {
		furthest = max(furthest, positions[i+margin].Sub(l.points[i].Pos).Len())
		smooth.points[i].Pos = positions[i+margin]
	}
	if smooth.length() < l.length()*(1-l.mostFromNoise()) {
		return // the wiggles were bends
	}
	l.points = smooth.points
	if furthest > quiet {
		l.report("Smoothed a scatter of about %.1f m, moving points by up to %.1f m.", roundUp(noise), roundUp(furthest))
	}
}

// mostFromNoise returns the greatest share of the line's length that scatter could account for.
// On average, scatter adds the square of its ratio to the step.
func (l *line) mostFromNoise() float64 {
	const least = 0.02
	ratio := loudest * float64(l.steps()) / l.length()
	return max(float64(2*ratio*ratio), least)
}

// smoothSpline is Whittaker's smoother for uneven steps. It minimises the sum of the squared
// moves, plus the integral of the squared curvature times the stiffness at each point.
func smoothSpline(p []sim.Vec2, stiffness func(point int) float64) {
	// Row i of the symmetric matrix, from its diagonal rightwards.
	band := make([][3]float64, len(p))
	for i := range band {
		band[i][0] = 1
	}
	for i := range len(p) - 2 {
		in, out := max(p[i+1].Sub(p[i]).Len(), distinct), max(p[i+2].Sub(p[i+1]).Len(), distinct)
		bend, weight := [3]float64{1 / in, -1/in - 1/out, 1 / out}, 2*stiffness(i+1)/(in+out)
		for row := range bend {
			for column := row; column < len(bend); column++ {
				band[i+row][column-row] += float64(weight * bend[row] * bend[column])
			}
		}
	}
	for i := range p {
		for below := 1; below <= 2 && i+below < len(p); below++ {
			factor := band[i][below] / band[i][0]
			for column := below; column <= 2; column++ {
				band[i+below][column-below] -= float64(factor * band[i][column])
			}
			p[i+below] = p[i+below].AddScaled(p[i], -factor)
		}
	}
	for i := len(p) - 1; i >= 0; i-- {
		for right := 1; right <= 2 && i+right < len(p); right++ {
			p[i] = p[i].AddScaled(p[i+right], -band[i][right])
		}
		p[i] = p[i].Scale(1 / band[i][0])
	}
}
