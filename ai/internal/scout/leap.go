package scout

import (
	"math"

	"github.com/racekit-go/racekit/sim"
)

const (
	longestLeap = 50 // stations
	// A leap costs leapCost, and more for each metre, for the square of its speed, and for each radian that it is aimed off the course.
	leapCost, leapMetre, leapSpeed, leapAim = 40, 2, 0.08, 150
	// fastestLeap is the share of its top speed that a car may be asked for.
	fastestLeap = 0.85
)

// leap is a flight to a patch, whose arc has yet to be tried against the mesh.
type leap struct {
	from, to int32
	cost     float64
	vel      sim.Vec3
	seconds  float64
}

// takeOff notes the leaps from each patch of a station at which the ground ends, to no more than some stations on.
func (s *search) takeOff(station, steps int) {
	here, hopeless := &s.stations[station], s.patches[s.cheapest(station)].cost+blockedCost
	for i, rolls := range s.rolls {
		from := s.firsts[station] + int32(i)
		p := &s.patches[from]
		if rolls || p.cost > hopeless || !s.fits(p) {
			continue
		}
		for _, aim := range [...]float64{0, 0.1, -0.1, 0.25, -0.25} {
			way := flatten(here.Along.AddScaled(here.Left, aim), p.normal).Unit()
			s.fly(from, way, p.cost+leapCost+float64(leapAim*math.Abs(aim)), min(steps, longestLeap))
		}
	}
}

// fly notes the first few patches that a car could come down on, at one speed or another, after it takes off in a direction.
func (s *search) fly(from int32, way sim.Vec3, cost float64, steps int) {
	const landings, leastRun = 3, 0.3 // in a row; and the cosine of the most that a leap may point away from the course
	start, fastest := s.pos(&s.patches[from]), float64(fastestLeap*s.spec.TopSpeed)
	level := sim.Vec3{X: way.X, Y: way.Y}
	station, row, lastHeight := int(s.patches[from].station), 0, 0.0
	for range steps {
		station = s.after(station, 1)
		there := &s.stations[station]
		run := level.Dot(there.Along)
		if run < leastRun {
			return
		}
		lane := math.Round(laneAt(start.AddScaled(level, -there.Past(start)/run).Sub(there.Pos).Dot(there.Left)))
		for i := s.firsts[station]; i < s.firsts[station+1]; i++ {
			q := &s.patches[i]
			if float64(q.lane) != lane || !s.fits(q) {
				continue
			}
			to := s.pos(q).Sub(start)
			metres := to.Plan().Len() / level.Len() // along the way, to above the patch
			fall := float64(metres*way.Z) - to.Z
			seconds := math.Sqrt(max(2*fall/sim.Gravity, 0))
			if metres >= float64(fastest*seconds) {
				continue
			}
			if math.Abs(q.height-lastHeight) > tallStep {
				row = 0
			}
			row, lastHeight = row+1, q.height
			if speed := metres / seconds; row <= landings {
				vel := to.Scale(1 / seconds)
				vel.Z = float64(way.Z * speed)
				s.leaps[station] = append(s.leaps[station], leap{from, i, cost + float64(leapMetre*to.Len()) + float64(leapSpeed*speed*speed), vel, seconds})
			}
		}
	}
}

// land takes those of the leaps to a station that are the cheapest way there, and hit nothing.
func (s *search) land(station int) {
	for _, l := range s.leaps[station] {
		if q := &s.patches[l.to]; l.cost < q.cost && s.isClear(&l) {
			q.offer(l.cost, l.from, true)
		}
	}
}

func (s *search) isClear(l *leap) bool {
	const pieces, belly = 4, 0.5 // m above the arc of the wheels
	start := s.pos(&s.patches[l.from]).Add(sim.Vec3{Z: belly})
	from := start
	for piece := range pieces {
		to := Flight(start, l.vel, float64(l.seconds*float64(piece+1)/pieces))
		if _, hit := s.mesh.Ray(from, to); hit {
			return false
		}
		from = to
	}
	return true
}

// Flight returns where a car is, some seconds after it takes off.
func Flight(from, vel sim.Vec3, seconds float64) sim.Vec3 {
	return from.AddScaled(vel, seconds).Add(sim.Vec3{Z: float64(-sim.Gravity / 2 * seconds * seconds)})
}
