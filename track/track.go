package track

import (
	"math"
	"slices"
	"sync"

	"github.com/racekit-go/racekit/sim"
	"github.com/racekit-go/racekit/sim/mesh"
)

// Track is a lap, or an open road from a start to a finish. It is a road with a wall on each side, or a [Route]. It never changes, and is
// safe for concurrent use.
type Track struct {
	layout   Layout
	hash     sim.Hash
	length   float64
	from, to float64 // the distances at its ends
	nodes    []node  // segment i runs from node i to node i+1; those of a route's branches follow the line's
	index    []int32 // the segment at each multiple of indexStep past from
	space    *space  // see inSpace
	raised   sync.Once
	ground   *mesh.Mesh // see Mesh
	paved    sync.Once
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
	// Pit is how far beyond the road's edge the tarmac of a pit lane reaches: positive on the left, and negative on the
	// right. The first Island m of that are verge.
	Pit, Island float64
}

type node struct {
	Section
	along    sim.Vec2 // unit vector to the next node
	length   float64  // m to the next node
	perMetre float64  // 1 / length
}

// Length returns the length of the centre line, in metres: of a lap, or from the start line to the finish.
func (t *Track) Length() float64 { return t.length }

// Open reports whether the road has two ends.
func (t *Track) Open() bool { return t.layout.Open }

// Extent returns the least and the greatest distance on the track. An open road's
// begins before the start line, and ends past the finish. A lap's is from 0 to its length.
func (t *Track) Extent() (from, to float64) { return t.from, t.to }

// Splits returns the distances at which to take intermediate times: the layout's own
// or, if it has none, those that divide the road evenly into a number of sectors.
func (t *Track) Splits(sectors int) []float64 {
	splits := slices.Clone(t.layout.Splits)
	for i := 1; i < min(sectors, MaxSplits+1) && len(t.layout.Splits) == 0; i++ {
		splits = append(splits, t.length*float64(i)/float64(min(sectors, MaxSplits+1)))
	}
	return splits
}

// Hash identifies the layout. Tracks with equal hashes race alike.
func (t *Track) Hash() sim.Hash { return t.hash }

// Layout returns a copy of what the track was built from. [New] builds the same
// track from it on any machine, or [NewOn] if it names a mesh.
func (t *Track) Layout() Layout { return t.layout.clone() }

// Sections returns the slices that make up the track, a few metres apart and
// over all its extent, for a renderer to build its mesh from. On a lap the last joins the first.
// A route's are those of its line, as seen from above.
func (t *Track) Sections() []Section {
	count := len(t.nodes)
	if t.layout.Route != nil {
		count = int(t.space.roads[0].last) + 2
	}
	sections := make([]Section, count)
	if !t.layout.Open {
		sections = sections[:len(sections)-1]
	}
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
	case t.layout.Open:
	case gap > t.length/2:
		return gap - t.length
	case gap < -t.length/2:
		return gap + t.length
	}
	return gap
}

// wrap brings any distance into the lap, or onto an open road.
func (t *Track) wrap(distance float64) float64 {
	if distance >= t.from && distance < t.to {
		return distance
	}
	if t.layout.Open {
		if distance >= t.to {
			return t.to - 1e-6
		}
		return t.from
	}
	distance -= float64(math.Floor(distance/t.length) * t.length)
	if distance >= 0 && distance < t.length {
		return distance
	}
	return 0 // rounded up to the line, or not a number
}
