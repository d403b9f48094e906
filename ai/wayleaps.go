package ai

import (
	"math"

	"github.com/racekit-go/racekit/ai/internal/scout"
	"github.com/racekit-go/racekit/sim"
)

const (
	// A car leaps at no less than slowestLeap m/s, so that its nose does not drop, and at leapSpare times the least that would clear.
	slowestLeap, leapSpare = 9.0, 1.12
	softLanding            = 7.0 // m/s into the ground
	settleTime             = 0.4 // s from landing until the car can brake
)

// landing is how a leap at one speed ends.
type landing struct {
	speed  float64 // m/s at the lip
	place  int
	impact float64 // m/s into the ground
}

// planLeap finds the speeds at which a car that takes off at a point comes down on the road, and can slow for what follows.
func (p *meshPlanner) planLeap(lip int) {
	var safe, run []landing
	for speed := slowest; speed <= p.spec.TopSpeed; speed++ {
		l, ok := p.fly(lip, speed)
		if !ok {
			run = nil
			continue
		}
		run = append(run, l)
		if len(run) > len(safe) {
			safe = run
		}
	}
	p.risk += leapRisk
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
func (p *meshPlanner) fly(lip int, speed float64) (landing, bool) {
	const (
		tick, longest = 0.08, 8 // s
		lift          = 0.25    // m, which takes the arc over the last of the ramp
		square        = 0.6     // the cosine of the most that ground may lean from the road
		level         = 1.0     // m that ground may be above or below the road
	)
	ground, stations := p.track.Mesh(), p.ground.Stations
	start, vel := p.course[lip].pos.Add(sim.Vec3{Z: lift}), p.heading(lip).Scale(speed)
	roof := sim.Vec3{Z: float64(p.spec.Width / 2)}
	from, place := start, lip
	for seconds := tick; seconds < longest; seconds += tick {
		to := scout.Flight(start, vel, seconds)
		hit, down := ground.Ray(from, to)
		if down {
			to = from.Lerp(to, hit.Share)
		} else if to.Z > from.Z {
			if _, struck := ground.Ray(from.Add(roof), to.Add(roof)); struck {
				break
			}
		}
		for next := p.ground.After(place, 1); next != place && next != lip && stations[next].Past(to) > 0; next = p.ground.After(place, 1) {
			place = next
		}
		from = to
		if !down {
			continue
		}
		s, before := &stations[place], p.ground.After(place, -1)
		offset, half := to.Sub(s.Pos).Dot(s.Left), float64(p.spec.Width/2)
		onRoad := offset > s.Room.Lo+half && offset < s.Room.Hi-half && math.Abs(to.Sub(s.Ground(offset)).Dot(hit.Normal)) < level
		across := place != lip && !p.course[place].flying && !p.course[before].flying && !s.Leap
		vel.Z -= float64(sim.Gravity * seconds)
		return landing{speed, place, -vel.Dot(hit.Normal)}, onRoad && across && !hit.Material.Reset && hit.Normal.Dot(s.Up) > square
	}
	return landing{}, false
}
