package main

import (
	"encoding/csv"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/racekit-go/racekit/examples/internal/clitest"
	"github.com/racekit-go/racekit/race"
)

var binary = clitest.Binary(run)

// writeWorld writes a ring on a level square, with y up, and returns the path of the world file.
func writeWorld(t *testing.T, keys string) string {
	var line []string
	for i := range 40 {
		angle := float64(i) * math.Pi / 20
		line = append(line, fmt.Sprintf("[%.2f, 5, %.2f, 14]", 60*math.Cos(angle), 60*math.Sin(angle)))
	}
	dir := t.TempDir()
	for name, text := range map[string]string{
		"world.json": fmt.Sprintf(`{%s "up": "y", "line": [%s]}`, keys, strings.Join(line, ",")),
		"ground.obj": "v -90 5 -90\nv 90 5 -90\nv 90 5 90\nv -90 5 90\nf 1 2 3 4\nf 1 2 3\n",
	} {
		require.NoError(t, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o666))
	}
	return filepath.Join(dir, "world.json")
}

const withMesh = `"mesh": "ground.obj",`

func TestEightCarsFinishAGeneratedTrackAndTheReplayVerifies(t *testing.T) {
	r := clitest.JSON[report](t, binary, "-seed", "3", "-laps", "1")
	require.Len(t, r.Results, 8)
	assert.True(t, r.Verified && r.Results[7].Finished)
	assert.Positive(t, r.Results[0].Airborne)
}

func TestCarsRaceOnAWorldFileAndLeaveATraceInItsAxes(t *testing.T) {
	world, trace, svg := writeWorld(t, withMesh), filepath.Join(t.TempDir(), "poses.csv"), filepath.Join(t.TempDir(), "race.svg")
	r := clitest.JSON[report](t, binary, "-track", world, "-cars", "3", "-laps", "2", "-trace", trace, "-svg", svg)
	assert.True(t, r.Verified)
	assert.Equal(t, 2, r.Triangles)
	assert.Equal(t, r, clitest.JSON[report](t, binary, "-track", world, "-cars", "3", "-laps", "2"))
	assert.NotContains(t, clitest.SVG(t, svg), "NaN")
	assert.Contains(t, binary.Output(t, "-track", world, "-cars", "1", "-laps", "1"), "1 duplicates")

	text, err := os.ReadFile(trace)
	require.NoError(t, err)
	rows, err := csv.NewReader(strings.NewReader(string(text))).ReadAll()
	require.NoError(t, err)
	assert.Equal(t, "time car x y z qx qy qz qw", strings.Join(rows[0], " "))
	assert.Equal(t, "0.000000", rows[1][0])
	ends := map[string]float64{}
	for _, row := range rows[1:] {
		ends[row[1]], _ = strconv.ParseFloat(row[0], 64)
		height, _ := strconv.ParseFloat(row[3], 64)
		require.InDelta(t, 5.5, height, 0.5)
	}
	require.Len(t, r.Results, 3)
	for _, result := range r.Results {
		assert.True(t, result.Finished)
		assert.InDelta(t, result.Time+8, 1000*ends[result.Name], 10, "its last row is in the step that it finished")
	}
}

func TestCarsRaceOnARoadMadeOfWaypoints(t *testing.T) {
	file := filepath.Join(t.TempDir(), "kite.csv")
	require.NoError(t, os.WriteFile(file, []byte("x,y\n0,0\n200,0\n250,150\n0,100\n"), 0o666))
	r := clitest.JSON[report](t, binary, "-track", file, "-cars", "2", "-laps", "1")
	assert.True(t, r.Verified && r.Results[1].Finished)
}

func TestMistakesGiveOneLine(t *testing.T) {
	world := writeWorld(t, withMesh)
	binary.Refuses(t, map[string][]string{
		"club or pro": {"-level", "ace"}, "sports": {"-car", "bus"}, "-laps is 0": {"-laps", "0"}, "-cars is 500": {"-cars", "500"},
		"none.json": {"-track", "none.json"}, "names no mesh": {"-track", writeWorld(t, "")}, "the same file": {"-svg", "a", "-trace", "./a"},
		"-trace would overwrite": {"-track", world, "-trace", filepath.Join(filepath.Dir(world), "ground.obj")},
		"-svg would overwrite":   {"-track", world, "-svg", world},
		"poses.csv":              {"-track", world, "-trace", filepath.Join(world, "poses.csv")},
	})
}

func TestARecordingHoldsItsTrack(t *testing.T) {
	path := filepath.Join(t.TempDir(), "race.replay")
	binary.Output(t, "-track", writeWorld(t, withMesh), "-cars", "1", "-laps", "1", "-record", path)
	data, err := os.ReadFile(path)
	require.NoError(t, err)
	var replay race.Replay
	require.NoError(t, replay.UnmarshalBinary(data))
	assert.NoError(t, replay.Verify(nil))
}
