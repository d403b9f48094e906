package track_test

import (
	"math"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/racekit-go/racekit/internal/codec"
	"github.com/racekit-go/racekit/sim"
	"github.com/racekit-go/racekit/track"
)

func assertNear(t assert.TestingT, want, got sim.Vec3, within float64) {
	assert.LessOrEqual(t, got.Sub(want).Len(), within, "want %v, got %v", want, got)
}

func roof(p sim.Pose) sim.Vec3 { return p.Rot.Rotate(xyz(0, 0, 1)) }

func TestEachEnginesAxesGiveTheSameRoad(t *testing.T) {
	for name, c := range map[string]struct {
		axes           track.Axes
		nose, left, up sim.Vec3
	}{
		"Blender": {track.Axes{}, xyz(1, 0, 0), xyz(0, 1, 0), xyz(0, 0, 1)},
		"glTF":    {track.Axes{YUp: true}, xyz(0, 0, 1), xyz(1, 0, 0), xyz(0, 1, 0)},
		"Unity":   {track.Axes{YUp: true, LeftHanded: true}, xyz(0, 0, 1), xyz(-1, 0, 0), xyz(0, 1, 0)},
		"Unreal":  {track.Axes{LeftHanded: true, Scale: 0.01}, xyz(100, 0, 0), xyz(0, -100, 0), xyz(0, 0, 100)},
	} {
		t.Run(name, func(t *testing.T) {
			own := func(v sim.Vec3) sim.Vec3 { return c.nose.Scale(v.X).AddScaled(c.left, v.Y).AddScaled(c.up, v.Z) }
			route := &track.Route{Axes: c.axes, Line: through(10*c.up.Len(), own(xyz(0, 0, 0)), own(xyz(100, 0, 0)), own(xyz(100, 80, 60)))}
			road := build(t, route, true)
			assert.InDelta(t, 200, road.Length(), 1e-9)
			assert.InDelta(t, 5, road.Section(50).Left, 1e-9)

			pose := road.Pose(road.SpotAt(150, 2))
			pose.Vel = xyz(1, 2, 3)
			out := road.Axes().Out(pose)
			assertNear(t, own(xyz(98, 40, 30)), out.Pos, 1e-6)
			assertNear(t, own(pose.Vel), out.Vel, 1e-6)
			assertNear(t, own(xyz(0, 0.8, 0.6)), out.Rot.Rotate(c.nose), 1e-6)
			assertNear(t, own(xyz(0, -0.6, 0.8)), out.Rot.Rotate(c.up), 1e-6)
			back := road.Axes().In(out)
			assertNear(t, pose.Pos, back.Pos, 1e-9)
			assert.Equal(t, pose.Rot, back.Rot)
		})
	}
}

func TestUpPointsToTheMiddleOfALoop(t *testing.T) {
	for _, spacing := range []float64{1.5, 5, 20} {
		road := build(t, &track.Route{Line: newPen(8, spacing).straight(100).loop(20, 12).straight(30).bend(30, 2).points}, true)
		for _, s := range lineSpots(road, 0, road.Length()) {
			pose, want := road.Pose(s), xyz(0, 0, 1)
			if pose.Pos.Z > 0.01 {
				want = xyz(100-pose.Pos.X, 0, 20-pose.Pos.Z).Unit()
			}
			require.Greater(t, roof(pose).Dot(want), 0.85, "spacing %v, at %v", spacing, pose.Pos)
		}
	}
}

func TestUpIsTheWorldsAfterWhatIsNoLoop(t *testing.T) {
	for name, places := range map[string][]sim.Vec3{
		"a drop to a road that runs back": {xyz(100, 0, -40), xyz(0, 0, -40)},
		"a lift to a road that runs back": {xyz(100, 0, 20), xyz(-200, 0, 20), xyz(-200, 0, 0), xyz(-100, 0, 0)},
		"a sharp kink on a hill":          {xyz(200, 0, 20), xyz(100, 5, 40), xyz(0, 5, 40)},
	} {
		road := build(t, &track.Route{Line: through(8, slices.Concat([]sim.Vec3{{}, xyz(100, 0, 0)}, places)...)}, true)
		for _, s := range lineSpots(road, 0, road.Length()) {
			if pose := road.Pose(s); math.Abs(pose.Rot.Rotate(xyz(1, 0, 0)).Z) < 0.5 {
				require.Greater(t, roof(pose).Z, 0.95, "%s, at %v", name, pose.Pos)
			}
		}
	}
}

func TestAPointsOwnUpBanksTheRoad(t *testing.T) {
	line := through(8, xyz(0, 0, 0), xyz(100, 0, 0), xyz(200, 0, 0))
	line[1].Up = xyz(0, -3, 0)
	road := build(t, &track.Route{Line: line}, true)
	assertNear(t, xyz(100, 0, 4), road.Pose(road.SpotAt(100, 4)).Pos, 1e-9)
	assertNear(t, xyz(0, -1, 1).Unit(), roof(road.Pose(road.SpotAt(50, 0))), 1e-3)
}

func TestFollowStaysWithACarOnTheLine(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		layout := anyRoute(t).Layout()
		layout.Route.Branches = nil
		road := build(t, layout.Route, layout.Open)
		step := rapid.Float64Range(0.5, 8).Draw(t, "step")
		spot := road.SpotAt(0, 0)
		for d := step; d < road.Length(); d += step {
			pos := road.Pose(road.SpotAt(d, 0)).Pos
			spot = road.Follow(pos, spot)
			centre := spot
			centre.Offset = 0
			require.Less(t, road.Pose(centre).Pos.Sub(pos).Len(), 20.0, "at %v", d)
		}
	})
}

func TestFollowKeepsToItsOwnLevelUntilTheCarFalls(t *testing.T) {
	road := spiral(t, 8)
	under := road.Follow(xyz(101, 0, 8), road.SpotAt(99, 0))
	assert.InDelta(t, 101, under.Distance, 2, "a car in the air, as high as the bridge")
	fallen := road.Follow(xyz(95, 0, 0), road.SpotAt(road.Length()-99, 0))
	assert.InDelta(t, 95, fallen.Distance, 1e-6)

	road = build(t, &track.Route{Line: newPen(8, 2).straight(100).loop(8, 10).straight(100).points}, true)
	wide := road.Follow(xyz(100, 12, 0), road.SpotAt(99, 0))
	assert.InDelta(t, 100, wide.Distance, 6, "a car that runs wide, over the loop's exit")
}

func TestABranchMapsOntoTheStretchThatItReplaces(t *testing.T) {
	for name, c := range map[string]struct {
		places []sim.Vec3
		gain   float64
	}{
		"two points":          {[]sim.Vec3{xyz(100, 0, 0), xyz(100, 200, 0)}, 400},
		"longer":              {[]sim.Vec3{xyz(50, 0, 0), xyz(50, -300, 0), xyz(150, -300, 0), xyz(150, 0, 0)}, 100},
		"over the start line": {[]sim.Vec3{xyz(-100, 0, 0), xyz(-60, -50, 0), xyz(70, -50, 0), xyz(100, 0, 0)}, 200},
		"near the line":       {[]sim.Vec3{xyz(100, 6, 2), xyz(170, 100, 0)}, 200},
		"rejoins behind":      {[]sim.Vec3{xyz(50, 0, 0), xyz(50, -80, 0), xyz(-50, -80, 0), xyz(-50, 0, 0)}, -100},
		"most of the lap":     {[]sim.Vec3{xyz(100, 0, 0), xyz(100, 150, 0), xyz(-100, 150, 0), xyz(-100, 0, 0)}, 1000},
	} {
		t.Run(name, func(t *testing.T) {
			route := oblong()
			route.Branches = [][]track.RoutePoint{through(8, c.places...)}
			road := build(t, route, false)
			spots := road.Branches()[0]
			var path []sim.Vec3
			followed := road.SpotAt(spots[0].Distance, 0)
			for i, s := range spots {
				require.Equal(t, 1, road.Branch(s))
				require.True(t, i == 0 || road.Gap(spots[i-1].Distance, s.Distance)*c.gain > 0)
				path = append(path, road.Pose(s).Pos)
				followed = road.Follow(path[i], followed)
				assertNear(t, path[i], road.Pose(followed).Pos, 0.01)
			}
			_, gained, told := drive(road, road.ProgressAt(road.SpotAt(spots[0].Distance, 0)), path...)
			assert.InDelta(t, c.gain, gained, 0.01)
			assert.False(t, told)
		})
	}
}

func TestCarsAbreastOnTwoRoadsAreLevel(t *testing.T) {
	route := oblong()
	route.Branches = [][]track.RoutePoint{through(6, xyz(-80, 0, 0), xyz(-60, 12, 0), xyz(60, 12, 0), xyz(60, 100, 0), xyz(200, 150, 0))}
	road := build(t, route, false)
	spot := road.Nearest(xyz(1, 12, 0))
	assert.Equal(t, 1, road.Branch(spot))
	assert.InDelta(t, 1, spot.Distance, 0.1)
}

func TestABranchMayLeaveAnEarlierOne(t *testing.T) {
	route := oblong()
	route.Branches = [][]track.RoutePoint{through(8, xyz(100, 0, 0), xyz(100, 200, 0)), through(8, xyz(100, 100, 0), xyz(-50, 200, 0))}
	_, gained, told := driveFrom(build(t, route, false), xyz(10, 0, 0), xyz(100, 0, 0), xyz(100, 100, 0), xyz(-50, 200, 0), xyz(-100, 200, 0))
	assert.InDelta(t, 690, gained, 1e-6)
	assert.False(t, told)
}

func TestARespawnHasARunUpToTheNextJumpOrLoop(t *testing.T) {
	p := newPen(8, 3).straight(300).jump(30).straight(70).jump(30).straight(20).jump(30).straight(300).loop(20, 10).straight(50)
	road := build(t, &track.Route{Line: p.points}, true)
	for reached, want := range map[float64]float64{150: 150, 250: 200, 315: 200, 415: 335, 460: 335, 600: 600, 840: 690} {
		spot, pose := road.Respawn(road.SpotAt(reached, 3))
		assert.InDelta(t, want, spot.Distance, 6, "from %v", reached)
		assertNear(t, xyz(spot.Distance, 0, 0), pose.Pos, 1e-6)
	}
}

func TestARespawnIsNeverInAGapOrAhead(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		road := anyRoute(t)
		for _, reached := range slices.Concat(append(road.Branches(), lineSpots(road, 0, road.Length()))...) {
			spot, _ := road.Respawn(reached)
			require.False(t, road.InGap(spot))
			if road.Branch(reached) == 0 {
				require.LessOrEqual(t, road.Gap(reached.Distance, spot.Distance), 1e-6)
			}
		}
	})
}

func TestARoutesOwnRespawnsAndGridAreUsed(t *testing.T) {
	route := oblong()
	route.Branches = [][]track.RoutePoint{through(8, xyz(100, 0, 0), xyz(100, 200, 0))}
	route.Respawns = through(0, xyz(150, 1, 0), xyz(-30, 2, 1), xyz(100, 120, 0))
	route.Grid = through(0, xyz(-10, 2, 0.5), xyz(-18, -2, 0.5))
	road := build(t, route, false)
	for reached, want := range map[sim.Vec3]sim.Vec3{
		xyz(200, 50, 0): xyz(150, 1, 0), xyz(150, 0, 0): xyz(150, 1, 0), xyz(149, 0, 0): xyz(-30, 2, 1),
		xyz(100, 60, 0): xyz(-30, 2, 1), xyz(100, 150, 0): xyz(100, 120, 0),
		xyz(-200, 199, 0): xyz(-200, 200, 0), // which is too far from any
	} {
		_, pose := road.Respawn(road.Nearest(reached))
		assertNear(t, want, pose.Pos, 1e-6)
	}
	require.Equal(t, 2, road.GridSize())
	assert.Equal(t, sim.Pose{Pos: xyz(-18, -2, 0.5), Rot: sim.Quat{W: 1}}, road.GridPose(1))
	assert.InDelta(t, 1182, road.GridSlot(1).Distance, 1e-9)
}

func TestAMadeGridKeepsOutOfGapsAndIsSingleFileOnANarrowRoad(t *testing.T) {
	route := &track.Route{Line: through(3, xyz(0, 0, 0), xyz(100, 0, 0), xyz(100, 50, 0), xyz(-100, 50, 0), xyz(-100, 0, 0), xyz(-40, 0, 0), xyz(-20, 0, 0))}
	route.Line[5].Gap = true
	road := build(t, route, false)
	for slot, x := range []float64{0, -8, -48, -56} {
		assertNear(t, xyz(x, 0, 0), road.GridPose(slot).Pos, 1e-6)
	}
}

func TestThePlanOfARouteIsFinite(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		road := anyRoute(t)
		sections := road.Sections()
		_, err := codec.Append(nil, &sections) // which refuses NaN and infinity
		require.NoError(t, err)
		for _, s := range slices.Concat(append(road.Branches(), []track.Spot{road.GridSlot(3)})...) {
			height, slope, _ := road.Terrain(s)
			require.InDelta(t, road.Pose(s).Pos.Z, height, 1e-9)
			require.LessOrEqual(t, slope.Len(), 1.001)
			require.Equal(t, road.Pose(s).Pos.Plan(), road.Point(s))
		}
	})
}

func TestARouteIsStoredAsAnyLayoutIs(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		road := anyRoute(t)
		layout := road.Layout()
		data, err := codec.Append(nil, &layout)
		require.NoError(t, err)
		layout.Route.Line[0].Width++
		var read track.Layout
		require.NoError(t, codec.Decode(data, &read))
		again := build(t, read.Route, read.Open)
		require.Equal(t, road.Hash(), again.Hash())
		require.Equal(t, road.Gates(), again.Gates())
		require.Equal(t, read.Route.Line, road.Layout().Route.Line, "the track has its own copy")
		require.NotEqual(t, road.Hash(), build(t, layout.Route, layout.Open).Hash())
	})
}

func TestARoadWithWallsHasPosesToo(t *testing.T) {
	road := hills(t)
	for _, s := range lineSpots(road, 0, road.Length()) {
		s.Offset = 2
		pose := road.Pose(s)
		height, slope, _ := road.Terrain(s)
		require.Equal(t, height, pose.Pos.Z)
		assertNear(t, xyz(-slope.X, -slope.Y, 1).Unit(), roof(pose), 1e-9)
		require.InDelta(t, 0, road.Gap(s.Distance, road.Nearest(pose.Pos).Distance), 0.5)
	}
}

func TestABadRouteIsRefusedByPointAndCause(t *testing.T) {
	far := through(0, xyz(0, -500, 0))
	for want, spoil := range map[string]func(*track.Layout){
		"point 3 of the line: ":                  func(l *track.Layout) { l.Route.Line[2].Pos.Y = math.NaN() },
		"the width is -1":                        func(l *track.Layout) { l.Route.Line[0].Width = -1 },
		"the up vector is not finite":            func(l *track.Layout) { l.Route.Line[0].Up.X = math.Inf(1) },
		"the scale is -1":                        func(l *track.Layout) { l.Route.Axes.Scale = -1 },
		"the line's length in metres is 1":       func(l *track.Layout) { l.Route.Axes.Scale = 0.01 },
		"the line's length in metres is 120000":  func(l *track.Layout) { l.Route.Axes.Scale = 100 },
		"is the road open?":                      func(l *track.Layout) { l.Route.Line = l.Route.Line[:2] },
		"the number of points in branch 1 is 1":  func(l *track.Layout) { l.Route.Branches = [][]track.RoutePoint{far} },
		"the number of branches is 65":           func(l *track.Layout) { l.Route.Branches = make([][]track.RoutePoint, 65) },
		"it is 500 m from the nearest road":      func(l *track.Layout) { l.Route.Gates = far },
		"place 1 of the grid: ":                  func(l *track.Layout) { l.Route.Grid = far },
		"point 2 of branch 1: ":                  func(l *track.Layout) { l.Route.Branches = [][]track.RoutePoint{{{}, far[0]}} },
		"it is in a gap":                         func(l *track.Layout) { l.Route.Line[0].Gap, l.Route.Respawns = true, through(0, xyz(50, 0, 0)) },
		"a route has no pit lane":                func(l *track.Layout) { l.Pit.Exit = 100 },
		"has Waypoints or a Route, and not both": func(l *track.Layout) { l.Waypoints = make([]track.Waypoint, 3) },
		"a split is 5000":                        func(l *track.Layout) { l.Splits = []float64{5000} },
	} {
		layout := track.Layout{Route: oblong()}
		spoil(&layout)
		_, err := track.New(layout)
		assert.ErrorIs(t, err, sim.ErrInvalid, want)
		assert.ErrorContains(t, err, want)
	}
}
