package sim

import "testing"

// Variables, so that the compiler cannot do the sum itself. The product is
// 1 - 2⁻⁶⁰, which rounds to 1.
var position, speed, dt = -1.0, 1 + 0x1p-30, 1 - 0x1p-30

func TestPinnedAdvance(t *testing.T) {
	if got := Advance(position, speed, dt); got != 0 {
		t.Fatalf("got %v, want 0", got)
	}
}
