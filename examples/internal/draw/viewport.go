package draw

import (
	"math"
	"strings"

	"github.com/racekit-go/racekit/sim"
	"github.com/racekit-go/racekit/track"
)

// Viewport maps the world, where Y is north, to the page, where Y is down.
type Viewport struct {
	Scale       float64  // px a metre
	world, page sim.Vec2 // the middle of each
}

// Fit returns the viewport that centres a track in a box, as large as its walls allow.
func Fit(t *track.Track, box Box) Viewport {
	var walls []sim.Vec2
	for _, s := range t.Sections() {
		walls = append(walls, beside(s, s.LeftWall), beside(s, -s.RightWall))
	}
	return fitPoints(walls, box)
}

func fitPoints(points []sim.Vec2, box Box) Viewport {
	low, high := sim.Vec2{X: math.Inf(1), Y: math.Inf(1)}, sim.Vec2{X: math.Inf(-1), Y: math.Inf(-1)}
	for _, p := range points {
		low = sim.Vec2{X: min(low.X, p.X), Y: min(low.Y, p.Y)}
		high = sim.Vec2{X: max(high.X, p.X), Y: max(high.Y, p.Y)}
	}
	return Viewport{
		Scale: min(box.Width/(high.X-low.X), box.Height/(high.Y-low.Y)),
		world: low.Lerp(high, 0.5),
		page:  sim.Vec2{X: box.X + box.Width/2, Y: box.Y + box.Height/2},
	}
}

// At returns where a point of the world is on the page.
func (v Viewport) At(p sim.Vec2) sim.Vec2 {
	p = p.Sub(v.world).Scale(v.Scale)
	return sim.Vec2{X: v.page.X + p.X, Y: v.page.Y - p.Y}
}

// Path returns the path data for a line through points of the world.
func (v Viewport) Path(points ...sim.Vec2) string {
	pairs := make([]string, len(points))
	for i, p := range points {
		pairs[i] = pair(v.At(p))
	}
	return "M" + strings.Join(pairs, " ")
}

// beside returns the point an offset to the left of a section's centre.
func beside(s track.Section, offset float64) sim.Vec2 {
	return s.Pos.AddScaled(s.Direction.Left(), offset)
}
