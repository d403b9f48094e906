package stunt

import (
	"iter"
	"math"

	"github.com/racekit-go/racekit/sim"
)

// curve is an arc whose curvature rises evenly from nothing at each end, so that no car is jolted.
type curve struct {
	angle  float64 // radians, positive to the left
	radius float64 // m
	ease   float64 // m over which it tightens, and opens out again
}

func (c curve) arc() float64    { return float64(c.radius * math.Abs(c.angle)) }
func (c curve) eased() float64  { return min(c.ease, c.arc()) }
func (c curve) length() float64 { return c.arc() + c.eased() }

// tightness returns the curvature some metres along, as a share of the greatest.
func (c curve) tightness(metres float64) float64 {
	return min(metres, c.length()-metres, c.eased()) / c.eased()
}

// turned returns the angle some metres along.
func (c curve) turned(metres float64) float64 {
	ease := c.eased()
	sum := func(metres float64) float64 {
		easing := sim.Clamp(metres, 0, ease)
		return easing*easing/(ease+ease) + max(metres-ease, 0)
	}
	return math.Copysign((sum(metres)-sum(metres-c.arc()))/c.radius, c.angle)
}

// points gives the metres along and the place of evenly spaced points, from the origin and along X at first, to the curve's end.
func (c curve) points(spacing float64) iter.Seq2[float64, sim.Vec2] {
	return func(yield func(float64, sim.Vec2) bool) {
		count := math.Ceil(c.length() / spacing)
		spacing := c.length() / count
		var at sim.Vec2
		for i := 0.0; i <= count && yield(float64(i*spacing), at); i++ {
			at = at.AddScaled(sim.Direction(c.turned(float64((i+0.5)*spacing))), spacing)
		}
	}
}

// bend is a curve in plan.
type bend struct {
	curve
	bank float64 // radians, where it is tightest
}

const (
	degree = math.Pi / 180
	// tightestRadius is that of a hairpin or a shortcut, in metres.
	tightestRadius = 22
)

// anyBend returns a hairpin, a corner, a banked sweeper or, if it may, a spiral that comes round across its own way in.
func anyBend(random *sim.Rand, spirals bool) bend {
	between := func(least, most, tightest, widest, ease float64) curve {
		return curve{float64(eitherWay(random) * random.Between(least, most) * degree), random.Between(tightest, widest), ease}
	}
	switch kind := random.Float64(); {
	case kind < 0.08 && spirals:
		return bend{curve: between(240, 290, 28, 38, 15)}
	case kind < 0.3:
		return bend{curve: between(140, 200, tightestRadius, 32, 15)}
	case kind < 0.8:
		return bend{curve: between(45, 125, 25, 50, 15)}
	}
	return bend{between(60, 140, 50, 80, 35), float64(random.Between(10, 20) * degree)}
}

// anyWall returns a bend so steeply banked that a car needs some 13 m/s to stay up on it.
func anyWall(random *sim.Rand) bend {
	const ease = 65 // m, which rolls the road over so slowly that a car at its edge stays down
	angle := float64(eitherWay(random) * random.Between(140, 250) * degree)
	return bend{curve{angle, random.Between(36, 46), ease}, float64(random.Between(55, 70) * degree)}
}

func (b bend) spacing() float64 {
	if b.bank > 0 {
		return fineStep
	}
	return step
}

// end returns where the bend leads to from the origin.
func (b bend) end() (at sim.Vec2) {
	for _, p := range b.points(b.spacing()) {
		at = p
	}
	return at
}

// roughEnd is end to within a few metres, and far quicker. Easing is much like a straight of half its length.
func (b bend) roughEnd() sim.Vec2 {
	way := sim.Direction(b.angle)
	arc := sim.Vec2{X: way.Y, Y: 1 - way.X}.Scale(math.Copysign(b.radius, b.angle))
	return arc.AddScaled(way.Add(sim.Vec2{X: 1}), float64(b.eased()/2))
}

// draw appends the bend's stations but the last.
func (b bend) draw(p *pen) {
	for metres, at := range b.points(b.spacing()) {
		way := sim.Direction(b.turned(metres))
		lean, upright := sim.SinCos(math.Copysign(float64(b.bank*smooth(b.tightness(metres))), b.angle))
		s := Station{Pos: inSpace(at, 0), along: inSpace(way, 0), Up: inSpace(way.Left().Scale(lean), upright), Width: p.width}
		if b.bank > 0 {
			s.use = banked
		}
		p.add(s)
	}
	p.road = p.road[:len(p.road)-1]
	p.move(b.end(), b.angle)
}
