package mesh

import (
	"unsafe"

	"github.com/racekit-go/racekit/internal/codec"
	"github.com/racekit-go/racekit/sim"
)

// EveryRay is Ray with no tree and no probe.
func (m *Mesh) EveryRay(from, to sim.Vec3) (Hit, bool) {
	var r ray
	r.aim(m.units(from), m.units(to))
	for i := len(m.triangles) - 1; i >= 0; i-- {
		var p plane
		p.set(&m.triangles[i], uint32(i))
		r.try(&p)
	}
	return m.hit(&r)
}

// EveryNear is Near with no tree and no probe.
func (m *Mesh) EveryNear(box *Box) (faces []Face) {
	var r region
	r.set(m, box)
	for i := range m.triangles {
		if r.touches(&m.triangles[i]) {
			faces = append(faces, m.face(uint32(i), r.centre))
		}
	}
	return faces
}

// Size returns the bytes that the mesh keeps.
func (m *Mesh) Size() int {
	return cap(m.triangles)*int(unsafe.Sizeof(triangle{})) + cap(m.nodes)*int(unsafe.Sizeof(node{}))
}

// Sealed wraps any content as a sound file.
func Sealed(content []byte) ([]byte, error) { return codec.Seal(nil, format(), &stored{content}) }

// Content returns what the hash is of.
func (m *Mesh) Content() []byte {
	s, _, _ := weld(m.Triangles())
	return s.encode()
}
