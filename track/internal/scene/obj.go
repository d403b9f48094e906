package scene

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/racekit-go/racekit/internal/check"
	"github.com/racekit-go/racekit/sim"
	"github.com/racekit-go/racekit/sim/mesh"
)

const (
	maxVertices = 3 * mesh.MaxTriangles
	maxRuns     = 1_000_000
)

// otherStatements are those of the format that make no ground.
var otherStatements = strings.Fields(`vt vn vp s l p mtllib mg usemap maplib bevel c_interp d_interp lod shadow_obj trace_obj
	ctech stech cstype deg bmat step curv curv2 parm trim hole scrv sp end con`)

// objFile is an OBJ file while it is being read.
type objFile struct {
	vertices  []sim.Vec3
	runs      []run
	names     runNames // that the next face will have
	triangles int
	highest   int // of the vertices that faces name, counting from 1
	highestAt int // the line that names it
	line      int
}

// run is some faces in a row with the same names.
type run struct {
	runNames
	corners []int32
	sizes   []int32 // of each face
}

type runNames struct{ object, group, material string }

func readOBJ(text string) ([]*Object, error) {
	var f objFile
	var held strings.Builder // lines that end in a backslash
	for line := range strings.Lines(text) {
		f.line++
		line = strings.TrimSpace(line)
		if start, goesOn := strings.CutSuffix(line, `\`); goesOn && !strings.HasPrefix(line, "#") {
			held.WriteString(start + " ")
			continue
		}
		if held.Len() > 0 {
			line = held.String() + line
			held.Reset()
		}
		if err := f.statement(line); err != nil {
			return nil, fmt.Errorf("line %d: %w", f.line, err)
		}
	}
	switch {
	case held.Len() > 0:
		return nil, check.Invalid("line %d: it ends in a backslash, and no line follows", f.line)
	case f.highest > len(f.vertices):
		return nil, check.Invalid("line %d: a face has vertex %d, and the file has only %d", f.highestAt, f.highest, len(f.vertices))
	case f.triangles == 0:
		return nil, check.Invalid("it has no faces")
	}
	return f.objects()
}

// word returns the first word of some text, and the rest. A comment has no words.
func word(text string) (first, rest string) {
	start := 0
	for start < len(text) && text[start] <= ' ' {
		start++
	}
	end := start
	for end < len(text) && text[end] > ' ' && text[end] != '#' {
		end++
	}
	return text[start:end], text[end:]
}

func (f *objFile) statement(line string) error {
	keyword, rest := word(line)
	switch lower := strings.ToLower(keyword); lower {
	case "":
	case "v":
		return f.vertex(rest)
	case "f", "fo":
		return f.face(rest)
	case "o":
		f.names.object, f.names.group = strings.TrimSpace(rest), ""
	case "g":
		f.names.group = strings.TrimSpace(rest)
	case "usemtl":
		f.names.material = strings.TrimSpace(rest)
	case "surf":
		return check.Invalid("it has a free-form surface; export it as polygons")
	default:
		if !slices.Contains(otherStatements, lower) {
			return check.Invalid("%.30q is no statement of an OBJ file; a mesh must be OBJ, glTF or GLB", keyword)
		}
	}
	return nil
}

func (f *objFile) vertex(text string) error {
	if len(f.vertices) == maxVertices {
		return check.Invalid("it has more than %d vertices", maxVertices)
	}
	var xyz [3]float64
	for i := range xyz {
		var number string
		number, text = word(text)
		// Some exporters write their locale's decimal comma, and C libraries spell what is not a number in many ways.
		x, err := strconv.ParseFloat(strings.Replace(number, ",", ".", 1), 64)
		switch {
		case err == nil, errors.Is(err, strconv.ErrRange):
		case strings.Contains(strings.ToLower(number), "nan"):
			x = math.NaN()
		default:
			return check.Invalid("a vertex needs three numbers with spaces between them, and has %.30q", number)
		}
		if strings.HasSuffix(number, "1.") && strings.HasPrefix(text, "#") { // as in 1.#INF
			f.vertices = append(f.vertices, sim.Vec3{X: math.NaN()})
			return nil
		}
		xyz[i] = x
	}
	f.vertices = append(f.vertices, sim.Vec3{X: xyz[0], Y: xyz[1], Z: xyz[2]})
	return nil
}

func (f *objFile) face(text string) error {
	if len(f.runs) == 0 || f.runs[len(f.runs)-1].runNames != f.names {
		if len(f.runs) == maxRuns {
			return check.Invalid("it changes object or material more than %d times", maxRuns)
		}
		f.runs = append(f.runs, run{runNames: f.names})
	}
	r, size := &f.runs[len(f.runs)-1], 0
	for corner, rest := word(text); corner != ""; corner, rest = word(rest) {
		number, _, _ := strings.Cut(corner, "/")
		vertex, err := strconv.Atoi(number)
		if vertex < 0 {
			vertex += len(f.vertices) + 1
		}
		if err != nil || vertex < 1 || vertex > maxVertices {
			return check.Invalid("a face has the corner %.30q, which is no vertex; they count from 1", corner)
		}
		if vertex > f.highest {
			f.highest, f.highestAt = vertex, f.line
		}
		size++
		if f.triangles+size-2 > mesh.MaxTriangles {
			return tooManyTriangles()
		}
		r.corners = append(r.corners, int32(vertex-1))
	}
	if size < 3 {
		return check.Invalid("a face needs 3 corners or more, and has %d", size)
	}
	f.triangles += size - 2
	r.sizes = append(r.sizes, int32(size))
	return nil
}

func (f *objFile) objects() ([]*Object, error) {
	objects, once := make([]*Object, len(f.runs)), []Placement{Identity()}
	c := newCutter(f.vertices, f.triangles)
	for i, r := range f.runs {
		var corners []int32
		for _, size := range r.sizes {
			corners = c.cut(corners, r.corners[:size])
			r.corners = r.corners[size:]
		}
		if c.steps < 0 {
			return nil, check.Invalid("its concave faces have too many corners; export it as triangles")
		}
		part := Part{r.material, triangleList, len(corners), func(i int) sim.Vec3 { return c.vertices[corners[i]] }}
		objects[i] = &Object{Name: r.group, Alias: r.object, Leaf: true, Placement: Identity(), Parts: []Part{part}, Copies: once}
	}
	return objects, nil
}
