package track

import (
	"cmp"
	"math"
	"slices"

	"github.com/racekit-go/racekit/internal/check"
	"github.com/racekit-go/racekit/sim"
	"github.com/racekit-go/racekit/track/internal/survey"
)

// station is a point of a route's line or branch, and its distance from the start line.
type station struct {
	RoutePoint
	distance float64
}

// buildRoute lays the line, then the branches in order, and then all that stands on them.
func (t *Track) buildRoute() error {
	route := t.layout.Route
	if err := t.layLine(route.Axes.convert(route.Line)); err != nil {
		return err
	}
	if err := t.checkSplits(); err != nil {
		return err
	}
	if err := t.layBranches(); err != nil {
		return err
	}
	t.space.measureRunUps()
	if err := cmp.Or(t.layGates(), t.layGrid(), t.layRespawns()); err != nil || t.ground == nil {
		return err
	}
	return t.setOnGround()
}

func (t *Track) layLine(points []RoutePoint) error {
	open := t.layout.Open
	if !open {
		points = append(points, points[0])
	}
	points = tidy(points, survey.LapWidth)
	if err := check.First("track",
		check.Range("the line's length in metres", math.Round(lengthOf(points)), minRouteLength, MaxLength),
		check.That(open || len(points) > minWaypoints, "a lap needs 3 points that are a metre or more apart; is the road open?"),
		check.That(slices.ContainsFunc(points[:len(points)-1], func(p RoutePoint) bool { return !p.Gap }), "the whole line is a gap"),
	); err != nil {
		return err
	}
	fillUps(points, !open)
	stations := subdivide(points)
	t.length = stations[len(stations)-1].distance
	if open {
		last := len(stations) - 1
		stations[last].Gap = false
		runIn := extend(stations[1], stations[0], -t.layout.runIn())
		slices.Reverse(runIn)
		stations = slices.Concat(runIn, stations, extend(stations[last-1], stations[last], t.layout.runOff()))
	}
	t.from, t.to = stations[0].distance, stations[len(stations)-1].distance
	t.space = newSpace(t)
	t.addRoad(stations, road{}, !open)
	t.indexDistances()
	return nil
}

// tidy gives every point a width, and drops those that all but repeat the one before. It keeps both ends, unless they are all there is.
func tidy(points []RoutePoint, width float64) []RoutePoint {
	kept := make([]RoutePoint, 0, len(points))
	var end RoutePoint
	for _, p := range points {
		width = cmp.Or(p.Width, width)
		p.Width = width
		end = p
		if last := len(kept) - 1; last >= 0 && p.Pos.Sub(kept[last].Pos).Len() < minSpacing {
			kept[last].Gap = kept[last].Gap || p.Gap
			continue
		}
		kept = append(kept, p)
	}
	for len(kept) > 0 && end.Pos.Sub(kept[len(kept)-1].Pos).Len() < minSpacing {
		kept = kept[:len(kept)-1]
	}
	return append(kept, end)
}

func lengthOf(points []RoutePoint) (length float64) {
	for i := 1; i < len(points); i++ {
		length += points[i].Pos.Sub(points[i-1].Pos).Len()
	}
	return length
}

// subdivide returns stations at the points and between them, with distances from the first.
func subdivide(points []RoutePoint) []station {
	stations := []station{{RoutePoint: points[0]}}
	for _, p := range points[1:] {
		from := stations[len(stations)-1]
		length := p.Pos.Sub(from.Pos).Len()
		to := station{p, from.distance + length}
		pieces := math.Ceil(length / maxSpacing)
		for piece := 1.0; piece < pieces; piece++ {
			stations = append(stations, from.towards(to, piece/pieces))
		}
		stations = append(stations, to)
	}
	return stations
}

func (a station) towards(b station, share float64) station {
	return station{
		RoutePoint{a.Pos.Lerp(b.Pos, share), sim.Lerp(a.Width, b.Width, share), a.Up.Lerp(b.Up, share).Unit(), a.Gap},
		sim.Lerp(a.distance, b.distance, share),
	}
}

// extend returns a straight that carries on from an end of an open road. A run-in's length is negative.
func extend(before, end station, length float64) []station {
	end.Gap = false
	far := end
	far.Pos = end.Pos.AddScaled(end.Pos.Sub(before.Pos).Unit(), math.Abs(length))
	far.distance += length
	stations := make([]station, int(math.Ceil(math.Abs(length)/maxSpacing)))
	for i := range stations {
		stations[i] = end.towards(far, float64(i+1)/float64(len(stations)))
	}
	return stations
}

// addRoad adds the line or a branch to the track's space, and its view from above to the nodes.
func (t *Track) addRoad(stations []station, r road, ring bool) {
	first := len(t.nodes)
	t.space.add(stations, r, ring)
	segments, last := t.space.segments, len(stations)-1
	for i, s := range stations {
		step := min(i, last-1)
		out := &segments[first+step]
		in := out
		if i == last && ring {
			out = &segments[first]
		} else if i < last && out.previous != none {
			in = &segments[out.previous]
		}
		n := planNode(s, in, out)
		n.LeftWall, n.RightWall = n.Left+t.layout.Verge, n.Right+t.layout.Verge
		n.length = stations[step+1].distance - stations[step].distance
		n.perMetre = 1 / n.length
		if first > 0 && !t.layout.Open { // a branch may span the start line, and then has a station on it
			middle := s.distance + float64(n.length/2)
			n.Distance -= float64(math.Floor(middle/t.length) * t.length)
		}
		t.nodes = append(t.nodes, n)
	}
}

// planNode returns a station as it is seen from above, given the segments to it and from it.
func planNode(s station, in, out *segment) node {
	const steepestBank = 0.7
	left, half := s.Up.Cross(out.along).Unit(), float64(s.Width/2)
	arriving, leaving := in.heading(), out.heading()
	return node{
		Section: Section{
			Waypoint: Waypoint{
				Pos: s.Pos.Plan(), Left: half, Right: half, Height: s.Pos.Z,
				Bank: sim.Clamp(left.Z/left.Plan().Len(), -steepestBank, steepestBank),
			},
			Distance:  s.distance,
			Direction: arriving.Add(leaving).Unit(),
			Curvature: 2 * leaving.Unrotate(arriving).Angle() / (in.length + out.length),
		},
		along: leaving,
	}
}
