package track

import (
	"math"

	"github.com/racekit-go/racekit/sim"
)

// none stands for no segment, and for no gate.
const none = -1

// space is a track in three dimensions: its line and branches as chains of straight segments, and what stands on them.
type space struct {
	segments []segment // one for each of the track's nodes, so each road ends with one of no length
	roads    []road    // the line, and then the branches
	clusters []cluster
	gates    []gate  // by road, and in order along each
	grid     []mark  // a route's
	respawns []mark  // those that the route gives, in the order of the segments
	stands   []*mark // on a mesh, where a car can be put at the start of each segment, or nil
	stride   float64 // m that one search may go along a road
}

type segment struct {
	start, along     sim.Vec3 // along is a unit vector
	length           float64  // m
	previous, next   int32
	halfWidth, reach float64  // m; see reachOf
	middle           float64  // m; see middleOf
	up               sim.Vec3 // at its start; a unit vector, but not square to along
	road             int32
	gate             int32   // the first on it, or after it
	beside           []int32 // the segments of other roads that run beside it, from a fork or to a join
	runUp            float64 // m from its start to the next jump, loop or wall
	gap              bool
}

// road is the line or a branch.
type road struct {
	first, last int32 // segments
	fork, join  foot  // where a branch leaves an earlier road, and rejoins one
}

// foot is the point of a road that is nearest to some point in space.
type foot struct {
	segment int32
	share   float64 // of the way along the segment
	away2   float64 // the square of the distance between the two points
}

func (f foot) before(g foot) bool {
	return f.segment < g.segment || f.segment == g.segment && f.share < g.share
}

// cluster is a sphere round a few segments in a row, by which a search of the whole track passes them over.
type cluster struct {
	centre      sim.Vec3
	radius      float64
	first, last int32
}

// reachOf returns how far from the line an honest car may be. That is 15 m and a margin, or on a wide road
// some way past the inside of a square corner. Lines are often narrower than their roads, and off centre.
func reachOf(halfWidth float64) float64 {
	const least, margin, corner = 18, 8, 1.4
	return max(least, margin+float64(corner*halfWidth))
}

func newSpace(t *Track) *space {
	const longestStride = 1000 // m
	if t.layout.Open {
		return &space{stride: longestStride}
	}
	return &space{stride: min(longestStride, float64(t.length/3))} // so that Gap can tell which way a car went
}

// inSpace returns the track's space. That of a track made of waypoints is built when it is first needed, as most races never need it.
func (t *Track) inSpace() *space {
	if t.layout.Route == nil {
		t.raised.Do(t.raise)
	}
	return t.space
}

// raise builds the space of a track made of waypoints.
func (t *Track) raise() {
	const pastWall = 3 // m
	stations := make([]station, len(t.nodes))
	for i := range t.nodes {
		n := &t.nodes[i]
		tilt := n.Direction.Left().Scale(-n.Bank)
		stations[i].RoutePoint = RoutePoint{
			Pos:   sim.Vec3{X: n.Pos.X, Y: n.Pos.Y, Z: n.Height},
			Width: float64(2 * max(n.Left, n.Right)),
			Up:    sim.Vec3{X: tilt.X, Y: tilt.Y, Z: 1}.Unit(),
		}
	}
	t.space = newSpace(t)
	t.space.add(stations, road{}, !t.layout.Open)
	for i := range t.nodes {
		n, s := &t.nodes[i], &t.space.segments[i]
		toWall := sim.Vec2{X: 1, Y: n.Bank}.Scale(max(n.LeftWall, n.RightWall))
		s.reach = max(s.reach, toWall.Len()+pastWall)
	}
	t.space.measureRunUps()
	t.makeGates()
}

// add makes a road of stations. On a ring the last repeats the first.
func (s *space) add(stations []station, r road, ring bool) {
	r.first = int32(len(s.segments))
	r.last = r.first + int32(len(stations)) - 2
	for i, from := range stations {
		step := stations[min(i+1, len(stations)-1)].Pos.Sub(from.Pos)
		index, half := r.first+int32(i), float64(from.Width/2)
		s.segments = append(s.segments, segment{
			start: from.Pos, along: step.Unit(), length: step.Len(), previous: index - 1, next: index + 1,
			halfWidth: half, reach: reachOf(half), up: from.Up, road: int32(len(s.roads)), gap: from.Gap,
		})
	}
	s.segments[r.first].previous, s.segments[r.last].next = none, none
	if ring {
		s.segments[r.first].previous, s.segments[r.last].next = r.last, r.first
	}
	s.roads = append(s.roads, r)
	for i := r.first; i <= r.last; i++ {
		s.segments[i].middle = s.middleOf(i)
	}

	const clusterSize = 24
	for first := r.first; first <= r.last; first += clusterSize {
		c := cluster{first: first, last: min(first+clusterSize-1, r.last)}
		c.centre = s.segments[(c.first+c.last+1)/2].start
		for i := c.first; i <= c.last+1; i++ {
			c.radius = max(c.radius, s.segments[i].start.Sub(c.centre).Len())
		}
		s.clusters = append(s.clusters, c)
	}
}

// valid makes any segment number that of a real segment.
func (s *space) valid(i int32) int32 {
	switch {
	case uint32(i) >= uint32(len(s.segments)):
		return 0
	case s.segments[i].length == 0:
		return i - 1
	}
	return i
}

// project returns the foot of p on one segment.
func (s *space) project(p sim.Vec3, i int32) foot {
	g := &s.segments[i]
	v := p.Sub(g.start)
	metres, share := v.Dot(g.along), 0.0
	switch {
	case metres >= g.length:
		metres, share = g.length, 1
	case metres > 0:
		share = metres / g.length
	default:
		metres = 0
	}
	v = v.AddScaled(g.along, -metres)
	return foot{i, share, v.Dot(v)}
}

// point returns where a foot is.
func (s *space) point(f foot) sim.Vec3 {
	g := &s.segments[f.segment]
	return g.start.AddScaled(g.along, float64(f.share*g.length))
}

// left returns the unit vector across the road at a foot.
func (s *space) left(f foot) sim.Vec3 {
	g := &s.segments[f.segment]
	return g.up.Lerp(s.segments[f.segment+1].up, f.share).Cross(g.along).Unit()
}

// normal returns the unit vector that is square to the road's surface at a foot.
func (s *space) normal(f foot) sim.Vec3 { return s.segments[f.segment].along.Cross(s.left(f)) }

// heading returns the way that a segment runs as seen from above, or would run if it were not sheer.
func (g *segment) heading() sim.Vec2 {
	const sheer = 1e-3
	if g.along.Plan().Len() < sheer {
		return g.up.Plan().Scale(-g.along.Z).Unit()
	}
	return g.along.Plan().Unit()
}

// nearest returns the foot of p on the whole track, if that is nearer than best. Of two that are as near, it takes the earlier road's.
func (s *space) nearest(p sim.Vec3, best foot) foot {
	const tie = 1e-4 // m²
	away := math.Sqrt(best.away2)
	for k := range s.clusters {
		c := &s.clusters[k]
		if v, within := p.Sub(c.centre), c.radius+away; v.Dot(v) > within*within {
			continue
		}
		for i := c.first; i <= c.last; i++ {
			if f := s.project(p, i); f.away2 < best.away2-tie {
				best, away = f, math.Sqrt(f.away2)
			}
		}
	}
	return best
}

// anywhere is the foot that every other is nearer than.
func anywhere() foot { return foot{away2: math.MaxFloat64} }

// footOf returns the point of the centre line at a spot.
func (t *Track) footOf(spot Spot) foot {
	i := t.space.valid(spot.Segment)
	n := &t.nodes[i]
	return foot{segment: i, share: sim.Clamp(float64((spot.Distance-n.Distance)*n.perMetre), 0, 1)}
}

// centre is the inverse of footOf.
func (t *Track) centre(f foot) Spot {
	const short = 1e-9 // keeps a spot off the end of its segment, which belongs to the next
	n := &t.nodes[f.segment]
	distance := n.Distance + float64(min(f.share, 1-short)*n.length)
	return Spot{Distance: sim.Clamp(distance, t.from, t.to-short), Segment: f.segment}
}

// spotOf returns the spot of p, given its foot.
func (t *Track) spotOf(p sim.Vec3, f foot) Spot {
	spot, v := t.centre(f), p.Sub(t.space.segments[f.segment].start)
	if t.layout.Route == nil {
		spot.Offset = t.nodes[f.segment].along.Cross(v.Plan())
	} else {
		spot.Offset = v.Dot(t.space.left(f))
	}
	return spot
}
