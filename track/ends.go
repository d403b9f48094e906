package track

import (
	"math"
	"slices"

	"github.com/racekit-go/racekit/sim"
)

// levelling is how far, in metres, an open road's run-in and run-off take to become level.
const levelling = 40

// joinEnds makes a node of each point of an open road, and of a straight beyond each of its ends.
func (t *Track) joinEnds(road []Waypoint) {
	last := len(road) - 1
	runIn := apron(road[1], road[0], t.layout.runIn())
	slices.Reverse(runIn)
	points := slices.Concat(runIn, road, apron(road[last-1], road[last], t.layout.runOff()))

	t.nodes = make([]node, len(points))
	step := func(i int) sim.Vec2 {
		i = min(max(i, 0), len(points)-2)
		return points[i+1].Pos.Sub(points[i].Pos)
	}
	for i, p := range points {
		t.nodes[i] = t.newNode(p, step(i-1), step(i))
	}
	// Distances run both ways from the start line, so that it is at exactly 0.
	start := len(runIn)
	for i := start + 1; i < len(points); i++ {
		t.nodes[i].Distance = t.nodes[i-1].Distance + t.nodes[i-1].length
	}
	for i := start - 1; i >= 0; i-- {
		t.nodes[i].Distance = t.nodes[i+1].Distance - t.nodes[i].length
	}
	t.from = t.nodes[0].Distance
	t.length = t.nodes[start+last].Distance
	t.to = t.nodes[len(points)-1].Distance
}

// apron returns a straight that carries on from the end of a road, whose slope and banking fade away.
func apron(before, end Waypoint, length float64) []Waypoint {
	way := end.Pos.Sub(before.Pos)
	gradient := (end.Height - before.Height) / way.Len()
	points := make([]Waypoint, int(math.Ceil(length/maxSpacing)))
	for i := range points {
		along := length * float64(i+1) / float64(len(points))
		sloping := min(along, levelling)
		p := end
		p.Pos = end.Pos.AddScaled(way.Unit(), along)
		p.Height += float64(gradient * (sloping - float64(sloping*sloping/(2*levelling))))
		p.Bank = float64(end.Bank * (1 - float64(sloping/levelling)))
		points[i] = p
	}
	return points
}
