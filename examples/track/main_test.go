package main

import (
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/racekit-go/racekit/examples/internal/clitest"
)

var binary = clitest.Binary(run)

func TestNoArgumentsListsThreeTracks(t *testing.T) {
	assert.Equal(t, 3, strings.Count(binary.Output(t), "clockwise"))
}

func TestJSONAndTheSheetHoldThreeTracksADay(t *testing.T) {
	file := filepath.Join(t.TempDir(), "sheet.svg")
	tracks := clitest.JSON[[]struct {
		Date   string
		Race   int
		Length float64 `json:"length_m"`
		Centre [][2]float64
	}](t, binary, "-date", "2026-12-31", "-days", "2", "-svg", file)
	require.Len(t, tracks, 6)
	for i, road := range tracks {
		assert.Equal(t, []string{"2026-12-31", "2027-01-01"}[i/3], road.Date)
		assert.Equal(t, i%3+1, road.Race)
		length := 0.0
		for j, p := range road.Centre {
			next := road.Centre[(j+1)%len(road.Centre)]
			length += math.Hypot(next[0]-p[0], next[1]-p[1])
		}
		assert.InDelta(t, road.Length, length, 0.1)
	}
	assert.Equal(t, 6, strings.Count(clitest.SVG(t, file), ", race "))
}

type lap struct {
	Length float64 `json:"length_m"`
	Hash   string
	Centre [][2]float64
}

func TestCircuitsHaveTheDefaultLengthOrTheOneGiven(t *testing.T) {
	file := filepath.Join(t.TempDir(), "sheet.svg")
	laps := clitest.JSON[[]lap](t, binary, "-kind", "circuit", "-date", "2026-12-25", "-svg", file)
	require.Len(t, laps, 3)
	for _, l := range laps {
		assert.InDelta(t, 720, l.Length, 40)
	}
	assert.Equal(t, 3, strings.Count(clitest.SVG(t, file), ", race "))
	assert.Equal(t, laps, clitest.JSON[[]lap](t, binary, "-kind", "Circuit", "-date", "2026-12-25"))
	assert.Equal(t, 3, strings.Count(binary.Output(t, "-kind", "circuit", "-length", "1500"), "1500 m"))
}

func TestStuntTracksAreListedWithTheirStuntsAndDrawn(t *testing.T) {
	file := filepath.Join(t.TempDir(), "sheet.svg")
	listed := binary.Output(t, "-kind", "stunt", "-date", "2026-12-25", "-svg", file)
	assert.Regexp(t, `Jumps +Loops +Walls +Bridges +Shortcuts +Triangles\n(.* \d{4} m +[12]( +\d+){5}\n){3}$`, listed)
	picture := clitest.SVG(t, file)
	assert.Equal(t, 3, strings.Count(picture, ", race "))
	assert.Greater(t, strings.Count(picture, "<path"), 3*4000)
	binary.Refuses(t, map[string][]string{"from 1 to 31": {"-kind", "stunt", "-days", "32"}})
}

func writeFile(t *testing.T, name, text string) string {
	path := filepath.Join(t.TempDir(), name)
	require.NoError(t, os.WriteFile(path, []byte(text), 0o666))
	return path
}

const square = "x,y\n0,0\n100,0\n100,100\n0,100\n"

func TestAFileIsDescribedAndDrawn(t *testing.T) {
	file, picture := writeFile(t, "rock & roll.csv", square), filepath.Join(t.TempDir(), "own.svg")
	laps := clitest.JSON[[]lap](t, binary, "-file", file, "-svg", picture)
	require.Len(t, laps, 1)
	assert.Contains(t, laps[0].Centre, [2]float64{100, 100})
	assert.Contains(t, clitest.SVG(t, picture), "rock &amp; roll.csv")
	assert.Regexp(t, `4 +4\d\d m +anticlockwise +`+laps[0].Hash, binary.Output(t, "-file", file))

	eight := writeFile(t, "eight.csv", "0,0\n100,100\n200,0\n100,-100\n-100,100\n-200,0\n-100,-100\n")
	assert.Contains(t, binary.Output(t, "-file", eight), "figure of eight")
}

func TestMistakesWithCircuitsAndFilesGiveOneLine(t *testing.T) {
	file := writeFile(t, "square.csv", square)
	binary.Refuses(t, map[string][]string{
		"needs -kind circuit":      {"-length", "900"},
		"want 500 to 20000":        {"-kind", "circuit", "-length", "100"},
		"NaN":                      {"-kind", "circuit", "-length", "NaN"},
		"from 1 to 183":            {"-kind", "circuit", "-length", "20000", "-days", "184"},
		"-kind is for generated":   {"-file", file, "-kind", "circuit"},
		"missing.csv":              {"-file", filepath.Join(t.TempDir(), "missing.csv")},
		`line 6: y is "north"`:     {"-file", writeFile(t, "word.csv", square+"0,north\n")},
		"the lap's length":         {"-file", writeFile(t, "small.csv", "0,0\n9,0\n9,9\n")},
		"-svg would overwrite the": {"-file", file, "-svg", file},
	})
	kept, err := os.ReadFile(file)
	require.NoError(t, err)
	assert.Equal(t, square, string(kept))
}

func TestMistakesGiveOneLine(t *testing.T) {
	binary.Refuses(t, map[string][]string{
		"2026-02-30": {"-date", "2026-02-30"},
		"-days is 0": {"-days", "0"},
		"tiles":      {"-kind", "oval"},
		"stray":      {"stray"},
		"sheet.svg":  {"-svg", filepath.Join(t.TempDir(), "missing", "sheet.svg")},
	})
}

func TestAWorldFileIsDescribedAndDrawn(t *testing.T) {
	picture := filepath.Join(t.TempDir(), "stunts.svg")
	assert.Regexp(t, `\d+ m +1 +\d+ +\d+ +[0-9a-f]{16}`, binary.Output(t, "-file", "testdata/stunts.json", "-svg", picture))
	assert.Contains(t, clitest.SVG(t, picture), "40 m from lowest to highest")
	binary.Refuses(t, map[string][]string{
		`unknown key "lines"`:     {"-file", writeFile(t, "world.json", `{"lines": []}`)},
		"is not for a world file": {"-file", "testdata/stunts.json", "-reverse"},
	})
}
