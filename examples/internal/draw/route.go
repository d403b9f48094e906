package draw

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/racekit-go/racekit/sim"
	"github.com/racekit-go/racekit/track"
)

const (
	branchColour  = "#4f8fd9"
	gapColour     = "#d8433b"
	gateColour    = splitColour
	respawnColour = "#ff8ad8"
	lineColour    = "#9aa3b0"
)

// Route draws a track in three dimensions, from above and from the side, with its branches, gaps, gates, grid and respawns.
func Route(title string, t *track.Track) []byte {
	const width, height, tilt = 760, 720, 0.5 // px, and the radians by which the second view looks down
	c, boxes := page(title, 2, 2, width, height)
	roads := append([][]track.Spot{lineOf(t)}, t.Branches()...)
	low, high := math.Inf(1), math.Inf(-1)
	for _, s := range slices.Concat(roads...) {
		low, high = min(low, t.Pose(s).Pos.Z), max(high, t.Pose(s).Pos.Z)
	}
	above := scene{Canvas: c, track: t, roads: roads, floor: low, up: sim.Vec3{Y: 1}}
	side := above
	side.up = sim.Vec3{Y: math.Sin(tilt), Z: math.Cos(tilt)}
	above.draw(c.Panel(boxes[0], "From above", lapLength(t)).Inset(0, 0, 20))
	side.draw(c.Panel(boxes[1], "From the side", fmt.Sprintf("%.0f m from lowest to highest", high-low)))

	at := sim.Vec2{X: boxes[0].X + 12, Y: boxes[0].Y + height - 12}
	for _, key := range [...][2]string{
		{"line", lineColour}, {"branch", branchColour}, {"gap", gapColour}, {"gate", gateColour}, {"grid", startColour}, {"respawn", respawnColour},
	} {
		c.Text(at, 12, "start", key[1], "■ "+key[0])
		at.X += 72
	}
	return c.Bytes()
}

func lineOf(t *track.Track) []track.Spot {
	var spots []track.Spot
	for _, s := range t.Sections() {
		spots = append(spots, t.SpotAt(s.Distance, 0))
	}
	if !t.Open() {
		spots = append(spots, spots[0])
	}
	return spots
}

// scene is one view of a route. The page's right is the world's X.
type scene struct {
	*Canvas
	track *track.Track
	roads [][]track.Spot // the line, and then the branches
	floor float64        // the lowest height
	up    sim.Vec3       // what points up the page
	view  Viewport
}

func (s *scene) flatten(p sim.Vec3) sim.Vec2 { return sim.Vec2{X: p.X, Y: p.Dot(s.up)} }

func (s *scene) path(points ...sim.Vec3) string {
	flat := make([]sim.Vec2, len(points))
	for i, p := range points {
		flat[i] = s.flatten(p)
	}
	return s.view.Path(flat...)
}

// beside returns the point some metres to the left of a spot.
func (s *scene) beside(spot track.Spot, metres float64) sim.Vec3 {
	spot.Offset += metres
	return s.track.Pose(spot).Pos
}

func (s *scene) ground(p sim.Vec3) sim.Vec3 { return sim.Vec3{X: p.X, Y: p.Y, Z: s.floor} }

func (s *scene) draw(box Box) {
	const border = 20 // m
	var corners []sim.Vec2
	for _, spot := range slices.Concat(s.roads...) {
		left, right := s.track.Edges(spot)
		corners = append(corners, s.flatten(s.beside(spot, left+border)), s.flatten(s.ground(s.beside(spot, -right-border))))
	}
	for _, g := range s.track.Gates() {
		corners = append(corners, s.flatten(s.beside(g.Spot, g.Left)), s.flatten(s.beside(g.Spot, -g.Right)))
	}
	s.view = fitPoints(corners, box)
	if s.up.Z > 0 {
		s.posts()
	}
	s.surface()
	s.gates()
	s.cars()
}

// posts stand the road on the floor, which shows its height.
func (s *scene) posts() {
	const most = 150
	spots := slices.Concat(s.roads...)
	for i := 0; i < len(spots); i += 1 + len(spots)/most {
		top := s.beside(spots[i], 0)
		s.Printf(`<path d="%s" stroke="%s" opacity="0.3"/>`, s.path(top, s.ground(top)), faintColour)
	}
}

// surface paints the roads from back to front, so that a bridge covers what is under it.
func (s *scene) surface() {
	type piece struct {
		corners [4]sim.Vec3
		colour  string
	}
	var pieces []piece
	for number, road := range s.roads {
		for i := 1; i < len(road); i++ {
			a, b := road[i-1], road[i]
			leftA, rightA := s.track.Edges(a)
			leftB, rightB := s.track.Edges(b)
			p := piece{[4]sim.Vec3{s.beside(a, leftA), s.beside(b, leftB), s.beside(b, -rightB), s.beside(a, -rightA)}, lineColour}
			if s.track.InGap(a) {
				p.colour = gapColour
			} else if number > 0 {
				p.colour = branchColour
			}
			pieces = append(pieces, p)
		}
	}
	towards := sim.Vec3{X: 1}.Cross(s.up)
	slices.SortStableFunc(pieces, func(a, b piece) int { return cmp.Compare(a.corners[0].Dot(towards), b.corners[0].Dot(towards)) })
	for _, p := range pieces {
		c := p.corners
		s.Printf(`<path d="%[1]sZ" fill="%[2]s" stroke="%[2]s" stroke-width="0.6"/>`, s.path(c[:]...), p.colour)
		s.Printf(`<path d="%s%s" stroke="%s" stroke-width="0.7"/>`, s.path(c[0], c[1]), s.path(c[2], c[3]), pageColour)
	}
}

// gates draws each gate at its full width from above, and only across the road from the side.
func (s *scene) gates() {
	for _, g := range s.track.Gates() {
		left, right := s.track.Edges(g.Spot)
		if s.up.Z == 0 {
			s.Printf(`<path d="%s" stroke="%s" opacity="0.35"/>`, s.path(s.beside(g.Spot, g.Left), s.beside(g.Spot, -g.Right)), gateColour)
		}
		s.Printf(`<path d="%s" stroke="%s" stroke-width="1.5"/>`,
			s.path(s.beside(g.Spot, min(left, g.Left)), s.beside(g.Spot, -min(right, g.Right))), gateColour)
	}
}

// cars draws the front of the grid, and where a car is put back from each gate and each gap.
func (s *scene) cars() {
	const shown = 8
	var from []track.Spot
	for _, g := range s.track.Gates() {
		from = append(from, g.Spot)
	}
	for _, spot := range append(from, slices.DeleteFunc(slices.Concat(s.roads...), func(spot track.Spot) bool { return !s.track.InGap(spot) })...) {
		_, pose := s.track.Respawn(spot)
		s.Printf(`<circle transform="translate(%s)" r="2.2" fill="%s"/>`, pair(s.view.At(s.flatten(pose.Pos))), respawnColour)
	}
	size := max(2.2, 3/s.view.Scale) // m
	for slot := range min(shown, s.track.GridSize()) {
		pose := s.track.GridPose(slot)
		corner := func(x, y float64) sim.Vec3 { return pose.Pos.AddScaled(pose.Rot.Rotate(sim.Vec3{X: x, Y: y}), size) }
		s.Printf(`<path d="%sZ" fill="%s"/>`, s.path(corner(1, 0), corner(-1, 0.7), corner(-1, -0.7)), startColour)
	}
}
