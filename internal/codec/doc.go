// Package codec turns plain Go values into msgpack and back. Everything that
// racekit stores or sends goes through it: [Append] and [Decode] for a bare
// value, [Seal] and [Open] for one with a name, a version and a checksum.
//
// # Types
//
// Booleans, integers, finite floats, strings, slices, arrays, structs and
// pointers are supported. Integers take the fewest bytes that hold them, and
// floats keep every bit. An empty slice decodes as nil.
//
// A struct is an array of its fields by position, so a format may gain fields
// at the end but never reorder them: a short array leaves the later fields
// zero, and a long one is refused except by [DecodeLoosely]. An embedded struct
// is one field. The tag `codec:"-"` leaves a field out. Without it, an unexported
// field, a map or an interface is an error, so that no state is lost unnoticed.
//
// A field that is added to a released struct has a tag such as `since:"2"`. By it,
// [AppendAs] writes for a reader of an earlier version, and [As] compares with one.
//
// # Limits
//
// Values nest at most 64 deep. Besides the top-level value, decoding n bytes
// asks for at most 64n bytes + 64 KiB of memory, whatever lengths they claim.
// Whatever encodes also decodes within these limits.
//
// All functions are safe for concurrent use.
package codec

const (
	maxDepth = 64

	// maxDensity is the most bytes of memory that a slice's element or a
	// pointer's target may fill for each byte of its shortest encoding.
	maxDensity = 32
	// allocPerByte is twice that, as a pointer shares a byte with its target.
	allocPerByte = 2 * maxDensity
	allocSlack   = 64 << 10
)
