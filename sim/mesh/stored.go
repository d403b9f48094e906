package mesh

import (
	"bytes"
	"encoding/binary"
	"encoding/hex"
	"fmt"
	"math"

	"github.com/racekit-go/racekit/internal/codec"
	"github.com/racekit-go/racekit/internal/sha256"
	"github.com/racekit-go/racekit/sim"
)

func format() codec.Format { return codec.Format{Name: "mesh", Version: 1, MaxSize: 256 << 20} }

// stored is a mesh's file. Its content is what the hash is of, and is all varints:
//
//	the number of materials, of points and of triangles
//	the origin's x, y and z in metres (signed)
//	each material: the bits of its friction and of its drag, its surface, and 1 if it resets
//	each point: its x, y and z in units, less those of the point before (signed)
//	each triangle: its first corner less that of the triangle before, its second less
//	its first, its third less its second, and its material
type stored struct{ Content []byte }

func hashOf(content []byte) string {
	sum := sha256.Sum(content)
	return hex.EncodeToString(sum[:])
}

// MarshalBinary returns the mesh in the form that [Open] reads, which takes about 8 bytes a triangle.
func (m *Mesh) MarshalBinary() ([]byte, error) {
	s, _, err := weld(m.Triangles())
	if err != nil {
		return nil, fmt.Errorf("mesh: %w", err)
	}
	return codec.Seal(nil, format(), &stored{s.encode()})
}

// Open reads what [Mesh.MarshalBinary] wrote. Damage is [sim.ErrCorrupt]. The mesh's hash
// is worked out from the data, so comparing it with the one expected proves the content.
func Open(data []byte) (*Mesh, error) {
	var file stored
	if err := codec.Open(data, format(), &file); err != nil {
		return nil, fmt.Errorf("mesh: %w", err)
	}
	s, sound := decode(file.Content)
	if sound {
		// Welding again leaves sound content as it is, so no mesh has two hashes.
		if again, _, err := weld(s.triangles); err == nil && bytes.Equal(again.encode(), file.Content) {
			return again.build(), nil
		}
	}
	return nil, fmt.Errorf("mesh: %w: its triangles are not as they were written", sim.ErrCorrupt)
}

func (s *shape) encode() []byte {
	out := make([]byte, 0, 8*(len(s.points)+len(s.faces)))
	put := func(numbers ...uint32) {
		for _, n := range numbers {
			out = binary.AppendUvarint(out, uint64(n))
		}
	}
	put(uint32(len(s.materials)), uint32(len(s.points)), uint32(len(s.faces)))
	put(zigzag(s.origin.x), zigzag(s.origin.y), zigzag(s.origin.z))
	for _, m := range s.materials {
		var resets uint32
		if m.Reset {
			resets = 1
		}
		put(math.Float32bits(m.Friction), math.Float32bits(m.Drag), uint32(m.Surface), resets)
	}
	var last point
	for _, p := range s.points {
		put(zigzag(p.x-last.x), zigzag(p.y-last.y), zigzag(p.z-last.z))
		last = p
	}
	var first uint32
	for _, f := range s.faces {
		put(f.corners[0]-first, f.corners[1]-f.corners[0], f.corners[2]-f.corners[1], uint32(f.material))
		first = f.corners[0]
	}
	return out
}

func zigzag(n int32) uint32   { return uint32(n<<1 ^ n>>31) }
func unzigzag(n uint32) int32 { return int32(n>>1) ^ -int32(n&1) }

func decode(content []byte) (_ *shape, sound bool) {
	sound = true
	next := func(most uint32) uint32 {
		n, size := binary.Uvarint(content)
		if size <= 0 || n > uint64(most) {
			sound = false
			return 0
		}
		content = content[size:]
		return uint32(n)
	}
	const whole = math.MaxUint32
	materials, points, faces := next(maxMaterials), next(3*MaxTriangles), next(MaxTriangles)
	if !sound || faces == 0 || int(4*materials+3*points+4*faces) > len(content) {
		return nil, false
	}
	origin := point{unzigzag(next(whole)), unzigzag(next(whole)), unzigzag(next(whole))}
	s := &shape{origin, make([]Material, materials), make([]point, points), make([]indexed, faces)}
	for i := range s.materials {
		s.materials[i] = Material{math.Float32frombits(next(whole)), math.Float32frombits(next(whole)), uint8(next(math.MaxUint8)), next(1) == 1}
	}
	var p point
	for i := range s.points {
		p = point{p.x + unzigzag(next(whole)), p.y + unzigzag(next(whole)), p.z + unzigzag(next(whole))}
		s.points[i] = p
	}
	var first uint32
	for i := range s.faces {
		first += next(points)
		second := first + next(points)
		third := second + next(points)
		s.faces[i] = indexed{[3]uint32{first, second, third}, uint8(next(math.MaxUint8))}
		if third >= points || uint32(s.faces[i].material) >= materials {
			return nil, false
		}
	}
	return s, sound && len(content) == 0
}

func (s *shape) triangles(yield func(Triangle) bool) {
	m := Mesh{materials: s.materials, origin: s.origin.units()}
	for _, f := range s.faces {
		if t := s.triangle(f); !yield(m.triangle(&t)) {
			return
		}
	}
}
