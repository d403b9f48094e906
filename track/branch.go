package track

import (
	"fmt"
	"math"
	"slices"

	"github.com/racekit-go/racekit/internal/check"
	"github.com/racekit-go/racekit/sim"
)

// Branches returns spots along the middle of each of a route's branches, a few metres apart and from end to end.
// Their distances are those of the stretch that the branch replaces, so they are not metres along the branch.
// A branch whose points are all in one place is left out.
func (t *Track) Branches() [][]Spot {
	if t.layout.Route == nil {
		return nil
	}
	var branches [][]Spot
	for _, r := range t.space.roads[1:] {
		var spots []Spot
		for i := r.first; i <= r.last; i++ {
			spots = append(spots, t.centre(foot{segment: i}))
		}
		branches = append(branches, append(spots, t.centre(foot{segment: r.last, share: 1})))
	}
	return branches
}

// Branch returns which of [Track.Branches] a spot is on, counting from 1, or 0 for the line.
func (t *Track) Branch(s Spot) int {
	if t.layout.Route == nil {
		return 0
	}
	return int(t.space.segments[t.space.valid(s.Segment)].road)
}

func (t *Track) layBranches() error {
	route, total := t.layout.Route, 0.0
	for i, given := range route.Branches {
		points, name := route.Axes.convert(given), fmt.Sprintf("point %%d of branch %d", i+1)
		last := len(points) - 1
		fork, err := t.space.attach(points[0].Pos)
		if err != nil {
			return pointError(name, 0, err)
		}
		join, err := t.space.attach(points[last].Pos)
		if err != nil {
			return pointError(name, last, err)
		}
		points = slices.Concat(t.space.bridge(fork), points, t.space.bridge(join))
		points = tidy(points, float64(2*t.space.segments[fork.segment].halfWidth))
		total += lengthOf(points)
		if err := check.First("track", check.Range("the length of all the branches in metres", math.Round(total), 0, MaxLength)); err != nil {
			return err
		}
		if len(points) > 1 {
			fillUps(points, false)
			r := road{fork: fork, join: join}
			t.addRoad(t.mapOnto(subdivide(points), r), r, false)
		}
	}
	t.space.linkRoads()
	return nil
}

// attach returns the foot of a point that must be near a road.
func (s *space) attach(p sim.Vec3) (foot, error) {
	const farthest = 100 // m past the road's edge
	f := s.nearest(p, anywhere())
	if away := math.Sqrt(f.away2); away > s.segments[f.segment].halfWidth+farthest {
		return f, check.Invalid("it is %.0f m from the nearest road, and must be within %d m of one", away, farthest)
	}
	return f, nil
}

// bridge returns the point that joins the end of a branch to its road, if the end is out of reach of that road.
func (s *space) bridge(end foot) []RoutePoint {
	if reach := s.segments[end.segment].reach; end.away2 <= reach*reach {
		return nil
	}
	return []RoutePoint{{Pos: s.point(end)}}
}

// span returns how far a branch of some length takes a car along the line, which is negative if it rejoins behind. On a lap
// that could also be read as skipping most of the lap. It is, but only if the branch is at least half as long as what it skips.
func (t *Track) span(r road, length float64) float64 {
	const least = 1 // m, so that each place on the branch has its own distance
	span := t.centre(r.join).Distance - t.centre(r.fork).Distance
	if !t.layout.Open {
		if span < least {
			span += t.length
		}
		if span > t.length/2 && length < span/2 {
			span -= t.length
		}
	}
	if math.Abs(span) < least {
		return least
	}
	return span
}

// mapOnto changes the distances of a branch's stations to those of the stretch that it replaces. Where the branch
// runs beside the road that it leaves or joins, they are that road's, so that two cars abreast are level in the race.
func (t *Track) mapOnto(stations []station, r road) []station {
	const evenShare = 0.001 // of an even spread is mixed in, so that the distance never stands still
	last := len(stations) - 1
	length := stations[last].distance
	span := t.span(r, length)
	backwards := slices.Clone(stations[last/2+1:])
	slices.Reverse(backwards)
	leaving, joining := t.abreast(stations[:last/2+1], r.fork, 1), t.abreast(backwards, r.join, -1)
	if leaving[len(leaving)-1]+joining[len(joining)-1] > span {
		leaving, joining = leaving[:1], joining[:1]
	}
	parted, met := stations[len(leaving)-1].distance, stations[last+1-len(joining)].distance
	origin := t.centre(r.fork).Distance
	for i := range stations {
		var gained float64
		switch along := stations[i].distance; {
		case i < len(leaving):
			gained = leaving[i]
		case last-i < len(joining):
			gained = span - joining[last-i]
		default:
			gained = sim.Lerp(leaving[len(leaving)-1], span-joining[len(joining)-1], (along-parted)/(met-parted))
		}
		stations[i].distance = origin + sim.Lerp(gained, span*stations[i].distance/length, evenShare)
	}
	return t.splitAtStart(stations)
}

// abreast returns how far along another road each station is from the first, for as long as they stay within reach of that road.
// The way is 1 for stations in the direction of the race, and -1 for those in reverse. The result never falls.
func (t *Track) abreast(stations []station, at foot, way float64) []float64 {
	gains, gained := []float64{0}, 0.0
	for _, s := range stations[1:] {
		f := t.space.walk(s.Pos, at.segment, t.space.stride, noStop())
		if reach := t.space.segments[f.segment].reach; f.away2 > reach*reach {
			break
		}
		gained += float64(way * t.Gap(t.centre(at).Distance, t.centre(f).Distance))
		gains, at = append(gains, max(gained, gains[len(gains)-1])), f
	}
	return gains
}

// splitAtStart adds a station where a branch crosses a lap's start line, so that no segment has distances of two laps.
func (t *Track) splitAtStart(stations []station) []station {
	const hair = 1e-6 // of a segment
	for i := 1; i < len(stations) && !t.layout.Open; i++ {
		a, b := stations[i-1], stations[i]
		line := float64(math.Floor(max(a.distance, b.distance)/t.length) * t.length)
		if share := (line - a.distance) / (b.distance - a.distance); share > hair && share < 1-hair {
			on := a.towards(b, share)
			on.distance = line
			if on.Pos != a.Pos && on.Pos != b.Pos {
				stations = slices.Insert(stations, i, on)
			}
		}
	}
	return stations
}

// linkRoads notes which roads run beside each other from each fork and join. A car there may be nearer to the
// road that it is not taking, so it can change between them. It cannot where two roads merely pass close.
func (s *space) linkRoads() {
	type junction struct{ branch, road int32 } // segments
	var junctions []junction
	for _, r := range s.roads[1:] {
		junctions = append(junctions, junction{r.first, r.fork.segment}, junction{r.last, r.join.segment})
	}
	for _, j := range junctions {
		s.link(j.branch, j.road)
		s.link(j.road, j.branch)
	}
	for _, j := range junctions {
		for _, third := range s.segments[j.road].beside {
			if s.segments[third].road != s.segments[j.branch].road && !s.linked(j.branch, third) {
				s.link(j.branch, third)
				s.link(third, j.branch)
			}
		}
	}
}

// link goes both ways along a road from a segment, noting the other road for as long as a car could be within reach of both.
func (s *space) link(from, other int32) {
	for _, forward := range [...]bool{true, false} {
		at := other
		for i := from; i != none; {
			g := &s.segments[i]
			f := s.walk(s.point(foot{segment: i, share: 0.5}), at, s.stride, noStop())
			if both := g.reach + s.segments[f.segment].reach; f.away2 > both*both {
				break
			}
			at = f.segment
			if !s.linked(i, at) {
				g.beside = append(g.beside, at)
			}
			i = g.previous
			if forward {
				i = g.next
			}
			if i == from {
				break
			}
		}
	}
}

// linked reports whether a segment already leads to another, or to one next to that.
func (s *space) linked(from, to int32) bool {
	return slices.ContainsFunc(s.segments[from].beside, func(i int32) bool {
		return i == to || i == s.segments[to].next || i == s.segments[to].previous
	})
}
