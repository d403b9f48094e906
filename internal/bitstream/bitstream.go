// Package bitstream writes and reads values that are smaller than a byte, the highest bit first.
package bitstream

import "math/bits"

// Writer appends to Bytes. The zero Writer is empty.
type Writer struct {
	Bytes []byte
	Free  int // bits of the last byte that are yet to be written
}

// Reset empties the writer, and keeps its memory.
func (w *Writer) Reset() { w.Bytes, w.Free = w.Bytes[:0], 0 }

// Bits writes the lowest n bits of a value.
func (w *Writer) Bits(value uint32, n int) {
	for n > 0 {
		if w.Free == 0 {
			w.Bytes, w.Free = append(w.Bytes, 0), 8
		}
		taken := min(n, w.Free)
		n, w.Free = n-taken, w.Free-taken
		w.Bytes[len(w.Bytes)-1] |= byte(value>>n&(1<<taken-1)) << w.Free
	}
}

// Flag writes one bit.
func (w *Writer) Flag(set bool) {
	if set {
		w.Bits(1, 1)
	} else {
		w.Bits(0, 1)
	}
}

// Small writes a number in the signed exponential Golomb code, in which 0 takes one bit, ±1 three, and ±100 fifteen.
func (w *Writer) Small(value int16) {
	code := uint32(uint16(value<<1^value>>15)) + 1
	size := bits.Len32(code)
	w.Bits(0, size-1)
	w.Bits(code, size)
}

// Whole writes bytes as they are, from the start of the next byte.
func (w *Writer) Whole(data []byte) { w.Bytes, w.Free = append(w.Bytes, data...), 0 }

// Reader reads what a [Writer] wrote. Once it has failed it gives zeros.
type Reader struct {
	Bytes  []byte
	Failed bool // the data ended too soon, or had no number where one was read
	used   int  // bits of the first byte
}

// Bits reads n bits, up to 32.
func (r *Reader) Bits(n int) (value uint32) {
	for n > 0 {
		r.Failed = r.Failed || len(r.Bytes) == 0
		if r.Failed {
			return 0
		}
		taken := min(n, 8-r.used)
		n, r.used = n-taken, r.used+taken
		value = value<<taken | uint32(r.Bytes[0])>>(8-r.used)&(1<<taken-1)
		if r.used == 8 {
			r.Bytes, r.used = r.Bytes[1:], 0
		}
	}
	return value
}

// Flag reads one bit.
func (r *Reader) Flag() bool { return r.Bits(1) == 1 }

// Small reads what [Writer.Small] wrote.
func (r *Reader) Small() int16 {
	zeros := 0
	for !r.Flag() {
		zeros++
		r.Failed = r.Failed || zeros > 16
		if r.Failed {
			return 0
		}
	}
	folded := uint16((1<<zeros | r.Bits(zeros)) - 1)
	return int16(folded>>1) ^ -int16(folded&1)
}

// Whole reads n bytes that [Writer.Whole] wrote. They are a part of the reader's Bytes.
func (r *Reader) Whole(n int) []byte {
	r.Bits((8 - r.used) % 8)
	r.Failed = r.Failed || n < 0 || n > len(r.Bytes)
	if r.Failed {
		return nil
	}
	data := r.Bytes[:n]
	r.Bytes = r.Bytes[n:]
	return data
}

// AtEnd reports whether no more than some free bits of the last byte are left.
func (r *Reader) AtEnd(free int) bool {
	return len(r.Bytes) == 0 || len(r.Bytes) == 1 && 8-r.used <= free
}
