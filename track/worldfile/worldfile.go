package worldfile

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/racekit-go/racekit/internal/check"
	"github.com/racekit-go/racekit/internal/textfile"
	"github.com/racekit-go/racekit/sim"
	"github.com/racekit-go/racekit/sim/mesh"
	"github.com/racekit-go/racekit/track"
	"github.com/racekit-go/racekit/track/internal/scene"
)

// Limits on a world. Package track has tighter ones for some of its lists.
const (
	maxJSONBytes = 16 << 20
	maxBytes     = 512 << 20 // of all its files
	maxItems     = 100_000   // in any list, and points in all
)

// World is a track, and what was left out in reading it.
type World struct {
	Track   *track.Track
	Dropped mesh.Dropped // the triangles that were no use
	Unused  []string     // the names in "surfaces" that nothing in the mesh has
}

// Load reads a world with its ground: a JSON file and the mesh that it names, or one glTF or GLB file. It gets each
// file from open, which may be os.Open or the Open method of an fs.FS, and asks only for names in or below the world's folder.
// For files that you do not trust, see [LoadUntrusted], and pass the Open method of an os.Root, which follows no link out of its folder.
// An error in a file names the place, and matches sim.ErrInvalid.
func Load[File io.ReadCloser](open func(name string) (File, error), name string) (World, error) {
	return loadInto(newFile(false), open, name)
}

func loadInto[File io.ReadCloser](f *file, open func(name string) (File, error), name string) (World, error) {
	if open == nil {
		return World{}, check.First("worldfile", check.Invalid("open is nil"))
	}
	world, err := f.load(&folder{open: func(name string) (io.ReadCloser, error) { return open(name) }}, name)
	if err != nil {
		return World{}, fmt.Errorf("worldfile: %s: %w", name, err)
	}
	return world, nil
}

func (f *file) load(files *folder, name string) (World, error) {
	data, err := files.read(name)
	if err != nil {
		return World{}, err
	}
	if lower := strings.ToLower(name); scene.IsGLB(data) || strings.HasSuffix(lower, ".gltf") || strings.HasSuffix(lower, ".glb") {
		objects, err := f.parseScene(data, files.beside(name))
		if err != nil {
			return World{}, err
		}
		return f.build(objects)
	} else if strings.HasSuffix(lower, ".obj") {
		return World{}, check.Invalid(`an OBJ file has no route: load a JSON file that names it as its "mesh"`)
	}
	if err := f.parse(bytes.NewReader(data)); err != nil {
		return World{}, err
	}
	if f.mesh == "" {
		if _, err := f.checkRoute(); err != nil {
			return World{}, err
		}
		road, err := track.New(f.layout())
		return World{Track: road}, err
	}
	objects, err := files.readScene(name, f.mesh)
	if err != nil {
		return World{}, fmt.Errorf("the mesh %.100q: %w", f.mesh, err)
	}
	return f.build(objects)
}

// Read reads a world's route alone, from JSON or GLB, for cars that a studio's engine simulates. The track has no mesh.
// An error in the file names the key or the point, counting from 1, and matches sim.ErrInvalid.
func Read(r io.Reader) (World, error) {
	f := newFile(false)
	if err := f.parseEither(r); err != nil {
		return World{}, fmt.Errorf("worldfile: %w", err)
	}
	road, err := track.New(f.layout())
	return World{Track: road}, err
}

func (f *file) parseEither(r io.Reader) error {
	if r == nil {
		return f.parse(r)
	}
	buffered := bufio.NewReader(r)
	start, err := buffered.Peek(len("glTF"))
	if err != nil && !errors.Is(err, io.EOF) {
		return err
	}
	if !scene.IsGLB(start) {
		return f.parse(buffered)
	}
	data, err := textfile.ReadBytes(buffered, maxBytes)
	if err == nil {
		_, err = f.parseScene(data, func(name string) ([]byte, error) {
			return nil, check.Invalid("it needs the file %.100q, so use Load", name)
		})
	}
	return err
}

// build makes the track, on the ground that some objects make.
func (f *file) build(objects []*scene.Object) (world World, err error) {
	in := func(v sim.Vec3) sim.Vec3 { return f.route.Axes.In(sim.Pose{Pos: v.Scale(f.meshScale)}).Pos }
	toOurs := scene.Placement{X: in(f.meshAxes.X), Y: in(f.meshAxes.Y), Z: in(f.meshAxes.Z)}
	triangles := f.surfaces.triangles(objects, toOurs)
	stretches, err := f.checkRoute()
	if err == nil && f.untrusted {
		err = checkGround(triangles, stretches, f.route.Axes)
	}
	if err != nil {
		return World{}, err
	}
	var ground *mesh.Mesh
	ground, world.Dropped, err = mesh.New(triangles)
	if err != nil {
		return World{}, err
	}
	world.Unused = f.surfaces.unused()
	world.Track, err = track.NewOn(f.layout(), ground)
	return world, err
}
