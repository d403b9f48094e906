package track_test

import (
	"math"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/racekit-go/racekit/sim"
	"github.com/racekit-go/racekit/track"
)

// figureOfEight crosses itself at the origin, a quarter and three quarters of
// the way round. The second pass is higher by the height of the bridge.
func figureOfEight(t require.TestingT, breadth, bridge float64) *track.Track {
	layout := ring(1, 200)
	for i := range layout.Waypoints {
		w := &layout.Waypoints[i]
		cos, sin := w.Pos.X, w.Pos.Y
		w.Pos, w.Height = sim.Vec2{X: 200 * cos, Y: breadth * sin * cos}, bridge*(1-sin)/2
	}
	road, err := track.New(layout)
	require.NoError(t, err)
	return road
}

func TestLocateNeverJumpsAtACrossing(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		bridge := rapid.SampledFrom([]float64{0, 6}).Draw(t, "bridge")
		road := figureOfEight(t, rapid.Float64Range(80, 300).Draw(t, "breadth"), bridge)
		step := rapid.Float64Range(0.3, 3).Draw(t, "step") * rapid.SampledFrom([]float64{1, -1}).Draw(t, "way")
		weave := rapid.Float64Range(0, 9).Draw(t, "weave")

		var spot track.Spot
		var progress float64
		for driven := 0.0; math.Abs(driven) < road.Length(); driven += step {
			next := road.Locate(road.Point(road.SpotAt(driven, weave*math.Sin(driven/10))), spot)
			progress, spot = progress+road.Gap(spot.Distance, next.Distance), next
			if math.Abs(progress-driven) > rounding {
				t.Fatalf("progress is %v m after %v m", progress, driven)
			}
		}

		// The crossing belongs to whichever stretch a car came by.
		for pass, share := range []float64{0.25, 0.75} {
			crossing := road.Locate(sim.Vec2{}, road.SpotAt(share*road.Length()-step, weave))
			require.InDelta(t, share*road.Length(), crossing.Distance, 0.01)
			height, _, _ := road.Terrain(crossing)
			require.InDelta(t, float64(pass)*bridge, height, 0.01)
		}
	})
}

func TestTurningOntoTheCrossingRoadMeetsAWall(t *testing.T) {
	road := figureOfEight(t, 200, 0)
	spot := road.SpotAt(road.Length()/4, 0)
	for along := 0.0; along < 15; along += 0.5 {
		spot = road.Locate(road.Point(road.SpotAt(0.75*road.Length()+along, 0)), spot)
	}
	require.InDelta(t, road.Length()/4, spot.Distance, 2)
	clearance, _ := road.Wall(spot)
	require.Negative(t, clearance)
}
