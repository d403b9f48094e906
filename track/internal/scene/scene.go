// Package scene reads the geometry of OBJ, glTF and GLB files: named objects, and their triangles and lines.
package scene

import (
	"bytes"
	"iter"
	"strings"

	"golang.org/x/text/encoding/unicode"

	"github.com/racekit-go/racekit/internal/check"
	"github.com/racekit-go/racekit/internal/textfile"
	"github.com/racekit-go/racekit/sim"
	"github.com/racekit-go/racekit/sim/mesh"
)

// Object is a node of a glTF file, or an object or group of an OBJ file.
type Object struct {
	Name, Alias string // the alias is that of a node's mesh, or of a group's object
	Parent      *Object
	Leaf        bool      // it has no children
	Placement   Placement // in the file's axes
	Scaled      bool      // it has a scale of its own
	Width       float64   // a custom property of that name, or 0
	Parts       []Part
	Copies      []Placement // of its parts, in the file's axes
}

// Part is the triangles or the lines of one material.
type Part struct {
	Material string
	mode     mode
	count    int // of corners
	corner   func(i int) sim.Vec3
}

// mode is how corners make shapes, numbered as in glTF.
type mode int

const (
	points mode = iota
	lines
	lineLoop
	lineStrip
	triangleList
	triangleStrip
	triangleFan
)

// shapes returns how many triangles or lines some corners make.
func (m mode) shapes(corners int64) int64 {
	switch m {
	case lines:
		return corners / 2
	case lineLoop:
		return corners
	case lineStrip:
		return max(corners-1, 0)
	case triangleList:
		return corners / 3
	case triangleStrip, triangleFan:
		return max(corners-2, 0)
	}
	return 0
}

// Triangles returns the part's triangles, placed.
func (p Part) Triangles(at Placement) iter.Seq[[3]sim.Vec3] {
	return func(yield func([3]sim.Vec3) bool) {
		for i := 0; p.mode >= triangleList && i < int(p.mode.shapes(int64(p.count))); i++ {
			first, second := i, i+1
			switch p.mode {
			case triangleList:
				first, second = 3*i, 3*i+1
			case triangleFan:
				first = 0
			}
			if !yield([3]sim.Vec3{at.Point(p.corner(first)), at.Point(p.corner(second)), at.Point(p.corner(second + 1))}) {
				return
			}
		}
	}
}

// Lines returns the two ends of each of the part's lines, placed.
func (p Part) Lines(at Placement) iter.Seq2[sim.Vec3, sim.Vec3] {
	return func(yield func(from, to sim.Vec3) bool) {
		for i := 0; p.mode < triangleList && i < int(p.mode.shapes(int64(p.count))); i++ {
			first := i
			if p.mode == lines {
				first = 2 * i
			}
			if !yield(at.Point(p.corner(first)), at.Point(p.corner((first+1)%p.count))) {
				return
			}
		}
	}
}

// Placement is an affine map, by where it takes each axis and the origin.
type Placement struct{ X, Y, Z, Origin sim.Vec3 }

// Identity moves nothing.
func Identity() Placement { return Placement{X: sim.Vec3{X: 1}, Y: sim.Vec3{Y: 1}, Z: sim.Vec3{Z: 1}} }

// Point returns where a point goes.
func (p Placement) Point(v sim.Vec3) sim.Vec3 { return p.direction(v).Add(p.Origin) }

func (p Placement) direction(v sim.Vec3) sim.Vec3 {
	return p.X.Scale(v.X).AddScaled(p.Y, v.Y).AddScaled(p.Z, v.Z)
}

// Of returns the placement that applies another first, and then p.
func (p Placement) Of(inner Placement) Placement {
	return Placement{p.direction(inner.X), p.direction(inner.Y), p.direction(inner.Z), p.Point(inner.Origin)}
}

// Read reads a file of any of the three kinds, which it tells by content. Side gives the files that it names.
func Read(data []byte, side func(name string) ([]byte, error)) ([]*Object, error) {
	for _, other := range [...]struct{ start, is string }{
		{"Kaydara FBX", "an FBX file"},
		{"; FBX", "an FBX file"},
		{"BLENDER", "Blender's own file"},
		{"PK\x03\x04", "a zip archive"},
		{"version https://git-lfs", "a Git LFS pointer, whose content has not been fetched"},
	} {
		if bytes.HasPrefix(data, []byte(other.start)) {
			return nil, check.Invalid("it is %s; a mesh must be OBJ, glTF or GLB", other.is)
		}
	}
	if IsGLB(data) {
		return readGLB(data, side)
	}
	text, err := textfile.Decode(data, unicode.UTF8)
	switch {
	case err != nil:
		return nil, err
	case strings.TrimSpace(text) == "":
		return nil, check.Invalid("the file is empty")
	case strings.HasPrefix(strings.TrimSpace(text), "{"):
		return readGLTF([]byte(text), nil, side)
	}
	return readOBJ(text)
}

func tooManyTriangles() error {
	return check.Invalid("it has more than %d triangles, counting every copy of a mesh", mesh.MaxTriangles)
}
