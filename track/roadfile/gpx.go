package roadfile

import (
	"encoding/xml"
	"errors"
	"io"
	"math"
	"strconv"
	"strings"

	"github.com/racekit-go/racekit/internal/check"
)

// maxTagBytes bounds a tag. Package xml gathers all of a tag's attributes, in many times their size, before it returns one.
const maxTagBytes = 1 << 16

var errLongTag = errors.New("a tag is over " + strconv.Itoa(maxTagBytes) + " bytes")

// gpxSource is a file's text, which a decoder can read no further than a limit.
type gpxSource struct {
	*strings.Reader
	limit int64
}

// ReadByte is all that a decoder calls.
func (s *gpxSource) ReadByte() (byte, error) {
	if read := s.Size() - int64(s.Len()); read >= s.limit && s.Len() > 0 {
		return 0, errLongTag
	}
	return s.Reader.ReadByte()
}

// places are the paths of the elements that matter, and of those that hold them.
var places = [...]string{
	"/gpx", "/gpx/wpt",
	"/gpx/trk", "/gpx/trk/name", "/gpx/trk/trkseg", "/gpx/trk/trkseg/trkpt", "/gpx/trk/trkseg/trkpt/ele",
	"/gpx/rte", "/gpx/rte/name", "/gpx/rte/rtept", "/gpx/rte/rtept/ele",
}

// elsewhere is the place of every other element.
const elsewhere = "elsewhere"

// placeIn returns the place of an element, given that of its parent.
func placeIn(parent, name string) string {
	for _, place := range places {
		if slash := strings.LastIndexByte(place, '/'); place[:slash] == parent && place[slash+1:] == name {
			return place
		}
	}
	return elsewhere
}

// gpxReader gathers the tracks and routes of a GPX 1.0 or 1.1 file.
type gpxReader struct {
	path              []string // the places of the open elements
	text              []byte   // since the last element opened
	name              string
	pieces            [][]point // of the open track or route
	fix               point
	routes            []route
	points, waypoints int
}

func parseGPX(text string) ([]route, error) {
	source := &gpxSource{Reader: strings.NewReader(text)}
	decoder := xml.NewDecoder(source)
	// The text has been decoded from the encoding that it declares.
	decoder.CharsetReader = func(_ string, r io.Reader) (io.Reader, error) { return r, nil }
	var g gpxReader
	for {
		source.limit = source.Size()
		if start := decoder.InputOffset(); startsTag(text[start:]) {
			source.limit = start + maxTagBytes
		}
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			break
		}
		var problem string
		switch {
		case errors.Is(err, errLongTag):
			problem = err.Error()
		case err != nil:
			return nil, check.Invalid("the file is not sound GPX: %.200q", err.Error())
		default:
			problem = g.take(token)
		}
		if problem != "" {
			number, _ := decoder.InputPos()
			return nil, check.Invalid("line %d: %s", number, problem)
		}
	}
	if len(g.routes) == 0 {
		return nil, check.Invalid("the file has %s, and no track or route of two points or more; %s", count(g.waypoints, "lone waypoint"), expected)
	}
	return g.routes, nil
}

// startsTag tells a tag from the text, comments and CDATA between tags, which may have any length.
func startsTag(text string) bool {
	return strings.HasPrefix(text, "<") && !strings.HasPrefix(text, "<!")
}

// take returns what is wrong with a token, if anything.
func (g *gpxReader) take(token xml.Token) (problem string) {
	switch t := token.(type) {
	case xml.StartElement:
		g.path, g.text = append(g.path, placeIn(g.place(), t.Name.Local)), g.text[:0]
		return g.open(t)
	case xml.CharData:
		g.text = append(g.text, t...)
	case xml.EndElement:
		problem = g.close()
		g.path = g.path[:len(g.path)-1]
	}
	return problem
}

// place returns that of the open element, or nothing if none is open.
func (g *gpxReader) place() string {
	if len(g.path) == 0 {
		return ""
	}
	return g.path[len(g.path)-1]
}

func (g *gpxReader) open(element xml.StartElement) (problem string) {
	switch {
	case g.path[0] != "/gpx":
		return "the file is XML of the kind " + quote(element.Name.Local) + ", not GPX; " + expected
	case len(g.path) > maxDepth:
		return "elements are nested more than " + strconv.Itoa(maxDepth) + " deep"
	}
	switch g.place() {
	case "/gpx/wpt":
		g.waypoints++
	case "/gpx/trk":
		g.name, g.pieces = "", nil
	case "/gpx/rte":
		g.name, g.pieces = "", [][]point{nil}
	case "/gpx/trk/trkseg":
		if n := len(g.pieces); n == 0 || len(g.pieces[n-1]) > 0 {
			g.pieces = append(g.pieces, nil)
		}
	case "/gpx/trk/trkseg/trkpt", "/gpx/rte/rtept":
		g.points++
		if g.points > maxPoints {
			return "there are more than " + strconv.Itoa(maxPoints) + " points"
		}
		g.fix = point{Height: math.NaN()}
		g.fix.Pos.Y, problem = number("lat", attribute(element, "lat"))
		if problem == "" {
			g.fix.Pos.X, problem = number("lon", attribute(element, "lon"))
		}
	}
	return problem
}

func (g *gpxReader) close() (problem string) {
	switch g.place() {
	case "/gpx/trk", "/gpx/rte":
		g.routes = append(g.routes, join(g.name, g.pieces)...)
	case "/gpx/trk/name", "/gpx/rte/name":
		g.name = strings.TrimSpace(string(g.text))
	case "/gpx/trk/trkseg/trkpt/ele", "/gpx/rte/rtept/ele":
		if text := strings.TrimSpace(string(g.text)); text != "" && text != "NaN" {
			g.fix.Height, problem = number("ele", text)
		}
	case "/gpx/trk/trkseg/trkpt", "/gpx/rte/rtept":
		piece := &g.pieces[len(g.pieces)-1]
		*piece = append(*piece, g.fix)
		problem = checkFix(g.fix)
	}
	return problem
}

func attribute(element xml.StartElement, name string) string {
	for _, a := range element.Attr {
		if a.Name.Local == name {
			return strings.TrimSpace(a.Value)
		}
	}
	return ""
}

func number(name, text string) (value float64, problem string) {
	value, err := strconv.ParseFloat(text, 64)
	switch {
	case text == "":
		return 0, name + " is missing"
	case err != nil || math.IsNaN(value) || math.IsInf(value, 0):
		return 0, name + " is " + quote(text) + ", which is not a number with a decimal point"
	}
	return value, ""
}

func quote(text string) string { return strconv.Quote(text[:min(len(text), 40)]) }
