package mesh

import (
	"cmp"
	"fmt"
	"iter"
	"slices"
	"sync/atomic"

	"github.com/racekit-go/racekit/internal/check"
	"github.com/racekit-go/racekit/sim"
)

// Dropped counts the triangles that were left out of a mesh.
type Dropped struct {
	Degenerate int // under a millimetre wide, or a millionth of their length
	Duplicate  int // with the corners of another; the one kept is not Reset if either is not, and has the more grip
	Unplaced   int // with a corner that is not a number, or is 1,000 km or more from the rest
}

// New builds a mesh of up to [MaxTriangles] triangles and 256 materials. It moves
// each corner by up to a quarter of a millimetre along each axis, onto a grid.
func New(triangles iter.Seq[Triangle]) (*Mesh, Dropped, error) {
	s, dropped, err := weld(triangles)
	if err != nil {
		return nil, dropped, fmt.Errorf("mesh: %w", err)
	}
	return s.build(), dropped, nil
}

// shape is a mesh's content in its one canonical form: each list is sorted, with nothing twice and nothing unused.
type shape struct {
	origin    point // in whole metres
	materials []Material
	points    []point
	faces     []indexed
}

// indexed is a triangle of a shape.
type indexed struct {
	corners  [3]uint32 // in rising order
	material uint8
}

func (s *shape) build() *Mesh {
	m := &Mesh{materials: s.materials, origin: s.origin.units(), hash: hashOf(s.encode())}
	triangles := make([]triangle, len(s.faces))
	for i, f := range s.faces {
		triangles[i] = s.triangle(f)
	}
	s.markFolds(triangles)
	m.triangles, m.nodes = plant(triangles)
	m.skies = make([]atomic.Uint32, 2*len(m.triangles)/skiesPerWord+1)
	m.markSeams()
	return m
}

func (s *shape) triangle(f indexed) triangle {
	return triangle{a: s.points[f.corners[0]], b: s.points[f.corners[1]], c: s.points[f.corners[2]], material: f.material}
}

// weld returns the shape of some triangles.
func weld(triangles iter.Seq[Triangle]) (_ *shape, dropped Dropped, err error) {
	if triangles == nil {
		return nil, dropped, check.Invalid("there are no triangles")
	}
	var (
		places    numbering[place]
		materials numbering[Material]
		faces     []indexed
		count     int
	)
	for given := range triangles {
		count++
		if count > MaxTriangles {
			return nil, dropped, check.Invalid("there are more than %d triangles", MaxTriangles)
		}
		corners, placed := snap(given.Corners)
		switch {
		case !placed:
			dropped.Unplaced++
			continue
		case degenerate(corners[0].units(), corners[1].units(), corners[2].units()):
			dropped.Degenerate++
			continue
		}
		known := len(materials.items)
		material := materials.number(given.Material)
		if int(material) == known {
			if err := cmp.Or(given.Material.validate(), check.Range("the number of materials", known+1, 1, maxMaterials)); err != nil {
				return nil, dropped, err
			}
		}
		faces = append(faces, indexed{[3]uint32{places.number(corners[0]), places.number(corners[1]), places.number(corners[2])}, uint8(material)})
	}
	s := &shape{materials: materials.items}
	s.frame(places.items, faces)
	dropped.Unplaced += len(faces) - len(s.faces)
	faces = s.faces
	if len(faces) == 0 {
		return nil, dropped, check.Invalid("there are no triangles, after dropping %d under a millimetre wide and %d out of range",
			dropped.Degenerate, dropped.Unplaced)
	}
	s.sort()
	dropped.Duplicate = len(faces) - len(s.faces)
	return s, dropped, nil
}

// degenerate reports whether a triangle is so thin that rounding decides which way it faces. Its neighbours' skins cover it.
func degenerate(a, b, c sim.Vec3) bool {
	const slenderest = 1e6 // length over width, past which rounding could blunt its sharp corner by more than the slack
	ab, bc, ca := b.Sub(a), c.Sub(b), a.Sub(c)
	normal := ab.Cross(ca)
	longest2 := max(ab.Dot(ab), bc.Dot(bc), ca.Dot(ca))
	return normal.Dot(normal) <= longest2*max(skin*skin, longest2/(slenderest*slenderest))
}

func (m Material) validate() error {
	const most = 10
	return cmp.Or(check.Range("a material's Friction", m.Friction, 0, most), check.Range("a material's Drag", m.Drag, 0, most))
}

// sort makes a shape canonical.
func (s *shape) sort() {
	pointAt, materialAt := sortAndRenumber(s.points, comparePoints), sortAndRenumber(s.materials, compareMaterials)
	for i, f := range s.faces {
		s.faces[i] = indexed{[3]uint32{pointAt[f.corners[0]], pointAt[f.corners[1]], pointAt[f.corners[2]]}, uint8(materialAt[f.material])}
	}
	slices.SortFunc(s.faces, compareFaces)
	s.faces = slices.CompactFunc(s.faces, func(f, g indexed) bool { return f.corners == g.corners })

	var used [maxMaterials]bool
	for _, f := range s.faces {
		used[f.material] = true
	}
	var kept []Material
	for i, m := range s.materials {
		materialAt[i] = uint32(len(kept))
		if used[i] {
			m.Friction, m.Drag = max(m.Friction, 0), max(m.Drag, 0) // and not -0
			kept = append(kept, m)
		}
	}
	s.materials = kept
	for i := range s.faces {
		s.faces[i].material = uint8(materialAt[s.faces[i].material])
	}
}

func comparePoints(p, q point) int {
	switch {
	case p.x != q.x:
		return cmp.Compare(p.x, q.x)
	case p.y != q.y:
		return cmp.Compare(p.y, q.y)
	}
	return cmp.Compare(p.z, q.z)
}

func compareFaces(f, g indexed) int {
	for i, corner := range f.corners {
		if corner != g.corners[i] {
			return cmp.Compare(corner, g.corners[i])
		}
	}
	return cmp.Compare(f.material, g.material)
}

// compareMaterials puts first the one that a duplicate keeps.
func compareMaterials(m, n Material) int {
	switch {
	case m.Reset == n.Reset:
		return cmp.Or(cmp.Compare(n.Friction, m.Friction), cmp.Compare(m.Drag, n.Drag), cmp.Compare(m.Surface, n.Surface))
	case n.Reset:
		return -1
	}
	return 1
}

// numbering gives each distinct item a number, in the order in which they come.
type numbering[T comparable] struct {
	items   []T
	numbers map[T]uint32
}

func (n *numbering[T]) number(item T) uint32 {
	if last := len(n.items) - 1; last >= 0 && n.items[last] == item {
		return uint32(last)
	}
	number, known := n.numbers[item]
	if !known {
		if n.numbers == nil {
			n.numbers = map[T]uint32{}
		}
		number = uint32(len(n.items))
		n.numbers[item] = number
		n.items = append(n.items, item)
	}
	return number
}

// sortAndRenumber sorts distinct items, and returns where each of them went.
func sortAndRenumber[T any](items []T, compare func(a, b T) int) []uint32 {
	order := make([]int, len(items)) // so that one copy of the sort serves every kind of item
	for i := range order {
		order[i] = i
	}
	was := slices.Clone(items)
	slices.SortFunc(order, func(a, b int) int { return compare(was[a], was[b]) })
	moved := make([]uint32, len(items))
	for i, from := range order {
		items[i], moved[from] = was[from], uint32(i)
	}
	return moved
}
