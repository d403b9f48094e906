package scene_test

import (
	"encoding/base64"
	"encoding/binary"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/racekit-go/racekit/internal/alloctest"
	"github.com/racekit-go/racekit/sim"
	"github.com/racekit-go/racekit/track/internal/scene"
)

// blob has a unit square as floats, the same as normalised shorts with a stride of 8, six indices, and a sparse change to vertex 3.
func blob() (data []byte) {
	for _, numbers := range []any{
		[]float32{0, 0, 0, 1, 0, 0, 0, 1, 0, 1, 1, 0},
		[]int16{0, 0, 0, 9, 32767, 0, 0, 9, 0, -32768, 0, 9, 32767, -32767, 0, 9},
		[]uint16{0, 1, 2, 2, 1, 3},
		[]uint32{3}, []float32{5, 5, 5},
	} {
		data, _ = binary.Append(data, binary.LittleEndian, numbers)
	}
	return data
}

const square = `{"asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}], "nodes": [{"mesh": 0}],
 "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "indices": 1}]}],
 "accessors": [{"bufferView": 0, "componentType": 5126, "count": 4, "type": "VEC3"},
  {"bufferView": 0, "byteOffset": 80, "componentType": 5123, "count": 6, "type": "SCALAR"},
  {"bufferView": 1, "componentType": 5122, "normalized": true, "count": 4, "type": "VEC3"}],
 "bufferViews": [{"buffer": 0, "byteLength": 108}, {"buffer": 0, "byteOffset": 48, "byteLength": 32, "byteStride": 8}],
 "buffers": [{"uri": "a%20b.bin"}]}`

const sparse = `"sparse": {"count": 1, "indices": {"bufferView": 0, "byteOffset": 92, "componentType": 5125}, "values": {"bufferView": 0, "byteOffset": 96}}, "componentType": 5126`

func with(changes ...string) string { return strings.NewReplacer(changes...).Replace(square) }

func glb(text string) string {
	chunk := func(kind, data string) string {
		return string(binary.LittleEndian.AppendUint32(nil, uint32(len(data)))) + kind + data
	}
	body := chunk("JSON", text) + chunk("BIN\x00", string(blob()))
	return "glTF\x02\x00\x00\x00" + string(binary.LittleEndian.AppendUint32(nil, uint32(12+len(body)))) + body
}

// read returns a file's first 1,000 triangles, as text.
func read(file string) (string, error) {
	objects, err := scene.Read([]byte(file), func(name string) ([]byte, error) {
		if name != "a b.bin" {
			return nil, sim.ErrInvalid
		}
		return blob(), nil
	})
	var triangles []string
	for _, o := range objects {
		for _, part := range o.Parts {
			for _, at := range o.Copies {
				for corners := range part.Triangles(at) {
					if len(triangles) == 1000 {
						break
					}
					var text []string
					for _, p := range corners {
						text = append(text, strings.ReplaceAll(fmt.Sprintf("%.0f%.0f%.0f", p.X, p.Y, p.Z), "-0", "0"))
					}
					slices.Sort(text)
					triangles = append(triangles, strings.Join(text, " "))
				}
			}
		}
	}
	return strings.Join(triangles, ", "), err
}

const (
	both     = "000 010 100, 010 100 110"
	vertices = "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 1 1 0\n"
)

var sound = map[string]string{
	square:                              both,
	"\ufeff" + square:                   both,
	glb(with(`"uri": "a%20b.bin"`, "")): both,
	with("a%20b.bin", "data:application/octet-stream;base64,"+base64.StdEncoding.EncodeToString(blob())): both,
	with(`"scenes": [{"nodes": [0]}]`, `"extensionsRequired": ["EXT_texture_webp"]`):                     both,
	with(`"indices": 1`, `"mode": 5`):                      both,
	with(`"indices": 1`, `"mode": 6`):                      "000 010 100, 000 010 110",
	with(`"indices": 1`, `"mode": 3`):                      "",
	with(`"POSITION": 0`, `"POSITION": 2`):                 "0-10 000 100, 0-10 1-10 100",
	with(`"componentType": 5126`, sparse):                  "000 010 100, 010 100 555",
	with(`"bufferView": 0, "componentType": 5126`, sparse): "000 000 000, 000 000 555",
	with(`{"mesh": 0}`, `{"translation": [5, 0, 0], "rotation": [0, 0, 0.7071, 0.7071], "children": [1]}, {"mesh": 0, "scale": [2, 1, 1]}, {"mesh": 0}`): "400 500 520, 400 420 520",
	with(`{"mesh": 0}`, `{"mesh": 0, "matrix": [0, 0, 1, 0, 0, 1, 0, 0, 1, 0, 0, 0, 7, 0, 0, 1]}`):                                                       "700 701 710, 701 710 711",
	with(`{"mesh": 0}`, `{"mesh": 0, "extensions": {"EXT_mesh_gpu_instancing": {"attributes": {"TRANSLATION": 0}}}}`, `"count": 6`, `"count": 3`):        "000 010 100, 100 110 200, 010 020 110, 110 120 210",

	vertices + "f 1 2 3\nf 3 2 4": both,
	"\ufeff# a\\\r" + vertices + "vt 0 0\r\n\tF 1/1 2//1 3/1/1 # b\r\nusemtl a b\nf -2 \\\n-3 -1": both,
	"f 1 2 3\nv 0,0 0 0 1\nv 1e0 0 0 0.5 0.5 0.5\nv 0 +1 0":                                       "000 010 100",
	"v -1.#IND 0 0\nv -nan(ind) 0 0\nv 0 0 0\nf 1 2 3":                                            "000 NaN00 NaN00",
	"v 4 0 0\nv 1 1 0\nv 0 4 0\nv 0 0 0\nf 1 2 3 4":                                               "000 110 400, 000 040 110",
}

func TestEveryFormGivesItsTriangles(t *testing.T) {
	for file, want := range sound {
		got, err := read(file)
		require.NoError(t, err, file)
		assert.Equal(t, want, strings.ReplaceAll(got, "NaNNaNNaN", "NaN00"), file)
	}
}

func TestABadFileIsRefusedByCauseWithLittleMemory(t *testing.T) {
	var chain string
	for i := range 300 {
		chain += fmt.Sprintf(`{"children": [%d]}, `, i+1)
	}
	for file, want := range map[string]string{
		with(`"scenes"`, `"extensionsRequired": ["KHR_draco_mesh_compression"], "scenes"`): "Draco compression; export it without",
		with(`"scenes"`, `"extensionsRequired": ["EXT_meshopt_compression"], "scenes"`):    "meshopt compression",
		with(`"scenes"`, `"extensionsRequired": ["ACME_bends"], "scenes"`):                 `extension "ACME_bends"`,
		with(`"2.0"`, `"1.0"`):                          "glTF 1",
		with(`"mesh": 0`, `"children": [0]`):            "its own ancestor",
		with(`{"mesh": 0}`, `{"children": [1, 1]}, {}`): "in the scene twice",
		with(`{"mesh": 0}`, chain+"{}"):                 "nested more than 200",
		with(`"mesh": 0`, `"mesh": -1`):                 "no mesh -1",
		with(`"count": 6`, `"count": 2000000000`):       "more than 4000000 triangles",
		with(`"count": 4`, `"count": 2000000000`):       "runs past the end of buffer view 0",
		with(`"count": 4`, `"count": 3`):                "the index 3, and there are only 3",
		with(`"count": 4`, `"count": -4`):               "count of accessor 0",
		with(`108`, `9223372036854775807`):              "past the end of its buffer",
		with(`"byteOffset": 80`, `"byteOffset": -1`):    "runs past",
		with(`5123`, `5122`):                            "not unsigned",
		with("a%20b.bin", "data:;base64,!"):             "not sound base64",
		with(`{"mesh": 0}`, `{"mesh": 0, "extensions": {"EXT_mesh_gpu_instancing": {"attributes": {"SCALE": 2}}}}`, `true, "count": 4`, `true, "count": 2000000`): "copies of meshes",
		glb(square)[:100]:    "cut short",
		square[:100]:         "not sound glTF",
		"":                   "the file is empty",
		vertices:             "no faces",
		"Kaydara FBX Binary": "an FBX file",
		"version https://git-lfs.github.com/spec/v1": "Git LFS",
		"solid cube":          `line 1: invalid value: "solid" is no statement`,
		vertices + "f 1 2 5":  "line 5: a face has vertex 5",
		vertices + "f 0 1 2":  "they count from 1",
		vertices + "f 1 2 -5": "no vertex",
		vertices + "f 1 2":    "3 corners or more",
		"v 1 2\n":             "three numbers",
	} {
		var err error
		assert.Less(t, alloctest.Bytes(func() { _, err = read(file) }), int64(1<<20), want)
		assert.ErrorIs(t, err, sim.ErrInvalid, want)
		assert.ErrorContains(t, err, want)
	}
}

func fuzz(f *testing.F, isSeed func(file string) bool, wrap func(string) string) {
	for file := range sound {
		if isSeed(file) {
			f.Add(file)
		}
	}
	f.Fuzz(func(t *testing.T, file string) {
		if _, err := read(wrap(file)); err != nil {
			require.ErrorIs(t, err, sim.ErrInvalid)
		}
	})
}

func asItIs(file string) string { return file }

func FuzzOBJ(f *testing.F) {
	fuzz(f, func(file string) bool { return !strings.Contains(file, "{") }, asItIs)
}
func FuzzGLB(f *testing.F) {
	fuzz(f, func(file string) bool { return scene.IsGLB([]byte(file)) }, asItIs)
}
func FuzzGLTF(f *testing.F) {
	fuzz(f, func(file string) bool { return strings.HasPrefix(file, "{") }, glb)
}
