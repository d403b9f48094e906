package sim

// Not inlined: amd64 does not fuse a product that reads straight from memory.
//
//go:noinline
func Advance(position, speed, dt float64) float64 {
	return position + speed*dt // want "is summed"
}
