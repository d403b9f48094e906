package physics

import (
	"cmp"

	"example.com/kit/sim"
)

type (
	Tyre   interface{ Load(newtons float64) }
	spring struct{ force float64 }
	damper struct{ force float64 }
	box    struct{ value any }
	metres float64
)

func (s *spring) push(by float64) { s.force += by }

func relay(x float64) float64 { return sim.Sum(x, 1) }

func first(xs ...float64) float64 { return xs[0] }

func sums(a, b, c float64, m metres) {
	_ = c - (a * b)           // want "is summed"
	_ = -(a * b) + c          // want "is summed"
	_ = max(a*b, 0) + c       // want "is summed"
	_ = a/4 + c               // want "a / 4 is summed"
	_ = a*b*c + c             // want "a * b * c is summed"
	_ = m*m + m               // want "is summed"
	_ = float64(a*b + c)      // want "is summed"
	_ = float64(a * b * 2)    // want "scaled by 1 or 2"
	_ = float64(-1 * (a * b)) // want "scaled by 1 or 2"
	_ = float64(a * b / 0.5)  // want "scaled by 1 or 2"
	c += a * b                // want "is summed"
}

func variables(a, b, c float64) {
	t := a * b // want "held in t, then summed at physics/products.go:40"
	u := t
	_ = u + c
	var v = a * b // want "held in v"
	v++
	w := a * b // want "through a pointer"
	_ = &w
	a *= b // want "a *= b is held in a"
	b /= 8 // want "b /= 8 is held in b"
	_ = a + b
}

func fields(a, b float64, s *spring) {
	s.force = a * b            // want "held in force"
	_ = sim.Vec{X: a * b}      // want "held in X, then summed at sim/vec.go:5"
	_ = []*sim.Vec{{0, a * b}} // want "held in Y"
	_ = spring(damper{a * b})  // want "held in force"
	_ = box{a * b}             // want "through an interface"
}

func calls(a, b float64, s *spring, tyre Tyre, f func(float64)) {
	s.push(a * b)            // want "held in by"
	(*spring).push(s, a*b)   // want "held in by"
	relay(a * b)             // want "held in x, then summed at sim/vec.go:9"
	sim.Sum[float64](a*b, 1) // want "held in a"
	tyre.Load(a * b)         // want "through an interface"
	f(a * b)                 // want "passed to f"
	first(a * b)             // want "passed to first"
	cmp.Less(a*b, 1)         // want "handed to package cmp"
}

func elements(a, b float64, xs []float64, p *float64) {
	xs[0] = a * b                 // want "in an element"
	xs[1] *= b                    // want "in an element"
	*p = a * b                    // want "through a pointer"
	_ = []float64{a * b}          // want "in an element"
	_ = map[int]float64{1: a * b} // want "in an element"
	_ = append(xs, a*b)           // want "passed to append"
}

func square[T ~int | ~float64](a T) T {
	return a * a // want "is returned"
}

func area(a, b float64) (size float64) {
	size = a * b // want "held in size, then returned"
	return
}
