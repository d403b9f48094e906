package ai

import (
	"math"
	"slices"

	"github.com/racekit-go/racekit/ai/internal/scout"
	"github.com/racekit-go/racekit/sim"
	"github.com/racekit-go/racekit/sim/mesh"
)

// These are in metres.
const (
	// From the side of the car to a wall or a drop there is leastMargin, and safeMargin more where the road allows.
	leastMargin, safeMargin = 0.15, 0.75
	stuntMargin             = 1.0 // more still, at a leap or in a loop
	leastSlack              = 0.1 // to each side, where there is no room at all
	leapPlay                = 0.7 // more to each side, near a leap
	pairMargin              = 0.5 // from the side of each car of a pair to the middle
	centrePlay              = 1.0 // to each side, for a style that keeps to the middle
)

const (
	// A path is straight from so many stations before a leap to so many after it, and less and less so for straightFade more.
	straightBefore, straightAfter, straightFade = 3, 6, 16
	straightPrice                               = 60   // of a bend there, against 1 elsewhere
	flightPrice                                 = 2000 // and of one in the air
	metrePrice                                  = 4e-4 // which keeps a path from wandering over open ground
	smoothSteps                                 = 36
	firmBarrier                                 = 1e-8
)

// meshPlanner plans paths along a road that was found on a mesh.
type meshPlanner struct {
	planner
	probe  *mesh.Probe
	ground *scout.Road
	flat   []gate    // the road, unrolled onto a plane
	ends   [2]gate   // its last gate as if it came before the first, and its first as if it came after the last
	turns  []float64 // 1/m to the left at each station

	nearLeap []float64 // from 0 to 1, for each station
	missed   []int     // the lips from which the path that was last planned has no safe leap

	course []contour
	floors []float64 // m²/s² that are needed at each point
	risk   float64   // s for the places at which a lap may go wrong
}

// lay unrolls a road, so that a path that needs no steering is straight, even round a loop or along a wall.
func (p *meshPlanner) lay(road *scout.Road) {
	n := len(road.Stations)
	p.ground = road
	p.flat, p.turns = make([]gate, n+1), make([]float64, n)
	heading, pos := sim.Vec2{X: 1}, sim.Vec2{}
	for i := range road.Stations {
		a, b := &road.Stations[i], &road.Stations[road.After(i, 1)]
		p.flat[i] = gate{centre: pos, left: heading.Left()}
		along, left := a.Along.Add(b.Along).Unit(), a.Left.Add(b.Left).Unit()
		half := sim.Vec2{X: 2, Y: b.Along.Sub(a.Along).Dot(left)}.Unit()
		chord := b.Pos.Sub(a.Pos)
		heading = heading.Rotate(half)
		pos = pos.Add(sim.Vec2{X: max(chord.Dot(along), float64(road.Step/4)), Y: chord.Dot(left)}.Rotate(heading))
		heading = heading.Rotate(half).Unit()
		p.turns[i] = 2 * half.Angle() / road.Step
	}
	last := p.flat[n-1]
	p.ends = [2]gate{
		{centre: last.centre.Sub(pos).Unrotate(heading), left: last.left.Unrotate(heading)},
		{centre: pos, left: heading.Left()},
	}
	p.flat = p.flat[:n]
	p.markLeaps()
}

// markLeaps notes how near each station is to a leap.
func (p *meshPlanner) markLeaps() {
	road := p.ground
	p.nearLeap = make([]float64, len(road.Stations))
	for i := range road.Stations {
		if station := &road.Stations[i]; !station.Leap && station.Footing != scout.Air {
			continue
		}
		for k := -straightBefore - straightFade; k <= straightAfter+straightFade; k++ {
			near, beyond := &p.nearLeap[road.After(i, k)], max(-k-straightBefore, k-straightAfter, 0)
			*near = max(*near, 1-float64(float64(beyond)/straightFade))
		}
	}
}

// halves returns the two sides of the path of least curvature for a pair of cars abreast. At some stations it keeps to a lone car's path.
func (p *meshPlanner) halves(lone *strip, singleFile []int) (left, right *strip) {
	gates := p.gates()
	for _, station := range singleFile {
		for k := -straightBefore; k <= straightAfter; k++ {
			i := p.ground.After(station, k)
			gates[i].lo, gates[i].hi = lone.offsets[i]-leastSlack, lone.offsets[i]+leastSlack
		}
	}
	spread := p.spread(gates)
	for i := range gates {
		gates[i].lo += spread[i]
		gates[i].hi -= spread[i]
	}
	left = p.smooth(gates)
	right = &strip{gates: left.gates, ends: left.ends, open: left.open, offsets: slices.Clone(left.offsets)}
	for i := range spread {
		left.offsets[i] += spread[i]
		right.offsets[i] -= spread[i]
	}
	return left, right
}

// spread returns how far each of two cars abreast is from the middle of the pair. It shrinks smoothly, to nothing if it must, where the road narrows.
func (p *meshPlanner) spread(gates []gate) []float64 {
	const reach, passes = 3, 3 // stations to each side in one pass of a blur
	spread, next := make([]float64, len(gates)), make([]float64, len(gates))
	widest := float64(p.spec.Width/2) + pairMargin
	for i := range spread {
		spread[i] = widest
		for k := -reach * passes; k <= reach*passes; k++ {
			g := &gates[p.ground.After(i, k)]
			spread[i] = sim.Clamp(float64((g.hi-g.lo)/2)-leastPlay, 0, spread[i])
		}
	}
	for range passes {
		for i := range next {
			sum := 0.0
			for k := -reach; k <= reach; k++ {
				sum += spread[p.ground.After(i, k)]
			}
			next[i] = float64(sum / (2*reach + 1))
		}
		spread, next = next, spread
	}
	return spread
}

// smooth returns the path of least curvature through gates, using as much of them as the style does.
func (p *meshPlanner) smooth(gates []gate) *strip {
	road := p.ground
	gates = slices.Clone(gates)
	for i := range gates {
		g := &gates[i]
		play := min(centrePlay, float64((g.hi-g.lo)/2))
		aim := sim.Clamp(road.Stations[i].Way, g.lo+play, g.hi-play)
		g.lo, g.hi = sim.Lerp(aim-play, g.lo, p.style.Road), sim.Lerp(aim+play, g.hi, p.style.Road)
	}
	s := newStrip(gates, p.track.Open())
	s.ends = p.ends
	// A strip that was stiff from the start would jam against its bounds.
	for step := range smoothSteps {
		stiffening := sim.Clamp(float64(float64(step-smoothSteps/3)/(smoothSteps/2)), 0, 1)
		for i, nearness := range p.nearLeap {
			stiffness := float64(stiffening * nearness)
			most := float64(straightPrice)
			if here, next := &road.Stations[i], &road.Stations[road.After(i, 1)]; here.Footing == scout.Air || here.Leap || next.Leap {
				most = flightPrice
			}
			s.prices[i] = price{bend: 1 + float64(most*stiffness*stiffness*stiffness), length: metrePrice}
		}
		s.settle(firmBarrier)
	}
	return s
}

// gates returns the room that the middle of a car has at each station.
func (p *meshPlanner) gates() []gate {
	gates := slices.Clone(p.flat)
	for i := range gates {
		road, room := p.spans(i)
		// Where the road is narrow, the margins go first and then the choice of ground. Near a leap, both yield to being straight.
		margin := safeMargin + float64(stuntMargin*max(p.nearLeap[i], min(1-p.ground.Stations[i].Up.Z, 1)))
		play := leastPlay + float64(leapPlay*p.nearLeap[i])
		room = atLeast(scout.Span{Lo: room.Lo + leastMargin, Hi: room.Hi - leastMargin}, leastSlack)
		safe := atLeast(scout.Span{Lo: room.Lo + margin, Hi: room.Hi - margin}, play)
		span := within(within(atLeast(road, play), safe, play), room, play)
		if s := &p.ground.Stations[i]; s.Footing == scout.Air { // a straight between the two ends is sure to do
			span = atLeast(s.Room, play)
		}
		gates[i].lo, gates[i].hi = span.Lo, span.Hi
	}
	return gates
}

// spans returns where the middle of a car can be at a station, with the whole of it on the road, and in the room.
func (p *meshPlanner) spans(i int) (road, room scout.Span) {
	ground, half := p.ground, float64(p.spec.Width/2)
	way := ground.Stations[i].Way
	road, room = scout.Span{Lo: -unlimited, Hi: unlimited}, scout.Span{Lo: -unlimited, Hi: unlimited}
	reach := int(math.Ceil(float64(p.spec.Length/2) / ground.Step))
	for k := -reach - 1; k <= reach; k++ { // a station speaks for the road as far as the next
		if s := &ground.Stations[ground.After(i, k)]; s.Footing != scout.Air || k == 0 {
			road = scout.Span{Lo: max(road.Lo, s.Road.Lo+half), Hi: min(road.Hi, s.Road.Hi-half)}
			room = scout.Span{Lo: max(room.Lo, s.Room.Lo+half), Hi: min(room.Hi, s.Room.Hi-half)}
		}
	}
	if turn := p.turns[i]; turn > 0 {
		road.Hi = min(road.Hi, max(insideShare/turn, way))
	} else if turn < 0 {
		road.Lo = max(road.Lo, min(insideShare/turn, way))
	}
	return road, room
}

// atLeast widens a span, which may be inside out, to some metres each side of its middle.
func atLeast(s scout.Span, metres float64) scout.Span {
	middle := float64((s.Lo + s.Hi) / 2)
	return scout.Span{Lo: min(s.Lo, middle-metres), Hi: max(s.Hi, middle+metres)}
}

// within returns the part of a span that is inside another or, if that has less than some play to each side, the nearest part of the other that has.
func within(s, bounds scout.Span, play float64) scout.Span {
	play = min(play+play, bounds.Hi-bounds.Lo)
	return scout.Span{Lo: sim.Clamp(s.Lo, bounds.Lo, bounds.Hi-play), Hi: sim.Clamp(s.Hi, bounds.Lo+play, bounds.Hi)}
}
