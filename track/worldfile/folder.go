package worldfile

import (
	"io"
	"path"
	"slices"
	"strings"

	"github.com/racekit-go/racekit/internal/check"
	"github.com/racekit-go/racekit/track/internal/scene"
)

// maxFiles bounds the files of one world.
const maxFiles = 10_000

// folder reads a world's files, within one limit for them all.
type folder struct {
	open         func(name string) (io.ReadCloser, error)
	bytes, files int // so far
}

func (f *folder) read(name string) ([]byte, error) {
	f.files++
	if f.files > maxFiles {
		return nil, check.Invalid("the world has more than %d files", maxFiles)
	}
	r, err := f.open(name)
	if err != nil {
		return nil, err
	}
	defer r.Close()
	data, err := io.ReadAll(io.LimitReader(r, int64(maxBytes-f.bytes)+1))
	f.bytes += len(data)
	if err == nil && f.bytes > maxBytes {
		return nil, check.Invalid("the world's files are over %d MiB in all", maxBytes>>20)
	}
	return data, err
}

// beside returns a function that reads the files that one file names.
func (f *folder) beside(owner string) func(name string) ([]byte, error) {
	return func(name string) ([]byte, error) {
		full, err := resolve(owner, name)
		if err != nil {
			return nil, err
		}
		return f.read(full)
	}
}

func (f *folder) readScene(owner, name string) ([]*scene.Object, error) {
	full, err := resolve(owner, name)
	if err != nil {
		return nil, err
	}
	data, err := f.read(full)
	if err != nil {
		return nil, err
	}
	return scene.Read(data, f.beside(full))
}

// resolve returns the path of a file that another names, if it is in or below that file's folder on every system.
func resolve(owner, name string) (string, error) {
	clean := path.Clean(strings.ReplaceAll(strings.TrimSpace(name), `\`, "/"))
	for part := range strings.SplitSeq(clean, "/") {
		if strings.Trim(part, ". ") == "" || strings.ContainsAny(part, ":\x00") || isDevice(part) {
			return "", check.Invalid("%.100q must be the name of a file in or below the same folder", name)
		}
	}
	return owner[:strings.LastIndexAny(owner, `/\`)+1] + clean, nil
}

// isDevice reports whether Windows would open a device for a name, in any folder.
func isDevice(name string) bool {
	stem, _, _ := strings.Cut(strings.ToUpper(name), ".")
	stem = strings.TrimRight(stem, " ")
	if port := strings.TrimRight(stem, "0123456789¹²³"); port != stem {
		return port == "COM" || port == "LPT"
	}
	return slices.Contains([]string{"CON", "PRN", "AUX", "NUL", "CONIN$", "CONOUT$"}, stem)
}
