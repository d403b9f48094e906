package scene

import (
	"bytes"
	"encoding/binary"

	"github.com/racekit-go/racekit/internal/check"
)

// IsGLB reports whether data begins as a GLB file does.
func IsGLB(data []byte) bool { return bytes.HasPrefix(data, []byte("glTF")) }

func readGLB(data []byte, side func(string) ([]byte, error)) ([]*Object, error) {
	const headerSize, chunkHeaderSize = 12, 8
	if len(data) < headerSize {
		return nil, check.Invalid("it is cut short within its header")
	}
	version, length := binary.LittleEndian.Uint32(data[4:]), int64(binary.LittleEndian.Uint32(data[8:]))
	switch {
	case version != 2:
		return nil, check.Invalid("it is GLB version %d; export it as glTF 2.0", version)
	case length > int64(len(data)):
		return nil, check.Invalid("it is cut short: it has %d bytes of %d", len(data), length)
	}
	var text, blob []byte
	for rest := data[headerSize:max(length, headerSize)]; len(rest) >= chunkHeaderSize; {
		size, kind := int64(binary.LittleEndian.Uint32(rest)), string(rest[4:chunkHeaderSize])
		rest = rest[chunkHeaderSize:]
		switch {
		case size > int64(len(rest)):
			return nil, check.Invalid("a chunk of %d bytes runs past its end", size)
		case kind == "JSON" && text == nil:
			text = rest[:size]
		case kind == "BIN\x00" && blob == nil:
			blob = rest[:size]
		}
		rest = rest[size:]
	}
	if text == nil {
		return nil, check.Invalid("it has no JSON chunk")
	}
	return readGLTF(bytes.TrimRight(text, "\x00"), blob, side)
}
