package scene

import (
	"cmp"
	"encoding/json"
	"fmt"
	"math"

	"github.com/racekit-go/racekit/internal/check"
	"github.com/racekit-go/racekit/sim"
	"github.com/racekit-go/racekit/sim/mesh"
)

const (
	maxDepth  = 200       // of nodes within nodes
	maxCopies = 1_000_000 // of primitives, in all
)

// gltfFile is a glTF file while it is being read.
type gltfFile struct {
	*document
	blob []byte // a GLB's own buffer
	side func(name string) ([]byte, error)

	objects []*Object
	nodeOf  []*gltfNode // each of objects
	placed  []bool      // by node
	shapes  int64       // so far, counting every copy
	copies  int64
	sparse  int64 // values so far

	buffers map[int][]byte
	opened  map[int]*accessor
	parts   map[int][]Part // by mesh
}

// readGLTF counts everything first, and so refuses a file that is too large before it opens any buffer.
func readGLTF(text, blob []byte, side func(string) ([]byte, error)) ([]*Object, error) {
	d, err := parseDocument(text)
	if err != nil {
		return nil, err
	}
	f := &gltfFile{document: d, blob: blob, side: side, placed: make([]bool, len(d.Nodes))}
	f.buffers, f.opened = map[int][]byte{}, map[int]*accessor{}
	f.parts = map[int][]Part{}
	roots, err := f.roots()
	if err != nil {
		return nil, err
	}
	if err := f.place(roots, nil, 0); err != nil {
		return nil, err
	}
	for i, o := range f.objects {
		if err := f.fill(o, f.nodeOf[i]); err != nil {
			return nil, fmt.Errorf("node %.60q: %w", o.Name, err)
		}
	}
	return f.objects, nil
}

// roots returns the nodes of the file's scene or, if it has no scene, those that have no parent.
func (f *gltfFile) roots() (roots []int, _ error) {
	if len(f.Scenes) > 0 {
		scene, err := item(f.Scenes, f.Scene, "scene")
		if err != nil {
			return nil, err
		}
		return scene.Nodes, nil
	}
	isChild := map[int]bool{}
	for i := range f.Nodes {
		for _, child := range f.Nodes[i].Children {
			isChild[child] = true
		}
	}
	for i := range f.Nodes {
		if !isChild[i] {
			roots = append(roots, i)
		}
	}
	return roots, nil
}

// place makes an object of each of some nodes, and of all below them.
func (f *gltfFile) place(nodes []int, parent *Object, depth int) error {
	for _, index := range nodes {
		n, err := item(f.Nodes, index, "node")
		switch {
		case err != nil:
			return err
		case f.placed[index]:
			return check.Invalid("node %d is in the scene twice, or is its own ancestor", index)
		case depth == maxDepth:
			return check.Invalid("its nodes are nested more than %d deep", maxDepth)
		}
		f.placed[index] = true
		o := &Object{Name: n.Name, Parent: parent, Leaf: len(n.Children) == 0, Placement: n.placement(), Width: n.width()}
		const unscaled = 1e-3
		o.Scaled = math.Abs(o.Placement.X.Len()-1) > unscaled
		if parent != nil {
			o.Placement = parent.Placement.Of(o.Placement)
		}
		f.objects, f.nodeOf = append(f.objects, o), append(f.nodeOf, n)
		if err := f.count(n); err != nil {
			return err
		}
		if err := f.place(n.Children, o, depth+1); err != nil {
			return err
		}
	}
	return nil
}

func (n *gltfNode) placement() Placement {
	if m := n.Matrix; m != nil {
		return Placement{vec(m[0:]), vec(m[4:]), vec(m[8:]), vec(m[12:])}
	}
	return compose(*cmp.Or(n.Translation, &[3]float64{}), *cmp.Or(n.Rotation, &[4]float64{3: 1}), *cmp.Or(n.Scale, &[3]float64{1, 1, 1}))
}

func compose(translation [3]float64, rotation [4]float64, scale [3]float64) Placement {
	q := sim.Quat{X: rotation[0], Y: rotation[1], Z: rotation[2], W: rotation[3]}.Unit()
	return Placement{q.Rotate(sim.Vec3{X: scale[0]}), q.Rotate(sim.Vec3{Y: scale[1]}), q.Rotate(sim.Vec3{Z: scale[2]}), vec(translation[:])}
}

func vec(xyz []float64) sim.Vec3 { return sim.Vec3{X: xyz[0], Y: xyz[1], Z: xyz[2]} }

func (n *gltfNode) width() float64 {
	var extras struct{ Width float64 }
	_ = json.Unmarshal(n.Extras, &extras) // they may be anything
	return extras.Width
}

// count adds what a node draws to the totals.
func (f *gltfFile) count(n *gltfNode) error {
	if n.Mesh == nil {
		return nil
	}
	m, err := item(f.Meshes, *n.Mesh, "mesh")
	if err != nil {
		return err
	}
	copies := int64(1)
	if e := n.Extensions.Instancing; e != nil {
		copies, err = f.length(cmp.Or(e.Attributes.Translation, e.Attributes.Rotation, e.Attributes.Scale))
		if err != nil {
			return err
		}
	}
	f.copies += max(copies, 1) * int64(max(len(m.Primitives), 1))
	if f.copies > maxCopies {
		return check.Invalid("it has more than %d copies of meshes", maxCopies)
	}
	for _, p := range m.Primitives {
		corners, err := f.length(cmp.Or(p.Indices, p.Attributes.Position))
		if err != nil {
			return err
		}
		f.shapes += max(copies, 1) * p.mode().shapes(corners)
		if f.shapes > mesh.MaxTriangles {
			return tooManyTriangles()
		}
	}
	return nil
}

func (p *primitive) mode() mode {
	if p.Mode == nil {
		return triangleList
	}
	return *p.Mode
}

// length returns the count of an accessor, or 0 for none.
func (f *gltfFile) length(index *int) (int64, error) {
	if index == nil {
		return 0, nil
	}
	a, err := item(f.Accessors, *index, "accessor")
	if err != nil {
		return 0, err
	}
	return a.Count, check.Range(fmt.Sprintf("the count of accessor %d", *index), a.Count, 0, math.MaxInt32)
}

// fill gives an object its geometry.
func (f *gltfFile) fill(o *Object, n *gltfNode) (err error) {
	if n.Mesh == nil {
		return nil
	}
	m := &f.Meshes[*n.Mesh]
	parts, known := f.parts[*n.Mesh]
	for i := 0; !known && i < len(m.Primitives); i++ {
		p := &m.Primitives[i]
		if p.Attributes.Position == nil || p.mode() == points {
			continue
		}
		part, err := f.part(p)
		if err != nil {
			return err
		}
		parts = append(parts, part)
	}
	f.parts[*n.Mesh] = parts
	o.Alias, o.Parts = m.Name, parts
	o.Copies = []Placement{o.Placement}
	if e := n.Extensions.Instancing; e != nil && e.Attributes != (instances{}) {
		o.Copies, err = f.copiesOf(o.Placement, e.Attributes)
	}
	return err
}

func (f *gltfFile) part(p *primitive) (Part, error) {
	if err := check.Range("a primitive's mode", p.mode(), points, triangleFan); err != nil {
		return Part{}, err
	}
	positions, err := f.open(*p.Attributes.Position, "VEC3")
	switch {
	case err != nil:
		return Part{}, err
	case p.Extensions.Draco != nil && positions.data == nil:
		return Part{}, compressed("Draco")
	}
	part := Part{mode: p.mode(), count: positions.count, corner: positions.point}
	if p.Material != nil {
		material, err := item(f.Materials, *p.Material, "material")
		if err != nil {
			return Part{}, err
		}
		part.Material = material.Name
	}
	if p.Indices == nil {
		return part, nil
	}
	indices, err := f.open(*p.Indices, "SCALAR")
	if err != nil {
		return Part{}, err
	}
	if !indices.component.isIndex() || indices.normalized {
		return Part{}, check.Invalid("accessor %d holds indices, and they are not unsigned integers", *p.Indices)
	}
	for i := range indices.count {
		if index := indices.at(i)[0]; index >= float64(positions.count) {
			return Part{}, check.Invalid("accessor %d has the index %.0f, and there are only %d vertices", *p.Indices, index, positions.count)
		}
	}
	part.count = indices.count
	part.corner = func(i int) sim.Vec3 { return positions.point(int(indices.at(i)[0])) }
	return part, nil
}

func (f *gltfFile) copiesOf(node Placement, given instances) ([]Placement, error) {
	count, _ := f.length(cmp.Or(given.Translation, given.Rotation, given.Scale)) // which count has checked
	var failure error
	column := func(index *int, kind string, fallback [4]float64) func(int) [4]float64 {
		if index == nil {
			return func(int) [4]float64 { return fallback }
		}
		a, err := f.open(*index, kind)
		if err == nil {
			err = check.That(int64(a.count) == count, "the accessors of its instances differ in count")
		}
		failure = cmp.Or(failure, err)
		return a.at
	}
	translation, rotation := column(given.Translation, "VEC3", [4]float64{}), column(given.Rotation, "VEC4", [4]float64{3: 1})
	scale := column(given.Scale, "VEC3", [4]float64{1, 1, 1})
	if failure != nil {
		return nil, failure
	}
	copies := make([]Placement, count)
	for i := range copies {
		t, s := translation(i), scale(i)
		copies[i] = node.Of(compose([3]float64(t[:]), rotation(i), [3]float64(s[:])))
	}
	return copies, nil
}
