package sim

import "math/bits"

// Rand is a stream of pseudo-random numbers (the SplitMix64 generator). It is a
// plain value: a copy continues with the same numbers. It is not fit for secrets.
type Rand uint64

// NewRand returns the stream for one purpose and one seat. Giving each its own
// stream means that a draw added in one place changes nothing elsewhere.
func NewRand(seed uint64, purpose string, seat int) Rand {
	return Rand(Hash(0).Uint(seed).Text(purpose).Int(seat))
}

// Uint64 returns the next 64 bits.
func (r *Rand) Uint64() uint64 {
	*r += golden
	return scramble(uint64(*r))
}

// IntN returns a number from 0 to n-1, or 0 when n is not positive.
func (r *Rand) IntN(n int) int {
	high, _ := bits.Mul64(r.Uint64(), uint64(max(n, 0)))
	return int(high)
}

// Float64 returns a number from 0 up to, but not including, 1.
func (r *Rand) Float64() float64 { return float64(float64(int64(r.Uint64()>>11)) * 0x1p-53) }

// Between returns a number from lo to hi.
func (r *Rand) Between(lo, hi float64) float64 { return Lerp(lo, hi, r.Float64()) }

// Chance returns true with probability p.
func (r *Rand) Chance(p float64) bool { return r.Float64() < p }

// golden is 2⁶⁴ over the golden ratio.
const golden = 0x9e3779b97f4a7c15

// scramble is a bijection in which every bit of x affects every bit of the result.
func scramble(x uint64) uint64 {
	x = (x ^ x>>30) * 0xbf58476d1ce4e5b9
	x = (x ^ x>>27) * 0x94d049bb133111eb
	return x ^ x>>31
}
