package main

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/racekit-go/racekit/examples/internal/clitest"
)

var binary = clitest.Binary(run)

func save(t *testing.T, name, text string) string {
	file := filepath.Join(t.TempDir(), name)
	require.NoError(t, os.WriteFile(file, []byte(text), 0o666))
	return file
}

// circleFile is a world file of a circle with a radius of 50 m.
func circleFile(t *testing.T) string {
	var points []string
	for i := range 360 {
		sin, cos := math.Sincos(float64(i) * math.Pi / 180)
		points = append(points, fmt.Sprintf("[%.3f, 0, %.3f, 10]", 50*sin, 50*cos))
	}
	return save(t, "world.json", `{"mesh": "missing.obj", "up": "y", "line": [`+strings.Join(points, ",")+`]}`)
}

// circling returns the rows of a car that starts a tenth of a lap behind the line, and takes some seconds for each lap.
func circling(name string, lap float64) (rows []string) {
	for step := range 7 * 50 {
		sin, cos := math.Sincos(2 * math.Pi * (float64(step)/7/lap - 0.1))
		rows = append(rows, fmt.Sprintf("%.4f,%s,%.3f,0.7,%.3f,0,0,0,1", float64(step)/7, name, 50*sin, 50*cos))
	}
	return rows
}

const header = "time,car,x,y,z,qx,qy,qz,qw\n"

func TestLapsAreTimedFromTheStartSignalHoweverTheFileIsSaved(t *testing.T) {
	world, rows := circleFile(t), append(circling("01", 20), circling("1", 5)...)
	judge := func(text string) report {
		return clitest.JSON[report](t, binary, "-track", world, "-trace", save(t, "trace.csv", text))
	}
	plain := judge(header + strings.Join(rows, "\n"))
	assert.Equal(t, result{Name: "01", Laps: 2, LapMillis: []int64{22_000, 20_000}, Record: []violation{}}, plain.Results[1])
	assert.GreaterOrEqual(t, plain.Results[0].Serious, plain.Results[0].Laps)

	assert.Equal(t, plain, judge(strings.Join(rows, "\n")), "with no header")
	slices.Reverse(rows)
	spreadsheet := strings.NewReplacer(",", ";", ".", ",").Replace("Time (s),Car,X,Y,Z,QX,QY,QZ,QW,respawns\r\n" + strings.Join(append(rows, rows[0]), ",0\r\n"))
	assert.Equal(t, plain, judge("\ufeffPoses\r\n"+spreadsheet))
}

func TestTheMadeUpRaceFindsItsCheats(t *testing.T) {
	found := map[string]string{}
	for _, r := range clitest.JSON[report](t, binary).Results {
		found[r.Name] = fmt.Sprint(r.Laps, " laps")
		if r.Violations > 0 {
			found[r.Name] += ", " + r.Record[0].Offence
		}
	}
	assert.Equal(t, map[string]string{
		"Honest": "3 laps", "Stuck": "3 laps", "Speeder": "7 laps, speeding", "Teleporter": "3 laps, teleport", "Cutter": "0 laps, shortcut",
	}, found)
	assert.Contains(t, binary.Output(t), "teleport at 13.3s")
}

func TestMistakesAreNamed(t *testing.T) {
	world := circleFile(t)
	trace := func(text string) []string { return []string{"-track", world, "-trace", save(t, "trace.csv", text)} }
	binary.Refuses(t, map[string][]string{
		"TopSpeed is 0": {"-top-speed", "0"}, "both -track and -trace": {"-track", world}, "nowhere.csv": {"-track", world, "-trace", "nowhere.csv"},
		"no poses":                     trace(header),
		`no column "qw"`:               trace("time,car,x,y,z,qx,qy,qz\n0,1,0,0,50,0,0,0"),
		`line 2: y is "up"`:            trace(header + "0,1,0,up,50,0,0,0,1"),
		"seconds from the start":       trace(header + "1790000000,1,0,0,50,0,0,0,1"),
		"at the same time on line 2":   trace(header + "0,1,0,0,50,0,0,0,1\n0,1,1,0,50,0,0,0,1"),
		"past the start line":          trace(header + "0,1,25,0,43,0,0,0,1"),
		"does not start on this track": trace(header + "0,1,-900,0,0,0,0,0,1"),
	})
}

func FuzzReadTrace(f *testing.F) {
	f.Add(header + "0,1,0,0,50,0,0,0,1\n1:02.5,1,1,0,50,0,0,0,1")
	f.Fuzz(func(t *testing.T, text string) {
		cars, err := readTrace(strings.NewReader(text))
		for _, car := range cars {
			require.NoError(t, err)
			require.NotEmpty(t, car.samples)
			require.True(t, slices.IsSortedFunc(car.samples, func(a, b sample) int { return int((a.time - b.time).Microseconds()) }))
		}
	})
}
