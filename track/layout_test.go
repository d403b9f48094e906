package track_test

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/racekit-go/racekit/sim"
	"github.com/racekit-go/racekit/track"
)

func layoutThrough(side float64, points ...sim.Vec2) track.Layout {
	layout := track.Layout{Kerb: 1, Verge: 3, Outside: track.Grass}
	for _, p := range points {
		layout.Waypoints = append(layout.Waypoints, track.Waypoint{Pos: p, Left: side, Right: side})
	}
	return layout
}

// ring returns an anticlockwise circle of road 12 m wide.
func ring(radius float64, waypoints int) track.Layout {
	points := make([]sim.Vec2, waypoints)
	for i := range points {
		points[i] = sim.Direction(2 * math.Pi * float64(i) / float64(waypoints)).Scale(radius)
	}
	return layoutThrough(6, points...)
}

// hills returns a smoothed track whose height, banking and width all vary.
func hills(t testing.TB) *track.Track {
	layout := ring(100, 12)
	for i := range layout.Waypoints {
		w := &layout.Waypoints[i]
		w.Height, w.Bank, w.Left = float64(i%3*4), float64(i%2)/8, float64(4+i%4)
	}
	road, err := track.New(layout)
	require.NoError(t, err)
	return road
}

func TestSparseWaypointsAreJoinedByACurve(t *testing.T) {
	road, err := track.New(ring(100, 12))
	require.NoError(t, err)
	assert.InDelta(t, 200*math.Pi, road.Length(), 1)
	for _, s := range road.Sections() {
		assert.InDelta(t, 100, s.Pos.Len(), 0.2)
		assert.InDelta(t, 0.01, s.Curvature, 0.001)
	}
}

func TestRepeatedWaypointsAreSkipped(t *testing.T) {
	layout := ring(100, 12)
	clean, err := track.New(layout)
	require.NoError(t, err)
	layout.Waypoints = append(layout.Waypoints, layout.Waypoints[11], layout.Waypoints[0])
	repeated, err := track.New(layout)
	require.NoError(t, err)
	assert.Equal(t, clean.Sections(), repeated.Sections())
}

func TestTheInsideOfATightBendIsNarrowed(t *testing.T) {
	layout := ring(20, 40)
	layout.Verge = 50
	road, err := track.New(layout)
	require.NoError(t, err)
	assert.InDelta(t, 19, road.Section(10).LeftWall, 0.2)
	assert.InDelta(t, 56, road.Section(10).RightWall, 1e-9)
}

func TestATrackSharesNothingWithItsCaller(t *testing.T) {
	layout := ring(100, 12)
	road, err := track.New(layout)
	require.NoError(t, err)
	layout.Waypoints[0].Left, road.Layout().Waypoints[1].Left, road.Sections()[0].Left = 9, 9, 9

	fresh, err := track.New(ring(100, 12))
	require.NoError(t, err)
	assert.Equal(t, fresh, road)
	rebuilt, err := track.New(road.Layout())
	require.NoError(t, err)
	assert.Equal(t, road, rebuilt)
	wider, err := track.New(layout)
	require.NoError(t, err)
	assert.NotEqual(t, road.Hash(), wider.Hash())
}

func TestBadLayoutsNameTheCause(t *testing.T) {
	nan := math.NaN()
	for cause, spoil := range map[string]func(*track.Layout){
		"number of Waypoints":             func(l *track.Layout) { l.Waypoints = nil },
		"distinct Waypoints":              func(l *track.Layout) { *l = ring(0.1, 12) },
		"length":                          func(l *track.Layout) { *l = ring(1e6, 12) },
		"Verge":                           func(l *track.Layout) { l.Verge = nan },
		"Kerb":                            func(l *track.Layout) { l.Kerb = 4 },
		"Outside":                         func(l *track.Layout) { l.Outside = 99 },
		"[3]: invalid value: Pos.X":       func(l *track.Layout) { l.Waypoints[3].Pos.X = nan },
		"[3]: invalid value: Pos.Y":       func(l *track.Layout) { l.Waypoints[3].Pos.Y = math.Inf(-1) },
		"[3]: invalid value: Left width":  func(l *track.Layout) { l.Waypoints[3].Left = 0 },
		"[3]: invalid value: Right width": func(l *track.Layout) { l.Waypoints[3].Right = nan },
		"[3]: invalid value: Height":      func(l *track.Layout) { l.Waypoints[3].Height = nan },
		"[3]: invalid value: Bank":        func(l *track.Layout) { l.Waypoints[3].Bank = nan },
		"[3]: invalid value: Surface":     func(l *track.Layout) { l.Waypoints[3].Surface = 99 },
		"steeper":                         func(l *track.Layout) { l.Waypoints[3].Height = 500 },
		"too sharply":                     func(l *track.Layout) { *l = layoutThrough(6, sim.Vec2{}, sim.Vec2{X: 100}, sim.Vec2{X: 200}) },
	} {
		layout := ring(100, 12)
		spoil(&layout)
		_, err := track.New(layout)
		assert.ErrorIs(t, err, sim.ErrInvalid, cause)
		assert.ErrorContains(t, err, cause)
	}
}

func TestAnyWaypointsGiveAnErrorOrAUsableTrack(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		point := rapid.Custom(func(t *rapid.T) sim.Vec2 {
			return sim.Vec2{X: 40 * float64(rapid.IntRange(-5, 5).Draw(t, "x")), Y: 40 * float64(rapid.IntRange(-5, 5).Draw(t, "y"))}
		})
		road, err := track.New(layoutThrough(6, rapid.SliceOfN(point, 3, 6).Draw(t, "points")...))
		if err != nil {
			require.ErrorIs(t, err, sim.ErrInvalid)
			return
		}
		requireRoundTrip(t, road)
	})
}
