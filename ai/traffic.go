package ai

import (
	"math"

	"github.com/racekit-go/racekit/physics"
	"github.com/racekit-go/racekit/race"
	"github.com/racekit-go/racekit/sim"
)

const (
	// A driver heeds so many cars ahead and behind.
	mostAhead, mostBehind = 6, 3
	mirrorTime            = 0.8 // s behind that it sees
	// A car whose tyres are gripping moves sideways at under this share of its speed. For each
	// m/s beyond that it counts as slideBerth m wider.
	gripping, slideBerth = 0.15, 2
	stoppedSpeed         = 2.0 // m/s
	unlimited            = 1e6
)

// sighting is how fast a car was going at the last glance.
type sighting struct {
	Car   int // from 1
	Speed float32
}

// neighbour is a rival, measured against the driver's own path.
type neighbour struct {
	race.Rival
	space   float64 // m of road between the two cars, negative when they overlap
	apart   float64 // m between their centres at which their sides touch
	closing float64 // m/s at which the space shrinks
	slowing float64 // m/s² that a car ahead is losing
	path    float64 // the offset of the driver's path where the rival is
	pace    float64 // m/s that the path allows there
	across  float64 // m by which the driver's tracks pass to the left of the rival
	drift   float64 // m/s at which the rival moves to the left of those tracks
	stopped bool
}

// scene is what a driver makes of one glance.
type scene struct {
	*view
	state *circuitState

	spec        *physics.Spec
	speed       float64
	here        glimpse
	next        corner
	astray      float64 // m to the left of its path
	heading     float64 // the sine of its angle to the left of its path
	left, right float64 // the offsets that keep it on the road
	usage       float64 // the share of its grip that the path takes
	braking     float64 // m/s² that it has on this ground

	cars         [mostAhead + mostBehind]neighbour // those ahead, then those behind, each the nearest first
	ahead, count int
	singleFile   bool    // there is a stopped car to get round, or the road narrows, so nobody passes
	lo, hi       float64 // m aside from its path that the traffic leaves
}

// glance looks at the traffic, and settles the driver's intent.
func (d *Circuit) glance(c *view, afresh bool) {
	s, spot := &d.state, c.spot
	v := scene{view: c, state: s, spec: c.Spec(), speed: c.body.Speed(), lo: -unlimited, hi: unlimited}
	if afresh {
		s.Side, s.Half = 0, 0
		s.Mind.Seen = [mostAhead]sighting{}
		s.Aside = spot.Offset - c.line.offset(0, spot.Distance)
	}
	v.here, v.next = v.pathAt(spot.Distance), c.line.cornerAfter(spot.Distance)
	square := float64(v.speed * v.speed)
	grip := float64(gripShare(c, square) * v.next.friction)
	v.usage, v.braking = square*math.Abs(v.here.curvature)/(v.spec.Grip*grip), float64(v.spec.Braking*c.Footing()*v.next.friction*c.line.style.Braking)
	before := s.Intent.MaxAcceleration
	s.Intent = intent{Pace: v.currentPace(), MaxAcceleration: unlimited}

	v.look()
	if v.count == 0 {
		s.Half, s.Mind.Move = 0, cruising
		v.rejoin()
		return
	}
	left, right := c.edges()
	v.left, v.right = max(left-float64(v.spec.Width/2), v.here.offset), min(float64(v.spec.Width/2)-right, v.here.offset)
	if c.place != nil {
		v.keepOnRoad()
		v.singleFile = v.narrowing()
	}
	s.Half = v.tactics()
	v.leaveRoom()
	if v.lo > v.hi { // a car on each side
		v.lo = float64((v.lo + v.hi) / 2)
		v.hi = v.lo
	}
	s.Intent.Aside = sim.Clamp(sim.Clamp(v.tow(), v.lo, v.hi), v.right-v.here.offset, v.left-v.here.offset)
	detour := s.Mind.Detour
	way := v.avoid()
	if detour != s.Mind.Detour { // every measure was against the other path, so it carries on until the next glance
		s.Intent.MaxAcceleration = before
		return
	}
	for i := range v.ahead {
		v.follow(&v.cars[i], way)
	}
}

// pathAt returns the driver's path at a distance, which on a detour is the centre line.
func (v *scene) pathAt(distance float64) glimpse {
	g := v.line.glimpse(v.state.Side, distance)
	if v.state.Mind.Detour {
		g.offset = 0
		g.slant = 0
		g.curvature = g.road
	}
	return g
}

// look measures the cars that are near enough to matter.
func (v *scene) look() {
	var seen [mostAhead]sighting
	horizon := v.speed*v.speed/(2*v.braking*hazardBraking) + 30
	ahead, behind := v.heeded()
	for n := range ahead {
		rival, ok := v.Rival(n + 1)
		if !ok || rival.Gap > horizon {
			break
		}
		distant := rival.Gap > float64(v.speed*1.2)+30 && rival.Speed > float64(v.speed*0.7)
		if !distant && !v.translate(&rival, true) {
			continue
		}
		seen[n] = sighting{rival.Car + 1, float32(rival.Speed)}
		if distant {
			continue
		}
		car := v.measure(&rival)
		for _, last := range v.state.Mind.Seen {
			if last.Car == rival.Car+1 {
				car.slowing = sim.Clamp(float64((float64(last.Speed)-rival.Speed)*float64(sim.TickRate/v.glanceTicks())), -v.spec.Traction, float64(2*v.spec.Braking))
				car.stopped = rival.Speed < stoppedSpeed && car.slowing > -0.5
			}
		}
	}
	v.state.Mind.Seen, v.ahead = seen, v.count
	for n := range behind {
		rival, ok := v.Rival(-n - 1)
		if !ok || -rival.Gap > float64(max(rival.Speed, 0)*mirrorTime)+float64(3*v.spec.Length) {
			break
		}
		if v.translate(&rival, false) {
			v.measure(&rival).stopped = rival.Speed < stoppedSpeed && v.speed > rival.Speed+1
		}
	}
}

// measure adds a rival to the scene.
func (v *scene) measure(rival *race.Rival) *neighbour {
	own := v.spot
	if v.count == 0 {
		v.astray = own.Offset - v.here.offset
		v.heading = v.body.Facing.Unrotate(v.direction()).Y - v.here.slant
	}
	there := v.pathAt(v.distanceAt(rival.Gap))
	// Seen along the path, a car that is sideways is wide and short.
	facing := rival.Facing.Unrotate(sim.Vec2{X: 1 - float64(there.slant*there.slant/2), Y: there.slant})
	along, aside := math.Abs(facing.X), math.Abs(facing.Y)
	width := float64(along*rival.Width) + float64(max(aside-0.05, 0)*rival.Length)
	// One that is sliding could go anywhere.
	if sliding := math.Abs(rival.Facing.Cross(sim.Vec2{X: rival.Speed, Y: rival.Drift})) - float64(gripping*math.Abs(rival.Speed)); sliding > 0 {
		width += min(float64(sliding*slideBerth), float64(2*rival.Length))
	}
	length := float64(along*rival.Length) + float64(aside*rival.Width)
	// The inside of a bend is shorter than its centre line.
	shorter := sim.Clamp(1-float64((float64(v.here.road*own.Offset)+float64(there.road*rival.Offset))/2), 0.3, 2)
	if math.Abs(rival.Gap) > 30 {
		shorter = 0.95
	}
	speed := rival.Speed + float64(rival.Drift*there.slant/2)
	car := &v.cars[v.count]
	v.count++
	car.Rival = *rival
	car.space, car.apart = float64(math.Abs(rival.Gap)*shorter)-float64((length+v.spec.Length)/2), float64((width+v.spec.Width)/2)
	car.closing, car.drift = v.speed-speed, rival.Drift-float64(speed*there.slant)
	car.path, car.pace = there.offset, there.speed
	car.across = there.offset + v.astray - rival.Offset
	car.Speed = speed
	if rival.Gap < 0 {
		car.closing = -car.closing
	}
	return car
}
