package roadfile

import (
	"io"
	"strings"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"

	"github.com/racekit-go/racekit/internal/check"
	"github.com/racekit-go/racekit/internal/pattern"
	"github.com/racekit-go/racekit/internal/textfile"
)

// declaration matches the start of an XML file, as far as the name of its encoding.
var declaration = pattern.Lazy{Text: `^\s*<\?xml\s[^>]*\bencoding\s*=\s*["']([^"']+)`}

// readText returns a whole file as UTF-8.
func readText(r io.Reader) (string, error) {
	raw, err := textfile.ReadBytes(r, maxBytes)
	if err != nil {
		return "", err
	}
	declared, err := declaredEncoding(raw)
	if err != nil {
		return "", err
	}
	return textfile.Decode(raw, declared)
}

// declaredEncoding returns the encoding that a file's XML declaration names, or UTF-8 if it has none.
func declaredEncoding(raw []byte) (encoding.Encoding, error) {
	const longest = 1024 // bytes of a declaration
	found := declaration.Compiled().FindSubmatch(raw[:min(len(raw), longest)])
	if found == nil {
		return unicode.UTF8, nil
	}
	name := string(found[1])
	// A declaration that was legible as ASCII is not in UTF-16. .NET writes that of any XML that it makes in a string.
	if strings.HasPrefix(strings.ToLower(name), "utf-16") {
		return unicode.UTF8, nil
	}
	declared, err := htmlindex.Get(name)
	if err != nil || declared == encoding.Replacement {
		return nil, check.Invalid("the encoding %s is unknown; save the file as UTF-8, and declare that", quote(name))
	}
	return declared, nil
}
