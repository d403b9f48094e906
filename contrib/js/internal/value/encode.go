package value

import (
	"encoding/binary"
	"fmt"
	"math"
	"reflect"
	"slices"
	"time"

	"github.com/racekit-go/racekit/internal/check"
	"github.com/racekit-go/racekit/race"
)

// The limits of a value, which end one that points to itself.
const (
	maxDepth = 64
	maxBytes = 32 << 20
)

// Append appends what v points to. A uint8 with a String method is that text, and a map,
// a function or a channel is null. After an error, b is as it was.
func Append[T any](c *Codec, b []byte, v *T) ([]byte, error) {
	c.sent = c.sent[:0]
	e := encoder{codec: c, out: b}
	if err := check.Try(func() { e.value(reflect.ValueOf(v), 0) }); err != nil { // in a studio's String
		return b, err
	}
	if e.tooLarge {
		return b, check.Invalid("a value is over %d deep or %d bytes, or points to itself", maxDepth, maxBytes)
	}
	return e.out, nil
}

type encoder struct {
	codec    *Codec
	out      []byte
	tooLarge bool
}

func (e *encoder) head(tag byte, count int) {
	e.out = binary.LittleEndian.AppendUint32(append(e.out, tag), uint32(count))
}

func (e *encoder) text(tag byte, s string) {
	e.head(tag, len(s))
	e.out = append(e.out, s...)
}

func (e *encoder) number(f float64) {
	e.out = binary.LittleEndian.AppendUint64(append(e.out, tagNumber), math.Float64bits(f))
}

func (e *encoder) value(v reflect.Value, depth int) {
	e.tooLarge = e.tooLarge || depth > maxDepth || len(e.out) > maxBytes
	if e.tooLarge {
		return
	}
	switch kind := v.Kind(); {
	case v.CanFloat():
		e.number(v.Float())
	case v.CanInt() && v.Type() == durationType:
		e.number(float64(v.Int()) / float64(time.Millisecond))
	case v.CanInt():
		e.number(float64(v.Int()))
	case v.CanUint():
		e.unsigned(v)
	case kind == reflect.Bool && v.Bool():
		e.out = append(e.out, tagTrue)
	case kind == reflect.Bool:
		e.out = append(e.out, tagFalse)
	case kind == reflect.String:
		e.text(tagText, v.String())
	case kind == reflect.Struct:
		e.object(v, depth)
	case kind == reflect.Slice && v.Type().Elem() == reflect.TypeFor[byte]():
		e.head(tagBytes, v.Len())
		e.out = append(e.out, v.Bytes()...)
	case kind == reflect.Array && v.Type() == reflect.TypeFor[race.Payload]():
		e.head(tagBytes, v.Len())
		for i := range v.Len() { // as it may have no address, which Bytes needs
			e.out = append(e.out, byte(v.Index(i).Uint()))
		}
	case kind == reflect.Slice, kind == reflect.Array:
		e.head(tagList, v.Len())
		for i := range v.Len() {
			e.value(v.Index(i), depth+1)
		}
	case kind == reflect.Pointer, kind == reflect.Interface:
		e.value(v.Elem(), depth+1)
	default:
		e.out = append(e.out, tagNull)
	}
}

func (e *encoder) unsigned(v reflect.Value) {
	if v.Kind() == reflect.Uint8 {
		if v.CanAddr() {
			v = v.Addr() // which makes an interface without allocating
		}
		if named, ok := v.Interface().(fmt.Stringer); ok {
			e.text(tagText, named.String())
			return
		}
	}
	e.number(float64(reflect.Indirect(v).Uint()))
}

func (e *encoder) object(v reflect.Value, depth int) {
	c := e.codec
	s := c.shapeOf(v.Type())
	if earlier := slices.Index(c.sent, s); earlier >= 0 {
		e.head(tagAlike, earlier)
	} else {
		c.sent = append(c.sent, s)
		e.text(tagObject, s.joined)
	}
	for _, index := range s.fields {
		field, _ := v.FieldByIndexErr(index) // null behind a nil embedded pointer
		e.value(field, depth+1)
	}
}
