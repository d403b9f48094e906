package track_test

import (
	"math"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/racekit-go/racekit/sim"
	"github.com/racekit-go/racekit/sim/mesh"
	"github.com/racekit-go/racekit/track"
)

func sheet(a, b, c sim.Vec3, material mesh.Material) []mesh.Triangle {
	return []mesh.Triangle{{Corners: [3]sim.Vec3{a, b, c}, Material: material}, {Corners: [3]sim.Vec3{a, c, a.Add(c.Sub(b))}, Material: material}}
}

func slab(x0, x1, y0, y1, z float64, material mesh.Material) []mesh.Triangle {
	return sheet(xyz(x0, y0, z), xyz(x1, y0, z), xyz(x1, y1, z), material)
}

// obstacleCourse has a hole from x = 300 to 320, lava from 600 to 620, a tunnel from 700 and a barrier at 400 and on the grid.
func obstacleCourse(t *testing.T) *mesh.Mesh {
	tarmac := track.Tarmac.Material()
	m, _, err := mesh.New(slices.Values(slices.Concat(
		slab(-100, 300, -8, 8, 0, tarmac), slab(320, 900, -8, 8, 0, tarmac), slab(600, 620, -9, 9, 0.1, mesh.Material{Reset: true}),
		slab(700, 800, -8, 8, 4, tarmac), slab(-100, 900, -50, 50, -30, tarmac),
		sheet(xyz(400, -2, 0), xyz(400, 2, 0), xyz(400, 2, 1), tarmac), sheet(xyz(-8, 2, 0), xyz(-8, 8, 0), xyz(-8, 8, 1), tarmac),
	)))
	require.NoError(t, err)
	return m
}

func straightAt(height float64) track.Layout {
	return track.Layout{Open: true, Route: &track.Route{Line: through(14, xyz(0, 0, height), xyz(850, 0, height))}}
}

func TestCarsArePutOnSolidGroundWithRoom(t *testing.T) {
	for _, height := range []float64{-1.5, 0, 1.8} {
		road, err := track.NewOn(straightAt(height), obstacleCourse(t))
		require.NoError(t, err)
		var poses []sim.Pose
		for slot := range road.GridSize() {
			for _, other := range poses {
				require.Greater(t, other.Pos.Sub(road.GridPose(slot).Pos).Len(), 2.4)
			}
			poses = append(poses, road.GridPose(slot))
		}
		assert.Len(t, poses, 16)
		for distance := 0.0; distance < 1040; distance++ {
			spot, pose := road.Respawn(road.SpotAt(distance, 0))
			require.LessOrEqual(t, spot.Distance, distance)
			poses = append(poses, pose)
		}
		for _, pose := range poses {
			x, y := pose.Pos.X, pose.Pos.Y
			require.InDelta(t, 0, pose.Pos.Z, 1e-9)
			require.InDelta(t, 1, pose.Rot.Rotate(xyz(1, 0, 0)).X, 1e-9)
			require.False(t, x > 205 && x < 322 || x > 505 && x < 622 || x > 898, "no run-up or no ground at %v", x)
			require.False(t, math.Abs(x-400) < 2 && math.Abs(y) < 3 || math.Abs(x+8) < 2 && y > 1, "in a barrier at %v", pose.Pos)
		}
		for distance, want := range map[float64]bool{100: false, 310: true, 610: true, 750: false} {
			assert.Equal(t, want, road.InGap(road.SpotAt(distance, 0)), distance)
		}
	}
}

func TestGivenPlacesAreSetDownOrRefused(t *testing.T) {
	layout := straightAt(1)
	layout.Route.Grid, layout.Route.Respawns = through(0, xyz(-20, 1, 2)), through(0, xyz(500, 0, -1))
	road, err := track.NewOn(layout, obstacleCourse(t))
	require.NoError(t, err)
	_, pose := road.Respawn(road.SpotAt(550, 0))
	assert.InDelta(t, 0, pose.Pos.Sub(xyz(500, 0, 0)).Len(), 1e-9)
	assert.InDelta(t, 0, road.GridPose(0).Pos.Sub(xyz(-20, 1, 0)).Len(), 1e-9)

	layout.Route.Respawns = through(0, xyz(610, 0, 1), xyz(50, 0, 0))
	_, err = track.NewOn(layout, obstacleCourse(t))
	assert.ErrorContains(t, err, "respawn 1: invalid value: there is no solid ground")
	_, err = track.NewOn(straightAt(50), obstacleCourse(t))
	assert.ErrorContains(t, err, "same axes and units")
}

func TestALayoutNamesItsMesh(t *testing.T) {
	ground := obstacleCourse(t)
	road, err := track.NewOn(straightAt(0), ground)
	require.NoError(t, err)
	bare := build(t, straightAt(0).Route, true)
	assert.Same(t, ground, road.Mesh())
	assert.Nil(t, bare.Mesh())
	assert.Equal(t, ground.Hash(), road.Layout().Mesh)
	assert.NotEqual(t, bare.Hash(), road.Hash())

	again, err := track.NewOn(road.Layout(), ground)
	require.NoError(t, err)
	assert.Equal(t, road.Hash(), again.Hash())
	_, err = track.New(road.Layout())
	assert.ErrorContains(t, err, "needs its mesh")
	_, err = track.NewOn(road.Layout(), ribbon(t, 1, sim.Vec2{}, false).Mesh())
	assert.ErrorIs(t, err, sim.ErrMismatch)
}

// ribbon returns an oval with hills and banking, or with 2 for lobes a level figure of eight.
func ribbon(t *testing.T, lobes float64, centre sim.Vec2, open bool) *track.Track {
	layout := track.Layout{Kerb: 1, Verge: 4, Outside: track.Grass, Open: open}
	for i := range 200 {
		angle := float64(i) * math.Pi / 100
		w := track.Waypoint{Pos: centre.Add(sim.Vec2{X: 300 * math.Cos(angle), Y: 130 * math.Sin(lobes*angle)}), Left: 5, Right: 6}
		if lobes == 1 {
			w.Height, w.Bank = 8*math.Sin(2*angle), 0.2*math.Sin(5*angle)
		}
		layout.Waypoints = append(layout.Waypoints, w)
	}
	if open {
		layout.Waypoints = layout.Waypoints[:100]
	}
	road, err := track.New(layout)
	require.NoError(t, err)
	return road
}

func TestARibbonsMeshIsItsTerrainAndWalls(t *testing.T) {
	pitted, err := ribbon(t, 1, sim.Vec2{}, false).WithPit()
	require.NoError(t, err)
	stage := ribbon(t, 1, sim.Vec2{X: 5e5, Y: 9e6}, true)
	for _, road := range []*track.Track{pitted, stage} {
		assert.Same(t, road.Mesh(), road.Mesh())
		probe := road.Mesh().Probe()
		from, to := road.Extent()
		for distance := from + 0.3; distance < to; distance += 1.7 {
			section := road.Section(distance)
			for offset := 0.3 - section.RightWall; offset < section.LeftWall-0.1; offset += 0.77 {
				spot := road.SpotAt(distance, offset)
				p := road.Pose(spot).Pos
				hit, found := probe.Ray(p.Add(xyz(0, 0, 1)), p.Add(xyz(0, 0, -1)))
				require.True(t, found, spot)
				require.InDelta(t, 0.5, hit.Share, 0.01, spot)
				require.True(t, slices.ContainsFunc([]float64{0, -0.05, 0.05}, func(by float64) bool {
					_, _, surface := road.Terrain(road.SpotAt(distance, offset+by))
					return surface.Material() == hit.Material
				}), spot)
			}
			for _, wall := range []float64{section.LeftWall, -section.RightWall} {
				over := func(offset float64) sim.Vec3 { return road.Pose(road.SpotAt(distance, offset)).Pos.Add(xyz(0, 0, 1)) }
				hit, _ := probe.Ray(over(0), over(2*wall))
				require.InDelta(t, 0.5, hit.Share, 0.01, distance)
			}
		}
	}
	end := stage.Pose(stage.SpotAt(1e9, 0))
	_, closed := stage.Mesh().Ray(end.Pos.Add(end.Rot.Rotate(xyz(-1, 0, 1))), end.Pos.Add(end.Rot.Rotate(xyz(1, 0, 1))))
	assert.True(t, closed)
}

func TestNoWallOrVergeLiesAcrossARoadThatCrossesItself(t *testing.T) {
	road := ribbon(t, 2, sim.Vec2{}, false)
	for distance := 0.0; distance < road.Length(); distance++ {
		for _, offset := range []float64{-5.5, 0, 4.5} {
			here, next := road.Pose(road.SpotAt(distance, offset)).Pos.Add(xyz(0, 0, 1)), road.Pose(road.SpotAt(distance+1, offset)).Pos.Add(xyz(0, 0, 1))
			_, blocked := road.Mesh().Ray(here, next)
			require.False(t, blocked, distance)
			hit, _ := road.Mesh().Ray(here, here.Add(xyz(0, 0, -2)))
			require.Equal(t, track.Tarmac.Material(), hit.Material, distance)
		}
	}
}
