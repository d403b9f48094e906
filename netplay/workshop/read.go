package workshop

import (
	"bytes"
	"io"
	"regexp"
	"strings"

	"golang.org/x/text/encoding/unicode"

	"github.com/racekit-go/racekit/internal/check"
	"github.com/racekit-go/racekit/internal/textfile"
	"github.com/racekit-go/racekit/track"
	"github.com/racekit-go/racekit/track/roadfile"
	"github.com/racekit-go/racekit/track/worldfile"
)

// longestRoad is in metres. Package worldfile has the same limit for a route.
const longestRoad = 30_000

var objVertex = regexp.MustCompile(`(?m)^v\s+-?[\d.]`)

// opener gives the files that came in one upload, and no other.
type opener func(name string) (io.ReadCloser, error)

// readTrack tells the kind of a file from its contents.
func readTrack(data []byte, options roadfile.Options, maxBytes int) (*track.Track, error) {
	name := "the upload"
	var others opener = func(name string) (io.ReadCloser, error) {
		return nil, check.Invalid("it needs the file %.100q: upload both in a zip", name)
	}
	if bytes.HasPrefix(data, []byte("PK\x03\x04")) {
		files, err := openZip(data, maxBytes)
		if err == nil {
			name, data, err = files.readMain()
		}
		if err != nil {
			return nil, check.First("workshop", err)
		}
		others = files.open
	}
	if bytes.HasPrefix(data, []byte("glTF")) {
		return readWorld(name, data, others)
	}
	text, _ := textfile.Decode(data, unicode.UTF8) // a failure comes again from the reader
	isJSON := strings.HasPrefix(strings.TrimSpace(text), "{")
	switch {
	case isJSON && strings.Contains(text, `"asset"`) && strings.Contains(text, `"nodes"`):
		return readWorld(strings.TrimSuffix(name, ".gltf")+".gltf", data, others)
	case isJSON && !strings.Contains(text, `"coordinates"`):
		return readWorld(name, data, others)
	case objVertex.MatchString(text[:min(len(text), 4096)]):
		return nil, refusal("an OBJ file has no route: upload it in a zip, with a world file that names it")
	}
	road, err := roadfile.Read(bytes.NewReader(data), options)
	switch {
	case err != nil:
		return nil, err
	case road.Track.Length() > longestRoad:
		return nil, refusal("the road is %.1f km long, and may be %d km", road.Track.Length()/1000, longestRoad/1000)
	}
	return road.Track, nil
}

func readWorld(name string, data []byte, others opener) (*track.Track, error) {
	opened := false
	world, err := worldfile.LoadUntrusted(func(asked string) (io.ReadCloser, error) {
		if asked == name && !opened { // once, or a world that names itself could be read without limit
			opened = true
			return io.NopCloser(bytes.NewReader(data)), nil
		}
		return others(asked)
	}, name)
	return world.Track, err
}
