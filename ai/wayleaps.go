package ai

import (
	"math"

	"github.com/racekit-go/racekit/ai/internal/scout"
	"github.com/racekit-go/racekit/sim"
	"github.com/racekit-go/racekit/sim/mesh"
)

const (
	// A car leaps at no less than slowestLeap m/s, so that its nose does not drop, and at leapSpare times the least that would clear.
	slowestLeap, leapSpare = 9.0, 1.15
	softLanding            = 7.0 // m/s into the ground
	settleTime             = 0.4 // s from landing until the car can brake
)

// landing is how a leap at one speed ends.
type landing struct {
	speed  float64 // m/s at the lip
	place  int
	impact float64 // m/s into the ground
}

// safeLeaps returns how a leap ends at each of the longest run of speeds that land on the road. Unless it is careful, any solid ground will do.
func (p *meshPlanner) safeLeaps(lip int, careful bool) (safe []landing) {
	const plenty = 8 // speeds
	var run []landing
	for speed := slowest; speed <= p.spec.TopSpeed; speed++ {
		l, ok := p.fly(lip, speed, careful)
		if !ok && len(safe) >= plenty {
			break
		}
		if !ok {
			run = nil
			continue
		}
		run = append(run, l)
		if len(run) > len(safe) {
			safe = run
		}
	}
	return safe
}

// planLeap finds the speeds at which a car that takes off at a point comes down on the road, and can slow for what follows.
func (p *meshPlanner) planLeap(lip int) {
	const fewest = 3 // speeds that a driver can be trusted to keep within
	p.risk += leapRisk
	safe := p.safeLeaps(lip, true)
	if len(safe) < fewest {
		p.risk += failureRisk
		p.missed = append(p.missed, lip)
	}
	if len(safe) == 0 {
		safe = p.safeLeaps(lip, false)
	}
	if len(safe) == 0 { // the survey may be wrong, so the driver goes on at whatever speed the road allows
		p.risk += failureRisk
		return
	}
	slow, fast := safe[0].speed, safe[len(safe)-1].speed
	least := min(max(float64(slow*leapSpare), slowestLeap), float64((slow+fast)/2))
	most, hardest := least, softLanding
	for _, l := range safe {
		settled := p.ground.After(l.place, int(l.speed*settleTime/p.ground.Step))
		if l.speed <= least+1 {
			hardest = max(softLanding, l.impact)
		} else if l.speed*leapSpare > fast || l.impact > hardest || l.speed*l.speed > p.slowestUpTo(lip, settled) {
			break
		}
		most = max(most, l.speed)
	}
	p.floors[lip], p.road[lip].limit = float64(least*least), float64(most*most)
	for i := p.ground.After(lip, 1); p.course[i].flying && i != p.ground.After(i, 1); i = p.ground.After(i, 1) {
		p.road[i].limit = p.road[lip].limit
	}
}

// slowestUpTo returns the least limit after one point, as far as another.
func (p *meshPlanner) slowestUpTo(from, to int) float64 {
	least := math.MaxFloat64
	for from != to {
		from = p.ground.After(from, 1)
		least = min(least, p.road[from].limit)
	}
	return least
}

// fly follows a car through the air from a point of the path, and reports whether it comes down on the road.
func (p *meshPlanner) fly(lip int, speed float64, careful bool) (landing, bool) {
	const (
		tick, longest = 0.1, 8 // s
		lift          = 0.25   // m, which takes the arc over the last of the ramp
		height        = 0.7    // of its width, that a car stands above that arc
	)
	stations := p.ground.Stations
	start, vel := p.course[lip].pos.Add(sim.Vec3{Z: lift}), p.heading(lip).Scale(speed)
	roof, side := sim.Vec3{Z: height}.Scale(p.spec.Width), stations[lip].Left.Scale(float64(p.spec.Width/2))
	from, place := start, lip
	for seconds := tick; seconds < longest; seconds += tick {
		to := scout.Flight(start, vel, seconds)
		hit, down := p.probe.Ray(from, to)
		if down {
			to = from.Lerp(to, hit.Share)
		}
		if careful && (p.strikes(from, to, roof.Add(side)) || p.strikes(from, to, roof.Sub(side))) {
			break
		}
		for next := p.ground.After(place, 1); next != place && next != lip && stations[next].Past(to) > 0; next = p.ground.After(place, 1) {
			place = next
		}
		if down {
			vel.Z -= float64(sim.Gravity * seconds)
			return landing{speed, place, -vel.Dot(hit.Normal)}, place != lip && p.holds(place, to, &hit, careful)
		}
		from = to
	}
	return landing{}, false
}

// strikes reports whether a corner of a flying car meets the mesh.
func (p *meshPlanner) strikes(from, to, corner sim.Vec3) bool {
	_, struck := p.probe.Ray(from.Add(corner), to.Add(corner))
	return struck
}

// holds reports whether a car that comes down at a point, just past a station, can drive on.
func (p *meshPlanner) holds(station int, at sim.Vec3, hit *mesh.Hit, careful bool) bool {
	const (
		square = 0.6 // the cosine of the most that ground may lean from the road
		level  = 1.0 // m that it may be above or below the road
	)
	s := &p.ground.Stations[station]
	if s.Footing == scout.Air || hit.Material.Reset || hit.Normal.Dot(s.Up) < square {
		return false
	}
	offset, half := at.Sub(s.Pos).Dot(s.Left), float64(p.spec.Width/2)
	return !careful || offset > s.Room.Lo+half && offset < s.Room.Hi-half && math.Abs(at.Sub(s.Ground(offset)).Dot(hit.Normal)) < level
}
