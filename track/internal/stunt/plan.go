package stunt

import (
	"math"
	"slices"

	"github.com/racekit-go/racekit/sim"
)

// leg is a piece, which may be empty, then a plain straight, and then a bend.
type leg struct {
	piece    *piece
	straight float64 // m
	bend     bend
	way      sim.Vec2 // in which it starts
}

// plan is a lap as seen from above. Its first leg has the grid.
type plan []leg

// close turns the last bend to face the grid, and lengthens two straights so that it leads there.
// It reports whether that can be done within a length of lap.
func (p plan) close(longest float64) bool {
	const (
		slightest = 35 * degree
		mostAdded = 140 // m, to one straight
	)
	last, heading := &p[len(p)-1].bend, 0.0
	for i := range p {
		p[i].way = sim.Direction(heading)
		heading += p[i].bend.angle
	}
	last.angle = -p[len(p)-1].way.Angle()
	spare := longest
	for _, l := range p {
		spare -= l.piece.length + l.straight + l.bend.length()
	}
	if math.Abs(last.angle) < slightest || spare < 0 {
		return false
	}
	const rough = 20 // m by which a sum of rough ends may be out
	if p.shortfall(bend.roughEnd).Len() > min(spare, 2*mostAdded)+rough {
		return false
	}
	short := p.shortfall(bend.end)

	var first, second *leg
	var toFirst, toSecond float64
	for i := range p {
		for j := range i {
			a, b := p[i].way, p[j].way
			x, y := short.Cross(b)/a.Cross(b), a.Cross(short)/a.Cross(b)
			if min(x, y) >= step && max(x, y) <= mostAdded && x+y <= spare {
				first, second = &p[i], &p[j]
				toFirst, toSecond = x, y
				spare = x + y
			}
		}
	}
	if first == nil {
		return false
	}
	first.straight += toFirst
	second.straight += toSecond
	return true
}

// shortfall returns the way from the plan's end to its start, given where each bend leads.
func (p plan) shortfall(end func(bend) sim.Vec2) (short sim.Vec2) {
	for _, l := range p {
		short = short.Sub(l.piece.end.Add(sim.Vec2{X: l.straight}).Add(end(l.bend)).Rotate(l.way))
	}
	return short
}

// lay appends the stations of a closed plan, from the start line and round to it again.
func (p plan) lay(road []Station, width float64) []Station {
	pen := newPen(road, width)
	pen.at.X = -gridLength
	for i, l := range p {
		pen.leg = i
		for _, s := range l.piece.stations {
			pen.add(s)
		}
		pen.move(l.piece.end, 0)
		pen.straight(l.straight, plain)
		l.bend.draw(pen)
	}
	const grid = gridLength / int(step) // stations
	road = slices.Delete(append(pen.road, pen.road[:grid+1]...), 0, grid)
	road[0].distance = 0
	measure(road)
	return road
}
