package track

import (
	"cmp"
	"fmt"
	"math"

	"github.com/racekit-go/racekit/internal/check"
	"github.com/racekit-go/racekit/internal/codec"
	"github.com/racekit-go/racekit/sim"
	"github.com/racekit-go/racekit/sim/mesh"
)

const (
	// insideLimit keeps a bend's inner wall short of the centre of the bend,
	// beyond which a point would belong to two parts of the road at once.
	insideLimit = 0.95
	// wallTaper is how fast a wall may close in on the road, in metres per metre.
	wallTaper = 0.5
	// kerbRadius is the widest bend that has kerbs, in metres.
	kerbRadius  = 150
	maxGradient = 1.0
)

// New builds a track. Waypoints less than a metre from the one before are
// skipped, and gaps of over 5.5 m are filled with a smooth curve. Where a bend is
// tighter than the road is wide, the inside is narrowed to fit. A [Route] is taken as it is.
// A layout that names a mesh needs [NewOn].
func New(layout Layout) (*Track, error) { return NewOn(layout, nil) }

// NewOn builds a route on its ground, which is in racekit's axes whatever the route's are. The grid and the respawns are set down on
// the ground, and the line has a gap wherever nothing solid is under it. A layout that names another mesh is [sim.ErrMismatch].
// With no ground, NewOn is [New].
func NewOn(layout Layout, ground *mesh.Mesh) (*Track, error) {
	switch {
	case ground == nil && layout.Mesh != "":
		return nil, check.First("track", check.Invalid("the layout needs its mesh, whose hash is %.64q: build it with NewOn", layout.Mesh))
	case ground == nil:
	case layout.Mesh != "" && layout.Mesh != ground.Hash():
		return nil, fmt.Errorf("track: %w: the layout's mesh is %.64q, and not %q", sim.ErrMismatch, layout.Mesh, ground.Hash())
	default:
		layout.Mesh = ground.Hash()
	}
	if err := layout.Validate(); err != nil {
		return nil, err
	}
	layout = layout.clone()
	t := &Track{layout: layout, hash: sim.Hash(codec.Fingerprint(&layout)), ground: ground}
	build := t.buildRibbon
	if layout.Route != nil {
		build = t.buildRoute
	}
	if err := build(); err != nil {
		return nil, err
	}
	return t, nil
}

// buildRibbon lays a road between two walls along the waypoints.
func (t *Track) buildRibbon() error {
	layout := &t.layout
	points := thin(layout.Waypoints, layout.Open)
	length, what := perimeter(points), "the lap's length in metres"
	if layout.Open {
		length, what = length-points[0].Pos.Sub(points[len(points)-1].Pos).Len(), "the road's length in metres"
	}
	if err := check.First("track",
		check.Range("the number of distinct Waypoints", len(points), layout.fewestWaypoints(), maxWaypoints),
		check.Range(what, math.Round(length), MinLength, MaxLength),
	); err != nil {
		return err
	}
	if layout.Open {
		t.joinEnds(smooth(points, true))
	} else {
		t.join(smooth(points, false))
	}
	if err := t.layPit(); err != nil {
		return err
	}
	t.fitWalls()
	if err := cmp.Or(t.checkDrivable(), t.checkSplits(), t.checkPit()); err != nil {
		return err
	}
	t.indexDistances()
	return nil
}

// join makes a node of each point, and one more that repeats the first at the
// end of the lap, so that node i+1 always exists.
func (t *Track) join(points []Waypoint) {
	n := len(points)
	t.nodes = make([]node, n+1)
	for i, p := range points {
		t.nodes[i] = t.newNode(p, p.Pos.Sub(points[(i+n-1)%n].Pos), points[(i+1)%n].Pos.Sub(p.Pos))
		t.nodes[i].Distance = t.length
		t.length += t.nodes[i].length
	}
	t.nodes[n], t.to = t.nodes[0], t.length
}

// newNode returns that of a point, given the steps to it and from it.
func (t *Track) newNode(p Waypoint, in, out sim.Vec2) node {
	length := out.Len()
	n := node{
		Section: Section{
			Waypoint:  p,
			Direction: in.Unit().Add(out.Unit()).Unit(),
			Curvature: 2 * out.Unrotate(in).Angle() / (in.Len() + length),
			LeftWall:  p.Left + t.layout.Verge,
			RightWall: p.Right + t.layout.Verge,
		},
		along:    out.Unit(),
		length:   length,
		perMetre: 1 / length,
	}
	if math.Abs(n.Curvature) > 1.0/kerbRadius {
		n.Kerb = t.layout.Kerb
	}
	return n
}

// fitWalls pulls in the walls of tight bends, and tapers the approaches to them.
func (t *Track) fitWalls() {
	ring := t.nodes[:len(t.nodes)-1]
	if t.layout.Open {
		ring = t.nodes
	}
	n := len(ring)
	for i := range len(t.nodes) - 1 {
		a, b := &ring[i], &ring[(i+1)%n]
		turn := a.Direction.Cross(b.Direction)
		// The gates at the segment's two ends meet this far from it, by the sine rule.
		meet := a.length * a.Direction.Dot(a.along) * b.Direction.Dot(a.along) / max(math.Abs(turn), 1e-9)
		room := float64(insideLimit * meet)
		if turn > 0 {
			a.LeftWall, b.LeftWall = min(a.LeftWall, room), min(b.LeftWall, room)
		} else {
			a.RightWall, b.RightWall = min(a.RightWall, room), min(b.RightWall, room)
		}
	}
	taper := func(from, to *node, distance float64) {
		to.LeftWall = min(to.LeftWall, from.LeftWall+float64(wallTaper*distance))
		to.RightWall = min(to.RightWall, from.RightWall+float64(wallTaper*distance))
	}
	segments, rounds := len(t.nodes)-1, 2 // twice round, to carry a taper across the start line
	if t.layout.Open {
		rounds = 1
	}
	for i := range rounds * segments {
		ahead, behind := i%segments, segments-1-i%segments
		taper(&ring[ahead], &ring[(ahead+1)%n], ring[ahead].length)
		taper(&ring[(behind+1)%n], &ring[behind], ring[behind].length)
	}
	for i := range ring {
		ring[i].Left, ring[i].Right = min(ring[i].Left, ring[i].LeftWall), min(ring[i].Right, ring[i].RightWall)
	}
	if !t.layout.Open {
		t.nodes[n] = ring[0]
		t.nodes[n].Distance = t.length
	}
}

func (t *Track) checkDrivable() error {
	for i := range len(t.nodes) - 1 {
		a, b := &t.nodes[i], &t.nodes[i+1]
		var problem string
		switch {
		case a.Direction.Dot(a.along) < 0.5 || min(a.LeftWall, a.RightWall) < minSide:
			problem = "turns too sharply to drive"
		case math.Abs(b.Height-a.Height) > maxGradient*a.length:
			problem = "is steeper than 45°"
		default:
			continue
		}
		return check.First("track", check.Invalid("the road %s near (%.1f, %.1f)", problem, a.Pos.X, a.Pos.Y))
	}
	return nil
}

func (t *Track) checkSplits() error {
	from := 0.0
	for _, split := range t.layout.Splits {
		if err := check.First("track", check.Range("a split", split, from+1, t.length-1)); err != nil {
			return err
		}
		from = split
	}
	return nil
}

func (t *Track) indexDistances() {
	t.index = make([]int32, int((t.to-t.from)/indexStep)+1)
	segment := int32(0)
	for i := range t.index {
		for int(segment) < len(t.nodes)-2 && t.nodes[segment+1].Distance-t.from <= float64(i)*indexStep {
			segment++
		}
		t.index[i] = segment
	}
}
