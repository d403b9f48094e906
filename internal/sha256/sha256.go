// Package sha256 is the hash of FIPS 180-4, for code that is linked into the WebAssembly client.
// Importing crypto/sha256 there links the whole FIPS module, with its ciphers and self-tests.
package sha256

import (
	"encoding/binary"
	"math/bits"
)

const blockSize = 64

// Sum returns the hash of data.
func Sum(data []byte) (sum [32]byte) {
	state := [8]uint32{0x6a09e667, 0xbb67ae85, 0x3c6ef372, 0xa54ff53a, 0x510e527f, 0x9b05688c, 0x1f83d9ab, 0x5be0cd19}
	whole := len(data) - len(data)%blockSize
	absorb(&state, data[:whole])

	var last [2 * blockSize]byte
	used := copy(last[:], data[whole:])
	last[used] = 0x80
	end := blockSize
	if used >= blockSize-8 {
		end = 2 * blockSize
	}
	binary.BigEndian.PutUint64(last[end-8:], 8*uint64(len(data)))
	absorb(&state, last[:end])

	for i, word := range state {
		binary.BigEndian.PutUint32(sum[4*i:], word)
	}
	return sum
}

func right(x uint32, by int) uint32 { return bits.RotateLeft32(x, -by) }

func absorb(state *[8]uint32, blocks []byte) {
	// These are the first bits of the fractions of the cube roots of the first primes.
	rounds := [64]uint32{
		0x428a2f98, 0x71374491, 0xb5c0fbcf, 0xe9b5dba5, 0x3956c25b, 0x59f111f1, 0x923f82a4, 0xab1c5ed5,
		0xd807aa98, 0x12835b01, 0x243185be, 0x550c7dc3, 0x72be5d74, 0x80deb1fe, 0x9bdc06a7, 0xc19bf174,
		0xe49b69c1, 0xefbe4786, 0x0fc19dc6, 0x240ca1cc, 0x2de92c6f, 0x4a7484aa, 0x5cb0a9dc, 0x76f988da,
		0x983e5152, 0xa831c66d, 0xb00327c8, 0xbf597fc7, 0xc6e00bf3, 0xd5a79147, 0x06ca6351, 0x14292967,
		0x27b70a85, 0x2e1b2138, 0x4d2c6dfc, 0x53380d13, 0x650a7354, 0x766a0abb, 0x81c2c92e, 0x92722c85,
		0xa2bfe8a1, 0xa81a664b, 0xc24b8b70, 0xc76c51a3, 0xd192e819, 0xd6990624, 0xf40e3585, 0x106aa070,
		0x19a4c116, 0x1e376c08, 0x2748774c, 0x34b0bcb5, 0x391c0cb3, 0x4ed8aa4a, 0x5b9cca4f, 0x682e6ff3,
		0x748f82ee, 0x78a5636f, 0x84c87814, 0x8cc70208, 0x90befffa, 0xa4506ceb, 0xbef9a3f7, 0xc67178f2,
	}
	var w [64]uint32
	for len(blocks) > 0 {
		for i := range 16 {
			w[i] = binary.BigEndian.Uint32(blocks[4*i:])
		}
		for i := 16; i < len(w); i++ {
			x, y := w[i-15], w[i-2]
			w[i] = w[i-16] + (right(x, 7) ^ right(x, 18) ^ x>>3) + w[i-7] + (right(y, 17) ^ right(y, 19) ^ y>>10)
		}
		a, b, c, d := state[0], state[1], state[2], state[3]
		e, f, g, h := state[4], state[5], state[6], state[7]
		for i := range w {
			first := h + (right(e, 6) ^ right(e, 11) ^ right(e, 25)) + (e&f ^ ^e&g) + rounds[i] + w[i]
			second := (right(a, 2) ^ right(a, 13) ^ right(a, 22)) + (a&b ^ a&c ^ b&c)
			h, g, f, e = g, f, e, d+first
			d, c, b, a = c, b, a, first+second
		}
		for i, word := range [...]uint32{a, b, c, d, e, f, g, h} {
			state[i] += word
		}
		blocks = blocks[blockSize:]
	}
}
