package scout

import (
	"math"
	"slices"

	"github.com/racekit-go/racekit/sim"
	"github.com/racekit-go/racekit/sim/mesh"
	"github.com/racekit-go/racekit/track"
)

// Step is about how far apart stations are, in metres.
const Step = 2.0

// leash is how far from the route's line a car may go, in metres. It is within the reach of any gate that a track makes.
const leash = 15

// Course is one way round a track, as points that are a few metres apart.
type Course struct {
	track *track.Track
	marks []mark
	rough bool // its marks are the route's own, and may be off the ground
}

type mark struct {
	pos, up sim.Vec3
	guide
}

// guide is what the route says of a place.
type guide struct {
	spot      track.Spot
	centre    sim.Vec3
	halfWidth float64  // m
	gate      sim.Vec3 // a car must stay within reach of this
	reach     float64  // m
}

// Line returns the course that takes no branch.
func Line(t *track.Track) Course {
	from, to := t.Extent()
	spots := make([]track.Spot, int(math.Ceil((to-from)/Step)))
	for i := range spots {
		spots[i] = t.SpotAt(sim.Lerp(from, to, float64(i)/float64(len(spots))), 0)
	}
	return Course{t, marksAt(t, spots), true}
}

// Via returns the course with one of its track's branches in place of the stretch
// that the branch skips. It returns false if the branch does not lead on from the course and back to it.
func (c Course) Via(branch []track.Spot) (Course, bool) {
	marks := marksAt(c.track, branch)
	fork, leaves := c.meets(&marks[0])
	join, rejoins := c.meets(&marks[len(marks)-1])
	gain := 0.0
	for i := range branch[1:] {
		gain += c.track.Gap(branch[i].Distance, branch[i+1].Distance)
	}
	switch {
	case !leaves || !rejoins || gain <= 0 || fork == join || fork > join && c.track.Open():
		return c, false
	case fork < join:
		c.marks = slices.Concat(c.marks[:fork], marks, c.marks[join+1:])
	default: // it spans the start line
		c.marks = slices.Concat(c.marks[join+1:fork], marks)
	}
	return c, true
}

// meets returns the mark that is nearest to the end of a branch, and whether the end is on the course.
func (c Course) meets(end *mark) (index int, found bool) {
	const sameStretch = 12 // m round the lap
	nearest := float64(leash)
	for i := range c.marks {
		m := &c.marks[i]
		if math.Abs(c.track.Gap(m.spot.Distance, end.spot.Distance)) > sameStretch {
			continue
		}
		if away := m.pos.Sub(end.pos).Len() - m.halfWidth; away < nearest {
			index, nearest = i, away
			found = true
		}
	}
	return index, found
}

// marksAt returns the marks at spots along one road.
func marksAt(t *track.Track, spots []track.Spot) []mark {
	marks := make([]mark, len(spots))
	for i, spot := range spots {
		pose := t.Pose(spot)
		half, _ := t.Edges(spot)
		marks[i] = mark{pose.Pos, pose.Rot.Rotate(sim.Vec3{Z: 1}), guide{spot, pose.Pos, half, pose.Pos, max(leash, half)}}
	}
	level(t, marks)
	bank(t.Mesh(), marks)
	for _, gate := range t.Gates() {
		if gate.Left < leash && t.Branch(gate.Spot) == t.Branch(spots[0]) {
			thread(t, marks, gate)
		}
	}
	return marks
}

// level takes the pitch out of the marks' ups, except near a loop. Elsewhere a steep line is more often a leap or a drop than a slope.
func level(t *track.Track, marks []mark) {
	const overhead, loopSpan = -0.2, 40 // the cosine of an up that only a loop has, and marks from it to the loop's foot
	inLoop := make([]bool, len(marks))
	for i := range marks {
		for k := -loopSpan; k <= loopSpan && marks[i].up.Z < overhead; k++ {
			inLoop[wrap(i+k, len(marks))] = true
		}
	}
	for i := range marks {
		if m := &marks[i]; !inLoop[i] {
			ahead := t.Direction(m.spot)
			left := t.Pose(m.spot).Rot.Rotate(sim.Vec3{Y: 1})
			m.up = sim.Vec3{X: ahead.X, Y: ahead.Y}.Cross(left).Unit()
		}
	}
}

// bank leans the marks' ups with the ground, where that is steeply banked for some way and the route does not say so.
func bank(ground *mesh.Mesh, marks []mark) {
	const (
		above, below = 1.5, 3 // m from a mark to its ground
		steep        = 0.45   // the sine of the banking
		reach        = 4      // marks to each side that must agree
	)
	lefts, leans := make([]sim.Vec3, len(marks)), make([]float64, len(marks))
	for i, m := range marks {
		lefts[i] = m.up.Cross(marks[min(i+1, len(marks)-1)].pos.Sub(marks[max(i-1, 0)].pos)).Unit()
		if hit, found := ground.Ray(m.pos.AddScaled(m.up, above), m.pos.AddScaled(m.up, -below)); found {
			leans[i] = hit.Normal.Dot(lefts[i])
		}
	}
	for i := range marks {
		near := leans[max(i-reach, 0):min(i+reach+1, len(leans))]
		if least := sim.Clamp(0, slices.Min(near), slices.Max(near)); math.Abs(least) > steep {
			marks[i].up = marks[i].up.Scale(math.Sqrt(max(1-float64(least*least), 0))).AddScaled(lefts[i], least)
		}
	}
}

// thread holds the marks near a narrow gate to it.
func thread(t *track.Track, marks []mark, gate track.Gate) {
	const near, overhang = 3 * Step, 0.5 // m along the road, and m by which a car may be outside the gate
	pos := t.Pose(gate.Spot).Pos
	for i := range marks {
		if m := &marks[i]; math.Abs(t.Gap(m.spot.Distance, gate.Spot.Distance)) < near {
			m.gate, m.reach = pos, gate.Left+overhang
		}
	}
}

func wrap(i, n int) int { return (i%n + n) % n }
