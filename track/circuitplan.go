package track

import (
	"math"

	"github.com/racekit-go/racekit/sim"
)

// plan is a circuit as a polygon with rounded corners. The start straight runs
// from the first corner to the second.
type plan []corner

type corner struct {
	pos  sim.Vec2 // m; where the straights either side would meet
	wish float64  // m; the radius, if there is room

	// The rest is set by round.
	out      sim.Vec2 // unit vector to the next corner
	side     float64  // m to the next corner
	turn     float64  // radians, positive to the left
	reach    float64  // from pos to each end of the bend, in radii
	radius   float64  // m
	straight float64  // m from the end of this bend to the start of the next
}

// Limits on how far one corner turns, in radians.
const (
	minTurn = 0.25
	maxTurn = 2.55
)

// startLineShare is how far along its straight the start line is.
const startLineShare = 0.6

func (p plan) at(i int) *corner { return &p[(i+len(p))%len(p)] }

func (c *corner) arc() float64 { return float64(c.radius * math.Abs(c.turn)) }

// round fits a bend into each corner, and reports whether all have room. Each
// gets the tightest radius, and neighbours share what is left of the side between
// them in proportion to their wishes.
func (p plan) round(tightest, startStraight float64) bool {
	for i := range p {
		side := p.at(i + 1).pos.Sub(p[i].pos)
		p[i].out, p[i].side = side.Unit(), side.Len()
	}
	for i := range p {
		c := &p[i]
		relative := c.out.Unrotate(p.at(i - 1).out)
		c.turn = relative.Angle()
		c.reach = math.Abs(relative.Y) / (1 + relative.X)
		c.radius = c.wish
		if turn := math.Abs(c.turn); turn < minTurn || turn > maxTurn {
			return false
		}
	}
	for i := range p {
		a, b := &p[i], p.at(i+1)
		spare := a.side - float64(tightest*(a.reach+b.reach))
		if i == 0 {
			spare -= startStraight
		}
		if spare < 0 {
			return false
		}
		if wanted := float64((a.wish-tightest)*a.reach) + float64((b.wish-tightest)*b.reach); wanted > spare {
			a.radius = min(a.radius, sim.Lerp(tightest, a.wish, spare/wanted))
			b.radius = min(b.radius, sim.Lerp(tightest, b.wish, spare/wanted))
		}
	}
	for i := range p {
		a, b := &p[i], p.at(i+1)
		a.straight = a.side - float64(a.radius*a.reach) - float64(b.radius*b.reach)
	}
	return true
}

func (p plan) length() float64 {
	length := 0.0
	for i := range p {
		length += p[i].arc() + p[i].straight
	}
	return length
}

// trace appends evenly spaced points, at most step apart, from the start line round.
func (p plan) trace(line []sim.Vec2, step float64) []sim.Vec2 {
	length := p.length()
	count := int(math.Ceil(length / step))
	step = length / float64(count)
	along := p[0].arc() + float64(startLineShare*p[0].straight) // from the start of corner i's bend
	for i := 0; count > 0; {
		c := p.at(i)
		switch arc := c.arc(); {
		case along >= arc+c.straight:
			along -= arc + c.straight
			i++
			continue
		case along >= arc:
			line = append(line, c.pos.AddScaled(c.out, float64(c.radius*c.reach)+along-arc))
		default:
			in := p.at(i - 1).out
			sin, cos := sim.SinCos(along / c.radius)
			line = append(line, c.pos.AddScaled(in, c.radius*(sin-c.reach)).AddScaled(in.Left(), math.Copysign(c.radius, c.turn)*(1-cos)))
		}
		along += step
		count--
	}
	return line
}

// keepsApart reports whether the stretches of a traced line stay a gap apart.
// Points under half a turn of that diameter from each other are one stretch.
func keepsApart(line []sim.Vec2, step, gap float64) bool {
	stretch := int(gap*math.Pi/2/step) + 2
	for i, p := range line {
		for j := i + stretch; j < min(len(line), len(line)+i-stretch+1); j++ {
			spare := line[j].Sub(p).Len() - gap
			if spare < 0 {
				return false
			}
			j += int(spare / step) // the road cannot come near any sooner
		}
	}
	return true
}
