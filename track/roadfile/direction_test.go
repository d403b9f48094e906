package roadfile_test

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/racekit-go/racekit/track"
	"github.com/racekit-go/racekit/track/roadfile"
)

// leftwards returns the sum of a road's bends, in turns: 1 for a lap that runs anticlockwise.
func leftwards(road *track.Track) (turns float64) {
	for at := 0.0; at < road.Length(); at++ {
		turns += road.Section(at).Curvature / (2 * math.Pi)
	}
	return turns
}

func TestARingSaysWhichWayItWasTaken(t *testing.T) {
	const (
		outer   = `[[6,44],[6.003,44],[6.003,44.002],[6,44.002],[6,44]]`
		hole    = `[[6.001,44.0005],[6.001,44.0015],[6.002,44.0015],[6.002,44.0005],[6.001,44.0005]]`
		polygon = `{"type":"Polygon","coordinates":[` + outer + "," + hole + `]}`
		advice  = " A polygon's ring does not say which way it is driven, so reverse the road if that is wrong."
	)
	for _, c := range []struct {
		options roadfile.Options
		turns   float64
		change  string
	}{
		{roadfile.Options{Route: 1}, 1, "Took the road to run anticlockwise." + advice},
		{roadfile.Options{Route: 2}, -1, "Took the road to run clockwise." + advice},
		{roadfile.Options{Route: 1, Reverse: true}, -1, "Reversed the polygon's ring, to run clockwise."},
		{roadfile.Options{Route: 2, Reverse: true}, 1, "Reversed the polygon's ring, to run anticlockwise."},
	} {
		road := read(t, polygon, c.options)
		assert.Contains(t, road.Changes, c.change)
		assert.InDelta(t, c.turns, leftwards(road.Track), 0.05, c.change)
	}
	line := read(t, `{"type":"LineString","coordinates":`+outer+`}`, roadfile.Options{})
	assert.NotContains(t, strings.Join(line.Changes, " "), "clockwise", "a line has a direction of its own")
}

// bankedArc is part of a circle that is wider to the right, banked, hilly, and dirt for a while.
func bankedArc(degrees int) string {
	text := "x,y,right,left,z,bank_deg,surface\n"
	for angle := 0; angle < degrees; angle += 5 {
		surface := "tarmac"
		if angle >= 40 && angle < 90 || angle == degrees-5 {
			surface = "dirt"
		}
		sin, cos := math.Sincos(float64(angle) * math.Pi / 180)
		text += fmt.Sprintf("%.3f,%.3f,7,3,%.3f,-6,%s\n", 200*cos, 200*sin, 5*sin, surface)
	}
	return text
}

func TestAReversedRoadIsTheSameRoadDrivenTheOtherWay(t *testing.T) {
	for name, text := range map[string]string{"a lap": bankedArc(360), "a stage": bankedArc(150), "a mended log": logged} {
		t.Run(name, func(t *testing.T) {
			forwards, backwards := read(t, text, roadfile.Options{}).Track, read(t, text, roadfile.Options{Reverse: true}).Track
			require.Equal(t, forwards.Open(), backwards.Open())
			require.InDelta(t, forwards.Length(), backwards.Length(), 0.01)
			for at := 0.5; at < forwards.Length(); at += 7 {
				out, home := forwards.Section(at), backwards.Section(backwards.Length()-at)
				require.InDelta(t, 0, out.Pos.Sub(home.Pos).Len(), 0.05, at)
				require.InDelta(t, -1, out.Direction.Dot(home.Direction), 0.001, at)
				require.InDeltaSlice(t, []float64{out.Right, out.Left, out.Height, -out.Bank}, []float64{home.Left, home.Right, home.Height, home.Bank}, 0.01, at)
				require.Equal(t, out.Surface, home.Surface, at)
			}
		})
	}
}
