package timeattack

import (
	"math"

	"github.com/racekit-go/racekit/race"
	"github.com/racekit-go/racekit/sim"
	"github.com/racekit-go/racekit/track"
)

// Boards keep prints that depend on these, so a change to any of them lets earlier runs be copied.
const (
	stationGap = 2  // m along the course between the places at which a path is looked at
	legs       = 20 // from station to station, in a stretch

	widestBend   = 200  // m of radius; a stretch that turns less is a straight
	leastBraking = 0.08 // the share of its speed that a car loses in a stretch where it brakes
	leastWobble  = 0.01 // 1/m; less is no more than the road's own unevenness
)

// A path is where a run went, as a row of equal stretches of the course. It is made from poses alone, and is
// measured by distance, so neither waiting on the line nor anything done on other stretches changes a stretch.
type path []stretch

// A stretch is 40 m of a path.
type stretch struct {
	legs [legs]leg
	// wobble is how much the path bends to and fro beyond what one corner takes, in 1/m, or zero if the path is smooth.
	// A road does not explain a wobble, so it is the mark of one run.
	wobble float64
	load   float64 // m/s² of cornering, on average
	// telling is false where every driver does the same: on a straight with no braking and no wobble.
	telling bool
}

// A leg runs from one station to the next.
type leg struct {
	end       sim.Vec3
	curvature float64 // 1/m, positive to the car's left
	ticks     float64 // that it took
}

// A surveyor makes a path from a car's pose at each tick.
type surveyor struct {
	path path

	last     place // at the latest tick
	station  place // the latest that the car has passed
	stations int
	stretch  stretch // that the car is on
}

type place struct {
	pose     sim.Pose
	distance float64 // m past the start line
	tick     float64
}

// watch takes the view of a run after each step. An engine's car counts only where it has a new report, and by that report's time.
func (s *surveyor) watch(road *track.Track, view *race.View) {
	car := &view.Cars[0]
	to := place{road.Axes().In(car.Pose), car.Distance, float64(view.Tick) - float64(car.Age.Seconds()*sim.TickRate)}
	if to.tick > s.last.tick+0.5 {
		s.add(to)
	}
}

func (s *surveyor) add(to place) {
	from := s.last
	s.last = to
	if from.tick == 0 {
		return
	}
	for {
		next := float64((s.stations + 1) * stationGap)
		if !(to.distance >= next && to.distance > from.distance) {
			return
		}
		share := max((next-from.distance)/(to.distance-from.distance), 0)
		s.pass(place{from.pose.Lerp(to.pose, share), next, from.tick + share})
	}
}

// pass notes the car at the next station.
func (s *surveyor) pass(to place) {
	from, number := s.station, s.stations-1
	s.station = to
	s.stations++
	if number < 0 {
		return
	}
	turn := from.pose.Rot.Unrotate(to.pose.Rot.Rotate(sim.Vec3{X: 1})).Y
	length := max(to.pose.Pos.Sub(from.pose.Pos).Len(), stationGap/2)
	s.stretch.legs[number%legs] = leg{end: to.pose.Pos, curvature: turn / length, ticks: to.tick - from.tick}
	if number%legs == legs-1 {
		s.stretch.measure()
		s.path = append(s.path, s.stretch)
	}
}

// measure works out the rest of the stretch from its legs.
func (s *stretch) measure() {
	var bend, swings, load float64
	braked := false
	least, most := s.legs[0].curvature, s.legs[0].curvature
	quickest := s.legs[0].ticks
	for i, l := range s.legs {
		speed := stationGap * sim.TickRate / l.ticks
		load += float64(speed * speed * math.Abs(l.curvature))
		bend += math.Abs(l.curvature)
		swings += math.Abs(l.curvature - s.legs[max(i-1, 0)].curvature)
		least, most = min(least, l.curvature), max(most, l.curvature)
		quickest = min(quickest, l.ticks)
		braked = braked || l.ticks*(1-leastBraking) > quickest
	}
	s.load = load / legs
	// One corner, in and out, swings through the range twice.
	s.wobble = swings - float64(2*(most-least))
	if s.wobble < max(leastWobble, most-least) {
		s.wobble = 0
	}
	s.telling = s.wobble > 0 || braked || bend > float64(legs)/widestBend
}
