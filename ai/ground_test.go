package ai_test

import (
	"math"
	"slices"

	"github.com/racekit-go/racekit/sim"
	"github.com/racekit-go/racekit/sim/mesh"
	"github.com/racekit-go/racekit/track"
)

// The oval has two straights along X, of which the first starts at the origin, and turns left.
const (
	ovalStraight, ovalRadius, ovalWidth = 200, 30, 12
	ovalLength                          = 2*ovalStraight + 2*math.Pi*ovalRadius
)

// onOval returns the point at a distance round the oval, an offset and a height.
func onOval(distance, offset, height float64) sim.Vec3 {
	half := ovalLength / 2
	along := math.Mod(distance, half)
	turned := sim.Direction(max(along-ovalStraight, 0) / ovalRadius)
	p := sim.Vec2{X: min(along, ovalStraight) - ovalStraight/2}.AddScaled(turned.Left(), offset-ovalRadius)
	if math.Mod(distance, ovalLength) >= half {
		p = p.Scale(-1)
	}
	return sim.Vec3{X: p.X + ovalStraight/2, Y: p.Y + ovalRadius, Z: height}
}

// site is a track under construction: a road with nothing beside it, and a sparse line a metre above its middle.
type site struct {
	triangles []mesh.Triangle
	route     track.Route
	open      bool
}

func newSite() *site {
	s := new(site)
	const pieces, points = 294, 36 // so that a piece is about 2 m long
	for i := range pieces {
		for offset := -ovalWidth / 2.0; offset < ovalWidth/2; offset += 2 {
			s.lay(float64(i)/pieces*ovalLength, float64(i+1)/pieces*ovalLength, offset, offset+2, 0, 0)
		}
	}
	for i := range points {
		s.route.Line = append(s.route.Line, track.RoutePoint{Pos: onOval(40+float64(i)/points*ovalLength, 0, 1), Width: ovalWidth})
	}
	return s
}

func (s *site) quad(a, b, c, d sim.Vec3) {
	s.triangles = append(s.triangles,
		mesh.Triangle{Corners: [3]sim.Vec3{a, b, c}, Material: track.Tarmac.Material()},
		mesh.Triangle{Corners: [3]sim.Vec3{a, c, d}, Material: track.Tarmac.Material()})
}

// lay adds ground between two distances and two offsets, which rises from one height to another.
func (s *site) lay(from, to, right, left, low, high float64) {
	s.quad(onOval(from, right, low), onOval(to, right, high), onOval(to, left, high), onOval(from, left, low))
}

// build adds such ground with walls down to the road.
func (s *site) build(from, to, right, left, low, high float64) {
	s.lay(from, to, right, left, low, high)
	corners := []sim.Vec3{onOval(from, right, low), onOval(to, right, high), onOval(to, left, high), onOval(from, left, low)}
	for i, a := range corners {
		b := corners[(i+1)%4]
		s.quad(a, b, sim.Vec3{X: b.X, Y: b.Y}, sim.Vec3{X: a.X, Y: a.Y})
	}
}

// each calls change with the triangles whose middles are on the first straight, between two distances and two offsets.
func (s *site) each(from, to, right, left float64, change func(*mesh.Triangle)) {
	for i := range s.triangles {
		c := s.triangles[i].Corners
		if middle := c[0].Add(c[1]).Add(c[2]).Scale(1.0 / 3); middle.X > from && middle.X < to && middle.Y > right && middle.Y < left {
			change(&s.triangles[i])
		}
	}
}

func (s *site) dig(from, to, right, left float64) {
	s.each(from, to, right, left, func(t *mesh.Triangle) { t.Corners[1] = t.Corners[0] })
}

func (s *site) track() *track.Track {
	ground, _, err := mesh.New(slices.Values(s.triangles))
	return must(track.NewOn(track.Layout{Route: &s.route, Open: s.open}, must(ground, err)))
}

// awkwardSites are the oval with one thing wrong, at which a driver who followed the line would come to grief.
var awkwardSites = map[string]func(*site){
	"a line that is too narrow, and beside the road": func(s *site) {
		for i := range s.route.Line[3:30] {
			s.route.Line[3+i] = track.RoutePoint{Pos: onOval(40+float64(3+i)/36*ovalLength, -8, -1), Width: 3}
		}
	},
	"a line that is far too wide": func(s *site) {
		for i := range s.route.Line {
			s.route.Line[i].Width = 40
		}
	},
	"posts and boxes": func(s *site) {
		s.build(100, 100.1, 0, 0.1, 2, 2)
		s.build(130, 134, -6, 1, 1, 1)
		s.build(160, 164, -1, 6, 0.4, 0.4)
		s.build(245, 247, 0, 5, 1, 1)
	},
	"holes": func(s *site) {
		s.dig(100, 110, -6, 2)
		s.dig(150, 160, -2, 6)
	},
	"reset surfaces": func(s *site) {
		s.each(100, 110, -6, 2, func(t *mesh.Triangle) { t.Material.Reset = true })
		s.each(150, 152, -2, 6, func(t *mesh.Triangle) { t.Material.Reset = true })
	},
	"snow into a bend": func(s *site) {
		s.each(150, 240, -10, 40, func(t *mesh.Triangle) { t.Material = track.Snow.Material() })
	},
	"a steep banking that the route does not mention": func(s *site) {
		for i := range s.triangles {
			for k := range 3 {
				c := &s.triangles[i].Corners[k]
				along := min(max(c.X, 0), ovalStraight)
				out := c.Plan().Sub(sim.Vec2{X: along, Y: ovalRadius}).Len() - ovalRadius
				c.Z = out * 1.3 * sim.Clamp((c.X-150)/50, 0, 1)
			}
		}
	},
	"planks": func(s *site) {
		s.dig(170, 196, -6, 6)
		for from := 170.0; from < 196; from += 0.7 {
			s.lay(from, from+0.6, -3, 3, 0, 0)
		}
	},
	"a jump that takes speed, before a bend": func(s *site) {
		s.build(120, 130, -6, 6, 0, 1.5)
		s.dig(130, 146, -6, 6)
	},
	"a ramp on one side of a gap": func(s *site) {
		s.build(120, 128, 0, 6, 0, 1.2)
		s.dig(128, 140, -6, 6)
	},
	"a kerb and a drop": func(s *site) {
		s.build(80, 90, -6, 6, 0.15, 0.15)
		s.build(110, 150, -6, 6, 0, 4)
	},
	"a roof, a cellar and a low beam": func(s *site) {
		s.lay(80, 180, -6, 6, 2.2, 2.2)
		s.lay(60, 200, -20, 20, -2, -2)
		s.lay(120, 130, -6, 1, 0.8, 0.8)
	},
	"narrow gates": func(s *site) {
		s.route.Gates = []track.RoutePoint{{Pos: onOval(120, 4, 1), Width: 3}, {Pos: onOval(247, -4, 1), Width: 3}}
	},
	"a closed road with a branch round it": func(s *site) {
		s.build(130, 131, -6, 6, 3, 3)
		s.lay(70, 190, -22, -6, 0, 0)
		s.route.Branches = [][]track.RoutePoint{{
			{Pos: onOval(70, 0, 1), Width: 8}, {Pos: onOval(110, -18, 1)}, {Pos: onOval(150, -18, 1)}, {Pos: onOval(190, 0, 1)},
		}}
	},
	"an open road whose ground ends at the finish": func(s *site) {
		s.open, s.route.Line = true, s.route.Line[:28]
	},
}
