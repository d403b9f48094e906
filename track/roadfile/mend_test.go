package roadfile_test

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/racekit-go/racekit/sim"
	"github.com/racekit-go/racekit/track"
	"github.com/racekit-go/racekit/track/roadfile"
)

// oval is a lap of 1,228 m that starts at the beginning of a 300 m straight.
func oval() []fix {
	var d road
	for range 2 {
		d.drive(300, 0)
		d.drive(314, math.Pi)
	}
	return d.fixes[:1228]
}

func every(metres float64, fixes []fix) []fix { return sample(random(0), fixes, metres, metres) }

func csv(fixes []fix, widths string) string {
	var text strings.Builder
	for _, f := range fixes {
		fmt.Fprintf(&text, "%.3f,%.3f,%s,%.2f\n", f.X, f.Y, widths, f.height)
	}
	return text.String()
}

func gpx(fixes []fix) string { return gpxTrack(place{44, 6}, fixes) }

func TestLapsAreToldFromOpenRoads(t *testing.T) {
	lap := oval()
	spiral := slices.Clone(lap)
	for i := range spiral {
		spiral[i].height += float64(i) / 12
	}
	for name, c := range map[string]struct {
		fixes  []fix
		want   roadfile.Shape // Detect is unclear
		length float64
	}{
		"ends on its start":    {append(slices.Clone(lap[:1220]), slices.Repeat(lap[:1], 10)...), roadfile.Closed, 1228},
		"stops short":          {lap[:1200], roadfile.Closed, 1228},
		"runs past":            {append(slices.Clone(lap), lap[:200]...), roadfile.Closed, 1228},
		"goes round thrice":    {slices.Repeat(lap, 3), roadfile.Closed, 1228},
		"lacks a straight":     {lap[300:], roadfile.Detect, 920},
		"lacks a bend":         {lap[:1100], roadfile.Detect, 1090},
		"is half a lap":        {lap[:600], roadfile.Open, 590},
		"ends above its start": {spiral, roadfile.Open, 1220},
	} {
		for _, text := range []string{gpx(every(10, c.fixes)), csv(every(10, c.fixes), "5,5")} {
			t.Run(name, func(t *testing.T) {
				options := roadfile.Options{}
				if c.want == roadfile.Detect {
					require.ErrorIs(t, refusal(text, options), roadfile.ErrShape)
					closed := read(t, text, roadfile.Options{Shape: roadfile.Closed})
					assert.False(t, closed.Track.Open())
					assert.Contains(t, closed.Changes[0], "Closed the lap across")
					options.Shape = roadfile.Open
				}
				road := read(t, text, options).Track
				assert.Equal(t, c.want != roadfile.Closed, road.Open())
				assert.InEpsilon(t, c.length, road.Length(), 0.005)
			})
		}
	}
	ring := `{"type":"Polygon","coordinates":[[[6,44],[6.003,44],[6.003,44.002],[6,44.002]]]}`
	assert.False(t, read(t, ring, roadfile.Options{}).Track.Open())
	assert.ErrorIs(t, refusal(strings.Replace(ring, "Polygon", "MultiLineString", 1), roadfile.Options{}), roadfile.ErrShape)
}

func TestALapMayStartInACornerButNotBeOutAndHome(t *testing.T) {
	var square, home road
	for range 4 {
		square.drive(200, 0)
		square.drive(15, math.Pi/2)
	}
	assert.False(t, read(t, gpx(every(10, square.fixes[:845])), roadfile.Options{}).Track.Open())
	chicane := shapes[2].make(random(2<<32+171), 1)
	assert.False(t, read(t, chicane.text, chicane.options).Track.Open())
	home.drive(400, 0)
	home.drive(40, math.Pi)
	home.drive(400, 0)
	assert.ErrorIs(t, refusal(gpx(every(10, home.fixes)), roadfile.Options{}), roadfile.ErrShape)
}

func TestADesignedLapIsLeftAsReadCSVHasIt(t *testing.T) {
	for _, text := range []string{csv(every(5, circuit(random(1), 1500)), "5,6"), "0,0\n200,0\n250,150\n0,100\n", "# from lat 44 and lon 6\n0,0\n90,0\n0,90\n"} {
		layout, err := track.ReadCSV(strings.NewReader(text))
		require.NoError(t, err)
		assert.Equal(t, layout, read(t, text, roadfile.Options{}).Track.Layout())
	}
}

func TestScaleAndWidth(t *testing.T) {
	small := every(4, oval())
	for i := range small {
		small[i] = fix{small[i].Scale(0.1), 3}
	}
	err := refusal(csv(small, "1.1,1.1"), roadfile.Options{})
	assert.ErrorIs(t, err, roadfile.ErrScale)
	assert.ErrorContains(t, err, "2.2 m wide")

	road := read(t, csv(small, "1.1,1.1"), roadfile.Options{Scale: 10, Width: 5}).Track
	assert.InDelta(t, 1228, road.Length(), 1)
	assert.InDelta(t, 11, road.Section(9).Left, 1e-9)
	assert.InDelta(t, 30, road.Section(9).Height, 1e-9)
	assert.InDelta(t, 4, read(t, logged, roadfile.Options{}).Track.Section(9).Left, 1e-9)
	assert.InDelta(t, 2.5, read(t, logged, roadfile.Options{Width: 5, Scale: 2}).Track.Section(9).Left, 1e-9)
}

func TestALineByAnEdgeMovesAndTheEdgesStay(t *testing.T) {
	for widths, edges := range map[string][2]float64{"1.4,5.6": {-1.4, 5.6}, "-1.4,5.6": {-1.4, 5.6}, "7,0": {-7, 0}, "-3,4": {-3, 4}} {
		s := read(t, csv(every(5, oval()), widths), roadfile.Options{}).Track.Section(150)
		assert.InDelta(t, edges[0], s.Pos.Y-s.Right, 0.01, widths)
		assert.InDelta(t, edges[1], s.Pos.Y+s.Left, 0.01, widths)
		assert.GreaterOrEqual(t, min(s.Left, s.Right), 2.49, widths)
	}
	pinched := strings.Replace(csv(every(5, oval()), "3,3"), "150.000,0.000,3,3", "150.000,0.000,1,1", 1)
	assert.Equal(t, []string{"Widened the road to 3 m at 1 point."}, read(t, pinched, roadfile.Options{}).Changes)
}

func TestALoggersFaultsLeaveNoMark(t *testing.T) {
	luck := random(1)
	for change, spoil := range map[string]func([]fix) []fix{
		"1 point that lay far off": func(f []fix) []fix { f[15].Y += 400; return f },
		"1 spike":                  func(f []fix) []fix { f[0].height = 0; return f },
		"the height of 2 points":   func(f []fix) []fix { f[0].height, f[20].height = math.NaN(), math.NaN(); return f },
		"bunched": func(f []fix) []fix {
			for range 200 {
				f = slices.Insert(f, 15, fix{sim.Vec2{X: 150 + 2*luck.NormFloat64(), Y: 2 * luck.NormFloat64()}, 400})
			}
			return f
		},
	} {
		road := read(t, gpx(spoil(every(10, oval()))), roadfile.Options{})
		assert.Contains(t, road.Changes[0], change)
		assert.InDelta(t, 1228, road.Track.Length(), 2, change)
		for distance := 0.0; distance < 280; distance += 5 {
			assert.InDelta(t, 0, road.Track.Section(distance).Pos.Y, 1, change)
			assert.InDelta(t, 400, road.Track.Section(distance).Height, 0.1, change)
		}
	}
}

func TestAStepInTheHeightsBecomesASlope(t *testing.T) {
	fixes := every(19, oval()[:600])
	for i := 16; i < len(fixes); i++ {
		fixes[i].height += 15
	}
	for _, text := range []string{gpx(fixes), csv(fixes, "4,4")} {
		road := read(t, text, roadfile.Options{}).Track
		assert.InDelta(t, 400, road.Section(0).Height, 0.1)
		assert.InDelta(t, 415, road.Section(road.Length()).Height, 0.1)
		for distance := 0.0; distance < road.Length(); distance += 4 {
			assert.Less(t, road.Section(distance+4).Height-road.Section(distance).Height, 4*0.25)
		}
	}
}

func TestAnySparseLineBecomesADrivableRoadOfItsLength(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		fixes, heading := []fix{{}}, 0.0
		for range rapid.IntRange(4, 10).Draw(t, "steps") {
			heading += rapid.Float64Range(-math.Pi, math.Pi).Draw(t, "turn")
			step := sim.Direction(heading).Scale(rapid.Float64Range(30, 120).Draw(t, "step"))
			fixes = append(fixes, fix{fixes[len(fixes)-1].Add(step), rapid.Float64Range(0, 30).Draw(t, "height")})
		}
		requireDrivableAtItsLength(t, fixes)
	})
}

func TestShortLinesThatAreAllHairpinsKeepTheirLength(t *testing.T) {
	const back = math.Pi
	for name, legs := range map[string][]struct{ turn, metres float64 }{
		"opening the bends stretches it": {{1, 30}, {back, 30}, {1, 30}, {0.25, 30}, {1, 30}, {back, 30}, {back, 30}, {back, 32}, {0.5, 30}},
		"its bends look like scatter":    {{1, 30}, {back, 30}, {1, 30}, {-1.56, 31.4}, {back, 30}},
		"a corner looks like a stray":    {{0, 30}, {0, 30}, {back, 30}, {back, 30}, {back, 30}},
	} {
		t.Run(name, func(t *testing.T) {
			fixes, heading := []fix{{}}, 0.0
			for _, leg := range legs {
				heading += leg.turn
				fixes = append(fixes, fix{fixes[len(fixes)-1].Add(sim.Direction(heading).Scale(leg.metres)), 1})
			}
			requireDrivableAtItsLength(t, fixes)
		})
	}
}

func requireDrivableAtItsLength(t require.TestingT, fixes []fix) {
	road, err := roadfile.Read(strings.NewReader(gpx(fixes)), roadfile.Options{Shape: roadfile.Open})
	require.NoError(t, err)
	require.InEpsilon(t, road.Measured, road.Track.Length(), 0.03)
	if !strings.Contains(strings.Join(road.Changes, ""), "far off") {
		require.InEpsilon(t, lengthOf(fixes), road.Track.Length(), 0.031)
	}
	for _, s := range road.Track.Sections() {
		require.Less(t, math.Abs(s.Curvature), 1/7.8)
	}
}
