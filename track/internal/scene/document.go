package scene

import (
	"bytes"
	"encoding/json"
	"strings"

	"github.com/racekit-go/racekit/internal/check"
)

// maxValues bounds what decoding a glTF file's JSON allocates. It is enough for about 200,000 nodes.
const maxValues = 4_000_000

// document is what geometry needs of a glTF file's JSON.
type document struct {
	Asset              struct{ Version string }
	ExtensionsRequired []string
	Scene              int
	Scenes             []struct{ Nodes []int }
	Nodes              []gltfNode
	Meshes             []gltfMesh
	Materials          []struct{ Name string }
	Accessors          []gltfAccessor
	BufferViews        []bufferView
	Buffers            []struct{ URI string }
}

type gltfNode struct {
	Name               string
	Children           []int
	Mesh               *int
	Matrix             *[16]float64
	Translation, Scale *[3]float64
	Rotation           *[4]float64
	Extras             json.RawMessage
	Extensions         struct {
		Instancing *struct{ Attributes instances } `json:"EXT_mesh_gpu_instancing"`
	}
}

// instances are the accessors that place a node's copies.
type instances struct{ Translation, Rotation, Scale *int }

type gltfMesh struct {
	Name       string
	Primitives []primitive
}

type primitive struct {
	Attributes        struct{ Position *int }
	Indices, Material *int
	Mode              *mode
	Extensions        struct {
		Draco *struct{} `json:"KHR_draco_mesh_compression"`
	}
}

type gltfAccessor struct {
	source
	Count      int64
	Type       string
	Normalized bool
	Sparse     *struct {
		Count           int64
		Indices, Values source
	}
}

// source is where some numbers are.
type source struct {
	BufferView    *int
	ByteOffset    int64
	ComponentType component
}

type bufferView struct {
	Buffer                             int
	ByteOffset, ByteLength, ByteStride int64
}

func parseDocument(text []byte) (*document, error) {
	if bytes.Count(text, []byte(",")) > maxValues {
		return nil, check.Invalid("its JSON has more than %d values", maxValues)
	}
	d := new(document)
	err := json.Unmarshal(text, d)
	switch {
	case strings.HasPrefix(d.Asset.Version, "1."):
		return nil, check.Invalid("it is glTF 1; export it as glTF 2.0")
	case err != nil:
		return nil, check.Invalid("it is not sound glTF: %.200v", err)
	case !strings.HasPrefix(d.Asset.Version, "2."):
		return nil, check.Invalid("it is JSON, and not glTF 2.0: its asset's version is %.20q", d.Asset.Version)
	}
	for _, name := range d.ExtensionsRequired {
		if err := checkExtension(name); err != nil {
			return nil, err
		}
	}
	return d, nil
}

// checkExtension refuses one that a file requires, unless it is understood or has no bearing on geometry.
func checkExtension(name string) error {
	switch {
	case strings.Contains(name, "draco"):
		return compressed("Draco")
	case strings.Contains(name, "meshopt"):
		return compressed("meshopt")
	}
	for _, harmless := range strings.Fields("texture material light image audio animation physics visibility techniques mesh_quantization gpu_instancing") {
		if strings.Contains(name, harmless) {
			return nil
		}
	}
	return check.Invalid("it requires the extension %.60q, which may change its geometry; export it without that", name)
}

func compressed(method string) error {
	return check.Invalid("it uses %s compression; export it without compression", method)
}

// item returns one of a list by an index from the file.
func item[T any](list []T, index int, name string) (*T, error) {
	if index < 0 || index >= len(list) {
		return nil, check.Invalid("there is no %s %d", name, index)
	}
	return &list[index], nil
}
