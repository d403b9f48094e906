package scout

import (
	"github.com/racekit-go/racekit/physics"
	"github.com/racekit-go/racekit/sim"
)

// Road is the ground along a course that a car can use.
type Road struct {
	Stations []Station
	Step     float64 // m between them
	course   Course
}

// Survey finds the road along a course, whose track must have a mesh.
func Survey(c Course, spec *physics.Spec) *Road {
	r := &Road{course: c}
	r.Stations, r.Step = c.stations()
	s := search{mesh: c.track.Mesh(), spec: spec, course: c, stations: r.Stations}
	s.slice()
	last := s.way()
	var landings []*patch
	for at := last; ; {
		p := &s.patches[at]
		s.describe(p)
		if p.from == none {
			break
		}
		if p.leap {
			landings = append(landings, p)
		}
		lip := &s.patches[p.from]
		r.Stations[lip.station].Leap = p.leap || p.void && !lip.void
		for i := s.after(int(lip.station), 1); i != int(p.station); i = s.after(i, 1) {
			r.Stations[i].Footing = Air
		}
		at = p.from
		if at == last {
			break
		}
	}
	for _, p := range landings {
		s.narrow(&s.patches[p.from], p)
	}
	r.bridge()
	return r
}

// describe fills in the station of a patch that is on the way.
func (s *search) describe(p *patch) {
	const verge = 4 // m outside the route's own width, or from the way, beyond which ground is not taken for road
	here, offset := &s.stations[p.station], offsetOf(int(p.lane))
	if p.void {
		here.Footing = Air
		return
	}
	span := func(lanes [2]int8) Span {
		return Span{offsetOf(int(p.lane-lanes[0])) - laneEdge, offsetOf(int(p.lane+lanes[1])) + laneEdge}
	}
	here.Way, here.normal = offset, p.normal
	here.Friction, here.Drag = float64(p.friction), float64(p.drag)
	here.Road, here.Room = span(p.road), span(p.room)
	if !s.fits(p) {
		here.Footing = Doubtful
	}
	// The way may straddle two kinds of ground, and the road is then no less than the car needs.
	line, needed := here.centre.Sub(here.Pos).Dot(here.Left), s.spec.Width
	here.Road.Lo = max(min(here.Road.Lo, offset-needed), here.Room.Lo, min(line-here.halfWidth, offset)-verge)
	here.Road.Hi = min(max(here.Road.Hi, offset+needed), here.Room.Hi, max(line+here.halfWidth, offset)+verge)
	for p.beside[0] != none {
		p = &s.patches[p.beside[0]]
	}
	here.rightmost = offsetOf(int(p.lane))
	here.heights = append(make([]float32, 0, p.room[1]+1), float32(p.height))
	for p.beside[1] != none {
		p = &s.patches[p.beside[1]]
		here.heights = append(here.heights, float32(p.height))
	}
}

// bridge gives each station in the air a road that runs straight from the ground before it to the ground after.
func (r *Road) bridge() {
	n := len(r.Stations)
	for first := range r.Stations {
		lip := r.After(first, -1)
		if r.Stations[first].Footing != Air || r.Stations[lip].Footing == Air && lip != first {
			continue
		}
		count := 1
		for count < n && r.After(first, count) != r.After(first, count-1) && r.Stations[r.After(first, count)].Footing == Air {
			count++
		}
		from, to := &r.Stations[lip], &r.Stations[r.After(first, count)]
		if from.Footing == Air || to.Footing == Air { // at an end of an open road
			continue
		}
		for k := range count {
			r.Stations[r.After(first, k)].hang(from, to, float64(k+1)/float64(count+1))
		}
	}
	for i := range r.Stations {
		if s := &r.Stations[i]; s.heights == nil { // the route is all that there is to go by
			s.Road = Span{-s.halfWidth, s.halfWidth}
			s.Room, s.heights = s.Road, []float32{0}
			s.normal, s.Friction = s.Up, 1
		}
	}
}

// hang puts a station's road a share of the way between those of two others.
func (s *Station) hang(from, to *Station, share float64) {
	middle := s.In(from.Ground(from.Way).Lerp(to.Ground(to.Way), share).Sub(s.Pos))
	s.Way = sim.Clamp(middle.Y, -leash, leash)
	across := func(a, b Span) Span {
		return Span{s.Way + sim.Lerp(a.Lo-from.Way, b.Lo-to.Way, share), s.Way + sim.Lerp(a.Hi-from.Way, b.Hi-to.Way, share)}
	}
	s.Road, s.Room = across(from.Road, to.Road), across(from.Room, to.Room)
	s.heights = []float32{float32(middle.Z)}
	s.normal, s.Friction = from.normal.Lerp(to.normal, share).Unit(), from.Friction
}

// After returns the station that is some places after another, or before it. It stops at the ends of an open road.
func (r *Road) After(station, places int) int {
	return r.course.beside(station, places, len(r.Stations))
}

// Course returns the course that lies on the ground at an offset from each station.
func (r *Road) Course(offsets []float64) Course {
	marks := make([]mark, len(offsets))
	for i, offset := range offsets {
		s := &r.Stations[i]
		marks[i] = mark{s.Ground(offset), s.normal, s.guide}
	}
	return Course{track: r.course.track, marks: marks}
}
