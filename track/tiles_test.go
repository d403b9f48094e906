package track_test

import (
	"errors"
	"fmt"
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/racekit-go/racekit/sim"
	"github.com/racekit-go/racekit/track"
)

var newYear2026, _ = sim.ParseDay("2026-01-01")

// eachDaily visits the three tracks of each day, or of a month in a short run.
func eachDaily(t *testing.T, days int, visit func(name string, road *track.Track)) {
	if testing.Short() {
		days = 31
	}
	for day := newYear2026; day < newYear2026+sim.Day(days); day++ {
		set, err := track.Daily(track.DefaultTiles(), day, 3)
		require.NoError(t, err, day)
		for i, road := range set {
			visit(fmt.Sprintf("%s race %d", day, i+1), road)
		}
	}
}

func anyTiles(t *rapid.T) track.Tiles {
	shortest := rapid.Float64Range(400, 4000).Draw(t, "MinLength")
	return track.Tiles{
		MinLength: shortest,
		MaxLength: rapid.Float64Range(shortest+200, 5000).Draw(t, "MaxLength"),
		Width:     rapid.Float64Range(8, 16).Draw(t, "Width"),
	}
}

func anyDefaultTrack(t *rapid.T) *track.Track {
	road, err := track.DefaultTiles().Generate(rapid.Uint64().Draw(t, "seed"))
	require.NoError(t, err)
	return road
}

func TestTenYearsOfTracksAreValidAndAllDifferent(t *testing.T) {
	t.Parallel()
	seen := map[string]string{}
	eachDaily(t, 3653, func(name string, road *track.Track) {
		require.NoError(t, roadFault(road), name)
		require.InDelta(t, 900, road.Length(), 300, name)
		key := shape(road)
		assert.Empty(t, seen[key], "has the shape of %s", name)
		seen[key] = name
	})
}

func TestTheShapeChecksCanFail(t *testing.T) {
	points := make([]sim.Vec2, 400)
	for i := range points {
		sin, cos := sim.SinCos(2 * math.Pi * float64(i) / float64(len(points)))
		points[i] = sim.Vec2{X: 150 * cos, Y: 150 * sin * cos}
	}
	eight, err := track.New(layoutThrough(7, points...))
	require.NoError(t, err)
	assert.ErrorContains(t, roadFault(eight), "from the road at")

	road, err := track.DefaultTiles().Generate(1)
	require.NoError(t, err)
	mirrored := road.Layout()
	for i, w := range mirrored.Waypoints {
		mirrored.Waypoints[i].Pos = sim.Vec2{X: w.Pos.Y + 500, Y: w.Pos.X}
	}
	twin, err := track.New(mirrored)
	require.NoError(t, err)
	assert.Equal(t, shape(road), shape(twin))
}

func TestDailyTracksAreWorthRacing(t *testing.T) {
	t.Parallel()
	counts, total := map[string]float64{}, 0.0
	eachDaily(t, 365, func(_ string, road *track.Track) {
		total++
		for feature, has := range features(road) {
			if has {
				counts[feature]++
			}
		}
	})
	t.Log(total, counts)
	for _, feature := range []string{"main straight", "second straight", "hairpin", "S-bend", "infield", "change of surface"} {
		assert.Equal(t, total, counts[feature], feature)
	}
	assert.Greater(t, counts["sweeper"]/total, 0.7)
	assert.InDelta(t, 0.5, counts["clockwise"]/total, 0.15)
}

func TestEverySettingAndSeedGivesAValidTrack(t *testing.T) {
	t.Parallel()
	rapid.Check(t, func(t *rapid.T) {
		tiles := anyTiles(t)
		road, err := tiles.Generate(rapid.Uint64().Draw(t, "seed"))
		require.NoError(t, err)
		require.NoError(t, roadFault(road))
		require.GreaterOrEqual(t, road.Length(), tiles.MinLength)
		require.LessOrEqual(t, road.Length(), tiles.MaxLength)
		for _, s := range road.Sections() {
			require.InDelta(t, tiles.Width, s.Left+s.Right, 1e-9)
		}
	})
}

func TestBadTilesNameTheField(t *testing.T) {
	for _, bad := range []float64{math.NaN(), math.Inf(1), -1, 0, 1e9} {
		for field, tiles := range map[string]track.Tiles{
			"MinLength": {MinLength: bad, MaxLength: 1200, Width: 14},
			"MaxLength": {MinLength: 600, MaxLength: bad, Width: 14},
			"Width":     {MinLength: 600, MaxLength: 1200, Width: bad},
		} {
			_, err := tiles.Generate(1)
			require.ErrorIs(t, err, sim.ErrInvalid)
			assert.ErrorContains(t, err, field)
		}
	}
}

func TestALongerSeriesStartsWithAShorterOne(t *testing.T) {
	short, err := track.Series(track.DefaultTiles(), 7, 2)
	require.NoError(t, err)
	long, err := track.Series(track.DefaultTiles(), 7, 5)
	require.NoError(t, err)
	assert.Equal(t, short, long[:2])
}

type brokenGenerator struct{ err error }

func (g brokenGenerator) Generate(uint64) (*track.Track, error) { return nil, g.err }

func TestSeriesReportsWhatWentWrong(t *testing.T) {
	_, err := track.Series(nil, 1, 3)
	assert.ErrorContains(t, err, "Generator is nil")
	_, err = track.Series(track.DefaultTiles(), 1, 0)
	assert.ErrorContains(t, err, "count")
	_, err = track.Series(brokenGenerator{}, 1, 3)
	assert.ErrorContains(t, err, "gave no track")
	own := errors.New("out of ideas")
	_, err = track.Series(brokenGenerator{own}, 1, 3)
	assert.ErrorIs(t, err, own)
}

func TestPinnedTracks(t *testing.T) {
	roads, err := track.Daily(track.DefaultTiles(), newYear2026, 12)
	require.NoError(t, err)
	var hash sim.Hash
	for _, road := range append(roads, hills(t)) {
		hash = hash.Uint(uint64(road.Hash())).Float(road.Length())
		var spot track.Spot
		for distance := 0.0; distance < road.Length(); distance += 7 {
			s := road.Section(distance)
			spot = road.Locate(s.Pos.Add(sim.Vec2{X: 3, Y: -2}), spot)
			height, slope, surface := road.Terrain(spot)
			clearance, normal := road.Wall(spot)
			hash = hash.Float(s.Curvature).Vec(road.Point(spot)).Float(height).Vec(slope).Int(int(surface)).Float(clearance).Vec(normal)
		}
	}
	assert.Equal(t, "1fb4fe646e8b07f3", hash.String())
}

func BenchmarkGenerate(b *testing.B) {
	b.ReportAllocs()
	for seed := uint64(0); b.Loop(); seed++ {
		if _, err := track.DefaultTiles().Generate(seed); err != nil {
			b.Fatal(err)
		}
	}
}
