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
	softLanding            = 7.0  // m/s into the ground
	trueLanding            = 1.5  // m astray
	badAim                 = 0.03 // m astray for each that it flies, if it takes off a little askew
	settleTime             = 0.4  // s from landing until the car can brake
)

// landing is how a leap at one speed ends.
type landing struct {
	speed  float64 // m/s at the lip
	place  int
	impact float64 // m/s into the ground
	astray float64 // m from the path that the car may be by the time that it has settled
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

// leap is a place to take off from, and how each speed that is safe there ends.
type leap struct {
	lip  int
	safe []landing
}

// findLeaps returns the path's leaps. It leaves out any that no speed makes: the survey may
// be wrong, so the driver goes on there at whatever speed the road allows.
func (p *meshPlanner) findLeaps() (leaps []leap) {
	const fewest = 3 // speeds that a driver can be trusted to keep within
	for lip := range p.road {
		if !p.ground.Stations[lip].Leap {
			continue
		}
		p.risk += leapRisk
		safe := p.safeLeaps(lip, true)
		if len(safe) < fewest {
			p.risk += failureRisk
			p.missed = append(p.missed, lip)
		}
		if len(safe) == 0 {
			safe = p.safeLeaps(lip, false)
		}
		if len(safe) == 0 {
			p.risk += failureRisk
			continue
		}
		leaps = append(leaps, leap{lip, safe})
	}
	return leaps
}

// planLeap settles the speeds at a lip: enough to clear, and to keep up any run-up that follows, but no more than
// comes down softly, near the path, and with room to slow.
func (p *meshPlanner) planLeap(j leap) {
	slow, fast := j.safe[0].speed, j.safe[len(j.safe)-1].speed
	least := min(max(float64(slow*leapSpare), slowestLeap), float64((slow+fast)/2))
	most, hardest := least, softLanding
	for _, l := range j.safe {
		settled, square := p.ground.After(l.place, int(l.speed*settleTime/p.ground.Step)), float64(l.speed*l.speed)
		if l.speed > least && (l.speed*leapSpare > fast || square > p.slowestUpTo(j.lip, settled)) {
			break
		}
		if square < p.floors[settled] {
			least = max(least, l.speed)
		}
		if l.speed <= least+1 {
			hardest = max(softLanding, l.impact)
		} else if l.impact > hardest || l.astray > trueLanding {
			break
		}
		most = max(most, l.speed)
	}
	p.floors[j.lip], p.road[j.lip].limit = float64(least*least), float64(most*most)
	for i := p.ground.After(j.lip, 1); p.course[i].flying && i != p.ground.After(i, 1); i = p.ground.After(i, 1) {
		p.road[i].limit = p.road[j.lip].limit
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
			settled := to.AddScaled(vel.AddScaled(hit.Normal, -vel.Dot(hit.Normal)), settleTime)
			there := p.ground.After(place, int(speed*settleTime/p.ground.Step))
			astray := math.Abs(settled.Sub(p.course[there].pos).Dot(stations[there].Left)) + float64(badAim*speed*seconds)
			return landing{speed, place, -vel.Dot(hit.Normal), astray}, place != lip && p.holds(place, to, &hit, careful)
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
