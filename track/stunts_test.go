package track_test

import (
	"flag"
	"math"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/racekit-go/racekit/sim"
	"github.com/racekit-go/racekit/track"
)

var stuntSeeds = flag.Uint64("stunts", 16, "how many stunt tracks to survey; an eighth of them are driven")

func stuntTrack(t require.TestingT, seed uint64) *track.Track {
	road, err := track.Stunts{}.Generate(seed)
	require.NoError(t, err)
	return road
}

func TestEveryStuntTrackIsSound(t *testing.T) {
	for seed := range *stuntSeeds {
		road := stuntTrack(t, seed)
		require.InDelta(t, 1600, road.Length(), 600, "seed %d", seed)
		require.Less(t, road.Mesh().Len(), 20_000, "seed %d", seed)
		for _, spot := range slices.Concat(append(road.Branches(), lineSpots(road, 0, road.Length()))...) {
			if fault := surveyAcross(road, spot); fault != "" {
				t.Fatalf("seed %d, %.0f m round on road %d: %s", seed, spot.Distance, road.Branch(spot), fault)
			}
		}
		pole := road.GridPose(0)
		for slot := range 24 {
			pose := road.GridPose(slot)
			place := pole.Rot.Unrotate(pose.Pos.Sub(pole.Pos))
			require.InDelta(t, 0, place.Sub(xyz(-8*float64(slot/2), -6*float64(slot%2), 0)).Len(), 0.01, "seed %d, slot %d", seed, slot)
		}
		gaps := 0
		for _, p := range road.Layout().Route.Line {
			if p.Gap {
				gaps++
			}
		}
		require.Equal(t, gaps, countStretches(road, road.InGap), "seed %d: the mesh has a gap that the route does not", seed)
	}
}

// surveyAcross checks by the mesh alone that a slice of road has ground, headroom and a barrier before any drop.
func surveyAcross(road *track.Track, spot track.Spot) (fault string) {
	const headroom, tolerance = 6, 0.06 // m
	pose, ground := road.Pose(spot), road.Mesh()
	at := func(left, up float64) sim.Vec3 { return pose.Pos.Add(pose.Rot.Rotate(xyz(0.02, left, up))) }
	half, _ := road.Edges(spot)
	if road.InGap(spot) || road.InGap(road.SpotAt(spot.Distance+0.1, 0)) {
		if hit, found := ground.Ray(pose.Pos, pose.Pos.Sub(xyz(0, 0, 100))); !found || !hit.Material.Reset && hit.Share > 0.001 {
			return "a car that falls short is not respawned"
		}
		return ""
	}
	for _, left := range []float64{1 - half, 0, half - 1} {
		if hit, found := ground.Ray(at(left, headroom), at(left, -tolerance)); !found || hit.Material.Reset {
			return "no ground"
		} else if (1-hit.Share)*(headroom+tolerance) > 2*tolerance {
			return "no headroom"
		}
	}
	for _, side := range []float64{-1, 1} {
		const farthest = 100 // m, down the other road of a junction
		hit, found := ground.Ray(at(0, 1), at(side*farthest, 1))
		if !found {
			hit.Share = 0.2
		}
		if hit.Share*farthest < half-0.5 {
			return "a barrier is on the road"
		}
		for left := half - 0.5; left < min(hit.Share*farthest-0.5, 20); left++ {
			if _, found := ground.Ray(at(side*left, 1), at(side*left, -2)); !found {
				return "no barrier"
			}
		}
	}
	return ""
}

func countStretches(road *track.Track, holds func(track.Spot) bool) (count int) {
	for _, spot := range lineSpots(road, 0, road.Length()) {
		if holds(spot) && !holds(road.SpotAt(spot.Distance-1, 0)) {
			count++
		}
	}
	return count
}

func TestStuntTracksDifferInTheirStuntsAndTheirShapes(t *testing.T) {
	const seeds = 16
	menus, windings := map[[4]int]bool{}, map[float64]bool{}
	var most [4]int
	for seed := range uint64(seeds) {
		road := stuntTrack(t, seed)
		up := func(s track.Spot) sim.Vec3 { return road.Pose(s).Rot.Unrotate(xyz(0, 0, 1)) }
		menu := [4]int{
			countStretches(road, road.InGap),
			countStretches(road, func(s track.Spot) bool { return up(s).Z < 0 }),
			countStretches(road, func(s track.Spot) bool { return math.Abs(up(s).Y) > 0.7 }),
			len(road.Branches()),
		}
		require.Positive(t, menu[0], "seed %d has no jump", seed)
		require.Positive(t, menu[1]+menu[2], "seed %d has no loop and no wall", seed)
		menus[menu] = true
		for i := range most {
			most[i] = max(most[i], menu[i])
		}
		turned, way := 0.0, sim.Vec2{X: 1}
		for _, spot := range lineSpots(road, 0, road.Length()) {
			next := road.Pose(spot).Rot.Rotate(xyz(0, -1, 0)).Plan().Left() // which a loop does not reverse
			turned, way = turned+next.Unrotate(way).Angle(), next
		}
		windings[math.Round(turned/(2*math.Pi))] = true
	}
	assert.GreaterOrEqual(t, len(menus), seeds/2)
	assert.NotContains(t, most, 0)
	assert.Subset(t, windings, map[float64]bool{-1: true, 0: true, 1: true}, "either way round, and figures of eight")
}

func TestPinnedStunts(t *testing.T) {
	roads, err := track.Daily(track.Stunts{}, newYear2026, 3)
	require.NoError(t, err)
	var hash sim.Hash
	for _, road := range roads {
		_, respawn := road.Respawn(road.SpotAt(road.Length()/2, 0))
		hash = hash.Uint(uint64(road.Hash())).Float(road.Length()).Vec(respawn.Pos.Plan()).Float(road.GridPose(7).Pos.Z)
	}
	assert.Equal(t, "f03389443e63b953", hash.String())
}

func BenchmarkGenerateStunts(b *testing.B) {
	b.ReportAllocs()
	for seed := uint64(0); b.Loop(); seed++ {
		stuntTrack(b, seed)
	}
}
