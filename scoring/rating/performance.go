package rating

import (
	"math"

	"github.com/racekit-go/racekit/sim"
)

// A performance is how well a driver may do in one race. It has the generalised logistic distribution of shape one half:
// the chance that it is under z, in its standard units, is the square root of 1/(1+exp(-z)). Its bad tail is twice as long
// as its good one. Its density is log-concave, which is why a worse place can never give a higher rating.
type performance struct {
	median float64
	scale  float64 // a standard unit
}

const (
	standardMedian    = -1.0986122886681098 // -ln 3
	standardDeviation = 2.565099660323728   // π√(2/3)

	// widestGap keeps every chance far above the smallest float. A wider gap between two medians would change nothing.
	widestGap = 10_000
)

func performanceOf(value, uncertainty float64) performance {
	deviation := math.Sqrt(float64(uncertainty*uncertainty) + luck*luck)
	return performance{median: value, scale: float64(deviation / standardDeviation)}
}

// lead returns how far p's median is above a rival's.
func (p performance) lead(rival performance) float64 {
	return sim.Clamp(p.median-rival.median, -widestGap, widestGap)
}

// evenness is 1 if either of two drivers is as likely to beat the other, and falls to 0 as the winner becomes certain.
// It takes the difference between their performances to be logistic.
func (p performance) evenness(rival performance) float64 {
	scale := math.Sqrt(2 * (float64(p.scale*p.scale) + float64(rival.scale*rival.scale)))
	odds := exp(p.lead(rival) / scale)
	return 4 * odds / ((1 + odds) * (1 + odds))
}

// How a driver did against one rival.
const (
	lost = iota
	tied
	won
)

// A belief is how likely each of some evenly spaced performances is to be the one that a driver gave.
// Call learn for each rival, and then surprise.
type belief struct {
	own     performance
	spacing float64 // in standard units
	samples []sample
}

// A belief's samples cover all but 1 in 30,000 of performances. A larger field brackets one more tightly, and gets more.
const (
	worstSample   = -21
	bestSample    = 12
	fewestSamples = 48
)

// A sample's likelihood is weight × tiny^underflows, since a product of 127 small chances may not fit a float.
type sample struct {
	weight     float64
	underflows int
	surprise   float64 // the slope of the log of its density, as the driver's skill rises by standard units
}

const tiny = 0x1p-500

func newBelief(own performance, rivals int) belief {
	b := belief{own: own, samples: make([]sample, fewestSamples+rivals)}
	b.spacing = (bestSample - worstSample) / float64(len(b.samples)-1)
	odds, step := exp(-worstSample), exp(-b.spacing)
	for i := range b.samples {
		logistic := 1 / (1 + odds)
		b.samples[i] = sample{weight: float64(math.Sqrt(logistic) * odds * logistic), surprise: float64(1.5*logistic) - 0.5}
		odds = float64(odds * step)
	}
	return b
}

// learn weighs each sample by the chance of an outcome against a rival. A tie is half a win and half a loss.
func (b belief) learn(outcome int, rival performance) {
	worst := b.own.lead(rival) + float64(b.own.scale*(worstSample-standardMedian))
	odds, step := exp(-worst/rival.scale-standardMedian), exp(-b.spacing*b.own.scale/rival.scale)
	for i := range b.samples {
		root := math.Sqrt(1 + odds)
		s := &b.samples[i]
		switch outcome {
		case won:
			s.weight /= root
		case lost:
			s.weight = float64(s.weight * (odds / (root * (root + 1)))) // 1 - 1/root, without its rounding
		case tied:
			s.weight = float64(s.weight * (math.Sqrt(odds/(root+1)) / root))
		}
		if s.weight < tiny {
			s.weight = float64(s.weight / tiny)
			s.underflows++
		}
		odds = float64(odds * step)
	}
}

// surprise returns the mean of the samples' own. It is from -0.5 for the worst of performances to 1 for the best.
func (b belief) surprise() float64 {
	fewest := math.MaxInt
	for _, s := range b.samples {
		fewest = min(fewest, s.underflows)
	}
	var sum, total float64
	for _, s := range b.samples {
		switch s.underflows - fewest {
		case 0:
		case 1:
			s.weight = float64(s.weight * tiny)
		default:
			continue
		}
		sum += float64(s.weight * s.surprise)
		total += s.weight
	}
	return sum / total
}

// exp is math.Exp with the same bits on every CPU. For x within ±700, its relative error is under 1e-13.
func exp(x float64) float64 {
	const terms = 13
	doublings := math.Round(x * math.Log2E)
	rest := x - float64(doublings*math.Ln2)
	sum := 1.0
	for n := terms; n > 0; n-- {
		sum = 1 + float64(sum*rest/float64(n))
	}
	return math.Ldexp(sum, int(doublings))
}
