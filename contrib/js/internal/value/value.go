// Package value carries plain values between Go and JavaScript. src/value.js is its other half.
//
// A struct is an object of its exported fields, those of embedded structs included and functions left out.
// A key is the field's json name, or else its Go name in lower camel case. A time.Duration is milliseconds.
package value

import (
	"reflect"
	"slices"
	"strings"
	"time"
	"unicode"
)

// A value is one of these tags, and then what its comment says. Numbers are little-endian.
const (
	tagNull = iota
	tagFalse
	tagTrue
	tagNumber // a float64
	tagText   // a uint32, and that many bytes of UTF-8
	tagBytes  // a uint32, and that many bytes
	tagList   // a uint32, and that many values
	tagObject // a uint32, that many bytes of keys with commas between, and a value for each
	tagAlike  // a uint32 that counts the objects before the one whose keys it has, and a value for each
)

var durationType = reflect.TypeFor[time.Duration]()

// A shape is how a struct appears in JavaScript.
type shape struct {
	keys   []string
	fields [][]int // the index of each key's field
	joined string
}

// Codec encodes and decodes values. Its zero value is ready, and it is not safe for concurrent use.
type Codec struct {
	shapes map[reflect.Type]*shape
	sent   []*shape // in the value being encoded
}

func (c *Codec) shapeOf(t reflect.Type) *shape {
	if known := c.shapes[t]; known != nil {
		return known
	}
	s := new(shape)
	for _, field := range reflect.VisibleFields(t) {
		key := keyOf(field)
		isData := field.IsExported() && field.Type.Kind() != reflect.Func
		if isData && !embedsStruct(field) && key != "-" && !slices.Contains(s.keys, key) {
			s.keys, s.fields = append(s.keys, key), append(s.fields, field.Index)
		}
	}
	s.joined = strings.Join(s.keys, ",")
	if c.shapes == nil {
		c.shapes = map[reflect.Type]*shape{}
	}
	c.shapes[t] = s
	return s
}

func embedsStruct(field reflect.StructField) bool {
	t := field.Type
	if t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	return field.Anonymous && t.Kind() == reflect.Struct
}

// keyOf gives lastLap for LastLap, rpm for RPM and rpmLimit for RPMLimit.
func keyOf(field reflect.StructField) string {
	if name, _, _ := strings.Cut(field.Tag.Get("json"), ","); name != "" {
		return name
	}
	name := []rune(field.Name)
	for i, letter := range name {
		startsWord := i > 0 && i+1 < len(name) && unicode.IsLower(name[i+1])
		if startsWord || !unicode.IsUpper(letter) {
			break
		}
		name[i] = unicode.ToLower(letter)
	}
	return string(name)
}
