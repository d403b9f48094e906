package track

import (
	"cmp"
	"math"
	"slices"

	"github.com/racekit-go/racekit/sim"
)

// Gate is a place that a car must pass. A car passes a gate of the route's own by driving through it the right way. It passes one that
// was made by coming within reach of it, or flying over it at any height, so that no line through a tight bend can slip past.
type Gate struct {
	Spot        Spot    // its middle, of which [Track.Pose] gives the place and direction
	Left, Right float64 // m that it reaches to each side
}

type gate struct {
	Gate
	at                   foot
	pos, along, left, up sim.Vec3
	reach                float64 // m
	given                bool    // by the route, and not made
	inverted             bool    // it hangs from the top of a loop
	next                 int32
}

// How gates are made.
const (
	// apexDepth is how far the road may stray from the straight between two gates, in metres.
	apexDepth = 2
	// gateSpacing is the most that gates are apart on a straight, in metres.
	gateSpacing = 60
	// wideReach is how many times its reach a gate extends to a side on which a car gains nothing.
	wideReach = 3
	// loopReach is how far from the surface a car may pass a gate that is upside down, in metres.
	loopReach = 8
)

// Gates returns the line's gates in order, from the start line, and then each branch's, which stand in for those that the branch skips.
func (t *Track) Gates() []Gate {
	s := t.inSpace()
	gates := make([]Gate, len(s.gates))
	for i := range gates {
		gates[i] = s.gates[i].Gate
	}
	return gates
}

// passedBy reports whether a short step passes the gate.
func (g *gate) passedBy(from, to sim.Vec3) bool {
	v := to.Sub(g.pos)
	if g.given {
		before, after := from.Sub(g.pos).Dot(g.along), v.Dot(g.along)
		if before > 0 || after <= 0 {
			return false
		}
		const halfCar = 1 // m
		v = from.Lerp(to, before/(before-after)).Sub(g.pos)
		return math.Abs(v.Dot(g.left)) <= g.Left+halfCar && v.Dot(g.up) >= -max(g.Left, loopReach)
	}
	if g.inverted {
		side := v.Dot(g.left)
		return side <= g.Left && side >= -g.Right && v.Dot(v)-float64(side*side) <= loopReach*loopReach
	}
	v.Z = min(v.Z, 0)
	v = v.AddScaled(g.left, -sim.Clamp(v.Dot(g.left), g.reach-g.Right, g.Left-g.reach))
	return v.Dot(v) <= g.reach*g.reach
}

// behind reports whether a point has left the gate behind. One in the air must have done so as seen from above too.
func (g *gate) behind(p sim.Vec3) bool {
	v := p.Sub(g.pos)
	return v.Dot(g.along) > 0 && (v.Z <= 0 || v.Plan().Dot(g.along.Plan()) > 0)
}

// newGate returns a gate that is wide on both sides, unless it is upside down.
func (t *Track) newGate(at foot) gate {
	const overhead = -0.5 // the cosine of 120°
	s := t.space
	on := &s.segments[at.segment]
	g := gate{at: at, pos: s.point(at), along: on.along, left: s.left(at), up: s.normal(at), reach: on.reach}
	g.Gate = Gate{t.centre(at), float64(wideReach * g.reach), float64(wideReach * g.reach)}
	if g.up.Z < overhead && !on.gap {
		g.inverted = true
		g.Left, g.Right = g.reach, g.reach
	}
	return g
}

// timedEnds returns the nodes on the start and the finish line.
func (t *Track) timedEnds() (start, finish int32) {
	if t.layout.Open {
		return t.SpotAt(0, 0).Segment, t.SpotAt(t.length, 0).Segment
	}
	return 0, t.space.roads[0].last + 1
}

// layGates sets up the route's own gates, with one on the start line and on the finish, or makes them if it has none.
func (t *Track) layGates() error {
	route, s := t.layout.Route, t.space
	if len(route.Gates) == 0 {
		t.makeGates()
		return nil
	}
	start, finish := t.timedEnds()
	s.gates = append(s.gates, t.newGate(foot{segment: start}))
	if t.layout.Open {
		s.gates = append(s.gates, t.newGate(foot{segment: finish}))
	}
	for i, p := range route.Axes.convert(route.Gates) {
		at, err := s.attach(p.Pos)
		if err != nil {
			return pointError(gateName, i, err)
		}
		g := t.newGate(at)
		half := cmp.Or(float64(p.Width/2), g.reach)
		g.Gate, g.given = Gate{t.spotOf(p.Pos, at), half, half}, true
		g.pos = p.Pos
		if p.Up.Cross(g.along).Len() > 0 {
			g.left = p.Up.Cross(g.along).Unit()
			g.up = g.along.Cross(g.left)
		}
		s.gates = append(s.gates, g)
	}
	s.chainGates()
	return nil
}

// makeGates puts a gate at every apex, where it is narrow on the inside, and wide ones along the straights between them.
func (t *Track) makeGates() {
	const straight = 0.1 // m off the line between its neighbours, within which an apex is a crest or a dip
	s := t.space
	for number, r := range s.roads {
		first, last := r.first, r.last+1
		if number == 0 {
			first, last = t.timedEnds()
		}
		apexes := s.apexes(first, last)
		ring := number == 0 && !t.layout.Open
		for k, apex := range apexes[:len(apexes)-1] {
			g, next := t.newGate(foot{segment: apex}), apexes[k+1]
			previous := apexes[max(k-1, 0)]
			if k == 0 && ring {
				previous = apexes[len(apexes)-2]
			}
			inside := offChord(g.pos, s.segments[previous].start, s.segments[next].start).Scale(-1)
			if side := inside.Dot(g.left); side > straight {
				g.Left = g.reach
			} else if side < -straight {
				g.Right = g.reach
			}
			if k > 0 || number == 0 {
				s.gates = append(s.gates, g)
			}
			t.fillStraight(apex, next)
		}
		if number == 0 && !ring {
			s.gates = append(s.gates, t.newGate(foot{segment: last}))
		}
	}
	s.chainGates()
}

// apexes returns two nodes, and those between them that a string must be pulled through to stay within apexDepth of the road.
func (s *space) apexes(first, last int32) []int32 {
	const batch = 512 // nodes, which keeps the cost in proportion to the road's length
	apexes := []int32{first}
	for from := first; from < last; from += batch {
		apexes = s.appendApexes(apexes, from, min(from+batch, last))
	}
	return apexes
}

// appendApexes appends those after the first node, by the Douglas-Peucker method.
func (s *space) appendApexes(apexes []int32, first, last int32) []int32 {
	apex, deepest := int32(none), float64(apexDepth*apexDepth)
	for i := first + 1; i < last; i++ {
		v := offChord(s.segments[i].start, s.segments[first].start, s.segments[last].start)
		if depth := v.Dot(v); depth > deepest {
			apex, deepest = i, depth
		}
	}
	if apex == none {
		return append(apexes, last)
	}
	return s.appendApexes(s.appendApexes(apexes, first, apex), apex, last)
}

// offChord returns the way to p from the nearest point between a and b.
func offChord(p, a, b sim.Vec3) sim.Vec3 {
	chord := b.Sub(a)
	return p.Sub(a.Lerp(b, sim.Clamp(p.Sub(a).Dot(chord)/chord.Dot(chord), 0, 1)))
}

// fillStraight spaces gates evenly between two nodes.
func (t *Track) fillStraight(first, last int32) {
	s := t.space
	pieces := int32(math.Ceil(s.segments[last].start.Sub(s.segments[first].start).Len() / gateSpacing))
	for piece := int32(1); piece < pieces; piece++ {
		s.gates = append(s.gates, t.newGate(foot{segment: first + (last-first)*piece/pieces}))
	}
}

// chainGates sorts the gates, and notes which comes after each of them and after each segment.
func (s *space) chainGates() {
	slices.SortStableFunc(s.gates, func(a, b gate) int { return compareFeet(a.at, b.at) })
	end := 0
	for number, r := range s.roads {
		for end < len(s.gates) && s.gates[end].at.segment <= r.last {
			end++
		}
		next := int32(none)
		if number > 0 {
			next = s.gateAfter(r.join)
		} else if s.segments[r.last].next != none {
			next = 0
		}
		g := end - 1
		for i := r.last; i >= r.first; i-- {
			for g >= 0 && s.gates[g].at.segment == i {
				s.gates[g].next = next
				next = int32(g)
				g--
			}
			s.segments[i].gate = next
		}
	}
}

func compareFeet(a, b foot) int {
	return cmp.Or(cmp.Compare(a.segment, b.segment), cmp.Compare(a.share, b.share))
}

// gateAfter returns the first gate that is ahead of a foot.
func (s *space) gateAfter(f foot) int32 {
	g := s.segments[f.segment].gate
	for range s.gates {
		if g == none || s.gates[g].at.segment != f.segment || s.gates[g].at.share > f.share {
			break
		}
		g = s.gates[g].next
	}
	return g
}
