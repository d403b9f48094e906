package sim

import "math"

// π/2 in two parts. The first has 31 significant bits, so that its product with
// a quadrant count is exact (Cody and Waite's reduction).
const (
	quarterTurnHigh = 1686629713.0 / (1 << 30)
	quarterTurnLow  = math.Pi/2 - quarterTurnHigh
	largestExact    = 1e6
)

// Taylor coefficients in x², highest power first.
var (
	sinSeries = [...]float64{-1.0 / 1307674368000, 1.0 / 6227020800, -1.0 / 39916800, 1.0 / 362880, -1.0 / 5040, 1.0 / 120, -1.0 / 6, 1}
	cosSeries = [...]float64{1.0 / 20922789888000, -1.0 / 87178291200, 1.0 / 479001600, -1.0 / 3628800, 1.0 / 40320, -1.0 / 720, 1.0 / 24, -1.0 / 2, 1}
)

// SinCos returns the sine and cosine of an angle in radians. Each is within
// 1e-15 of the true value for angles up to a million radians. NaN and the
// infinities give NaN.
func SinCos(angle float64) (sin, cos float64) {
	if !(math.Abs(angle) <= largestExact) {
		angle = math.Mod(angle, 2*math.Pi)
		if math.IsNaN(angle) {
			return angle, angle
		}
	}
	quadrant := math.Round(angle * (2 / math.Pi))
	x := angle - float64(quadrant*quarterTurnHigh) - float64(quadrant*quarterTurnLow)
	sin, cos = float64(x*horner(sinSeries[:], x*x)), horner(cosSeries[:], x*x)
	switch int(quadrant) & 3 {
	case 1:
		return cos, -sin
	case 2:
		return -sin, -cos
	case 3:
		return -cos, sin
	}
	return sin, cos
}

// Atan2 returns the angle of the point (x, y), from -π to π, within 1e-15 of
// the true value. The origin gives 0.
func Atan2(y, x float64) float64 {
	across, along := math.Abs(y), math.Abs(x)
	var angle float64
	switch {
	case across == 0:
	case across <= along:
		angle = atanOctant(across / along)
	default:
		angle = math.Pi/2 - atanOctant(along/across)
	}
	if x < 0 {
		angle = math.Pi - angle
	}
	return math.Copysign(angle, y)
}

// atanOctant takes a slope from 0 to 1. It measures from the nearest multiple
// of π/8, where the series converges quickly.
func atanOctant(slope float64) float64 {
	const tanEighth = math.Sqrt2 - 1
	var base float64
	switch {
	case slope > 0.668:
		base, slope = math.Pi/4, (slope-1)/(slope+1)
	case slope > 0.199:
		base, slope = math.Pi/8, (slope-tanEighth)/(1+float64(slope*tanEighth))
	}
	// The Taylor series by Horner's rule, which is quicker written out than in a loop.
	square := float64(slope * slope)
	sum := float64(1.0/21*square) - 1.0/19
	sum = float64((float64(sum*square)+1.0/17)*square) - 1.0/15
	sum = float64((float64(sum*square)+1.0/13)*square) - 1.0/11
	sum = float64((float64(sum*square)+1.0/9)*square) - 1.0/7
	sum = float64((float64(sum*square)+1.0/5)*square) - 1.0/3
	return base + float64(slope*(float64(sum*square)+1))
}

func horner(series []float64, x float64) float64 {
	sum := series[0]
	for _, c := range series[1:] {
		sum = float64(sum*x) + c
	}
	return sum
}
