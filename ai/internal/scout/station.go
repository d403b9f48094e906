package scout

import (
	"math"
	"slices"

	"github.com/racekit-go/racekit/sim"
	"github.com/racekit-go/racekit/track"
)

// Frame is a point and three axes that are square to each other.
type Frame struct{ Pos, Along, Left, Up sim.Vec3 }

// In returns a direction in the frame's axes.
func (f *Frame) In(v sim.Vec3) sim.Vec3 {
	return sim.Vec3{X: v.Dot(f.Along), Y: v.Dot(f.Left), Z: v.Dot(f.Up)}
}

// Past returns how many metres a point is beyond the frame.
func (f *Frame) Past(p sim.Vec3) float64 { return p.Sub(f.Pos).Dot(f.Along) }

func (f *Frame) at(offset, height float64) sim.Vec3 {
	return f.Pos.AddScaled(f.Left, offset).AddScaled(f.Up, height)
}

// Span is a range of offsets, in metres to the left.
type Span struct{ Lo, Hi float64 }

// Footing is what a car has under it.
type Footing uint8

// The footings.
const (
	Firm     Footing = iota
	Doubtful         // there is ground, but something is in the way or there is too little room
	Air
)

// Station is a slice across a road.
type Station struct {
	Frame
	Way     float64 // m to the left, of the way that was found
	Road    Span    // the ground that is as good as that on the way
	Room    Span    // all that a car could drive onto from there
	Footing Footing
	// Leap says that the ground does not lead to the next station, so a car must take off here.
	Leap           bool
	Friction, Drag float64

	guide
	normal    sim.Vec3  // of the ground on the way
	heights   []float32 // of the ground in each lane, from the rightmost
	rightmost float64   // m to the left
}

// Spot returns the place on the route that the station is nearest to.
func (s *Station) Spot() track.Spot { return s.spot }

// Ground returns the point of the ground at an offset. Beyond the Room it is level with the edge.
func (s *Station) Ground(offset float64) sim.Vec3 {
	last := len(s.heights) - 1
	place := sim.Clamp(float64((offset-s.rightmost)/laneWidth), 0, float64(last))
	lane := int(place)
	return s.at(offset, sim.Lerp(float64(s.heights[lane]), float64(s.heights[min(lane+1, last)]), place-float64(lane)))
}

// stations returns evenly spaced frames along a course, with its kinks taken out, and the metres between them.
func (c Course) stations() ([]Station, float64) {
	const upBlur, roughBlur, fineBlur = 8, 10, 2 // passes
	marks, _ := c.even(c.marks)
	ups := c.blur(marks, upBlur, func(m *mark) sim.Vec3 { return m.up })
	passes := fineBlur
	if c.rough {
		passes = roughBlur
	}
	for i, pos := range c.blur(marks, passes, func(m *mark) sim.Vec3 { return m.pos }) {
		m := &marks[i]
		m.up = ups[i].Unit()
		m.pos = m.pos.Add(flatten(pos.Sub(m.pos), m.up))
	}
	marks, step := c.even(marks)
	stations := make([]Station, len(marks))
	for i, m := range marks {
		along := flatten(marks[c.beside(i, 1, len(marks))].pos.Sub(marks[c.beside(i, -1, len(marks))].pos), m.up).Unit()
		stations[i] = Station{Frame: Frame{m.pos, along, m.up.Cross(along).Unit(), m.up}, guide: m.guide}
	}
	return stations, step
}

// flatten returns the part of a vector that is square to up.
func flatten(v, up sim.Vec3) sim.Vec3 { return v.AddScaled(up, -v.Dot(up)) }

// beside returns the index that is some places from another, of n. It stops at the ends of an open road.
func (c Course) beside(i, places, n int) int {
	if c.track.Open() {
		return min(max(i+places, 0), n-1)
	}
	return wrap(i+places, n)
}

// even returns marks that are the same distance apart, as seen from above the road, and that distance.
func (c Course) even(marks []mark) ([]mark, float64) {
	const fewest, sheer = 8, 0.1 // marks, and the share of a sheer drop that counts as distance
	if !c.track.Open() {
		marks = append(slices.Clip(marks), marks[0])
	}
	reached := make([]float64, len(marks))
	for i := range marks[1:] {
		from, to := &marks[i], &marks[i+1]
		v := to.pos.Sub(from.pos)
		reached[i+1] = reached[i] + max(flatten(v, from.up.Add(to.up).Unit()).Len(), float64(v.Len()*sheer), 1e-6)
	}
	length := reached[len(marks)-1]
	spaced := make([]mark, max(int(math.Round(length/Step)), fewest))
	step, i := length/float64(len(spaced)), 0
	for k := range spaced {
		distance := float64(float64(k) * step)
		for reached[i+1] < distance {
			i++
		}
		from, to := &marks[i], &marks[i+1]
		share := (distance - reached[i]) / (reached[i+1] - reached[i])
		spaced[k] = mark{from.pos.Lerp(to.pos, share), from.up.Lerp(to.up, share).Unit(), from.guide}
		if share > 0.5 {
			spaced[k].guide = to.guide
		}
	}
	return spaced, step
}

// blur returns one vector of each mark, shared with its neighbours' some number of times.
func (c Course) blur(marks []mark, passes int, of func(*mark) sim.Vec3) []sim.Vec3 {
	n := len(marks)
	values, next := make([]sim.Vec3, n), make([]sim.Vec3, n)
	for i := range marks {
		values[i] = of(&marks[i])
	}
	for range passes {
		for i, v := range values {
			next[i] = v
			if before, after := c.beside(i, -1, n), c.beside(i, 1, n); before != i && after != i {
				next[i] = v.Lerp(values[before].Lerp(values[after], 0.5), 0.5)
			}
		}
		values, next = next, values
	}
	return values
}
