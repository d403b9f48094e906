package sim

// Gravity is in m/s².
const Gravity = 9.81

// Lerp returns the value a share t of the way from a to b.
func Lerp(a, b, t float64) float64 { return a + float64((b-a)*t) }

// Clamp limits x to the range from lo to hi. NaN gives lo, so the result is
// always safe to convert to an integer.
func Clamp(x, lo, hi float64) float64 {
	if x > hi {
		return hi
	}
	if x >= lo {
		return x
	}
	return lo
}

// Approach moves x towards target by at most step, and never past it.
func Approach(x, target, step float64) float64 { return Clamp(target, x-step, x+step) }
