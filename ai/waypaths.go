package ai

import (
	"math"

	"github.com/racekit-go/racekit/ai/internal/scout"
	"github.com/racekit-go/racekit/sim"
)

// These are in metres.
const (
	roomMarginOnMesh = 0.9  // from the side of the car to a wall or a drop
	leastSlack       = 0.05 // to each side, where there is no room for a margin
	centrePlay       = 1.0  // to each side, for a style that keeps to the middle
	// A path is straight from so far before a leap to so far after it.
	straightBefore, straightAfter = 8, 16
)

const (
	straightPrice = 300  // of a bend there, against 1 elsewhere
	metrePrice    = 4e-4 // which keeps a path from wandering over open ground
	smoothSteps   = 30
)

// meshPlanner plans paths along a road that was found on a mesh.
type meshPlanner struct {
	planner
	ground *scout.Road
	flat   []gate    // the road, unrolled onto a plane
	ends   [2]gate   // its last gate as if it came before the first, and its first as if it came after the last
	turns  []float64 // 1/m to the left at each station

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
}

// smooth returns the path of least curvature along the road, or along a half of it.
func (p *meshPlanner) smooth(path int) *strip {
	road := p.ground
	gates := make([]gate, len(p.flat))
	for i := range gates {
		gates[i] = p.flat[i]
		gates[i].lo, gates[i].hi = p.bounds(i, path)
	}
	s := newStrip(gates, p.track.Open())
	s.ends = p.ends
	for i := range road.Stations {
		s.prices[i].length = metrePrice
		if station := &road.Stations[i]; station.Leap || station.Footing == scout.Air {
			for k := -straightBefore / int(scout.Step); k <= straightAfter/int(scout.Step); k++ {
				s.prices[road.After(i, k)].bend = straightPrice
			}
		}
	}
	for range smoothSteps {
		s.settle(lastBarrier)
	}
	return s
}

// bounds returns the offsets between which the middle of a car may pass a station.
func (p *meshPlanner) bounds(i, path int) (lo, hi float64) {
	road, half := p.ground, float64(p.spec.Width/2)
	way := road.Stations[i].Way
	lo, hi = -unlimited, unlimited
	reach := int(math.Ceil(float64(p.spec.Length/2) / road.Step))
	for k := -reach - 1; k <= reach; k++ { // a station speaks for the road as far as the next
		s := &road.Stations[road.After(i, k)]
		slant := 0.0
		if path == wholeRoad && road.Rough() { // whose stations may be far from square to the road
			slant = s.Way - way
		}
		lo = max(lo, max(s.Road.Lo, s.Room.Lo+roomMarginOnMesh)+half-slant)
		hi = min(hi, min(s.Road.Hi, s.Room.Hi-roomMarginOnMesh)-half-slant)
	}
	if turn := p.turns[i]; turn > 0 {
		hi = min(hi, max(insideShare/turn, way))
	} else if turn < 0 {
		lo = max(lo, min(insideShare/turn, way))
	}
	middle := float64((lo + hi) / 2)
	lo, hi = min(lo, middle-leastSlack), max(hi, middle+leastSlack)
	if path != wholeRoad {
		lo, hi = p.halve(lo, hi, path)
	}
	play := min(centrePlay, float64((hi-lo)/2))
	aim := sim.Clamp(way, lo+play, hi-play)
	return sim.Lerp(aim-play, lo, p.style.Road), sim.Lerp(aim+play, hi, p.style.Road)
}

// halve returns the part of some bounds that is on one side of the middle, with room for a car on the other.
func (p *meshPlanner) halve(lo, hi float64, path int) (float64, float64) {
	middle, apart := float64((lo+hi)/2), float64(p.spec.Width/2)+laneMargin
	play := min(leastPlay+leastPlay, hi-lo)
	if path == leftHalf {
		return min(middle+apart, hi-play), hi
	}
	return lo, max(middle-apart, lo+play)
}
