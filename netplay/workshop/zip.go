package workshop

import (
	"archive/zip"
	"bytes"
	"io"
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/racekit-go/racekit/internal/check"
)

const maxZipFiles, longestPath = 1000, 200

// mainKinds are the endings of a zip's main file. One of an earlier group may name one of a later, as its mesh.
var mainKinds = [][]string{{".json"}, {".glb", ".gltf"}, {".csv", ".gpx", ".geojson"}}

// zipped is a zip in memory. Nothing of it is ever written out, and a link in it is only a file with a path for its contents.
type zipped struct {
	files          map[string]*zip.File // by path, in lower case
	paths          []string
	unpacked, most int // bytes
}

func openZip(data []byte, maxBytes int) (*zipped, error) {
	if bytes.Count(data, []byte("PK\x01\x02")) > maxZipFiles { // which begins each entry of its directory
		return nil, check.Invalid("the zip has more than %d files", maxZipFiles)
	}
	r, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if r == nil { // with a reader, the error is only for a path that would be unsafe to write to
		return nil, check.Invalid("the zip is damaged: %v", err)
	}
	z := &zipped{files: map[string]*zip.File{}, most: maxBytes}
	for _, f := range r.File {
		name := path.Clean(strings.ReplaceAll(strings.ToValidUTF8(f.Name, "?"), `\`, "/"))
		hidden := strings.HasPrefix(path.Base(name), ".") // as are the copies that macOS adds
		if !hidden && len(name) <= longestPath && !strings.ContainsFunc(name, unicode.IsControl) {
			z.files[strings.ToLower(name)] = f
			z.paths = append(z.paths, name)
		}
	}
	return z, nil
}

// readMain returns the file that is the track, or that names the others.
func (z *zipped) readMain() (name string, data []byte, err error) {
	for _, endings := range mainKinds {
		found := slices.DeleteFunc(slices.Clone(z.paths), func(name string) bool { return !slices.Contains(endings, strings.ToLower(path.Ext(name))) })
		if len(found) > 1 {
			return "", nil, check.Invalid("the zip must hold one track, and has both %q and %q", found[0], found[1])
		}
		if len(found) == 1 {
			data, err = z.read(found[0])
			return found[0], data, err
		}
	}
	return "", nil, check.Invalid("the zip has no world file, whose name ends in .json, and no GLB, glTF, CSV, GPX or GeoJSON file")
}

func (z *zipped) read(name string) ([]byte, error) {
	const encrypted = 1 // among a file's flags
	f := z.files[strings.ToLower(path.Clean(name))]
	switch {
	case f == nil:
		return nil, check.Invalid("the zip has no file %.200q", name)
	case f.Flags&encrypted != 0:
		return nil, check.Invalid("the zip has a password")
	}
	r, err := f.Open()
	var data []byte
	if err == nil {
		defer r.Close()
		data, err = io.ReadAll(io.LimitReader(r, int64(z.most-z.unpacked)+1))
	}
	z.unpacked += len(data)
	switch {
	case z.unpacked > z.most:
		return nil, check.Invalid("the zip unpacks to over %d bytes", z.most)
	case err != nil:
		return nil, check.Invalid("%.200q cannot be unpacked: %v", name, err)
	}
	return data, nil
}

func (z *zipped) open(name string) (io.ReadCloser, error) {
	data, err := z.read(name)
	return io.NopCloser(bytes.NewReader(data)), err
}
