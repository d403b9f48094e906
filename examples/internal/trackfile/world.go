package trackfile

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"golang.org/x/text/encoding/unicode"

	"github.com/racekit-go/racekit/examples/internal/cli"
	"github.com/racekit-go/racekit/internal/textfile"
	"github.com/racekit-go/racekit/sim/mesh"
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

func (s *Source) readWorld(r io.Reader, svg string) (roadfile.Road, error) {
	for _, name := range readingFlags {
		if s.app.Given(name) {
			return roadfile.Road{}, cli.Usagef("-%s is not for a world file, which says how it is to be read", name)
		}
	}
	if s.WithMesh {
		return s.loadWorld(svg)
	}
	world, err := worldfile.Read(r)
	if err != nil {
		return roadfile.Road{}, fmt.Errorf("%s: %w", s.Path, err)
	}
	return roadfile.Road{Track: world.Track}, nil
}

func (s *Source) loadWorld(svg string) (roadfile.Road, error) {
	world, err := worldfile.Load(func(name string) (*os.File, error) { return s.open(name, svg) }, s.Path)
	if err != nil {
		return roadfile.Road{}, err
	}
	if world.Track.Mesh() == nil {
		return roadfile.Road{}, fmt.Errorf("%s names no mesh, so there is no ground to drive on", s.Path)
	}
	road := roadfile.Road{Track: world.Track}
	if d := world.Dropped; d != (mesh.Dropped{}) {
		road.Changes = append(road.Changes, fmt.Sprintf("left out %d triangles with no width, %d duplicates and %d with a corner out of range",
			d.Degenerate, d.Duplicate, d.Unplaced))
	}
	if len(world.Unused) > 0 {
		road.Changes = append(road.Changes, fmt.Sprintf("nothing in the mesh has these names in \"surfaces\": %.40q", world.Unused))
	}
	return road, nil
}
