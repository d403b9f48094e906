// Package trackfile opens the CSV, GPX, GeoJSON or world file named on an example's command line.
//
//	source := trackfile.Flags(app, "track", "race on")
//	...
//	road, err := source.Load(*svg, track.DefaultCircuits(), *seed)
//	...
//	app.Printf("%s", trackfile.Notes(road))
package trackfile

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/racekit-go/racekit/examples/internal/cli"
	"github.com/racekit-go/racekit/track"
	"github.com/racekit-go/racekit/track/roadfile"
)

var shapes = map[string]roadfile.Shape{"": roadfile.Detect, "closed": roadfile.Closed, "open": roadfile.Open}

// readingFlags say how to read a road's file.
var readingFlags = []string{"route", "shape", "scale", "width", "reverse"}

// Source is the flags that name a track's file and say how to read it.
type Source struct {
	Path string
	// WithMesh has a world file read with its ground, for cars that racekit simulates there.
	WithMesh bool
	// Trace is the file that -trace will write, if there is one. It may not be one of the track's.
	Trace string

	app     *cli.App
	flag    string
	shape   string
	options roadfile.Options
}

// Flags defines the named flag for the file, and -route, -shape, -scale, -width and -reverse. The verb begins the first one's help.
func Flags(app *cli.App, name, verb string) *Source {
	s := &Source{app: app, flag: name}
	app.StringVar(&s.Path, name, "", verb+" the road in this CSV, GPX, GeoJSON or world `file` (default: a generated one)")
	app.IntVar(&s.options.Route, "route", 0, "which of the file's roads, as a `number` from 1")
	app.StringVar(&s.shape, "shape", "", "whether the file's road is `open` or closed (default: judged by its ends)")
	app.Float64Var(&s.options.Scale, "scale", 1, "multiply the file's lengths by this `factor`, such as 10 for a 1:10 model")
	app.Float64Var(&s.options.Width, "width", 0, "the road's width in `metres`, if the file gives none (default 12 for a lap, or 8)")
	app.BoolVar(&s.options.Reverse, "reverse", false, "drive the file's road the other way")
	return s
}

// Load reads the file or, if none was named, generates a road from the seed.
func (s *Source) Load(svg string, generator track.Generator, seed uint64) (roadfile.Road, error) {
	if s.Path != "" {
		return s.Read(svg)
	}
	if err := s.Unused(); err != nil {
		return roadfile.Road{}, err
	}
	generated, err := generator.Generate(seed)
	return roadfile.Road{Track: generated}, err
}

// Unused refuses the flags that say how to read a file. Call it when there is none.
func (s *Source) Unused() error {
	for _, name := range readingFlags {
		if s.app.Given(name) {
			return cli.Usagef("-%s is for a file; name one with -%s", name, s.flag)
		}
	}
	return nil
}

// Read reads the file. It refuses if the picture that is to be drawn would overwrite it.
func (s *Source) Read(svg string) (roadfile.Road, error) {
	options, err := s.check()
	if err != nil {
		return roadfile.Road{}, err
	}
	file, err := s.open(s.Path, svg)
	if err != nil {
		return roadfile.Road{}, err
	}
	defer file.Close()
	contents, err := io.ReadAll(io.LimitReader(file, maxBytes))
	if err != nil {
		return roadfile.Road{}, err
	}
	if isWorld(s.Path, contents) {
		return s.readWorld(bytes.NewReader(contents), svg)
	}
	road, err := roadfile.Read(bytes.NewReader(contents), options)
	if err != nil {
		return road, fmt.Errorf("%s: %w%s", s.Path, err, remedy(err))
	}
	return road, nil
}

// open opens one of the track's files, unless something is to be written over it.
func (s *Source) open(name, svg string) (*os.File, error) {
	source, err := os.Stat(name)
	for _, output := range [...][2]string{{"svg", svg}, {"trace", s.Trace}} {
		if target, missing := os.Stat(output[1]); err == nil && missing == nil && os.SameFile(source, target) {
			return nil, cli.Usagef("-%s would overwrite the track in %s", output[0], name)
		}
	}
	return os.Open(name)
}

func (s *Source) check() (roadfile.Options, error) {
	options := s.options
	shape, known := shapes[strings.ToLower(s.shape)]
	options.Shape = shape
	switch {
	case !known:
		return options, cli.Usagef("-shape is %q; it must be open or closed", s.shape)
	case s.app.Given("route") && options.Route < 1:
		return options, cli.Usagef("-route is %d; roads are numbered from 1", options.Route)
	case options.Scale == 0:
		return options, cli.Usagef("-scale is 0; it must be more")
	}
	if err := options.Validate(); err != nil {
		return options, cli.Usagef("%v", err)
	}
	return options, nil
}

// remedy ends an error that asks for a choice with the flag that makes it.
func remedy(err error) string {
	switch {
	case errors.Is(err, roadfile.ErrRoute):
		return " with -route N"
	case errors.Is(err, roadfile.ErrShape):
		return " with -shape open or -shape closed"
	case errors.Is(err, roadfile.ErrScale):
		return " with -scale, such as -scale 10 for 1:10"
	}
	return ""
}

// Notes returns what the import changed, a line for each change.
func Notes(road roadfile.Road) string {
	var text strings.Builder
	for _, change := range road.Changes {
		text.WriteString("Import: " + change + "\n")
	}
	return text.String()
}
