package codec

import (
	"errors"
	"fmt"
	"reflect"
	"sync"

	"github.com/vmihailenco/msgpack/v5/msgpcode"

	"github.com/racekit-go/racekit/sim"
)

var (
	errTruncated = errors.New("truncated")
	errTooCostly = errors.New("needs more memory than data of this size may")
)

// Decode replaces all of *v, skipped fields too, with the one value in data,
// and keeps no reference to data. On an error *v is untouched. Errors in the
// data match [sim.ErrCorrupt] and name the field.
func Decode[T any](data []byte, v *T) error { return decode(data, v, false) }

// ErrRange is a number that its field cannot hold. It matches [sim.ErrInvalid].
var ErrRange = fmt.Errorf("%w: a number is out of range, or is not whole", sim.ErrInvalid)

// DecodeLoosely is [Decode] for what other programs' encoders write: nil for any zero value, a
// float for a whole number, and text for bytes or bytes for text. It skips the fields that a later
// release has added to a struct. If the only fault is a number that its field cannot hold, the
// error matches [ErrRange] too, and *v is all the rest.
func DecodeLoosely[T any](data []byte, v *T) error { return decode(data, v, true) }

func decode[T any](data []byte, v *T, loose bool) error {
	r := rootOf(reflect.TypeFor[T]())
	if r.err != nil {
		return r.err
	}
	if v == nil {
		return r.explain(sim.ErrInvalid, errNil)
	}

	fresh := r.copies.Get().(*T)
	whole, err := r.fill(data, reflect.ValueOf(fresh).Elem(), loose)
	if whole {
		*v = *fresh
	}
	var zero T
	*fresh = zero
	r.copies.Put(fresh)
	return err
}

// Refill is [Decode] into the memory that *v already has, so it allocates nothing while that has room and
// its strings are unchanged. An empty slice may not be nil, and skipped fields stay as they were.
// No two slices or pointers in *v may share memory. On an error *v is spoilt.
func Refill[T any](data []byte, v *T) error {
	r := rootOf(reflect.TypeFor[T]())
	if r.err != nil {
		return r.err
	}
	if v == nil {
		return r.explain(sim.ErrInvalid, errNil)
	}
	_, err := r.fill(data, reflect.ValueOf(v).Elem(), false)
	return err
}

// fill reports whether it decoded all of data into v, as it may have despite an [ErrRange].
func (r *root) fill(data []byte, v reflect.Value, loose bool) (whole bool, err error) {
	d := decoders.Get().(*decoder)
	d.reset(data)
	d.loose = loose
	err = d.value(r.plan, v, 0)
	if err == nil && len(d.rest) > 0 {
		err = fmt.Errorf("%d trailing bytes", len(d.rest))
	}
	whole = err == nil
	if whole && d.unfit != nil {
		err = fmt.Errorf("%w: %w", ErrRange, d.unfit)
	}
	d.reset(nil)
	decoders.Put(d)
	if err != nil {
		return whole, r.explain(sim.ErrCorrupt, err)
	}
	return true, nil
}

type decoder struct {
	rest      []byte // of the data
	loose     bool
	unfit     error // the first number that a loose decoding left out
	whole     int32 // a float that was written as an integer
	allowance int64 // bytes of memory that may still be allocated
}

var decoders = sync.Pool{New: func() any { return new(decoder) }}

func (d *decoder) reset(data []byte) {
	d.rest, d.unfit = data, nil
	d.allowance = allocPerByte*int64(len(data)) + allocSlack
}

// value fills v, which is zero if the decoding is loose.
func (d *decoder) value(p *plan, v reflect.Value, depth int) error {
	if depth > maxDepth {
		return errTooDeep
	}
	if len(d.rest) == 0 {
		return errTruncated
	}
	code := d.rest[0]
	switch {
	case p.kind == reflect.Pointer:
		return d.pointer(p, v, code, depth+1)
	case d.loose && code == msgpcode.Nil:
		d.rest = d.rest[1:]
		return nil
	case p.kind == reflect.String && msgpcode.IsString(code), p.bytes && msgpcode.IsBin(code),
		d.loose && (p.kind == reflect.String || p.bytes) && (msgpcode.IsString(code) || msgpcode.IsBin(code)):
		return d.bytes(v)
	case p.kind == reflect.Struct && isArray(code):
		return d.fields(p, v, depth+1)
	case p.elem != nil && !p.bytes && isArray(code):
		return d.elements(p, v, depth+1)
	default:
		return d.scalar(v, code)
	}
}

func (d *decoder) pointer(p *plan, v reflect.Value, code byte, depth int) error {
	if code == msgpcode.Nil {
		v.SetZero()
		d.rest = d.rest[1:]
		return nil
	}
	t := v.Type().Elem()
	if err := d.spend(1, t.Size()); err != nil {
		return err
	}
	if v.IsNil() {
		v.Set(reflect.New(t))
	}
	return d.value(p.elem, v.Elem(), depth)
}

func (d *decoder) bytes(v reflect.Value) error {
	n, err := d.claimed()
	if err != nil {
		return err
	}
	if err := d.spend(n, 1); err != nil {
		return err
	}
	switch b := d.rest[:n]; {
	case v.Kind() != reflect.String:
		v.SetBytes(append(v.Bytes()[:0], b...))
	case v.String() != string(b):
		v.SetString(string(b))
	}
	d.rest = d.rest[n:]
	return nil
}

func (d *decoder) fields(p *plan, v reflect.Value, depth int) error {
	n, err := d.claimed()
	if err != nil {
		return err
	}
	known := min(n, len(p.fields))
	if n > known && !d.loose {
		return fmt.Errorf("has %d fields, want at most %d", n, known)
	}
	for _, f := range p.fields[:known] {
		if err := d.value(f.plan, v.Field(f.index), depth); err != nil {
			return atField(f.name, err)
		}
	}
	for _, f := range p.fields[known:] {
		v.Field(f.index).SetZero()
	}
	return d.skip(n - known)
}

func (d *decoder) elements(p *plan, v reflect.Value, depth int) error {
	n, err := d.claimed()
	if err != nil {
		return err
	}
	if p.kind == reflect.Slice {
		if err := d.spend(n, v.Type().Elem().Size()); err != nil {
			return err
		}
		resize(v, n)
	}
	if n > v.Len() {
		return fmt.Errorf("has %d elements, want at most %d", n, v.Len())
	}
	for i := range n {
		if err := d.value(p.elem, v.Index(i), depth); err != nil {
			return atIndex(i, err)
		}
	}
	for i := n; i < v.Len(); i++ {
		v.Index(i).SetZero()
	}
	return nil
}

// resize gives a slice a length. What lay past its end is zeroed, since deleting
// an element can leave a copy of another there, which shares that one's memory.
func resize(v reflect.Value, n int) {
	kept, stale := v.Len(), min(v.Cap(), n)
	v.Grow(max(n-kept, 0))
	v.SetLen(n)
	for i := kept; i < stale; i++ {
		v.Index(i).SetZero()
	}
}

// claimed takes a length, and vets it: every item takes at least a byte.
func (d *decoder) claimed() (int, error) {
	n, err := d.token()
	if err != nil {
		return 0, err
	}
	if n > uint64(len(d.rest)) {
		return 0, fmt.Errorf("%w: claims %d items with %d bytes left", errTruncated, n, len(d.rest))
	}
	return int(n), nil
}

// spend takes n items of the given size from the allowance.
func (d *decoder) spend(n int, size uintptr) error {
	if size > 0 && int64(n) > d.allowance/int64(size) {
		return errTooCostly
	}
	d.allowance -= int64(n) * int64(size)
	return nil
}

func isArray(code byte) bool {
	return msgpcode.IsFixedArray(code) || code == msgpcode.Array16 || code == msgpcode.Array32
}
