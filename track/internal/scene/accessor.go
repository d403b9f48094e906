package scene

import (
	"cmp"
	"encoding/base64"
	"encoding/binary"
	"fmt"
	"math"
	"sort"
	"strconv"
	"strings"

	"github.com/racekit-go/racekit/internal/check"
	"github.com/racekit-go/racekit/sim"
)

// component is a type of number, by its code in glTF.
type component int

const (
	signedByte    component = 5120
	unsignedByte  component = 5121
	signedShort   component = 5122
	unsignedShort component = 5123
	unsignedInt   component = 5125
	float         component = 5126
)

// size returns a component's bytes, or 0 if it is unknown, and the value that stands for 1 when it is normalised.
func (c component) size() (bytes int, one float64) {
	switch c {
	case signedByte:
		return 1, math.MaxInt8
	case unsignedByte:
		return 1, math.MaxUint8
	case signedShort:
		return 2, math.MaxInt16
	case unsignedShort:
		return 2, math.MaxUint16
	case unsignedInt, float:
		return 4, 1
	}
	return 0, 1
}

func (c component) isIndex() bool { return c == unsignedByte || c == unsignedShort || c == unsignedInt }

func (c component) read(data []byte) float64 {
	switch c {
	case signedByte:
		return float64(int8(data[0]))
	case unsignedByte:
		return float64(data[0])
	case signedShort:
		return float64(int16(binary.LittleEndian.Uint16(data)))
	case unsignedShort:
		return float64(binary.LittleEndian.Uint16(data))
	case unsignedInt:
		return float64(binary.LittleEndian.Uint32(data))
	}
	return float64(math.Float32frombits(binary.LittleEndian.Uint32(data)))
}

// accessor reads elements straight from a buffer, within which they have been checked to lie.
type accessor struct {
	data                 []byte // nil if every element is zero
	count, width, stride int    // width is the numbers in an element
	component            component
	normalized           bool
	changed, changes     *accessor // if it is sparse: which elements differ, in rising order, and what they are
}

func (a *accessor) at(i int) (element [4]float64) {
	if a.changed != nil {
		if k, found := sort.Find(a.changed.count, func(k int) int { return cmp.Compare(float64(i), a.changed.at(k)[0]) }); found {
			return a.changes.at(k)
		}
	}
	size, one := a.component.size()
	for k := 0; k < a.width && a.data != nil; k++ {
		element[k] = a.component.read(a.data[i*a.stride+k*size:])
		if a.normalized && one != 1 {
			element[k] = max(element[k]/one, -1)
		}
	}
	return element
}

func (a *accessor) point(i int) sim.Vec3 {
	element := a.at(i)
	return vec(element[:])
}

// open returns an accessor, whose type must be SCALAR, VEC3 or VEC4 as asked.
func (f *gltfFile) open(index int, kind string) (*accessor, error) {
	if _, err := f.length(&index); err != nil {
		return nil, err
	}
	given := &f.Accessors[index]
	if given.Type != kind {
		return nil, check.Invalid("accessor %d is of type %.20q, and must be %s", index, given.Type, kind)
	}
	if f.opened[index] == nil {
		width := map[string]int{"SCALAR": 1, "VEC3": 3, "VEC4": 4}[kind]
		a := &accessor{count: int(given.Count), width: width, component: given.ComponentType, normalized: given.Normalized}
		err := f.locate(a, given.source)
		if err == nil && given.Sparse != nil {
			err = f.addSparse(a, given)
		}
		if err != nil {
			return nil, fmt.Errorf("accessor %d: %w", index, err)
		}
		f.opened[index] = a
	}
	return f.opened[index], nil
}

func (f *gltfFile) addSparse(a *accessor, given *gltfAccessor) error {
	sparse := given.Sparse
	if err := cmp.Or(
		check.Range("its sparse count", sparse.Count, 0, min(given.Count, maxVertices-f.sparse)),
		check.That(sparse.Indices.ComponentType.isIndex(), "its sparse indices are not unsigned integers"),
		check.That(sparse.Indices.BufferView != nil && sparse.Values.BufferView != nil, "its sparse data has no buffer view"),
	); err != nil {
		return err
	}
	f.sparse += sparse.Count
	changed := &accessor{count: int(sparse.Count), width: 1, component: sparse.Indices.ComponentType}
	changes := &accessor{count: changed.count, width: a.width, component: a.component, normalized: a.normalized}
	if err := cmp.Or(f.locate(changed, sparse.Indices), f.locate(changes, sparse.Values)); err != nil {
		return err
	}
	last := -1.0
	for k := range changed.count {
		index := changed.at(k)[0]
		if index <= last || index >= float64(a.count) {
			return check.Invalid("its sparse indices do not rise, or go past its count")
		}
		last = index
	}
	a.changed, a.changes = changed, changes
	return nil
}

// locate finds an accessor's data.
func (f *gltfFile) locate(a *accessor, from source) error {
	size, _ := a.component.size()
	if size == 0 {
		return check.Invalid("there is no component type %d", a.component)
	}
	if from.BufferView == nil || a.count == 0 {
		return nil
	}
	view, err := item(f.BufferViews, *from.BufferView, "buffer view")
	if err != nil {
		return err
	}
	buffer, err := f.buffer(view.Buffer)
	if err != nil {
		return fmt.Errorf("buffer %d: %w", view.Buffer, err)
	}
	const longestStride = 252
	element, have := int64(size*a.width), int64(len(buffer))
	stride := cmp.Or(view.ByteStride, element)
	if err := check.Range("its stride", stride, element, longestStride); err != nil {
		return err
	}
	if view.ByteOffset < 0 || view.ByteLength < 0 || view.ByteLength > have-view.ByteOffset {
		return check.Invalid("buffer view %d runs past the end of its buffer, which has %d bytes", *from.BufferView, have)
	}
	if from.ByteOffset < 0 || from.ByteOffset > view.ByteLength-element-stride*int64(a.count-1) {
		return check.Invalid("it runs past the end of buffer view %d", *from.BufferView)
	}
	a.data, a.stride = buffer[view.ByteOffset+from.ByteOffset:], int(stride)
	return nil
}

func (f *gltfFile) buffer(index int) (data []byte, err error) {
	if data, known := f.buffers[index]; known {
		return data, nil
	}
	b, err := item(f.Buffers, index, "buffer")
	switch {
	case err != nil:
	case b.URI == "" && index == 0 && f.blob != nil:
		data = f.blob
	case b.URI == "":
		err = check.Invalid("it has no data")
	case strings.HasPrefix(b.URI, "data:"):
		_, encoded, isBase64 := strings.Cut(b.URI, ";base64,")
		data, err = base64.RawStdEncoding.DecodeString(strings.TrimRight(encoded, "="))
		err = check.That(isBase64 && err == nil, "its data URI is not sound base64")
	default:
		data, err = f.side(unescape(b.URI))
	}
	if err == nil {
		f.buffers[index] = data
	}
	return data, err
}

// unescape decodes a URI's percent signs. One with no hexadecimal digits after it stands for itself.
func unescape(uri string) string {
	var out []byte
	for i := 0; i < len(uri); i++ {
		c := uri[i]
		if c == '%' && i+2 < len(uri) {
			if code, err := strconv.ParseUint(uri[i+1:i+3], 16, 8); err == nil {
				c = byte(code)
				i += 2
			}
		}
		out = append(out, c)
	}
	return string(out)
}
