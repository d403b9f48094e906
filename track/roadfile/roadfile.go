package roadfile

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"strings"
	"unicode"

	"github.com/racekit-go/racekit/internal/check"
	"github.com/racekit-go/racekit/sim"
	"github.com/racekit-go/racekit/track"
	"github.com/racekit-go/racekit/track/internal/survey"
)

// Limits on a file. A CSV file has those of [track.ReadCSV] too.
const (
	maxBytes  = 32 << 20
	maxPoints = 500_000 // in all its roads
	// maxDepth is how deep elements or objects may nest. GPX needs 5, and its extensions a few more.
	maxDepth = 64
)

// The choices that a file can leave open. An error that matches one also matches [sim.ErrInvalid].
var (
	// ErrRoute asks for [Options].Route. The error lists the file's roads.
	ErrRoute = errors.New("choose a route")
	// ErrShape asks for [Options].Shape.
	ErrShape = errors.New("choose a shape")
	// ErrScale asks for [Options].Scale.
	ErrScale = errors.New("if it is a model or is not in metres, give a scale")
)

// Shape is whether a road's end joins its start.
type Shape uint8

// The shapes.
const (
	Detect Shape = iota // from where the ends are
	Closed              // a lap, however far apart they are
	Open                // a stage, however near
)

// Options settles what a file does not say. The zero value suits most files.
type Options struct {
	Route int // which of the file's roads, from 1; zero wants a file with only one
	Shape Shape
	Scale float64 // multiplies the file's positions, widths and heights; zero is 1
	Width float64 // m, for a file that gives none; zero is 12 for a lap and 8 for an open road
	// Reverse has the road driven against the order of its points. A lap keeps its start, and an open road's ends change places.
	Reverse bool
}

// Validate reports the first value that is out of range.
func (o Options) Validate() error {
	return check.First("roadfile",
		check.Range("Route", o.Route, 0, maxPoints),
		check.Range("Shape", o.Shape, Detect, Open),
		check.Range("Scale", cmp.Or(o.Scale, 1), 0.001, 1000),
		check.Range("Width", cmp.Or(o.Width, survey.LapWidth), 2*survey.MinSide, 2*survey.MaxSide),
	)
}

// Road is an imported road.
type Road struct {
	// Track is ready to race on. For other verges, surfaces or splits, change its Layout and build that.
	Track  *track.Track
	Name   string // as the file has it, if it does
	Routes int    // how many roads the file has
	// Latitude and Longitude are where the track's origin is, in degrees. They are zero for a file in metres.
	Latitude, Longitude float64
	// Measured is the length of the file's own line, in metres, without its noise.
	Measured float64
	// Changes says what was done to the file's line, in sentences for a person.
	Changes []string
}

// Read imports one road from a GPX, GeoJSON or CSV file. An error in the file
// names its cause and matches [sim.ErrInvalid]. A file may have 32 MiB and 500,000 points.
func Read(r io.Reader, options Options) (Road, error) {
	if err := options.Validate(); err != nil {
		return Road{}, err
	}
	road, err := read(r, options)
	if err != nil {
		return Road{}, fmt.Errorf("roadfile: %w", err)
	}
	return road, nil
}

func read(r io.Reader, options Options) (Road, error) {
	text, err := readText(r)
	if err != nil {
		return Road{}, err
	}
	routes, err := parse(text)
	if err != nil {
		return Road{}, err
	}
	chosen, err := choose(routes, options.Route)
	if err != nil {
		return Road{}, err
	}
	road := Road{Name: chosen.name, Routes: len(routes)}
	l := &line{points: chosen.points, changes: chosen.changes, reversed: options.Reverse}
	if strings.ContainsRune(road.Name, unicode.ReplacementChar) {
		l.report("Could not read some letters of the name; save the file as UTF-8.")
	}
	if chosen.inDegrees {
		road.Longitude, road.Latitude = l.points[0].Pos.X, l.points[0].Pos.Y
		if err := project(l.points); err != nil {
			return Road{}, err
		}
	}
	road.Track, err = l.mend(chosen, options)
	if err != nil {
		return Road{}, err
	}
	if chosen.ring {
		l.reportDirection()
	}
	road.Measured, road.Changes = l.measured, l.changes
	return road, nil
}

// undecided describes what a file leaves open, and asks for a choice.
func undecided(choice error, format string, args ...any) error {
	return fmt.Errorf("%w: %s; %w", sim.ErrInvalid, fmt.Sprintf(format, args...), choice)
}
