package worldfile_test

import (
	"fmt"
	"log"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/racekit-go/racekit/sim"
	"github.com/racekit-go/racekit/track"
	"github.com/racekit-go/racekit/track/worldfile"
)

const (
	line  = `"line": [[0, 0, 0, 12], [0, 0, 200], [80, 0, 200, 10], [80, 0, 0, 12]]`
	plain = `{"up": "y", ` + line + `}`
	full  = `{"mesh": "track.glb", "up": "z", "handed": "left", "scale": 0.5, "open": true, "splits": [100],
 "line": [[0, 0, 0, 24], {"at": [400, 0, 0], "width": 16, "up": [0, 1, 2], "gap": true}, [440, 0, 0], [440, 300, 0]],
 "branches": [[[200, 0, 0], [440, 200, 0]]], "gates": [[100, 0, 0, 30]], "grid": [[-10, 4, 0]], "respawns": [[50, 0, 0]],
 "surfaces": {"lava.png": "reset", "Tree": "ignore", "mud": "Dirt"}}`
)

func Example() {
	world, err := worldfile.Read(strings.NewReader(`{"up": "y", "line": [[0, 0, 0, 12], [0, 0, 200], [80, 0, 200], [80, 0, 0]]}`))
	if err != nil {
		log.Fatal(err)
	}
	road := world.Track

	// A car drives up the first straight, and then across the infield.
	at := func(x, z float64) sim.Vec3 { return road.Axes().In(sim.Pose{Pos: sim.Vec3{X: x, Z: z}}).Pos }
	car := road.ProgressAt(road.GridSlot(0))
	car = road.Advance(car, at(0, 0), at(0, 100))
	fmt.Printf("%.0f m, missed a gate: %t\n", car.Spot.Distance, car.Missed)
	car = road.Advance(car, at(0, 100), at(80, 100))
	fmt.Printf("%.0f m, missed a gate: %t\n", car.Spot.Distance, car.Missed)
	// Output:
	// 100 m, missed a gate: false
	// 100 m, missed a gate: true
}

func TestEveryKeyIsRead(t *testing.T) {
	world, err := worldfile.Read(strings.NewReader(full))
	require.NoError(t, err)
	at := func(x, y, width float64) track.RoutePoint {
		return track.RoutePoint{Pos: sim.Vec3{X: x, Y: y}, Width: width}
	}
	assert.Equal(t, track.Layout{Open: true, Splits: []float64{100}, Route: &track.Route{
		Axes:     track.Axes{LeftHanded: true, Scale: 0.5},
		Line:     []track.RoutePoint{at(0, 0, 24), {Pos: sim.Vec3{X: 400}, Width: 16, Up: sim.Vec3{Y: 1, Z: 2}, Gap: true}, at(440, 0, 0), at(440, 300, 0)},
		Branches: [][]track.RoutePoint{{at(200, 0, 0), at(440, 200, 0)}},
		Gates:    []track.RoutePoint{at(100, 0, 30)},
		Grid:     []track.RoutePoint{at(-10, 4, 0)},
		Respawns: []track.RoutePoint{at(50, 0, 0)},
	}}, world.Track.Layout())
	assert.Nil(t, world.Track.Mesh())
}

func TestATypedFileIsTheSameTrack(t *testing.T) {
	clean, err := worldfile.Read(strings.NewReader(plain))
	require.NoError(t, err)
	for _, text := range []string{
		"\ufeff\r\n" + plain + "\r\n",
		"\xff\xfe" + strings.Join(strings.Split(plain, ""), "\x00") + "\x00",
		strings.ToUpper(plain),
		`{"$schema": "x", "note": 1, "branches": null, "gates": [], " Up ": "Y ", ` + line + `}`,
	} {
		world, err := worldfile.Read(strings.NewReader(text))
		require.NoError(t, err, text)
		assert.Equal(t, clean.Track.Hash(), world.Track.Hash(), text)
	}
}

func TestABadFileIsRefusedByPlaceAndCause(t *testing.T) {
	with := func(member string) string { return `{"up": "y", ` + line + ",\n" + member + `}` }
	for text, want := range map[string]string{
		"":                                    "the file is empty",
		"[]":                                  "the file is []; it must be an object",
		`{"up": "y"}`:                         `has no "line"`,
		"{" + line + "}":                      "which axis is up",
		`{"up": "x"}`:                         `"up" is "x"; it must be "y" or "z"`,
		plain[:40]:                            "not sound JSON",
		with(""):                              "line 2, column 1: the file is not sound JSON: a comma follows",
		with("// fast"):                       "JSON has no comments",
		with("'open': true"):                  "quotes must be straight",
		with(`"brances": []`):                 `unknown key "brances"; the keys are line, branches,`,
		with(`"LINE": []`):                    `the key "line" twice`,
		with(`"scale": 0`):                    `"scale" is 0`,
		with(`"mesh_axes": "x x y"`):          "each of x, y and z once",
		with(`"open": "yes"`):                 "it must be true or false",
		with(`"gates": [[1, 2]]`):             "gate 1 is [1, 2]; it must be 3 or 4 numbers",
		with(`"gates": [[1, 2, null]]`):       "gate 1 is [1, 2, null]",
		with(`"grid": [[1, 2, "3"]]`):         "place 1 of the grid is",
		with(`"grid": [{"width": 3}]`):        `has no "at"`,
		with(`"branches": [[0, 0, 9]]`):       "point 1 of branch 1 is 0",
		with(`"respawns": [[0, 900, 0]]`):     "respawn 1: ",
		with(`"surfaces": {"a": "lava"}`):     `the surface of "a" is "lava"; it must be tarmac, kerb,`,
		strings.Replace(plain, "10", "-1", 1): "point 3 of the line: ",
		with(`"splits": [` + strings.Repeat("1,", 100_000) + `1]`): "more than 100000 items",
	} {
		_, err := worldfile.Read(strings.NewReader(text))
		assert.ErrorIs(t, err, sim.ErrInvalid, want)
		assert.ErrorContains(t, err, want)
	}
}

func FuzzRead(f *testing.F) {
	f.Add(plain)
	f.Add(full)
	f.Fuzz(func(t *testing.T, text string) {
		world, err := worldfile.Read(strings.NewReader(text))
		if err != nil {
			require.ErrorIs(t, err, sim.ErrInvalid)
			return
		}
		road := world.Track
		p, last := road.ProgressAt(road.GridSlot(0)), road.GridPose(0).Pos
		for _, gate := range road.Gates() {
			spot, pose := road.Respawn(gate.Spot)
			require.False(t, road.InGap(spot))
			require.InDelta(t, 1, pose.Rot.Rotate(sim.Vec3{X: 1}).Len(), 1e-6)
			p, last = road.Advance(p, last, pose.Pos), pose.Pos
		}
	})
}
