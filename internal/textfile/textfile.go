// Package textfile reads a text file whole.
package textfile

import (
	"io"
	"strings"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/racekit-go/racekit/internal/check"
)

// Read returns up to limit bytes of UTF-8, or of UTF-16 with a byte order mark, as a string.
// Its lines end in \n, however they ended in the file.
func Read(r io.Reader, limit int) (string, error) {
	raw, err := ReadBytes(r, limit)
	if err != nil {
		return "", err
	}
	return Decode(raw, unicode.UTF8)
}

// ReadBytes is the first half of [Read], for a format whose files name their encoding.
func ReadBytes(r io.Reader, limit int) ([]byte, error) {
	if r == nil {
		return nil, check.Invalid("the Reader is nil")
	}
	raw, err := io.ReadAll(io.LimitReader(r, int64(limit)+1))
	if err != nil {
		return nil, err
	}
	if len(raw) > limit {
		return nil, check.Invalid("the file is over %d bytes", limit)
	}
	return raw, nil
}

// Decode is the second half of [Read]. A byte order mark overrules the encoding.
func Decode(raw []byte, e encoding.Encoding) (string, error) {
	decoded, _, err := transform.Bytes(unicode.BOMOverride(e.NewDecoder()), raw)
	text := strings.ReplaceAll(string(decoded), "\r\n", "\n")
	return strings.ReplaceAll(text, "\r", "\n"), err
}
