package main

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/racekit-go/racekit/examples/internal/clitest"
)

var binary = clitest.Binary(run)

func writeFile(t *testing.T, name, text string) string {
	path := filepath.Join(t.TempDir(), name)
	require.NoError(t, os.WriteFile(path, []byte(text), 0o666))
	return path
}

const (
	rally = `<gpx><rte><name>Col &amp; back</name><rtept lat="44" lon="6"/><rtept lat="44.003" lon="6"/><rtept lat="44.005" lon="6.002"/></rte>
		<rte><name>Valley</name><rtept lat="45" lon="6"/><rtept lat="45.004" lon="6"/></rte></gpx>`
	block = `{"type": "LineString", "coordinates": [[6, 44], [6.002, 44], [6.002, 44.001], [6, 44.001], [6, 44]]}`
)

// arc returns part of a circle as CSV.
func arc(radius, width float64, degrees int) (rows string) {
	for angle := 0; angle < degrees; angle += 3 {
		sin, cos := math.Sincos(float64(angle) * math.Pi / 180)
		rows += fmt.Sprintf("%.3f,%.3f,%v\n", radius*cos, radius*sin, width)
	}
	return rows
}

func TestAGeneratedStageIsDrivenAndVerified(t *testing.T) {
	picture := filepath.Join(t.TempDir(), "stage.svg")
	r := clitest.JSON[report](t, binary, "-seed", "3", "-svg", picture)
	assert.True(t, r.Finished && r.Verified && !r.Closed, r)
	assert.InDelta(t, 2200, r.Length, 200)
	require.Len(t, r.Splits, 3)
	assert.True(t, slices.IsSorted(append(r.Splits, r.Time)), r)
	assert.Contains(t, clitest.SVG(t, picture), "Speed from start to finish")
	assert.Equal(t, r, clitest.JSON[report](t, binary, "-seed", "3"))
	assert.NotEqual(t, r.Length, clitest.JSON[report](t, binary, "-seed", "4").Length)

	fields := clitest.JSON[map[string]any](t, binary)
	for _, name := range []string{"closed", "length_m", "finished", "time_ms", "splits_ms", "respawns", "verified"} {
		assert.Contains(t, fields, name)
	}
}

func TestEachFormatIsDriven(t *testing.T) {
	for _, c := range []struct {
		text   string
		flags  []string
		closed bool
		length float64
	}{
		{rally, []string{"-route", "2", "-width", "6"}, false, 444.5},
		{block, nil, true, 543},
		{arc(10, 2.2, 360), []string{"-scale", "10"}, true, 628},
		{arc(100, 9, 325), []string{"-shape", "open"}, false, 565},
	} {
		r := clitest.JSON[report](t, binary, append(c.flags, "-track", writeFile(t, "road", c.text))...)
		assert.True(t, r.Finished && r.Verified, r)
		assert.Equal(t, c.closed, r.Closed)
		assert.InEpsilon(t, c.length, r.Length, 0.03)
		assert.Len(t, r.Splits, 3)
	}
}

func TestTheReportNamesTheRoadAndWhatWasChanged(t *testing.T) {
	picture := filepath.Join(t.TempDir(), "stage.svg")
	assert.Regexp(t, `(?s)A stage of \d+ m, "Col & back".*Split 3.*Finish.*verified`,
		binary.Output(t, "-track", writeFile(t, "rally.gpx", rally), "-route", "1", "-svg", picture))
	assert.Contains(t, clitest.SVG(t, picture), "Col &amp; back")
	assert.Contains(t, binary.Output(t, "-track", writeFile(t, "arc.csv", arc(100, 9, 325)), "-shape", "closed"), "Import: Closed the lap across the 62 m")
}

func TestARingIsDrivenEitherWay(t *testing.T) {
	ring := writeFile(t, "ring.json", `{"type": "Polygon", "coordinates": [[[6, 44], [6.002, 44], [6.002, 44.001], [6, 44.001], [6, 44]]]}`)
	assert.Contains(t, binary.Output(t, "-track", ring), "Import: Took the road to run anticlockwise.")
	assert.Regexp(t, `(?s)to run clockwise.*verified`, binary.Output(t, "-track", ring, "-reverse"))
}

func TestMistakesSayHowToChoose(t *testing.T) {
	file := writeFile(t, "rally.gpx", rally)
	binary.Refuses(t, map[string][]string{
		`2 "Valley" (0.4 km); choose a route with -route N`: {"-track", file},
		"there is no route 3":                               {"-track", file, "-route", "3"},
		"numbered from 1":                                   {"-track", file, "-route", "0"},
		"-shape open or -shape":                             {"-track", writeFile(t, "arc.csv", arc(100, 9, 325))},
		"give a scale with -scale":                          {"-track", writeFile(t, "model.csv", arc(50, 2.2, 360))},
		"it must be open or closed":                         {"-track", file, "-shape", "round"},
		"-scale is 0":                                       {"-track", file, "-scale", "0"},
		"Width is 1":                                        {"-track", file, "-width", "1"},
		"-route is for a file":                              {"-route", "2"},
		"-reverse is for a file":                            {"-reverse"},
		"-svg would overwrite":                              {"-track", file, "-svg", file},
		"none.gpx":                                          {"-track", "none.gpx"},
	})
}
