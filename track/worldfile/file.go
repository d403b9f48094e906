package worldfile

import (
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/racekit-go/racekit/internal/check"
	"github.com/racekit-go/racekit/internal/textfile"
	"github.com/racekit-go/racekit/sim"
	"github.com/racekit-go/racekit/track"
	"github.com/racekit-go/racekit/track/internal/scene"
)

// file is a world file while it is being read.
type file struct {
	route     track.Route
	open      bool
	splits    []float64
	mesh      string // the name of its file
	meshAxes  scene.Placement
	meshScale float64
	surfaces  surfaces
	hasUp     bool
	untrusted bool
	points    int // so far
}

func newFile(untrusted bool) *file {
	return &file{meshAxes: scene.Identity(), meshScale: 1, untrusted: untrusted}
}

func (f *file) layout() track.Layout {
	return track.Layout{Route: &f.route, Open: f.open, Splits: f.splits}
}

func (f *file) parse(r io.Reader) error {
	text, err := textfile.Read(r, maxJSONBytes)
	if err != nil {
		return err
	}
	if err := checkSyntax(text); err != nil {
		return err
	}
	route := &f.route
	err = readObject(json.RawMessage(strings.TrimSpace(text)), "the file", []key{
		{"line", f.pointsInto(&route.Line, `"line"`, "point %d of the line")},
		{"branches", f.readBranches},
		{"gates", f.pointsInto(&route.Gates, `"gates"`, "gate %d")},
		{"grid", f.pointsInto(&route.Grid, `"grid"`, "place %d of the grid")},
		{"respawns", f.pointsInto(&route.Respawns, `"respawns"`, "respawn %d")},
		{"up", f.readUp},
		{"handed", either(&route.Axes.LeftHanded, `"handed"`, "left", "right")},
		{"scale", scaleInto(&route.Axes.Scale, `"scale"`, "the metres in one unit")},
		{"open", into(&f.open, `"open"`, "true or false")},
		{"splits", f.readSplits},
		{"mesh", into(&f.mesh, `"mesh"`, "a file's name")},
		{"mesh_axes", f.readMeshAxes},
		{"mesh_scale", scaleInto(&f.meshScale, `"mesh_scale"`, "the line's units in one of the mesh's")},
		{"surfaces", f.surfaces.read},
	})
	switch {
	case err != nil:
		return err
	case len(route.Line) == 0:
		return check.Invalid(`the file has no "line", which is a list of points such as [x, y, z, width]`)
	case !f.hasUp:
		return check.Invalid(`the file does not say which axis is up: add "up": "y" or "up": "z"`)
	}
	return nil
}

func (f *file) readUp(value json.RawMessage) error {
	f.hasUp = true
	return either(&f.route.Axes.YUp, `"up"`, "y", "z")(value)
}

func scaleInto(scale *float64, name, meaning string) reader {
	return func(value json.RawMessage) error {
		if json.Unmarshal(value, scale) != nil || *scale <= 0 {
			return mustBe(name, value, meaning+", which is more than 0")
		}
		return nil
	}
}

// readMeshAxes reads which of the mesh's axes are the line's x, y and z.
func (f *file) readMeshAxes(value json.RawMessage) error {
	var columns [3]sim.Vec3
	words := strings.Fields(strings.ReplaceAll(wordOf(value), ",", " "))
	for i := 0; len(words) == 3 && i < 3; i++ {
		to := [...]sim.Vec3{{X: 1}, {Y: 1}, {Z: 1}}[i]
		letter, negative := strings.CutPrefix(strings.TrimPrefix(words[i], "+"), "-")
		if negative {
			to = to.Scale(-1)
		}
		if from := slices.Index([]string{"x", "y", "z"}, letter); from >= 0 {
			columns[from] = to
		}
	}
	if slices.Contains(columns[:], sim.Vec3{}) {
		return mustBe(`"mesh_axes"`, value, `each of x, y and z once, with any signs, such as "x -z y"`)
	}
	f.meshAxes = scene.Placement{X: columns[0], Y: columns[1], Z: columns[2]}
	return nil
}

func (f *file) readSplits(value json.RawMessage) error {
	return readList(value, `"splits"`, func(number int, value json.RawMessage) error {
		f.splits = append(f.splits, 0)
		return into(&f.splits[number-1], fmt.Sprintf("split %d", number), "a number of metres")(value)
	})
}

func (f *file) readBranches(value json.RawMessage) error {
	return readList(value, `"branches"`, func(number int, value json.RawMessage) error {
		name := fmt.Sprintf("branch %d", number)
		f.route.Branches = append(f.route.Branches, nil)
		return f.pointsInto(&f.route.Branches[number-1], name, "point %d of "+name)(value)
	})
}

// pointsInto reads a list of points. The item is what to call one of them, given its number.
func (f *file) pointsInto(points *[]track.RoutePoint, name, item string) reader {
	return func(value json.RawMessage) error {
		return readList(value, name, func(number int, value json.RawMessage) error {
			f.points++
			if f.points > maxItems {
				return check.Invalid("the file has more than %d points", maxItems)
			}
			p, err := readPoint(value, fmt.Sprintf(item, number))
			*points = append(*points, p)
			return err
		})
	}
}
