package track

import (
	"cmp"
	"math"
	"slices"

	"github.com/racekit-go/racekit/internal/check"
	"github.com/racekit-go/racekit/sim"
)

// The shape of a pit lane, in metres.
const (
	// PitTaper is how far before its entry a pit lane leaves the road, and how far after its exit it rejoins.
	PitTaper = 60

	pitIsland = 2 // of verge between the road and the lane
	pitWidth  = 6
	pitMargin = 0.5 // from the lane to its wall

	shortestPit, longestPit = 50, 360
)

// Pit is where a lap's pit lane is. The lane runs beside the road, beyond a strip of verge. The zero Pit is none.
type Pit struct {
	// Entry and Exit are where the speed limit begins and ends, in metres round the lap. The start line may be between them.
	Entry, Exit float64
	Right       bool // it is on the right of the road
}

// Pit returns where the pit lane is and its length from entry to exit, which is zero if there is none.
func (t *Track) Pit() (pit Pit, length float64) {
	return t.layout.Pit, t.wrap(t.layout.Pit.Exit - t.layout.Pit.Entry)
}

// pitShare returns how far a distance is into the tapers of a pit lane: 0 outside them, and 1 from its entry to its exit.
func (t *Track) pitShare(pit Pit, distance float64) float64 {
	along := t.wrap(distance - pit.Entry + PitTaper)
	return sim.Clamp(float64(min(along, t.wrap(pit.Exit-pit.Entry)+2*PitTaper-along)/PitTaper), 0, 1)
}

// pitReach returns how far beyond the road's edge a pit lane's tarmac goes.
func pitReach(share float64) float64 {
	const opening = 1.7 // so that it is at its full width well before the entry
	return float64((pitIsland + pitWidth) * min(float64(share*opening), 1))
}

// PitSpot returns the middle of the pit lane at a distance. In a taper it is on
// the way to or from that, and elsewhere just inside the road's edge on the lane's side.
func (t *Track) PitSpot(distance float64) Spot {
	const inside, early = -1.5, 1.25 // m, and so that a car is straight before the entry
	spot, pit := t.SpotAt(distance, 0), t.layout.Pit
	beyond := sim.Lerp(inside, pitIsland+pitWidth/2, min(float64(t.pitShare(pit, distance)*early), 1))
	left, right := t.Edges(spot)
	spot.Offset = left + beyond
	if pit.Right {
		spot.Offset = -right - beyond
	}
	return spot
}

// InPit reports whether a spot is on the tarmac of the pit lane, or of its tapers.
func (t *Track) InPit(s Spot) bool {
	a, b, share := t.segment(s)
	if a.Pit == 0 && b.Pit == 0 {
		return false
	}
	reach, outside := sim.Lerp(a.Pit, b.Pit, share), s.Offset-sim.Lerp(a.Left, b.Left, share)
	if t.layout.Pit.Right {
		reach, outside = -reach, -s.Offset-sim.Lerp(a.Right, b.Right, share)
	}
	return outside > min(a.Island, b.Island) && outside <= reach+pitMargin
}

// layPit moves the wall out to make room for the lane.
func (t *Track) layPit() error {
	pit, length := t.Pit()
	if pit == (Pit{}) {
		return nil
	}
	if err := check.First("track: Pit",
		check.That(!t.layout.Open, "an open road has none"),
		check.Range("Entry", pit.Entry, 0, t.length),
		check.Range("Exit", pit.Exit, 0, t.length),
		check.Range("its length", length, shortestPit, float64(t.length/2)-PitTaper),
	); err != nil {
		return err
	}
	for i := range t.nodes {
		n := &t.nodes[i]
		share := t.pitShare(pit, n.Distance)
		if share == 0 {
			continue
		}
		n.Pit = pitReach(share)
		if share == 1 {
			n.Island = pitIsland
		}
		if pit.Right {
			n.RightWall, n.Pit = max(n.RightWall, n.Right+n.Pit+pitMargin), -n.Pit
		} else {
			n.LeftWall = max(n.LeftWall, n.Left+n.Pit+pitMargin)
		}
	}
	return nil
}

// checkPit refuses a lane whose wall has been pulled in by a tight bend.
func (t *Track) checkPit() error {
	for i := range t.nodes {
		if n := &t.nodes[i]; n.Pit > 0 && n.LeftWall < n.Left+n.Pit || n.Pit < 0 && n.RightWall < n.Right-n.Pit {
			return check.First("track", check.Invalid("the pit lane does not fit inside the bend near (%.1f, %.1f)", n.Pos.X, n.Pos.Y))
		}
	}
	return nil
}

// WithPit returns the track with a pit lane: itself if it has one, or else a copy with one that is placed for
// it. That is on a straight stretch near the start line, and on the side that is further from the rest of the road.
func (t *Track) WithPit() (*Track, error) {
	if t.layout.Pit != (Pit{}) {
		return t, nil
	}
	if t.layout.Route != nil {
		return nil, check.First("track", check.Invalid(noRoutePit))
	}
	type site struct {
		pit  Pit
		cost float64
	}
	const step, tried = 20, 24 // m between sites, and how many of the best are built
	var sites []site
	length := sim.Clamp(float64(t.length/12), shortestPit, longestPit)
	for entry := 0.0; entry < t.length && !t.layout.Open; entry += max(step, float64(t.length/250)) {
		for _, right := range [...]bool{true, false} {
			pit := Pit{entry, t.wrap(entry + length), right}
			sites = append(sites, site{pit, t.pitCost(pit, length)})
		}
	}
	slices.SortStableFunc(sites, func(a, b site) int { return cmp.Compare(a.cost, b.cost) })
	for i := range sites[:min(len(sites), tried)] {
		sites[i].cost += t.pitCrowding(sites[i].pit, length)
	}
	sites = sites[:min(len(sites), tried)]
	slices.SortStableFunc(sites, func(a, b site) int { return cmp.Compare(a.cost, b.cost) })
	layout, err := t.Layout(), check.First("track", check.Invalid("an open road has no pit lane"))
	for _, s := range sites {
		var built *Track
		layout.Pit = s.pit
		built, err = New(layout)
		if err == nil {
			return built, nil
		}
	}
	return nil, err
}

// pitCost is how poor a site is, in radians: for the bends beside it and on the way to it, and for its distance from the line.
func (t *Track) pitCost(pit Pit, length float64) (cost float64) {
	const step, approach, tight = 5, 60, 2.0 * (pitIsland + pitWidth) // m
	for along := float64(-PitTaper - approach); along < length+PitTaper; along += step {
		s := t.Section(pit.Entry + along)
		cost += float64(math.Abs(s.Curvature) * step)
		inside := s.Curvature < 0 == pit.Right
		if inside && along > -PitTaper && math.Abs(s.Curvature)*(max(s.Left, s.Right)+tight) > 1 {
			cost += 2
		}
	}
	return cost + 6*math.Abs(t.Gap(0, t.wrap(pit.Entry+float64(length/2))))/t.length
}

// pitCrowding adds to a site's cost for each place where its lane would lie on another stretch of road.
func (t *Track) pitCrowding(pit Pit, length float64) (cost float64) {
	const step, sameStretch = 15, 50 // m
	for along := -PitTaper / 2.0; along < length+PitTaper/2; along += step {
		s := t.Section(pit.Entry + along)
		offset := s.Left + pitIsland + pitWidth
		if pit.Right {
			offset = -s.Right - pitIsland - pitWidth
		}
		edge := s.Pos.AddScaled(s.Direction.Left(), offset)
		crowded := slices.ContainsFunc(t.nodes, func(n node) bool {
			gap, room := n.Pos.Sub(edge), max(n.LeftWall, n.RightWall)
			return gap.Dot(gap) < room*room && math.Abs(t.Gap(n.Distance, s.Distance)) > sameStretch
		})
		if crowded {
			cost++
		}
	}
	return cost
}
