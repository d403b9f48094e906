package ai

import (
	"math"

	"github.com/racekit-go/racekit/sim"
)

// These are in metres.
const (
	standOff   = 4.0 // further back that a driver stops behind a car that has stopped
	touching   = 0.7 // from such a car, within which it reverses rather than squeeze by
	leastBerth = 0.3 // to each side, in a gap that it will take
	wideBerth  = 1.3 // that it gives where there is room
	overEdge   = 0.5 // that the middle of the car may go beyond the road, which is within track limits
	groupSpan  = 12  // of road within which stopped cars are one obstacle
	// A detour begins within detourSpan of them, at a speed from which the car could stop in detourStop.
	detourSpan, detourStop = 30, 8
)

const (
	detourGrip  = 0.5  // of the car's own
	cautionPace = 0.85 // of its speed in corners, on the way to a stopped car
)

// avoid deals with the nearest stopped cars, and reports whether there is a way past them.
// The driver keeps its speed if one of its paths goes well clear. If none does, it slows
// right down and makes a detour: it leaves its paths, and steers for a gap.
func (v *scene) avoid() bool {
	first, s := v.firstHazard(), v.state
	if first == nil {
		v.rejoin()
		return true
	}
	v.singleFile = v.singleFile || first.space < float64(3*v.speed)+detourSpan && first.Gap > 0
	if !s.Mind.Detour {
		half, berth := v.clearestHalf(first)
		if berth < wideBerth || half != 0 || s.Side != 0 {
			s.Intent.Pace = float64(s.Intent.Pace * cautionPace)
		}
		if berth >= wideBerth && v.alongside() == nil {
			s.Half = half
		}
		if first.space > detourSpan || v.speed > approachSpeed(0, v.braking, detourStop) || v.goesClear(first) {
			return true
		}
		s.Mind.Detour, s.Intent.Aside = true, v.spot.Offset
		return true
	}
	lane, found := v.gap(first)
	s.Intent.Aside = sim.Clamp(lane, v.lo, v.hi)
	// Once in reverse, it backs far enough to turn in: a metre for each that it must cross.
	if r := &s.Recovery; found && v.Tick() < r.Until && first.space < math.Abs(lane-v.spot.Offset) && v.speed < -pinnedCar && v.clearBehind() {
		r.Until = max(r.Until, v.Tick()+v.glanceTicks()+1)
	}
	return found
}

// rejoin ends a detour.
func (v *scene) rejoin() {
	if s := v.state; s.Mind.Detour {
		s.Mind.Detour = false
		s.Side, s.Half = 0, 0
		s.Intent.Aside = 0
		s.Aside = v.spot.Offset - v.line.offset(0, v.spot.Distance)
	}
}

// firstHazard returns the first stopped car on the road that the driver has yet to pass, or nil.
func (v *scene) firstHazard() (first *neighbour) {
	for i := range v.count {
		car := &v.cars[i]
		onRoad := car.Offset-car.apart < v.left+wideBerth && car.Offset+car.apart > v.right-wideBerth
		near := !v.state.Mind.Detour || car.space < detourSpan+groupSpan
		if car.inTheWay() && onRoad && near && (first == nil || car.Gap < first.Gap) {
			first = car
		}
	}
	return first
}

func (n *neighbour) inTheWay() bool { return n.stopped && (n.Gap > 0 || n.space < 0) }

func (n *neighbour) groupedWith(first *neighbour) bool {
	return n.inTheWay() && n.Gap-first.Gap < groupSpan
}

// goesClear reports whether the driver is on its way to passing every car of a group with a wide berth.
func (v *scene) goesClear(first *neighbour) bool {
	for i := range v.count {
		if car := &v.cars[i]; car.groupedWith(first) && v.clearance(car) < wideBerth {
			return false
		}
	}
	return true
}

// clearestHalf returns the first path that goes well clear of a group of cars, trying the one that the driver is on first.
func (v *scene) clearestHalf(first *neighbour) (half, berth float64) {
	for _, side := range [...]float64{math.Round(v.state.Side), 0, 1, -1} {
		half = side
		berth = unlimited
		for i := range v.count {
			if car := &v.cars[i]; car.groupedWith(first) {
				there := v.distanceAt(car.Gap)
				berth = min(berth, math.Abs(v.line.offset(half, there)-car.Offset)-car.apart)
			}
		}
		if berth >= wideBerth {
			break
		}
	}
	return half, berth
}

// gap returns the offset at which to pass a group of cars, or at which to wait if there is none.
func (v *scene) gap(first *neighbour) (lane float64, found bool) {
	section, own := v.section(first.Gap), v.spot.Offset
	half := float64(v.spec.Width / 2)
	left := min(section.left+overEdge, section.leftWall-leastBerth-half)
	right := -min(section.right+overEdge, section.rightWall-leastBerth-half)

	// Every gap begins at the right edge or at the left side of a car.
	lane, least := sim.Clamp(own, v.right+half, v.left-half), float64(unlimited)
	for i := -1; i < v.count; i++ {
		lo := right
		if i >= 0 {
			if !v.cars[i].groupedWith(first) {
				continue
			}
			lo = max(v.cars[i].Offset+v.cars[i].apart+leastBerth, right)
		}
		hi := left
		for k := range v.count {
			if car := &v.cars[k]; car.groupedWith(first) && car.Offset+car.apart > lo {
				hi = min(hi, car.Offset-car.apart-leastBerth)
			}
		}
		berth := min(float64((hi-lo)/2), wideBerth)
		aim := sim.Clamp(own, lo+berth, hi-berth)
		// It favours a wide gap, and the one that it is nearest and pointing to.
		cost := math.Abs(aim-own-float64(v.heading*v.spec.Length)) - float64(3*berth)
		if hi >= lo && cost < least {
			lane, least = aim, cost
		}
	}
	return lane, least < unlimited
}

// detour returns the curvature that takes the car to an offset by pure pursuit, and the speed to hold on the way.
func detour(c *view, lane float64) (bend, speed float64) {
	body, spot := &c.body, c.spot
	spec, section := c.Spec(), c.section(0)
	look := float64(0.7*spec.Length) + float64(0.5*max(body.Speed(), 0))
	steepest := sim.Lerp(2, 0.7, sim.Clamp(float64(body.Speed()/crawl), 0, 1)) // m across for each along
	lane = sim.Approach(spot.Offset, lane, float64(steepest*look))
	look /= max(1-float64(section.curvature*lane), 0.4)
	aim := c.towards(look, lane)
	bend = 2 * aim.Y / (aim.Dot(aim) + 1e-9)
	if aim.X < 0 {
		bend = math.Copysign(1, bend)
	}
	grip := float64(c.Footing() * section.friction)
	return bend, max(min(math.Sqrt(spec.Grip*grip*detourGrip/(math.Abs(bend)+1e-6)), approachSpeed(0, float64(spec.Braking*grip), detourStop)), slowest)
}
