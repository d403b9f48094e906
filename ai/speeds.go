package ai

import (
	"math"

	"github.com/racekit-go/racekit/physics"
	"github.com/racekit-go/racekit/sim"
	"github.com/racekit-go/racekit/track"
)

const (
	// crestShare is how much of its weight a car may lose over a crest.
	crestShare = 0.6
	crestSpan  = 3   // points to each side over which a crest is measured
	slowest    = 3.0 // m/s
	// flatOut times the top speed stands for no limit, whatever the skill.
	flatOut = 1.1 / leastSkill
	// outerShare of a cornering car's weight is on its outer wheels.
	outerShare = 0.75
	// brakingScrub of its grip slows a car that turns in at the limit, from its tyres and its engine.
	brakingScrub = 0.06
)

// stretch is a path from one of its points to the next, and what the ground offers there.
type stretch struct {
	length, bend  float64 // m, and 1/m either way
	height, climb float64 // m, and rise per metre
	friction      float64
	bank          float64 // rise per metre towards the outside of the bend
	crest         float64 // 1/m
	tilt          float64 // the share of its weight that a car at rest does not press on the road with
	limit         float64 // m²/s² from which the rest of the path can be driven
}

// planner is a point mass with a car's limits. It works in squares of speed, which change evenly with distance.
type planner struct {
	track    *track.Track
	sections []track.Section
	spec     *physics.Spec
	style    Style

	points []LinePoint
	road   []stretch
	first  int // the point at which a pass begins and ends: the slowest of a lap
}

// follow plans the speeds along a strip as it now lies.
func (p *planner) follow(s *strip) {
	p.trace(s)
	p.survey()
	n := len(p.road)
	p.first = 0
	for i := range p.road {
		p.road[i].limit = p.cornering(&p.road[i])
		if !s.open && p.road[i].limit < p.road[p.first].limit {
			p.first = i
		}
	}
	for k := p.steps() - 1; k >= 0; k-- {
		r := &p.road[(p.first+k)%n]
		r.limit = min(r.limit, p.before(r, p.road[(p.first+k+1)%n].limit))
	}
	for i := range p.points {
		p.points[i].Speed = math.Sqrt(p.road[i].limit)
	}
}

// steps returns how many stretches there are to drive.
func (p *planner) steps() int {
	if p.track.Open() {
		return len(p.road) - 1
	}
	return len(p.road)
}

// trace joins up the points at which a strip passes its gates.
func (p *planner) trace(s *strip) {
	n, points := len(s.gates), p.points
	for i := range points {
		before, after := s.around(i)
		pos := s.gates[i].at(s.offsets[i])
		in, out := pos.Sub(before.at(s.offsets[(i+n-1)%n])), after.at(s.offsets[(i+1)%n]).Sub(pos)
		p.road[i].length = out.Len() + 1e-6
		points[i] = LinePoint{
			Pos: pos, Direction: in.Unit().Add(out.Unit()).Unit(), Offset: s.offsets[i],
			Curvature: 2 * out.Unrotate(in).Angle() / (in.Len() + p.road[i].length),
		}
	}
	if s.open { // whose ends are straight
		points[0].Direction, points[0].Curvature = points[1].Direction, 0
		points[n-1].Direction, points[n-1].Curvature = points[n-2].Direction, 0
	}
}

func (p *planner) survey() {
	n, road := len(p.points), p.road
	for i := range road {
		point := &p.points[i]
		section := &p.sections[i]
		r := &road[i]
		height, slope, _ := p.track.Terrain(p.track.SpotAt(section.Distance, point.Offset))
		inwards := math.Copysign(1, point.Curvature)
		slope = slope.Unrotate(point.Direction)
		r.bend = math.Abs(point.Curvature) + 1e-9
		r.height = height
		r.climb = slope.X
		r.bank = float64(-slope.Y * inwards)
		wheel := float64(inwards * p.spec.Width / 2)
		r.friction = sim.Lerp(frictionAt(section, point.Offset+wheel), frictionAt(section, point.Offset-wheel), outerShare)
	}
	for i := range road {
		if p.track.Open() && (i < crestSpan || i >= n-crestSpan) {
			continue
		}
		before, after := (i+n-crestSpan)%n, (i+crestSpan)%n
		in, out := p.points[i].Pos.Sub(p.points[before].Pos).Len()+1e-6, p.points[after].Pos.Sub(p.points[i].Pos).Len()+1e-6
		road[i].crest = max(0, 2*((road[i].height-road[before].height)/in-(road[after].height-road[i].height)/out)/(in+out))
	}
}

// frictionAt returns the grip for a wheel that is on the road or a kerb.
func frictionAt(s *track.Section, offset float64) float64 {
	if offset > s.Left || offset < -s.Right {
		return min(s.Surface.Friction(), track.Kerb.Friction())
	}
	return s.Surface.Friction()
}

// cornering returns the most that a stretch's own bend and crest allow.
func (p *planner) cornering(r *stretch) float64 {
	grip := float64(p.spec.Grip * p.style.Grip * r.friction)
	lightening := float64(r.crest/sim.Gravity) - p.spec.Downforce
	square := max(grip+float64(sim.Gravity*r.bank), 0) / max(r.bend+float64(grip*lightening), 1e-9)
	speed := min(math.Sqrt(min(square, crestShare/max(lightening, 1e-9))), float64(flatOut*p.spec.TopSpeed))
	if p.spec.TurnRate > 0 {
		speed = min(speed, p.style.Grip*p.spec.TurnRate/r.bend)
	}
	return max(float64(speed*speed), slowest*slowest)
}

// load returns a stretch's grip at a speed, as a share of that at rest on tarmac, and the square of the share that its bend takes.
func (p *planner) load(r *stretch, square float64) (hold, taken float64) {
	hold = float64(r.friction * max(1-r.tilt+float64(square*(p.spec.Downforce-float64(r.crest/sim.Gravity))), 1-crestShare))
	usage := (float64(square*r.bend) - float64(sim.Gravity*r.bank)) / (p.spec.Grip * p.style.Grip * hold)
	return hold, float64(usage * usage)
}

// before returns the most at the start of a stretch from which the car can brake to a square of speed at its end.
func (p *planner) before(r *stretch, square float64) float64 {
	hold, taken := p.load(r, square)
	spare := max(1-taken, 0) // less than a circle leaves: braking unloads the rear
	braking := float64(min(float64(p.spec.Braking*hold*spare), fullBrake(p.spec)) * p.style.Braking)
	braking += float64(sim.Gravity*r.climb) + float64(p.spec.Drag*square*p.style.Braking) + float64(brakingScrub*min(taken, 1)*p.spec.Grip)
	return square + float64(2*max(braking, 0)*r.length)
}

// push returns the acceleration of a car that drives a stretch as hard as it can.
func (p *planner) push(r *stretch, square float64) float64 {
	hold, taken := p.load(r, square)
	push := min(float64(p.spec.Traction*hold*max(1-taken, 0)), p.spec.Traction, p.spec.Power/(p.spec.Mass*math.Sqrt(square)))
	return push - (float64(sim.Gravity*r.climb) + float64(p.spec.Drag*square) + float64(scrub*taken*hold*p.spec.Grip))
}

// after returns the square of speed that such a car has at the end of the stretch.
func (p *planner) after(r *stretch, square float64) float64 {
	return sim.Clamp(square+float64(2*p.push(r, square)*r.length), slowest*slowest, max(float64(p.spec.TopSpeed*p.spec.TopSpeed), slowest*slowest))
}

// blendSpeeds returns the speed a share of the way from one point to another. The curvature
// that a grip can hold goes as 1/speed², so that is what changes evenly, as the curvature does.
// No place between the two points then asks for more grip than the one that asks for most.
func blendSpeeds(from, to, share float64) float64 {
	return from * to / math.Sqrt(sim.Lerp(float64(to*to), float64(from*from), share))
}
