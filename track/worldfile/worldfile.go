package worldfile

import (
	"encoding/json"
	"fmt"
	"io"
	"strings"

	"github.com/racekit-go/racekit/internal/check"
	"github.com/racekit-go/racekit/internal/textfile"
	"github.com/racekit-go/racekit/track"
)

// Limits on a file. Package track has tighter ones for some of its lists.
const (
	maxBytes = 16 << 20
	maxItems = 100_000 // in any list, and points in all
)

// World is what a world file holds.
type World struct {
	Track *track.Track
	// Mesh is the name of the file with the track's triangles, as it is written: beside the world file, or empty.
	Mesh string
	// Surfaces says what the mesh's materials or nodes are, by name. Any other is tarmac.
	Surfaces map[string]Material
}

// Material is what a part of a mesh is to a car.
type Material struct {
	Surface track.Surface
	Reset   bool // touching it respawns the car
	Ignore  bool // cars pass through it
}

// Read reads a world file of up to 16 MiB, and builds its track. It does not open the mesh.
// An error in the file names the key or the point, counting from 1, and matches sim.ErrInvalid.
func Read(r io.Reader) (World, error) {
	text, err := textfile.Read(r, maxBytes)
	if err != nil {
		return World{}, fmt.Errorf("worldfile: %w", err)
	}
	var f file
	if err := f.parse(text); err != nil {
		return World{}, fmt.Errorf("worldfile: %w", err)
	}
	f.world.Track, err = track.New(track.Layout{Route: &f.route, Open: f.open, Splits: f.splits})
	if err != nil {
		return World{}, err
	}
	return f.world, nil
}

// file is a world file while it is being read.
type file struct {
	world  World
	route  track.Route
	open   bool
	splits []float64
	hasUp  bool
	points int // so far
}

func (f *file) parse(text string) error {
	if err := checkSyntax(text); err != nil {
		return err
	}
	route := &f.route
	err := readObject(json.RawMessage(strings.TrimSpace(text)), "the file", []key{
		{"line", f.pointsInto(&route.Line, `"line"`, "point %d of the line")},
		{"branches", f.readBranches},
		{"gates", f.pointsInto(&route.Gates, `"gates"`, "gate %d")},
		{"grid", f.pointsInto(&route.Grid, `"grid"`, "place %d of the grid")},
		{"respawns", f.pointsInto(&route.Respawns, `"respawns"`, "respawn %d")},
		{"up", f.readUp},
		{"handed", either(&route.Axes.LeftHanded, `"handed"`, "left", "right")},
		{"scale", f.readScale},
		{"open", into(&f.open, `"open"`, "true or false")},
		{"splits", f.readSplits},
		{"mesh", into(&f.world.Mesh, `"mesh"`, "a file's name")},
		{"surfaces", f.readSurfaces},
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

func (f *file) readScale(value json.RawMessage) error {
	const want = "the metres in one unit, which is more than 0"
	if json.Unmarshal(value, &f.route.Axes.Scale) != nil || f.route.Axes.Scale <= 0 {
		return mustBe(`"scale"`, value, want)
	}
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

func (f *file) readSurfaces(value json.RawMessage) error {
	f.world.Surfaces = map[string]Material{}
	return readMembers(value, `"surfaces"`, func(name string, value json.RawMessage) error {
		what := fmt.Sprintf("the surface of %.60q", name)
		material, err := readMaterial(value, what)
		if earlier, given := f.world.Surfaces[name]; err == nil && given && earlier != material {
			return check.Invalid("%s is given twice", what)
		}
		f.world.Surfaces[name] = material
		return err
	})
}

func readMaterial(value json.RawMessage, name string) (Material, error) {
	word := wordOf(value)
	if word == "reset" || word == "ignore" {
		return Material{Reset: word == "reset", Ignore: word == "ignore"}, nil
	}
	var known []string
	for surface := track.Tarmac; surface <= track.Snow; surface++ {
		if word == surface.String() {
			return Material{Surface: surface}, nil
		}
		known = append(known, surface.String())
	}
	return Material{}, mustBe(name, value, strings.Join(known, ", ")+", reset or ignore")
}
