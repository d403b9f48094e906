package worldfile_test

import (
	"encoding/base64"
	"encoding/binary"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/racekit-go/racekit/sim"
	"github.com/racekit-go/racekit/sim/mesh"
	"github.com/racekit-go/racekit/track"
	"github.com/racekit-go/racekit/track/worldfile"
)

// load reads the first of some files, which are given as names and contents.
func load(files ...string) (worldfile.World, error) {
	folder := fstest.MapFS{}
	for i := 0; i < len(files); i += 2 {
		folder[files[i]] = &fstest.MapFile{Data: []byte(files[i+1])}
	}
	return worldfile.Load(folder.Open, files[0])
}

// surfaceAt names what is under a point in a file's axes, where y is up.
func surfaceAt(road *track.Track, x, z float64) string {
	p := road.Axes().In(sim.Pose{Pos: sim.Vec3{X: x, Z: z}}).Pos
	switch hit, found := road.Mesh().Ray(p.Add(sim.Vec3{Z: 20}), p.Add(sim.Vec3{Z: -20})); {
	case !found:
		return "nothing"
	case hit.Material.Reset:
		return "reset"
	default:
		return track.Surface(hit.Material.Surface).String()
	}
}

func patch(names string, x0, x1 float64) string {
	return fmt.Sprintf("%s\nv %g -1 -20\nv %g -1 -20\nv %[3]g -1 220\nv %[2]g -1 220\nf -4 -3 -2 -1\n", names, x0, x1)
}

func TestAWorldHasItsMeshAndSurfaces(t *testing.T) {
	obj := patch("o road", -20, 100) + "f 1 2 3\nf 1 1 2\n" + patch("o field\nusemtl x", 100, 110) + patch("usemtl mud.002", 110, 120) +
		patch("usemtl lava", 120, 130) + patch("o tree\nusemtl mud", 130, 140)
	world, err := load("a/world.json", `{"up": "y", "mesh": "art\\track.obj", `+line+
		`, "surfaces": {"field": "grass", "mud": "dirt", "lava": "reset", "tree": "ignore", "typo": "sand"}}`, "a/art/track.obj", obj)
	require.NoError(t, err)
	for x, want := range map[float64]string{0: "tarmac", 105: "grass", 115: "dirt", 125: "reset", 135: "nothing"} {
		assert.Equal(t, want, surfaceAt(world.Track, x, 50))
	}
	assert.Equal(t, mesh.Dropped{Degenerate: 1, Duplicate: 1}, world.Dropped)
	assert.Equal(t, []string{"typo"}, world.Unused)
	assert.InDelta(t, -1, world.Track.GridPose(0).Pos.Z, 1e-9)
}

func TestAMeshMayBeInOtherAxesThanItsLine(t *testing.T) {
	same, err := load("w.json", `{"up": "y", "handed": "left", "scale": 2, "mesh": "m", `+line+`}`, "m", patch("", -20, 100))
	require.NoError(t, err)
	assert.Equal(t, "tarmac", surfaceAt(same.Track, 99, 219))
	other, err := load("w.json", `{"up": "y", "handed": "left", "scale": 2, "mesh": "m", "mesh_axes": "-x z y", "mesh_scale": 10, `+line+`}`,
		"m", "v 2 -2 -.1\nv -10 -2 -.1\nv -10 22 -.1\nv 2 22 -.1\nf 1 2 3 4")
	require.NoError(t, err)
	assert.Equal(t, same.Track.Hash(), other.Track.Hash())
}

func TestNoFileOutsideTheFolderIsAskedFor(t *testing.T) {
	for _, name := range []string{"../m", "a/../../m", "/m", `..\\m`, `C:m`, `\\\\host\\m`, "file:///m", ".. /m", "nul.obj", "COM1", "."} {
		_, err := load("a/w.json", `{"up": "y", "mesh": "`+name+`", `+line+`}`, "m", patch("", -20, 100))
		assert.ErrorContains(t, err, "in or below the same folder", name)
	}
	_, err := load("a/w.gltf", strings.Replace(gltf(), `"uri": "data:`, `"uri": "%2e%2e/m", "x": "`, 1), "m", "")
	assert.ErrorContains(t, err, "in or below the same folder")
	_, err = load("w.json", `{"up": "y", "mesh": "lost.obj", `+line+`}`)
	assert.ErrorIs(t, err, fs.ErrNotExist)
}

// gltf returns a world with ground, a line of empties, and any other nodes.
func gltf(nodes ...string) string {
	data, _ := binary.Append(nil, binary.LittleEndian, []float32{-99, 0, -99, 900, 0, -99, -99, 0, 900})
	return `{"asset": {"version": "2.0"}, "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
 "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"}], "bufferViews": [{"byteLength": 36}],
 "buffers": [{"uri": "data:;base64,` + base64.StdEncoding.EncodeToString(data) + `"}],
 "nodes": [{"name": "Route 66 DirtRoad", "mesh": 0}, {"name": "route_line.10", "translation": [80, 0, 200], "extras": {"width": 9}},
  {"name": "Route Line 9 gap", "translation": [0, 0, 200]}, {"name": "route_line", "scale": [7, 7, 7]}` + strings.Join(append([]string{""}, nodes...), ",") + "]}"
}

func TestNamedObjectsMakeARoute(t *testing.T) {
	world, err := load("w.gltf", gltf(`{"name": "route_finish", "translation": [80, 0, 0]}`, `{"name": "route_gate", "mesh": 0, "translation": [0, 1, 50]}`))
	require.NoError(t, err)
	layout := world.Track.Layout()
	assert.True(t, layout.Open)
	assert.Equal(t, []track.RoutePoint{{Width: 14}, {Pos: sim.Vec3{Z: 200}, Gap: true}, {Pos: sim.Vec3{X: 80, Z: 200}, Width: 9}, {Pos: sim.Vec3{X: 80}}}, layout.Route.Line)
	assert.Len(t, layout.Route.Gates, 1)
	assert.Equal(t, 1, world.Track.Mesh().Len())
	assert.Equal(t, "dirt", surfaceAt(world.Track, 0, 0))

	for name, want := range map[string]string{"route_gaet": "no part of a route", "route_line.009": "the same number", "route_branch": "number of its branch"} {
		_, err := load("w.gltf", gltf(`{"name": "`+name+`"}`))
		assert.ErrorContains(t, err, want)
	}
}

func TestAWorldFromBlender(t *testing.T) {
	blender := os.Getenv("BLENDER")
	if blender == "" {
		t.Skip("set BLENDER to the path of that program")
	}
	name := filepath.Join(t.TempDir(), "track.glb")
	out, err := exec.Command(blender, "--background", "--factory-startup", "--python-exit-code", "1", "--python", "testdata/track.py", "--", name).CombinedOutput()
	require.NoError(t, err, "%s", out)
	world, err := worldfile.Load(os.Open, name)
	require.NoError(t, err)
	road, route := world.Track, world.Track.Layout().Route
	assert.False(t, road.Open())
	assert.Equal(t, track.RoutePoint{Pos: sim.Vec3{X: 120}, Width: 12}, route.Line[0])
	assert.Negative(t, route.Line[1].Pos.Z)
	assert.Equal(t, []int{48, 1, 3, 8, 4}, []int{len(route.Line), len(route.Branches), len(route.Gates), road.GridSize(), len(route.Respawns)})
	assert.InDelta(t, 20, route.Gates[0].Width, 1e-3)
	for x, want := range map[float64]string{120: "tarmac", 130: "grass", 0: "dirt", 50: "reset"} {
		assert.Equal(t, want, surfaceAt(road, x, 0.1))
	}
	car, last := road.ProgressAt(road.GridSlot(0)), road.GridPose(0).Pos
	for distance := 0.0; distance < road.Length(); distance++ {
		next := road.Pose(road.SpotAt(distance, 0)).Pos
		car, last = road.Advance(car, last, next), next
		require.False(t, car.Missed)
	}
	assert.InDelta(t, road.Length(), car.Spot.Distance, 1.1)

	file, err := os.Open(name)
	require.NoError(t, err)
	defer file.Close()
	bare, err := worldfile.Read(file)
	require.NoError(t, err)
	assert.Equal(t, route, bare.Track.Layout().Route)
}

func TestThePageShowsTheScript(t *testing.T) {
	script, err := os.ReadFile("testdata/track.py")
	require.NoError(t, err)
	page, err := os.ReadFile("../../docs/meshes.md")
	require.NoError(t, err)
	_, route, _ := strings.Cut(string(script), "# The line")
	assert.Contains(t, string(page), "# The line"+route)
}

func FuzzLoad(f *testing.F) {
	f.Add(gltf(`{"name": "route_grid", "translation": [0, 1, -5]}`))
	f.Fuzz(func(t *testing.T, text string) {
		if world, err := load("w.gltf", text); err == nil {
			_, pose := world.Track.Respawn(world.Track.SpotAt(50, 0))
			up := pose.Rot.Rotate(sim.Vec3{Z: 0.01})
			_, found := world.Track.Mesh().Ray(pose.Pos.Add(up), pose.Pos.Sub(up))
			require.True(t, found)
		}
	})
}

// BenchmarkLoad reads and builds a world of 100,352 triangles.
func BenchmarkLoad(b *testing.B) {
	const side = 224
	var obj strings.Builder
	for i := range (side + 1) * (side + 1) {
		fmt.Fprintf(&obj, "v %.3f %.3f %.3f\n", float64(i%(side+1))*1.1-20, float64(i%7)/50, float64(i/(side+1))*1.1-20)
		if i > side && i%(side+1) > 0 {
			fmt.Fprintf(&obj, "f %d %d %d\nf %[1]d %[3]d %[4]d\n", i+1, i, i-side-1, i-side)
		}
	}
	for b.Loop() {
		_, err := load("w.json", `{"up": "y", "mesh": "m.obj", `+line+`}`, "m.obj", obj.String())
		require.NoError(b, err)
	}
}
