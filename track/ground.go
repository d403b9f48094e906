package track

import (
	"iter"
	"math"
	"slices"

	"github.com/racekit-go/racekit/internal/check"
	"github.com/racekit-go/racekit/sim"
	"github.com/racekit-go/racekit/sim/mesh"
)

// The room that a car needs, and how far to look for it, in metres.
const (
	halfCarLength, halfCarWidth = 2.3, 1.0
	carHeight, carClearance     = 1.6, 0.3
	// groundAbove and groundBelow are how far from a route's point its ground may be.
	groundAbove, groundBelow = 3, 5
	sideStep                 = 1.5
	sideSteps                = 8 // each way
)

// Mesh returns the track's ground and walls, in racekit's axes. That of a track made of waypoints
// is built at the first call. A route has the mesh that [NewOn] was given, or else nil.
func (t *Track) Mesh() *mesh.Mesh {
	if t.layout.Route == nil {
		t.paved.Do(t.pave)
	}
	return t.ground
}

// setOnGround fits a finished route to its mesh.
func (t *Track) setOnGround() error {
	route, s, ground := t.layout.Route, t.space, surveyor{t.ground.Probe()}
	if err := t.findGaps(ground); err != nil {
		return err
	}
	s.measureRunUps()
	s.stands = make([]*mark, len(s.segments))
	for _, r := range s.roads {
		for i := r.first; i <= r.last; i++ {
			if s.level(i) {
				s.stands[i] = t.findRoom(ground, t.centre(foot{segment: i}), nil)
			}
		}
	}
	if len(route.Grid) == 0 {
		t.fitGrid(ground)
	} else if err := t.setDown(ground, s.grid, route.Grid, slotName); err != nil {
		return err
	}
	if len(s.grid) == 0 || !slices.ContainsFunc(s.stands[:s.roads[0].last+1], func(m *mark) bool { return m != nil }) {
		return check.First("track", check.Invalid("the mesh has no level place near the line with room for a car of %g by %g m; is its scale right?",
			2*halfCarLength, 2*halfCarWidth))
	}
	return t.setDown(ground, s.respawns, route.Respawns, respawnName)
}

// findGaps marks the segments that cross a place where the road has nothing solid from edge to edge.
func (t *Track) findGaps(ground surveyor) error {
	s := t.space
	start, finish := t.timedEnds()
	var expected, found float64 // m of the line
	for _, r := range s.roads {
		for i := r.first; i <= r.last; i++ {
			g := &s.segments[i]
			if g.gap {
				continue
			}
			g.gap = !t.solid(ground, foot{segment: i}) || !t.solid(ground, foot{segment: i, share: 0.5})
			if i >= start && i < finish {
				expected += g.length
				if !g.gap {
					found += g.length
				}
			}
		}
	}
	if found*4 < expected {
		return check.First("track", check.Invalid("only %.0f m of the line's %.0f m have solid ground under them; "+
			"is the mesh in the same axes and units as the line?", found, expected))
	}
	return nil
}

func (t *Track) solid(ground surveyor, at foot) bool {
	s := t.space
	middle, left, up := s.point(at), s.left(at), s.normal(at)
	for offset := range sideways(s.segments[at.segment].halfWidth) {
		if _, _, found := ground.under(middle.AddScaled(left, offset), up); found {
			return true
		}
	}
	return false
}

// sideways returns offsets to try across a road, the smallest first.
func sideways(halfWidth float64) iter.Seq[float64] {
	return func(yield func(float64) bool) {
		if !yield(0) {
			return
		}
		step := max(sideStep, float64(halfWidth/sideSteps))
		for offset := step; offset <= halfWidth; offset += step {
			if !yield(offset) || !yield(-offset) {
				return
			}
		}
	}
}

// findRoom returns the place for a car that is nearest to a spot across the road and clear of a neighbour, or nil.
func (t *Track) findRoom(ground surveyor, spot Spot, neighbour *mark) *mark {
	const elbowRoom = 2*halfCarWidth + 0.5 // m between the middles of two cars
	at, wanted := t.footOf(spot), spot.Offset
	g := &t.space.segments[at.segment]
	for offset := range sideways(g.halfWidth + math.Abs(wanted)) {
		spot.Offset = wanted + offset
		if math.Abs(spot.Offset) > g.halfWidth {
			continue
		}
		pose, fits := ground.park(t.Pose(spot))
		if fits && (neighbour == nil || neighbour.pose.Pos.Sub(pose.Pos).Len() >= elbowRoom) {
			return &mark{at, spot, pose}
		}
	}
	return nil
}

// fitGrid moves each place of a grid that was made to where there is room, and leaves out those that have none.
func (t *Track) fitGrid(ground surveyor) {
	var grid []mark
	var last *mark
	for _, slot := range t.space.grid {
		if m := t.findRoom(ground, slot.spot, last); m != nil {
			grid, last = append(grid, *m), m
		}
	}
	t.space.grid = grid
}

// setDown puts the marks that a route gives on the ground. Whether there is room there is the studio's to judge.
func (t *Track) setDown(ground surveyor, marks []mark, given []RoutePoint, name string) error {
	for i := range marks {
		m := &marks[i]
		pos, normal, found := ground.under(m.pose.Pos, m.pose.Rot.Rotate(sim.Vec3{Z: 1}))
		if !found {
			number := slices.IndexFunc(t.Axes().convert(given), func(p RoutePoint) bool { return p.Pos == m.pose.Pos })
			return pointError(name, number, check.Invalid("there is no solid ground within %d m above it or %d m below", groundAbove, groundBelow))
		}
		m.pose = lay(m.pose, pos, normal)
	}
	return nil
}

// lay returns a pose that is moved to a point of the ground, and lies on it.
func lay(pose sim.Pose, pos, normal sim.Vec3) sim.Pose {
	return sim.Pose{Pos: pos, Rot: sim.Facing(pose.Rot.Rotate(sim.Vec3{Y: 1}).Cross(normal), normal)}
}

// surveyor looks for ground to stand on.
type surveyor struct{ *mesh.Probe }

// under returns the ground that a point near the road means, and whether that is solid. Of the surfaces
// with headroom it is the nearest, where one above the point counts as twice as far, since it may be a roof.
func (s surveyor) under(p, up sim.Vec3) (pos, normal sim.Vec3, solid bool) {
	const (
		mostLayers = 16
		past       = 0.01 // m, from one surface to where the search for the next begins
		facing     = 0.5  // the cosine of the most that ground may lean from the road
	)
	top, roof := float64(groundAbove+carHeight), math.MaxFloat64
	nearest := math.MaxFloat64
	for layer := 0; layer < mostLayers && top > -groundBelow; layer++ {
		hit, found := s.Ray(p.AddScaled(up, top), p.AddScaled(up, -groundBelow))
		if !found {
			break
		}
		height := sim.Lerp(top, -groundBelow, hit.Share)
		if away := max(height+height, -height); away < nearest && height <= groundAbove && roof-height >= carHeight {
			nearest, solid = away, !hit.Material.Reset && hit.Normal.Dot(up) >= facing
			pos, normal = p.AddScaled(up, height), hit.Normal
		}
		top, roof = height-past, height
	}
	return pos, normal, solid
}

// park sets a pose down, and reports whether a car there is level, has solid ground under each corner and touches nothing.
func (s surveyor) park(pose sim.Pose) (sim.Pose, bool) {
	pos, normal, solid := s.under(pose.Pos, pose.Rot.Rotate(sim.Vec3{Z: 1}))
	if !solid || normal.Z < levelEnough {
		return pose, false
	}
	pose = lay(pose, pos, normal)
	nose, left := pose.Rot.Rotate(sim.Vec3{X: 1}), pose.Rot.Rotate(sim.Vec3{Y: 1})
	for _, corner := range [...]sim.Vec2{{X: 1, Y: 1}, {X: 1, Y: -1}, {X: -1, Y: 1}, {X: -1, Y: -1}} {
		p := pos.Add(nose.Scale(corner.X).Scale(halfCarLength)).Add(left.Scale(corner.Y).Scale(halfCarWidth))
		if hit, found := s.Ray(p.AddScaled(normal, carClearance), p.AddScaled(normal, -carClearance)); !found || hit.Material.Reset {
			return pose, false
		}
	}
	for range s.Near(&mesh.Box{
		Centre: pos.AddScaled(normal, (carHeight+carClearance)/2),
		Axes:   [3]sim.Vec3{nose, left, normal},
		Half:   sim.Vec3{X: halfCarLength, Y: halfCarWidth, Z: (carHeight - carClearance) / 2},
	}) {
		return pose, false
	}
	return pose, true
}
