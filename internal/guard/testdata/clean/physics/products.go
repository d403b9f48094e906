package physics

import (
	"math"
	"time"

	"example.com/kit/sim"
)

type (
	limits struct{ speed float64 }
	metres float64
)

func exceeds(x, limit float64) bool { return x > limit }

func Rounded(a, b, c float64, m metres, n int) float64 {
	const gravity = 9.81
	c += float64(a*b) + float64(a*b*c) + float64(2*a*b) + float64(a*b/4)
	c += 2*gravity + a*b/c + c/(a*b) + math.Sqrt(a*b) + float64(max(-(a*b), 0))
	c += float64(int(a*b)+n*n) + float64(time.Duration(a*1e9)) + float64(metres(m*m)+m)
	return c
}

func Held(a, b float64, v sim.Vec) (sim.Vec, bool) {
	grip := a * b
	grip *= 3
	var load = grip
	l := limits{speed: a * b}
	l.speed = a / 4
	switch a * b {
	case load:
		load = grip
	}
	return v.Add(v.Scale(a * b)), exceeds(a*b, l.speed) || load < 1
}
