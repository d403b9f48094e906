package scout

import (
	"math"
	"slices"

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
}

// takeOff notes the leaps from each patch of a station at which the ground ends, to no more than some stations on.
func (s *search) takeOff(station, steps int) {
	here, hopeless := &s.stations[station], s.patches[s.cheapest(station)].cost+voidCost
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
		ground := s.at(station)
		first, _ := slices.BinarySearchFunc(ground[:len(ground)-1], int8(lane), func(p patch, lane int8) int { return int(p.lane - lane) })
		for i := s.firsts[station] + int32(first); s.patches[i].lane == int8(lane) && !s.patches[i].void; i++ {
			q := &s.patches[i]
			if !s.fits(q) {
				continue
			}
			to := s.pos(q).Sub(start)
			vel, seconds := launch(way, to)
			speed := vel.Len()
			if seconds == 0 || speed > fastest {
				continue
			}
			if math.Abs(q.height-lastHeight) > tallStep {
				row = 0
			}
			row, lastHeight = row+1, q.height
			if row <= landings {
				s.leaps[station] = append(s.leaps[station], leap{from, i, cost + float64(leapMetre*to.Len()) + float64(leapSpeed*speed*speed)})
			}
		}
	}
}

// land takes those of the leaps to a station that are the cheapest way there, and hit nothing.
func (s *search) land(station int) {
	for _, l := range s.leaps[station] {
		if q := &s.patches[l.to]; l.cost < q.cost && s.hasRoom(&l) {
			q.offer(l.cost, l.from, true)
		}
	}
}

// launch returns the velocity and the seconds of a flight to a point, from a take-off with the slope of a direction. They are zero if no speed will do.
func launch(way, to sim.Vec3) (vel sim.Vec3, seconds float64) {
	rise := way.Z * to.Plan().Len() / max(way.Plan().Len(), 1e-9)
	fall := rise - to.Z + kerbHeight/2 // as wheels climb a low edge
	if fall <= 0 {
		return vel, 0
	}
	seconds = math.Sqrt(float64(fall * (2 / sim.Gravity)))
	return sim.Vec3{X: to.X, Y: to.Y, Z: rise}.Scale(1 / seconds), seconds
}

// hasRoom reports whether the whole width of the car would make a leap.
func (s *search) hasRoom(l *leap) bool {
	from, to, half := &s.patches[l.from], &s.patches[l.to], float64(s.spec.Width/2)
	return s.isClear(from, to, 0) && s.isClear(from, to, half) && s.isClear(from, to, -half)
}

// isClear reports whether nothing is in the way of a flight between two patches, at some metres to the left of it.
func (s *search) isClear(lip, landing *patch, aside float64) bool {
	const pieces, belly = 4, 0.6 // m above the arc of the wheels
	here, to := &s.stations[lip.station], s.pos(landing).Sub(s.pos(lip))
	way := sim.Vec3{X: to.X, Y: to.Y}
	way.Z = -way.Dot(lip.normal) / max(lip.normal.Z, steepest)
	vel, seconds := launch(way, to)
	start := s.pos(lip).Add(sim.Vec3{Z: belly}).AddScaled(flatten(here.Left, lip.normal), aside)
	from := start
	for piece := range pieces {
		next := Flight(start, vel, float64(seconds*float64(piece+1)/pieces))
		if _, hit := s.mesh.Ray(from, next); hit {
			return false
		}
		from = next
	}
	return true
}

// narrow trims the road at each end of a leap to the part from which the air between is clear.
func (s *search) narrow(lip, landing *patch) {
	var free [2]float64
	for side, way := range [...]float64{-1, 1} {
		for lane := range middleLane {
			aside := float64(float64(lane) * laneWidth)
			if !s.isClear(lip, landing, float64(way*aside)) {
				break
			}
			free[side] = aside
		}
		free[side] = max(free[side], float64(s.spec.Width/2)) + laneEdge
	}
	for end, p := range [...]*patch{lip, landing} {
		// An edge that is not square to the slice cuts it short, so the next station inland knows better.
		here, inland := &s.stations[p.station], &s.stations[s.after(int(p.station), 2*end-1)]
		if inland.Footing == Firm && inland.Room.Lo <= here.Room.Lo+laneWidth && inland.Room.Hi >= here.Room.Hi-laneWidth {
			here.Road, here.Room = inland.Road, inland.Room
		}
		for _, span := range [...]*Span{&here.Road, &here.Room} {
			span.Lo, span.Hi = max(span.Lo, here.Way-free[0]), min(span.Hi, here.Way+free[1])
		}
	}
}

// Flight returns where a car is, some seconds after it takes off.
func Flight(from, vel sim.Vec3, seconds float64) sim.Vec3 {
	return from.AddScaled(vel, seconds).Add(sim.Vec3{Z: float64(-sim.Gravity / 2 * seconds * seconds)})
}
