package draw

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/racekit-go/racekit/sim"
	"github.com/racekit-go/racekit/sim/mesh"
	"github.com/racekit-go/racekit/track"
)

// Models draws tracks in rows, each as its mesh in perspective, on posts and with its shadow.
func Models(title string, cards []Card, columns int) []byte {
	c, boxes := page(title, len(cards), columns, 620, 380)
	for i, card := range cards {
		newModel(card.Track).draw(c, c.Panel(boxes[i], card.Title, lapLength(card.Track)))
	}
	return c.Bytes()
}

// model is a track's mesh, as a camera sees it.
type model struct {
	track  *track.Track
	eye    sim.Pose
	floor  float64 // the height that shadows fall on
	shapes []shape
}

// shape is a flat face, or a line.
type shape struct {
	corners []sim.Vec3
	colour  string
	depth   float64 // m from the eye
}

// newModel looks across the track's longest side, so that it fills a wide picture.
func newModel(t *track.Track) *model {
	const tilt, away = 0.55, 1.3 // radians down, and lengths of the track
	var ends [2]sim.Vec2
	sections := t.Sections()
	for _, a := range sections {
		for _, b := range sections {
			if now, best := a.Pos.Sub(b.Pos), ends[0].Sub(ends[1]); now.Dot(now) > best.Dot(best) {
				ends = [2]sim.Vec2{a.Pos, b.Pos}
			}
		}
	}
	low, _ := t.Mesh().Bounds()
	span, middle := ends[1].Sub(ends[0]), ends[0].Lerp(ends[1], 0.5)
	across := span.Left().Unit().Scale(math.Cos(tilt))
	gaze := sim.Vec3{X: across.X, Y: across.Y, Z: -math.Sin(tilt)}
	pos := sim.Vec3{X: middle.X, Y: middle.Y, Z: low.Z}.AddScaled(gaze, -away*span.Len())
	return &model{track: t, eye: sim.Pose{Pos: pos, Rot: sim.Facing(gaze, sim.Vec3{Z: 1})}, floor: low.Z}
}

func (m *model) project(points ...sim.Vec3) []sim.Vec2 {
	flat := make([]sim.Vec2, len(points))
	for i, p := range points {
		seen := m.eye.Rot.Unrotate(p.Sub(m.eye.Pos))
		flat[i] = sim.Vec2{X: -seen.Y / seen.X, Y: seen.Z / seen.X}
	}
	return flat
}

func (m *model) below(p sim.Vec3) sim.Vec3 { return sim.Vec3{X: p.X, Y: p.Y, Z: m.floor} }

// add puts in a shape, as if it were some metres nearer than it is.
func (m *model) add(colour string, nearer float64, corners ...sim.Vec3) {
	depth := 0.0
	for _, p := range corners {
		depth += p.Sub(m.eye.Pos).Len() / float64(len(corners))
	}
	m.shapes = append(m.shapes, shape{corners, colour, depth - nearer})
}

func (m *model) draw(c *Canvas, box Box) {
	roads := append([][]track.Spot{lineOf(m.track)}, m.track.Branches()...)
	for triangle := range m.track.Mesh().Triangles() {
		const tucked = 8 // m, which hides the ends of a shortcut under the tarmac
		switch {
		case triangle.Material.Reset:
		case track.Surface(triangle.Material.Surface) == track.Dirt:
			m.add(m.shade(triangle), -tucked, triangle.Corners[:]...)
		default:
			m.add(m.shade(triangle), 0, triangle.Corners[:]...)
		}
	}
	m.addPosts(roads)
	m.addGrid()
	var all []sim.Vec2
	for _, s := range m.shapes {
		all = append(all, m.project(s.corners...)...)
	}
	view := fitPoints(all, box)

	for _, road := range roads {
		m.drawShadow(c, view, road)
	}
	slices.SortStableFunc(m.shapes, func(a, b shape) int { return cmp.Compare(b.depth, a.depth) })
	c.Printf(`<g stroke-width="0.5">`)
	for _, s := range m.shapes {
		c.Printf(`<path d="%sZ" fill="%[2]s" stroke="%[2]s"/>`, view.Path(m.project(s.corners...)...), s.colour)
	}
	c.Printf(`</g>`)
}

// shade returns the colour of the side of a triangle that faces the eye, under a light that is high on the left.
func (m *model) shade(t mesh.Triangle) string {
	a, b, c := t.Corners[0], t.Corners[1], t.Corners[2]
	normal := b.Sub(a).Cross(c.Sub(a)).Unit()
	if normal.Dot(m.eye.Pos.Sub(a)) < 0 {
		normal = normal.Scale(-1)
	}
	colour := surfaceColours[track.Surface(t.Material.Surface)]
	if track.Surface(t.Material.Surface) == track.Tarmac {
		colour = lineColour
	}
	rgb, _ := strconv.ParseUint(colour[1:], 16, 24) // the colours are constants
	light := 0.8 + 0.45*normal.Dot(m.eye.Rot.Rotate(sim.Vec3{X: -0.2, Y: 0.6, Z: 0.77}))
	channel := func(shift int) int { return int(min(255, light*float64(rgb>>shift&0xff))) }
	return fmt.Sprintf("#%02x%02x%02x", channel(16), channel(8), channel(0))
}

// addPosts stands the roads on the floor, which shows their height.
func (m *model) addPosts(roads [][]track.Spot) {
	const every, colour = 10, "#4d6355" // spots
	for _, road := range roads {
		for i := 0; i < len(road); i += every {
			top := m.track.Pose(road[i]).Pos
			foot := m.below(top)
			_, blocked := m.track.Mesh().Ray(top.Lerp(foot, 0.1), top.Lerp(foot, 0.9))
			if !blocked && !m.track.InGap(road[i]) {
				m.add(colour, -top.Sub(foot).Len(), top, foot)
			}
		}
	}
}

// addGrid marks the start line with an arrow.
func (m *model) addGrid() {
	const size = 5 // m
	pose := m.track.Pose(m.track.SpotAt(0, 0))
	corner := func(x, y float64) sim.Vec3 { return pose.Pos.AddScaled(pose.Rot.Rotate(sim.Vec3{X: x, Y: y}), size) }
	m.add(startColour, 3*size, corner(3, 0), corner(0, 1), corner(0, -1))
}

func (m *model) drawShadow(c *Canvas, view Viewport, road []track.Spot) {
	const colour = "#17271d"
	edge := func(s track.Spot, side float64) sim.Vec3 {
		half, _ := m.track.Edges(s)
		s.Offset = side * half
		return m.below(m.track.Pose(s).Pos)
	}
	for i := 1; i < len(road); i++ {
		if a, b := road[i-1], road[i]; !m.track.InGap(a) {
			c.Printf(`<path d="%sZ" fill="%[2]s" stroke="%[2]s"/>`, view.Path(m.project(edge(a, 1), edge(b, 1), edge(b, -1), edge(a, -1))...), colour)
		}
	}
}
