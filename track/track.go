package track

import (
	"math"
	"slices"

	"github.com/racekit-go/racekit/sim"
)

// Track is a closed road with a wall on each side. It never changes, and is
// safe for concurrent use.
type Track struct {
	layout Layout
	hash   sim.Hash
	length float64
	nodes  []node  // segment i runs from node i to node i+1
	index  []int32 // the segment at each multiple of indexStep
}

// indexStep is in metres.
const indexStep = 2

// Section is a slice across the track.
type Section struct {
	Waypoint
	Distance            float64  // m from the start line
	Direction           sim.Vec2 // of the race; a unit vector
	Curvature           float64  // 1/m, positive in a left-hand bend
	Kerb                float64  // m of kerb beyond each edge of the road
	LeftWall, RightWall float64  // m from the centre line
}

type node struct {
	Section
	along    sim.Vec2 // unit vector to the next node
	length   float64  // m to the next node
	perMetre float64  // 1 / length
}

// Length returns the length of the centre line, in metres.
func (t *Track) Length() float64 { return t.length }

// Hash identifies the layout. Tracks with equal hashes race alike.
func (t *Track) Hash() sim.Hash { return t.hash }

// Layout returns a copy of what the track was built from. [New] builds the same
// track from it on any machine.
func (t *Track) Layout() Layout {
	layout := t.layout
	layout.Waypoints = slices.Clone(layout.Waypoints)
	return layout
}

// Sections returns the slices that make up the track, a few metres apart and
// starting on the line, for a renderer to build its mesh from.
func (t *Track) Sections() []Section {
	sections := make([]Section, len(t.nodes)-1)
	for i := range sections {
		sections[i] = t.nodes[i].Section
	}
	return sections
}

// Section returns the slice at any distance from the start line.
func (t *Track) Section(distance float64) Section {
	spot := t.SpotAt(distance, 0)
	a, b, share := t.segment(spot)
	s := a.Section
	s.Pos, s.Distance = a.Pos.Lerp(b.Pos, share), spot.Distance
	s.Direction = a.Direction.Lerp(b.Direction, share).Unit()
	s.Left, s.Right = sim.Lerp(a.Left, b.Left, share), sim.Lerp(a.Right, b.Right, share)
	s.LeftWall, s.RightWall = sim.Lerp(a.LeftWall, b.LeftWall, share), sim.Lerp(a.RightWall, b.RightWall, share)
	s.Height, s.Bank = sim.Lerp(a.Height, b.Height, share), sim.Lerp(a.Bank, b.Bank, share)
	s.Curvature = sim.Lerp(a.Curvature, b.Curvature, share)
	return s
}

// Gap returns how far the second lap distance is ahead of the first by the
// shorter way round: negative when it is behind.
func (t *Track) Gap(from, to float64) float64 {
	gap := to - from
	switch {
	case gap > t.length/2:
		return gap - t.length
	case gap < -t.length/2:
		return gap + t.length
	}
	return gap
}

// wrap brings any distance into the lap.
func (t *Track) wrap(distance float64) float64 {
	if distance >= 0 && distance < t.length {
		return distance
	}
	distance -= float64(math.Floor(distance/t.length) * t.length)
	if distance >= 0 && distance < t.length {
		return distance
	}
	return 0 // rounded up to the line, or not a number
}
