package ai

import (
	"math"

	"github.com/racekit-go/racekit/ai/internal/scout"
	"github.com/racekit-go/racekit/sim"
)

const (
	// A mesh is faceted, and its edges are walls and drops. So a line counts on only these shares of its style's grip and braking.
	meshGrip, meshBraking = 0.9, 0.8
	// dipWorth is the share of the load that a dip or a banking adds which turns into grip.
	dipWorth = 0.6
	// heaviest is the most that a car corners at, as a multiple of its grip on the level: its steering has little more lock.
	heaviest = 1.6
	// loopLoad is the share of its weight that must press a car to the road where that is steep or upside down.
	loopLoad = 0.45
	// A crease may throw the wheels up at hardestJolt m/s, or leave them behind at hardestDrop.
	hardestJolt, hardestDrop = 5.0, 2.5
	// Each radian of the mean bump, up to worstBump at one point, costs bumpCost of the grip, down to leastContact.
	bumpCost, worstBump, leastContact = 9.0, 0.1, 0.65
	doubtfulSpeed                     = 8.0  // m/s
	runUpEffort                       = 0.8  // of the car's acceleration, which a run-up counts on
	runUpDaring                       = 1.15 // times the square of speed that a bend allows, which a run-up may take it at
	// A way is taken to lose these seconds for each station that is doubtful or tighter than the car can turn, each leap, and each place that it cannot pass.
	doubtRisk, leapRisk, failureRisk = 2, 0.5, 60
)

func (s Style) onMesh() Style {
	s.Grip, s.Braking = float64(s.Grip*meshGrip), float64(s.Braking*meshBraking)
	return s
}

// contour is the ground at one point of a path.
type contour struct {
	pos    sim.Vec3
	pitch  float64 // rad that the path turns upwards from the road here
	dip    float64 // 1/m that it curves upwards, over about as far as a car's springs even out
	bump   float64 // rad of its pitch that the dip does not account for
	grip   float64 // the most square of speed at which the tyres hold
	flying bool
}

// plan finds the speeds along a strip: the most that each point allows, and the least that will do.
func (p *meshPlanner) plan(s *strip) {
	n := len(s.gates)
	p.points, p.road = make([]LinePoint, n), make([]stretch, n)
	p.course, p.floors = make([]contour, n), make([]float64, n)
	p.risk, p.missed = 0, nil
	p.trace(s)
	p.feel()
	for i := range p.road {
		p.limit(i)
	}
	p.brake()
	leaps, failed := p.findLeaps(), false
	for range min(max(len(leaps), 1), 2) { // twice, if one leap may be part of the run-up to another
		for _, leap := range leaps {
			p.planLeap(leap)
		}
		failed = !p.runUp()
		p.brake()
	}
	if failed {
		p.risk += failureRisk
	}
	p.first = 0
	for i := range p.road {
		p.points[i].Speed = math.Sqrt(p.road[i].limit)
		if !s.open && p.road[i].limit < p.road[p.first].limit {
			p.first = i
		}
	}
}

// feel finds the ground under the car's wheels along the path, and how it rises and falls.
func (p *meshPlanner) feel() {
	stations, half := p.ground.Stations, float64(p.spec.Width/2)
	for i := range stations {
		s, offset := &stations[i], p.points[i].Offset
		p.course[i] = contour{pos: s.Ground(offset-half).Lerp(s.Ground(offset+half), 0.5), flying: s.Footing == scout.Air}
	}
	for i := range stations {
		before, after := p.ground.After(i, -1), p.ground.After(i, 1)
		if c := &p.course[i]; before != i && after != i && !c.flying && !stations[i].Leap && !p.course[before].flying && !stations[before].Leap {
			c.pitch = p.course[after].pos.Sub(c.pos).Unit().Sub(c.pos.Sub(p.course[before].pos).Unit()).Dot(stations[i].Up)
		}
	}
	for i := range p.course {
		c := &p.course[i]
		c.dip = p.dip(i)
		c.bump = min(math.Abs(c.pitch-float64(c.dip*p.road[i].length)), worstBump)
	}
}

// dip returns the path's mean curvature upwards round a point.
func (p *meshPlanner) dip(i int) float64 {
	var pitch, length float64
	for k, weight := range [...]float64{1, 2, 3, 4, 3, 2, 1} {
		near := p.ground.After(i, k-3)
		pitch += float64(weight * p.course[near].pitch)
		length += float64(weight * p.road[near].length)
	}
	return pitch / length
}

// contact returns the share of their grip that the tyres keep round a point, where creases make the car skip.
func (p *meshPlanner) contact(i int) float64 {
	const reach = 5 // points
	roughness := 0.0
	for k := -reach; k <= reach; k++ {
		roughness += p.course[p.ground.After(i, k)].bump
	}
	return max(1-float64(roughness*(bumpCost/(2*reach+1))), leastContact)
}

// heading returns the way that the path runs along the ground at a point.
func (p *meshPlanner) heading(i int) sim.Vec3 {
	before, after := p.ground.After(i, -1), p.ground.After(i, 1)
	if p.ground.Stations[i].Leap {
		after = i
	}
	if p.course[before].flying || p.ground.Stations[before].Leap {
		before = i
	}
	if before == after {
		return p.ground.Stations[i].Along
	}
	return p.course[after].pos.Sub(p.course[before].pos).Unit()
}

// limit describes the ground at a point, and finds the squares of speed between which a car stays on it.
func (p *meshPlanner) limit(i int) {
	s, r, c := &p.ground.Stations[i], &p.road[i], &p.course[i]
	top := float64(flatOut * p.spec.TopSpeed)
	r.limit, r.friction = float64(top*top), max(float64(s.Friction*p.contact(i)), 0.05)
	r.bend, c.grip = 1e-9, r.limit
	if c.flying {
		return
	}
	offset, half := p.points[i].Offset, float64(p.spec.Width/2)
	ahead := p.heading(i)
	normal := ahead.Cross(s.Ground(offset + half).Sub(s.Ground(offset - half))).Unit()
	left := normal.Cross(ahead)
	curve := s.Left.Scale(p.points[i].Curvature).AddScaled(s.Up, c.dip)
	turn, dip := curve.Dot(left), curve.Dot(normal)
	r.bend, r.bank = math.Abs(turn)+1e-9, float64(-left.Z*math.Copysign(1, turn))
	r.climb, r.tilt = ahead.Z+s.Drag, 1-normal.Z
	r.crest = -min(dip, float64(dip*dipWorth))

	// Each of these says that so much times the square of speed is no more than so much.
	most, least := r.limit, 0.0
	require := func(times, atMost float64) {
		if times > 0 && atMost > 0 {
			most = min(most, atMost/times)
		} else if times < 0 && atMost < 0 {
			least = max(least, atMost/times)
		}
	}
	grip, pull := float64(p.spec.Grip*p.style.Grip*r.friction), float64(sim.Gravity*r.bank)
	pressing := p.spec.Downforce - float64(r.crest/sim.Gravity)
	require(r.bend-float64(grip*pressing), float64(grip*normal.Z)+pull)
	require(r.bend-float64(heaviest*grip*p.spec.Downforce), float64(heaviest*grip)+max(pull, 0))
	c.grip = max(most, slowest*slowest)
	require(-pressing, normal.Z-(1-crestShare))
	least = 0 // those were not for loops, which follow
	pressing = p.spec.Downforce + float64(dip/sim.Gravity)
	require(min(-pressing, 0), normal.Z-loopLoad)
	require(min(-r.bend-float64(grip*max(pressing, 0)), 0), float64(grip*max(normal.Z, 0))-max(pull, 0))

	speed := min(hardestJolt/max(c.pitch, 1e-9), hardestDrop/max(-c.pitch, 1e-9))
	if s.Footing == scout.Doubtful || r.bend*p.spec.TurnRadius > 1 {
		speed = min(speed, doubtfulSpeed)
		p.risk += doubtRisk
	}
	r.limit = max(min(most, max(float64(speed*speed), doubtfulSpeed*doubtfulSpeed)), slowest*slowest)
	p.floors[i] = min(least, float64(p.spec.TopSpeed*p.spec.TopSpeed))
}

// backwards calls visit with each point and the next, from the last to the first. It goes twice round a lap.
func (p *meshPlanner) backwards(visit func(i, next int)) {
	n := len(p.road)
	last := 2*n - 1
	if p.track.Open() {
		last = n - 2
	}
	for k := last; k >= 0; k-- {
		visit(k%n, (k+1)%n)
	}
}

// brake lowers each limit to that from which the car can slow for the rest, but not below the speed that it needs.
func (p *meshPlanner) brake() {
	p.backwards(func(i, next int) {
		r := &p.road[i]
		if !p.course[i].flying && !p.ground.Stations[i].Leap {
			r.limit = min(r.limit, p.before(r, p.road[next].limit))
		}
		r.limit = max(r.limit, p.floors[i])
	})
}

// runUp raises each floor to that from which the car can reach the next, and reports whether the road allows that everywhere.
func (p *meshPlanner) runUp() bool {
	failed := false
	p.backwards(func(i, next int) {
		r, c := &p.road[i], &p.course[i]
		if c.flying || p.ground.Stations[i].Leap {
			return
		}
		needed, slope := p.floors[next], float64(sim.Gravity*r.climb)
		level := *r
		level.bank = 0
		if needed == 0 { // whether a car can pull away here at all
			level.bend = 0
		}
		push := float64((p.push(&level, max(needed, slowest*slowest))+slope)*runUpEffort) - slope
		needed = max(p.floors[i], needed-float64(2*push*r.length))
		p.floors[i] = min(needed, float64(c.grip*runUpDaring), float64(p.spec.TopSpeed*p.spec.TopSpeed))
		failed = failed || needed > float64(p.floors[i]*runUpDaring)
	})
	return !failed
}

// describe fills in a way from the path that was last planned.
func (p *meshPlanner) describe(w *way) {
	const lightest, mostLoad = 0.3, 2.0
	squares := make([]float64, len(p.road))
	p.drive(squares)
	w.seconds = p.risk
	for i, square := range squares {
		s, r, place := &p.ground.Stations[i], &p.road[i], &w.places[i]
		w.seconds += r.length / math.Sqrt(square)
		place.Frame, place.branch = s.Frame, p.track.Branch(s.Spot())
		place.climb = float64(sim.Gravity * r.climb)
		place.road, place.room = s.Road, s.Room
		place.ground = float64(r.friction * sim.Clamp(1-r.tilt-float64(square*r.crest/sim.Gravity), lightest, mostLoad))
	}
}
