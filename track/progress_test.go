package track_test

import (
	"math"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/racekit-go/racekit/internal/alloctest"
	"github.com/racekit-go/racekit/sim"
	"github.com/racekit-go/racekit/track"
)

// wayRound returns the spots of a lap and a little more. It takes a branch, if that runs from the line to the line.
func wayRound(road *track.Track, branch int) []track.Spot {
	end := road.Length() + 15
	if branch == 0 {
		return lineSpots(road, 0, end)
	}
	spots := road.Branches()[branch-1]
	first, last := spots[0], spots[len(spots)-1]
	onLine := func(s track.Spot) bool {
		return road.Pose(s).Pos.Sub(road.Pose(road.SpotAt(s.Distance, 0)).Pos).Len() < 4
	}
	if !onLine(first) || !onLine(last) || first.Distance > road.Length() {
		return lineSpots(road, 0, end)
	}
	return slices.Concat(lineSpots(road, 0, first.Distance), spots, lineSpots(road, last.Distance, end))
}

// wildly returns where an honest but wild car is, 5 times a second. It swerves up to 15 m wide, flies, and backs up. It ends on the line.
func wildly(road *track.Track, way []track.Spot, random sim.Rand) []sim.Vec3 {
	var path []sim.Vec3
	var wide, aim, height float64
	speed := random.Between(1, 12)
	for at := 0; at < len(way); {
		if random.Chance(0.1) {
			aim = sim.Clamp(random.Between(-25, 25), -15, 15)
		}
		spot := way[at]
		wide = sim.Approach(wide, aim, 3)
		spot.Offset = wide
		pose := road.Pose(spot)
		height = sim.Approach(height, 0, 4)
		if road.InGap(spot) {
			height = min(height+10, 30)
		}
		path = append(path, pose.Pos.Add(xyz(0, 0, height+0.5)))

		// A car slows for a bend, so that it turns by under a radian between two samples.
		facing, from := pose.Rot.Rotate(xyz(1, 0, 0)), at
		at++
		for at < len(way) {
			next := road.Pose(way[at])
			if next.Pos.Sub(road.Pose(way[from]).Pos).Len() >= speed || next.Rot.Rotate(xyz(1, 0, 0)).Dot(facing) < 0.55 {
				break
			}
			at++
		}
		if random.Chance(0.05) {
			at = max(from-2, 0)
		}
	}
	return append(path, road.Pose(way[len(way)-1]).Pos)
}

func requireHonestCarGetsRound(t *rapid.T, road *track.Track) {
	requireDriverGetsRound(t, road, rapid.IntRange(0, len(road.Branches())).Draw(t, "branch"), rapid.Uint64().Draw(t, "driver"))
}

func requireDriverGetsRound(t require.TestingT, road *track.Track, branch int, driver uint64) {
	way := wayRound(road, branch)
	path := wildly(road, way, sim.NewRand(driver, "driver", 0))
	p := road.ProgressAt(way[0])
	for i := 1; i < len(path); i++ {
		next := road.Advance(p, path[i-1], path[i])
		require.False(t, next.Missed, "step %d of %d, from %v to %v: %+v became %+v", i, len(path), path[i-1], path[i], p, next)
		p = next
	}
	require.Less(t, road.Pose(p.Spot).Pos.Sub(path[len(path)-1]).Len(), 20.0)
}

func TestAnHonestCarMissesNoGateOfARoute(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) { requireHonestCarGetsRound(t, anyRoute(t)) })
}

func TestAnHonestCarIsFollowedWhereStretchesOverlap(t *testing.T) {
	for name, c := range map[string]struct {
		seed             uint64
		pieces           int
		open             bool
		branches, branch int
		driver           uint64
	}{
		"the end of a wide lap lies over its start":   {2, 4, false, 1, 1, 5353112479352259},
		"every gate is within reach at once":          {95, 2, false, 1, 1, 10},
		"a stretch half a lap on is nearer":           {2254346, 2, false, 0, 0, 12923408509},
		"a jump passes by a later gate":               {2206507483712855, 5, true, 2, 2, 0},
		"the road climbs over itself near its finish": {22, 11, true, 1, 0, 5},
	} {
		t.Run(name, func(t *testing.T) {
			requireDriverGetsRound(t, seededRoute(t, c.seed, c.pieces, c.open, c.branches), c.branch, c.driver)
		})
	}
}

func TestPinnedFollowingAndGates(t *testing.T) {
	road := stuntTrack(t, 0)
	require.NotEmpty(t, road.Branches())
	var hash sim.Hash
	for _, g := range road.Gates() {
		hash = hash.Float(g.Spot.Distance).Float(g.Left).Float(g.Right)
	}
	// A car swerves up to 24 m wide, and so misses some gates and is put back.
	misses := 0
	for branch := range 2 {
		way := wayRound(road, branch)
		progress, followed, last := road.ProgressAt(way[0]), way[0], road.Pose(way[0]).Pos
		for i, spot := range way {
			spot.Offset = float64(max(i%96, 96-i%96) - 72)
			pos := road.Pose(spot).Pos
			progress, followed = road.Advance(progress, last, pos), road.Follow(pos, followed)
			last = pos
			respawn, _ := road.Respawn(progress.Spot)
			hash = hash.Float(progress.Spot.Distance).Float(progress.Spot.Offset).Uint(uint64(progress.Gate)).Uint(uint64(progress.Others[0][0]))
			hash = hash.Float(followed.Distance).Float(followed.Offset).Float(road.Nearest(pos).Distance).Float(respawn.Distance)
			if progress.Missed {
				misses++
				progress = road.ProgressAt(spot)
			}
		}
	}
	assert.Positive(t, misses)
	assert.Equal(t, "f909d084b8f3e7c5", hash.Uint(uint64(misses)).String())
}

func TestAnHonestCarMissesNoGateOfARoadWithWalls(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) { requireHonestCarGetsRound(t, anyDefaultTrack(t)) })
}

// A car may be 18 m inside each apex. So a chord that no gate stops must stay about that near to all of the road that it skips.
func TestACutFarFromTheRoadIsNeverCredited(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		layout := anyRoute(t).Layout()
		layout.Route.Branches = nil
		for i := range layout.Route.Line {
			layout.Route.Line[i].Width = 10
		}
		road := build(t, layout.Route, layout.Open)
		from := rapid.Float64Range(0, road.Length()/2).Draw(t, "from")
		skipped := lineSpots(road, from, from+rapid.Float64Range(0.05, 0.5).Draw(t, "share")*road.Length())
		a, b := road.Pose(skipped[0]).Pos, road.Pose(skipped[len(skipped)-1]).Pos
		chord := b.Sub(a).Plan()
		_, gained, _ := drive(road, road.ProgressAt(skipped[0]), a, b)
		for metres, s := range skipped {
			v := road.Pose(s).Pos.Sub(a).Plan()
			if v.AddScaled(chord, -sim.Clamp(v.Dot(chord)/chord.Dot(chord), 0, 1)).Len() > 60 {
				require.Less(t, gained, float64(metres)+60, "it passed the place %d m on", metres)
				return
			}
		}
	})
}

func TestACutIsKnownAtOnceAndHoldsTheCarUntilItComesBack(t *testing.T) {
	road := build(t, oblong(), false)
	p, _, told := driveFrom(road, xyz(100, 0, 0), xyz(200, 100, 0))
	require.True(t, told)
	require.True(t, p.Missed)
	assert.InDelta(t, 200, road.Gates()[p.Gate].Spot.Distance, 1e-6)
	assert.LessOrEqual(t, p.Spot.Distance, 200.0)

	onward, gained, _ := drive(road, p, xyz(200, 100, 0), xyz(200, 200, 0), xyz(-200, 200, 0), xyz(-200, 0, 0), xyz(20, 0, 0))
	assert.Negative(t, gained, "the lap does not count")
	assert.InDelta(t, 20, onward.Spot.Distance, 1)

	back, _, _ := drive(road, p, xyz(200, 100, 0), xyz(200, 10, 0), xyz(200, 150, 0))
	assert.False(t, back.Missed)
	assert.InDelta(t, 350, back.Spot.Distance, 1e-6)
}

func TestOnlyTheInsideOfABendIsNarrow(t *testing.T) {
	road := build(t, oblong(), false)
	for offset, missed := range map[float64]bool{-45: false, -15: false, 12: false, 20: true} {
		_, _, told := driveFrom(road, xyz(50, 0, 0), xyz(100, offset, 0), xyz(200-offset, offset, 0), xyz(200-offset, 100, 0), xyz(200, 150, 0))
		assert.Equal(t, missed, told, "%v m to the left", offset)
	}
}

func TestAHairpinCannotBeCutFurtherDownThanACarMayRunWide(t *testing.T) {
	for _, radius := range []float64{5, 10, 15, 30} {
		p := newPen(8, 3).straight(200).bend(radius, math.Pi).straight(100).bend(30, -math.Pi/2).straight(100)
		road := build(t, &track.Route{Line: p.points}, true)
		for short, missed := range map[float64]bool{min(14, radius): false, 25 + radius/2: true, 80: true} {
			x := 200 + radius - short
			end, _, _ := driveFrom(road, xyz(0, 0, 0), xyz(x, 0, 0), xyz(x, 2*radius, 0),
				xyz(100, 2*radius, 0), xyz(70, 2*radius+30, 0), xyz(70, 2*radius+60, 0))
			assert.Equal(t, missed, end.Missed, "radius %v, %v m short of the apex", radius, short)
		}
	}
}

func TestALoopMustBeDriven(t *testing.T) {
	for _, radius := range []float64{8, 12, 20} {
		road := build(t, &track.Route{Line: newPen(8, 2).straight(100).loop(radius, 10).straight(100).points}, true)
		p, _, _ := driveFrom(road, xyz(0, 0, 0), xyz(90, 0, 0), xyz(110, 10, 0), xyz(150, 10, 0))
		assert.True(t, p.Missed, "radius %v", radius)
	}
}

// spiral climbs or falls by one turn, and then runs on under or over its first straight.
func spiral(t *testing.T, rise float64) *track.Track {
	p := newPen(8, 4).straight(100)
	p.slope = rise / (2 * math.Pi * 40)
	p.bend(40, 2*math.Pi).slope = 0
	return build(t, &track.Route{Line: p.straight(100).points}, true)
}

func TestDroppingToALaterStretchIsACut(t *testing.T) {
	p, _, _ := driveFrom(spiral(t, -8), xyz(50, 0, 0), xyz(100, 0, 0), xyz(106, -1, -8))
	assert.True(t, p.Missed)
}

func TestFallingToAnEarlierStretchIsNot(t *testing.T) {
	p, gained, told := driveFrom(spiral(t, 8), xyz(110, 0, 8), xyz(100, 0, 8), xyz(95, 0, 0))
	assert.False(t, told)
	assert.InDelta(t, 95, p.Spot.Distance, 0.1)
	assert.Less(t, gained, -250.0)
}

func TestEitherRoadOfAForkCountsThoughTheyRunSideBySide(t *testing.T) {
	route := oblong()
	route.Branches = [][]track.RoutePoint{through(6, xyz(20, 0, 0), xyz(40, 12, 0), xyz(120, 12, 0), xyz(200, 150, 0))}
	road := build(t, route, false)
	for name, c := range map[string]struct {
		via    []sim.Vec3
		missed bool
	}{
		"the line, wide over the branch": {[]sim.Vec3{xyz(40, 14, 0), xyz(170, 14, 0), xyz(200, 10, 0)}, false},
		"the branch, wide over the line": {[]sim.Vec3{xyz(40, -2, 0), xyz(125, -2, 0)}, false},
		"neither":                        {[]sim.Vec3{xyz(30, 0, 0), xyz(100, 100, 0)}, true},
	} {
		p, gained, told := driveFrom(road, slices.Concat([]sim.Vec3{{}}, c.via, []sim.Vec3{xyz(200, 150, 0), xyz(200, 190, 0)})...)
		assert.Equal(t, c.missed, told, name)
		assert.Equal(t, c.missed, p.Missed, name)
		assert.Equal(t, c.missed, gained < 389, name)
	}
}

func TestARoutesOwnGatesAreTheOnlyRule(t *testing.T) {
	route := oblong()
	route.Gates = through(10, xyz(0, 200, 0), xyz(200, 100, 0), xyz(-200, 100, 0))
	road := build(t, route, false)
	require.Len(t, road.Gates(), 4)
	lap := func(second ...sim.Vec3) (float64, bool) {
		path := slices.Concat([]sim.Vec3{xyz(1, 0, 0), xyz(200, 95, 0), xyz(200, 105, 0)}, second,
			[]sim.Vec3{xyz(-200, 105, 0), xyz(-200, 95, 0), xyz(-5, 0, 0), xyz(1, 0, 0)})
		_, gained, told := driveFrom(road, path...)
		return gained, told
	}
	gained, told := lap(xyz(5, 204, 0), xyz(-5, 204, 0))
	assert.InDelta(t, 1200, gained, 1e-6)
	assert.False(t, told)
	for name, way := range map[string][]sim.Vec3{
		"beside it": {xyz(5, 208, 0), xyz(-5, 208, 0)},
		"under it":  {xyz(5, 200, -12), xyz(-5, 200, -12)},
		"backwards": {xyz(5, 190, 0), xyz(-5, 190, 0), xyz(-5, 200, 0), xyz(5, 200, 0), xyz(5, 190, 0)},
	} {
		gained, told := lap(way...)
		assert.Less(t, gained, 600.0, name)
		assert.True(t, told, name)
	}
}

func TestACarIsHeldShortOfAStartLineThatItMisses(t *testing.T) {
	p, _, _ := driveFrom(build(t, oblong(), false), xyz(-40, 0, 0), xyz(-20, -70, 0), xyz(20, -70, 0))
	assert.True(t, p.Missed)
	assert.InDelta(t, 1200, p.Spot.Distance, 0.01)
}

func TestOneLongStepIsTestedAlongItsWholePath(t *testing.T) {
	road := build(t, oblong(), false)
	p := road.Advance(road.ProgressAt(road.SpotAt(410, 0)), xyz(190, 200, 0), xyz(-190, 200, 0))
	assert.False(t, p.Missed)
	assert.InDelta(t, 790, p.Spot.Distance, 1e-6)
}

func TestWildArgumentsStayOnTheRoute(t *testing.T) {
	wild := rapid.OneOf(rapid.Float64(), rapid.Float64Range(-500, 500), rapid.SampledFrom([]float64{math.NaN(), math.Inf(1)}))
	rapid.Check(t, func(t *rapid.T) {
		road := anyRoute(t)
		point := func() sim.Vec3 { return xyz(wild.Draw(t, "x"), wild.Draw(t, "y"), wild.Draw(t, "z")) }
		spot := track.Spot{Distance: wild.Draw(t, "distance"), Segment: rapid.Int32().Draw(t, "segment")}
		respawn, _ := road.Respawn(spot)
		p := track.Progress{Spot: road.SpotAt(spot.Distance, 0), Gate: rapid.Int32().Draw(t, "gate")}
		p.Others[1] = [2]int32{spot.Segment, rapid.Int32().Draw(t, "other gate")}
		road.Advance(track.Progress{Spot: spot}, point(), point())
		from, to := road.Extent()
		for _, s := range []track.Spot{respawn, road.Nearest(point()), road.Follow(point(), p.Spot), road.Advance(p, point(), point()).Spot} {
			require.True(t, s.Distance >= from && s.Distance < to, "%+v", s)
		}
		road.GridPose(rapid.Int().Draw(t, "slot"))
	})
}

// lapOfPoints returns a route with a branch and a loop, and where a car is on each tick of a lap of it at 30 m/s.
func lapOfPoints(t require.TestingT) (*track.Track, []sim.Vec3) {
	p := newPen(10, 5).straight(150).bend(40, math.Pi).straight(100).loop(20, 12).straight(200).bend(34, math.Pi)
	road := build(t, &track.Route{Line: p.points, Branches: [][]track.RoutePoint{through(8, xyz(120, 0, 0), xyz(110, 80, 0))}}, false)
	var path []sim.Vec3
	for d := 0.0; d < road.Length(); d += 0.5 {
		path = append(path, road.Pose(road.SpotAt(d, 3*math.Sin(d/40))).Pos.Add(xyz(0, 0, 0.5)))
	}
	return road, path
}

func TestQueriesInSpaceAllocateNothing(t *testing.T) {
	road, path := lapOfPoints(t)
	assert.Zero(t, alloctest.Count(len(path)-1, func() func() {
		p, i := road.ProgressAt(track.Spot{}), 0
		return func() {
			p = road.Advance(p, path[i], path[i+1])
			i++
			road.Respawn(road.Follow(path[i], road.Nearest(path[i])))
			road.Axes().Out(road.GridPose(i % 8))
		}
	}))
}

func BenchmarkFollow(b *testing.B) {
	road, path := lapOfPoints(b)
	var spot track.Spot
	for i := 0; b.Loop(); i++ {
		spot = road.Follow(path[i%len(path)], spot)
	}
}

func BenchmarkAdvance(b *testing.B) {
	road, path := lapOfPoints(b)
	p, last := road.ProgressAt(track.Spot{}), path[0]
	for i := 0; b.Loop(); i++ {
		next := path[i%len(path)]
		p, last = road.Advance(p, last, next), next
	}
}
