package sim

import (
	"fmt"
	"math"
)

// Hash digests simulation state, to show that two runs agree to the bit. Start
// from zero and chain: Hash(0).Vec(pos).Int(lap). It finds accidents, and is no
// defence against someone who is looking for a collision.
type Hash uint64

// Uint folds in 64 bits.
func (h Hash) Uint(x uint64) Hash { return Hash(scramble((uint64(h) + golden) ^ x)) }

// Int folds in an integer, in the same way whatever the size of int.
func (h Hash) Int(x int) Hash { return h.Uint(uint64(int64(x))) }

// Float folds in every bit of x, so 0 and -0 differ.
func (h Hash) Float(x float64) Hash { return h.Uint(math.Float64bits(x)) }

// Vec folds in both coordinates.
func (h Hash) Vec(v Vec2) Hash { return h.Float(v.X).Float(v.Y) }

// Text folds in a string and its length.
func (h Hash) Text(s string) Hash {
	for i := range len(s) {
		h = h.Uint(uint64(s[i]))
	}
	return h.Int(len(s))
}

// String returns 16 hexadecimal digits.
func (h Hash) String() string { return fmt.Sprintf("%016x", uint64(h)) }
