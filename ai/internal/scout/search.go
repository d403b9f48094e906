package scout

import (
	"math"

	"github.com/racekit-go/racekit/physics"
	"github.com/racekit-go/racekit/sim"
	"github.com/racekit-go/racekit/sim/mesh"
)

// Costs are in metres of good road. Nothing is forbidden, so that a road that seems to be closed still has a way along it.
const (
	blockedCost          = 1500
	squeezeCost          = 60  // of less room than the car needs, and ten times as much again for none
	crampedCost          = 3   // of just enough room, falling to nothing at comfort m more
	comfort              = 2.5 // m
	straddleCost         = 1   // of wheels on two kinds of ground
	slipperyCost         = 8   // of no grip at all
	offLineCost          = 0.3 // for each metre outside the route's own width
	offCourseCost        = 0.03
	offLevelCost         = 0.6 // for each metre above or below the course, past freeLevel
	freeLevel            = 2.5 // m
	swerveCost           = 0.2 // times the square of the lanes that it crosses in one step
	voidCost, voidEntry  = 400, 1500
	voidSwerve, voidRise = 150, 300 // for each metre aside, and each metre up, into or out of the void
	unreached            = math.MaxFloat64
)

const (
	mostSwerve = 3   // lanes in one step
	tallStep   = 0.7 // m up or down, beyond which two patches are not the same ground
)

// search finds the cheapest way through the patches, one station after another.
type search struct {
	mesh     *mesh.Mesh
	spec     *physics.Spec
	course   Course
	stations []Station
	patches  []patch
	firsts   []int32 // each station's first patch, and then the end of the last's
	leaps    [][]leap
	rolls    []bool // for each patch of the station that is being left, whether good ground leads straight on
}

func (s *search) slice() {
	const headroom = 0.8 // of the car's width
	knife := slicer{probe: s.mesh.Probe(), headroom: float64(headroom * s.spec.Width), reach: middleLane}
	if !s.course.rough { // it is known to be on the road
		knife.reach = middleLane * 2 / 3
	}
	for i := range s.stations {
		s.firsts = append(s.firsts, int32(len(s.patches)))
		s.patches = knife.slice(s.patches, i, &s.stations[i], &s.stations[s.after(i, 1)])
	}
	s.firsts = append(s.firsts, int32(len(s.patches)))
	s.leaps = make([][]leap, len(s.stations))
}

func (s *search) after(station, places int) int {
	return s.course.beside(station, places, len(s.stations))
}

func (s *search) at(station int) []patch { return s.patches[s.firsts[station]:s.firsts[station+1]] }

func (s *search) pos(p *patch) sim.Vec3 {
	return s.stations[p.station].at(offsetOf(int(p.lane)), p.height)
}

// way returns the last patch of the cheapest way. On a lap, that patch is also the one that the way starts from.
func (s *search) way() int32 {
	n := len(s.stations)
	if s.course.track.Open() {
		return s.run(0, none, n-1)
	}
	// A short search finds a patch that the lap passes through whichever way it comes, and the lap is tied to that.
	const trial = 100 // stations
	span := min(trial, n-1)
	last := s.run(0, none, span)
	for int(s.patches[last].station) > span/2 {
		last = s.patches[last].from
	}
	s.run(int(s.patches[last].station), last, n)
	return last
}

// run searches for some steps from a station, starting on one patch or on any, and returns the cheapest patch at the end.
func (s *search) run(station int, start int32, steps int) (cheapest int32) {
	for i := range s.leaps {
		s.leaps[i] = s.leaps[i][:0]
	}
	for i := s.firsts[station]; i < s.firsts[station+1]; i++ {
		p := &s.patches[i]
		p.cost, p.from = unreached, none
		if i == start || start == none {
			p.cost = s.toll(p)
		}
	}
	for step := range steps {
		next := s.after(station, 1)
		s.roll(station, next)
		s.takeOff(station, steps-step)
		s.land(next)
		for i, own := 0, s.at(next); i < len(own); i++ {
			if own[i].cost < unreached {
				own[i].cost += s.toll(&own[i])
			}
		}
		station = next
	}
	return s.cheapest(station)
}

func (s *search) cheapest(station int) int32 {
	best := s.firsts[station]
	for i := best; i < s.firsts[station+1]; i++ {
		if s.patches[i].cost < s.patches[best].cost {
			best = i
		}
	}
	return best
}

// clearance returns the metres between the side of a car on a patch and the nearer end of some lanes beside it.
func (s *search) clearance(lanes [2]int8) float64 {
	return float64(float64(min(lanes[0], lanes[1]))*laneWidth) + laneEdge - float64(s.spec.Width/2)
}

func (s *search) fits(p *patch) bool { return !p.void && !p.blocked && s.clearance(p.room) >= 0 }

// toll returns the cost of being on a patch.
func (s *search) toll(p *patch) float64 {
	if p.void {
		return voidCost
	}
	here, offset := &s.stations[p.station], offsetOf(int(p.lane))
	line := here.centre.Sub(here.Pos).Dot(here.Left)
	lean := p.normal.Dot(here.Up)
	cost := float64(slipperyCost*(max(1-float64(p.friction), 0)+float64(p.drag))) +
		float64(offLineCost*max(math.Abs(offset-line)-here.halfWidth, 0)) + float64(offCourseCost*math.Abs(offset)) +
		float64(offLevelCost*max(math.Abs(p.height)-freeLevel, 0)) + tiltCost(lean)
	switch clearance := s.clearance(p.room); {
	case p.blocked:
		cost += blockedCost
	case clearance < 0:
		cost += float64(squeezeCost * (1 - 20*clearance/s.spec.Width))
	case clearance < comfort:
		cramped := 1 - float64(clearance/comfort)
		cost += float64(crampedCost * cramped * cramped)
	}
	if s.clearance(p.road) < 0 {
		cost += straddleCost
	}
	return cost
}

// tiltCost is that of an angle between the ground and the course, or between one piece of ground and the next, given its cosine.
func tiltCost(cosine float64) float64 {
	const gentle, harsh, tooSteep = 15, 400, 0.8
	return float64(gentle*(1-cosine)) + float64(harsh*max(tooSteep-cosine, 0))
}

// stepCost is that of a step up, or down if its height is negative.
func stepCost(height float64) float64 {
	const jolt, crash = 20, 1000 // for each metre
	return float64(jolt*max(math.Abs(height)-seamHeight, 0)) + float64(crash*max(height-kerbHeight, 0))
}

// roll finds the cheapest way to each patch of a station from those of the one before.
func (s *search) roll(station, next int) {
	sources, targets, base := s.at(station), s.at(next), s.firsts[station]
	s.rolls = append(s.rolls[:0], make([]bool, len(sources))...)
	void := len(sources) - 1
	first := 0
	for i := range targets {
		q := &targets[i]
		q.cost, q.leap = unreached, false
		to := s.pos(q)
		if q.void {
			for k := range sources {
				s.fall(base+int32(k), q, to)
			}
			continue
		}
		s.fall(base+int32(void), q, to)
		for first < void && sources[first].lane < q.lane-mostSwerve {
			first++
		}
		for k := first; k < void && sources[k].lane <= q.lane+mostSwerve; k++ {
			p := &sources[k]
			swerve := float64(q.lane - p.lane)
			if p.cost >= q.cost && swerve != 0 {
				continue
			}
			way := to.Sub(s.pos(p))
			step, crease := stepBetween(way, p.normal, q.normal), p.normal.Dot(q.normal)
			if math.Abs(step) > tallStep || p.cost == unreached {
				continue
			}
			s.rolls[k] = s.rolls[k] || swerve == 0 && crease > creased
			q.offer(p.cost+way.Len()+float64(swerveCost*swerve*swerve)+stepCost(step)+float64(2*tiltCost(crease)), base+int32(k), false)
		}
	}
}

// fall offers a patch the way from another, where one of the two is a void.
func (s *search) fall(from int32, q *patch, to sim.Vec3) {
	p := &s.patches[from]
	if p.cost >= q.cost {
		return
	}
	if p.void && q.void {
		q.offer(p.cost, from, false)
		return
	}
	way := s.stations[p.station].In(to.Sub(s.pos(p)))
	q.offer(p.cost+voidEntry+float64(voidSwerve*math.Abs(way.Y))+float64(voidRise*math.Abs(way.Z)), from, false)
}

func (p *patch) offer(cost float64, from int32, leap bool) {
	if cost < p.cost {
		p.cost, p.from = cost, from
		p.leap = leap
	}
}
