package scout

import (
	"math"

	"github.com/racekit-go/racekit/sim"
)

// mostCorners is what a triangle can have once four planes have cut it, and one to spare for rounding.
const mostCorners = 8

// polygon is convex.
type polygon struct {
	corners [mostCorners]sim.Vec3
	count   int
}

// plane bounds the points that reach no further than level along normal.
type plane struct {
	normal sim.Vec3
	level  float64
}

// clip cuts away what is beyond a plane.
func (p *polygon) clip(by plane) {
	whole := *p
	p.count = 0
	for i, a := range whole.corners[:whole.count] {
		b := whole.corners[(i+1)%whole.count]
		aBeyond, bBeyond := a.Dot(by.normal)-by.level, b.Dot(by.normal)-by.level
		if aBeyond <= 0 {
			p.add(a)
		}
		if (aBeyond <= 0) != (bBeyond <= 0) {
			p.add(a.Lerp(b, aBeyond/(aBeyond-bBeyond)))
		}
	}
}

func (p *polygon) add(corner sim.Vec3) {
	if p.count < mostCorners {
		p.corners[p.count] = corner
		p.count++
	}
}

// extent returns the least and the most that the polygon reaches along a direction. An empty one's least is the greater.
func (p *polygon) extent(along sim.Vec3) (lo, hi float64) {
	lo, hi = math.MaxFloat32, -math.MaxFloat32
	for _, corner := range p.corners[:p.count] {
		lo, hi = min(lo, corner.Dot(along)), max(hi, corner.Dot(along))
	}
	return lo, hi
}
