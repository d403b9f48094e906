package trackfile

import (
	"fmt"
	"io"
	"path/filepath"
	"regexp"
	"strings"

	"golang.org/x/text/encoding/unicode"

	"github.com/racekit-go/racekit/examples/internal/cli"
	"github.com/racekit-go/racekit/internal/textfile"
	"github.com/racekit-go/racekit/track/roadfile"
	"github.com/racekit-go/racekit/track/worldfile"
)

// maxBytes is more than any reader takes, so that each gives its own limit.
const maxBytes = 256 << 20

// geoJSON matches what all GeoJSON has, and no world file does.
var geoJSON = regexp.MustCompile(`(?i)"(coordinates|features|geometry)"\s*:|"type"\s*:\s*"(feature|geometry|multi|line|poly|point|topo)`)

// isWorld reports whether a file is a world file: one that is named .glb, or is named .json and is not GeoJSON.
func isWorld(path string, contents []byte) bool {
	if strings.EqualFold(filepath.Ext(path), ".glb") {
		return true
	}
	text, err := textfile.Decode(contents, unicode.UTF8)
	return strings.EqualFold(filepath.Ext(path), ".json") && err == nil && !geoJSON.MatchString(text)
}

func (s *Source) readWorld(r io.Reader) (roadfile.Road, error) {
	for _, name := range readingFlags {
		if s.app.Given(name) {
			return roadfile.Road{}, cli.Usagef("-%s is not for a world file, which says how it is to be read", name)
		}
	}
	world, err := worldfile.Read(r)
	if err != nil {
		return roadfile.Road{}, fmt.Errorf("%s: %w", s.Path, err)
	}
	return roadfile.Road{Track: world.Track}, nil
}
