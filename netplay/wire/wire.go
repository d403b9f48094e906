// Package wire is racekit's network protocol: a [Request] from a client and a [Message]
// from a server, in one schema with two encodings. Cars' poses have one packed form, which
// is the same in both. docs/protocol.md is the reference.
//
// A game needs only the types that are declared here. The parts that package replica writes, or turns
// into its view, such as inputs and frames, have internal types, whose fields can still be read.
//
// The protocol grows by addition. A new field or part goes last in its struct, with the tag
// omitempty or omitzero, and a reader ignores those that it does not know.
//
// Every number is an integer. Times are milliseconds, lengths centimetres and angles
// milliradians, unless a field says otherwise.
//
// The build tag racekit_nojson leaves JSON out, for a client that must be small. Using it is then an error.
package wire

import (
	"fmt"
	"reflect"
	"slices"

	"github.com/racekit-go/racekit/internal/codec"
	"github.com/racekit-go/racekit/internal/wireform"
	"github.com/racekit-go/racekit/sim"
)

// Version is the protocol's number, which a [Hello] must name. Additions do not change it.
const Version = 2

// The largest of each that is decoded.
const (
	MaxRequestBytes = 4 << 10
	MaxMessageBytes = 16 << 20
)

// Encoding is a way of writing requests and messages.
type Encoding uint8

const (
	// Msgpack writes a struct as an array of its fields in order, without the zero ones at its end.
	Msgpack Encoding = iota
	// JSON writes a struct as an object.
	JSON
)

// EncodingOf tells the encoding from the first byte.
func EncodingOf(data []byte) Encoding {
	if len(data) > 0 && data[0] < 0x80 {
		return JSON
	}
	return Msgpack
}

// Append appends the request in an encoding.
func (r *Request) Append(b []byte, e Encoding) ([]byte, error) {
	if r.Poses != nil {
		return append(b, r.Poses...), nil
	}
	return encode(b, r, e)
}

// Append appends the message in an encoding.
func (m *Message) Append(b []byte, e Encoding) ([]byte, error) {
	if m.Poses != nil {
		return append(b, m.Poses...), nil
	}
	return encode(b, m, e)
}

// Decode replaces the request with the one in data, in either encoding. Errors match [sim.ErrCorrupt].
// If the only fault is a number out of range, the error matches [sim.ErrInvalid] too, and r is all the rest.
//
// A request of a kind that this release does not know is left with no part set. Ignore it.
func (r *Request) Decode(data []byte) error {
	if err := decode(data, r, &r.Poses, MaxRequestBytes); err != nil {
		return err
	}
	if len(r.Custom) == 0 && r.parts() > 1 { // as written by an encoder that leaves nothing out
		r.Custom = nil
	}
	if parts := r.parts(); parts > 1 {
		return fmt.Errorf("wire: %w: a request has one part, and this has %d", sim.ErrCorrupt, parts)
	}
	return nil
}

// parts counts the fields that are set.
func (r *Request) parts() (count int) {
	fields := reflect.ValueOf(r).Elem()
	for i := range fields.NumField() {
		if !fields.Field(i).IsZero() {
			count++
		}
	}
	return count
}

// Decode replaces the message with the one in data, in either encoding. Errors match [sim.ErrCorrupt].
// A message of a kind that this release does not know is left with no part set.
func (m *Message) Decode(data []byte) error { return decode(data, m, &m.Poses, MaxMessageBytes) }

func encode[T any](b []byte, v *T, e Encoding) ([]byte, error) {
	if e == Msgpack {
		return codec.AppendShort(b, v)
	}
	return appendJSON(b, *v) // a copy, so that only JSON moves the value to the heap
}

// decode replaces v, of which poses is a part.
func decode[T any](data []byte, v *T, poses *wireform.Poses, limit int) error {
	if len(data) > limit {
		return fmt.Errorf("wire: %w: %d bytes is over the limit of %d", sim.ErrCorrupt, len(data), limit)
	}
	if wireform.IsPoses(data) {
		if err := wireform.Poses(data).Validate(); err != nil {
			return fmt.Errorf("wire: %w", err)
		}
		*v = *new(T)
		*poses = slices.Clone(data)
		return nil
	}
	if EncodingOf(data) == Msgpack {
		return codec.DecodeLoosely(data, v)
	}
	return decodeJSON(data, v)
}
