package stunt

import (
	"math"

	"github.com/racekit-go/racekit/sim"
)

// piece is a stretch of road on level ground, which starts at the origin, and runs along X at both ends.
type piece struct {
	stations []Station // all but the one at its end
	end      sim.Vec2
	length   float64 // m
}

// pen lays stations in a frame that it carries along the road.
type pen struct {
	road  []Station
	at    sim.Vec2
	way   sim.Vec2 // a unit vector
	width float64  // m
	leg   int
}

func newPen(road []Station, width float64) *pen {
	return &pen{road: road, way: sim.Vec2{X: 1}, width: width}
}

// add appends a station that is given in the pen's frame.
func (p *pen) add(s Station) {
	turn := func(v sim.Vec3) sim.Vec3 { return inSpace(v.Plan().Rotate(p.way), v.Z) }
	s.Pos = turn(s.Pos).Add(inSpace(p.at, 0))
	s.along, s.Up = turn(s.along), turn(s.Up)
	s.leg = p.leg
	p.road = append(p.road, s)
}

func (p *pen) move(by sim.Vec2, angle float64) {
	p.at = p.at.Add(by.Rotate(p.way))
	p.way = p.way.Rotate(sim.Direction(angle))
}

// profile lays a straight whose height and width are given for each share of the way along it.
func (p *pen) profile(length float64, u use, shape func(share float64) (height, width float64)) {
	count := math.Ceil(length / step)
	for i := 0.0; i < count; i++ {
		height, width := shape(i / count)
		p.add(Station{Pos: sim.Vec3{X: length * i / count, Z: height}, along: sim.Vec3{X: 1}, Up: vertical, Width: width, use: u})
	}
	p.move(sim.Vec2{X: length}, 0)
}

func (p *pen) straight(length float64, u use) {
	p.profile(length, u, func(float64) (height, width float64) { return 0, p.width })
}

func (p *pen) piece() *piece {
	for i := range p.road {
		p.road[i].level = true
	}
	measure(p.road)
	return &piece{p.road, p.at, p.road[len(p.road)-1].distance + step}
}

// gridLength is the straight behind the start line, in metres. It holds 24 cars.
const gridLength = 96

func newStart(width float64) *piece {
	const toFirstBend = 45 // m, at least
	p := newPen(nil, width)
	p.straight(gridLength, runOut)
	p.straight(toFirstBend, runOut)
	return p.piece()
}

// brakingRoom follows a loop, or the longest flight from a jump, in metres.
const brakingRoom = 66

// newJump returns a ramp, a gap, and a wider slope to land on.
func newJump(width float64, random *sim.Rand) *piece {
	const (
		slowest, fastest = 20, 45 // m/s at the lip
		approach         = 81     // m, in which a standing family car gains 5 m/s more than it needs
		rampFoot         = 21     // m over which the ramp steepens
		carLength        = 4.5    // m
		flare            = 4      // m of extra width where the landing begins
	)
	slope, drop := random.Between(0.14, 0.19), random.Between(1.5, 3)
	ramp := rampFoot + float64(step*float64(3+random.IntN(4)))
	height := func(metres float64) float64 {
		curved := min(metres, rampFoot)
		return float64(slope * (float64(curved*curved/(2*rampFoot)) + metres - curved))
	}
	lip := height(ramp)
	drop = min(drop, lip-1)
	gap := flight(slowest, slope, drop) - carLength

	p := newPen(nil, width)
	p.straight(approach, runUp)
	p.profile(ramp, feature, func(share float64) (float64, float64) { return height(float64(share * ramp)), width })
	p.add(Station{Pos: sim.Vec3{Z: lip}, along: sim.Vec3{X: 1}, Up: vertical, Width: width, Gap: true, use: feature})
	p.move(sim.Vec2{X: gap}, 0)
	p.profile(flight(fastest, slope, lip)-gap, feature, func(share float64) (float64, float64) {
		left := 1 - smooth(share)
		return float64((lip - drop) * left), width + float64(flare*left)
	})
	p.straight(brakingRoom, runOut)
	return p.piece()
}

// flight returns how far a car flies from a ramp before it is some metres below the lip.
func flight(speed, slope, drop float64) float64 {
	v := sim.Vec2{X: 1, Y: slope}.Unit().Scale(speed)
	return float64(v.X * (v.Y + math.Sqrt(float64(v.Y*v.Y)+float64(2*sim.Gravity*drop))) / sim.Gravity)
}

// newLoop returns a loop whose exit is to the left of its entry, for a side of 1, or to the right, for -1.
// It is a straight strip wound round a drum that lies a little askew, so a car needs no steering to follow it.
func newLoop(width, side float64) *piece {
	const (
		radius, ease = 20, 24 // m
		approach     = 135    // m, in which a standing family car gains the speed to coast over the top
		spare        = 7      // m that it moves along the drum, beyond its own width
	)
	section := curve{2 * math.Pi, radius, ease}
	drift := side * (width + spare) / section.length() // m along the drum for each metre round it
	askew := sim.Vec2{X: 1, Y: drift}.Unit()
	place := func(round sim.Vec2, across float64) sim.Vec3 {
		return inSpace(sim.Vec2{X: round.X, Y: across}.Unrotate(askew), round.Y)
	}

	p := newPen(nil, width)
	p.straight(approach, runUp)
	var end sim.Vec3
	for metres, at := range section.points(fineStep) {
		way := sim.Direction(section.turned(metres))
		end = place(at, float64(drift*metres))
		p.add(Station{Pos: end, along: place(way, drift).Unit(), Up: place(way.Left(), 0), Width: width, use: feature})
	}
	p.road = p.road[:len(p.road)-1]
	p.move(end.Plan(), 0)
	p.straight(brakingRoom, runOut)
	return p.piece()
}
