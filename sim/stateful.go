package sim

import "encoding"

// Stateful is anything that can be saved and continued exactly, in another
// process or on another CPU.
//
// Settings are not state. To restore a value, build it from the same settings
// and give UnmarshalBinary what AppendBinary wrote. UnmarshalBinary must not keep
// its argument, and when it fails it must change nothing.
type Stateful interface {
	encoding.BinaryAppender
	encoding.BinaryUnmarshaler
}
