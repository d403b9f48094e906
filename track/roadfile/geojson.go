package roadfile

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"math"
	"strings"

	"github.com/racekit-go/racekit/internal/check"
)

// geoReader gathers the lines of an RFC 7946 file. It takes the file a value at a time, so that it keeps
// nothing but points, and because [json.Unmarshal] would take a member called "Features" for "features".
type geoReader struct {
	decoder      *json.Decoder
	anyCase      bool // members' names match in any case
	sawCapitals  bool // in a member's name
	routes       []route
	points, lone int
}

// geoObject is what matters of a collection, a feature or a geometry, apart from the objects in it.
type geoObject struct {
	kind, name  string
	coordinates json.RawMessage // which may come before the type that says how to read them
}

// position is a longitude, a latitude and perhaps a height. Whatever follows them is skipped.
type position [3]json.Number

// skipped is any JSON value, which is not kept.
type skipped struct{}

func (*skipped) UnmarshalJSON([]byte) error { return nil }

// errMisshapen is for sound JSON that has a value of the wrong kind.
var errMisshapen = errors.New("a value is of the wrong kind")

func parseGeoJSON(text string) ([]route, error) {
	var syntax *json.SyntaxError
	if err := json.Unmarshal([]byte(text), new(skipped)); errors.As(err, &syntax) {
		return nil, check.Invalid("line %d: the file is not sound JSON: %v", 1+strings.Count(text[:syntax.Offset], "\n"), err)
	}
	g := geoReader{decoder: json.NewDecoder(strings.NewReader(text))}
	kind, err := g.object(1)
	if (err != nil || len(g.routes) == 0) && g.sawCapitals {
		// Some serializers give members' names a capital. Such a file has no road otherwise.
		lenient := geoReader{decoder: json.NewDecoder(strings.NewReader(text)), anyCase: true}
		if _, err := lenient.object(1); err == nil && len(lenient.routes) > 0 {
			return lenient.routes, nil
		}
	}
	switch {
	case errors.Is(err, errMisshapen), err == nil && kind == "":
		return nil, check.Invalid("the file is JSON, but not GeoJSON; %s", expected)
	case err != nil:
		return nil, err
	case len(g.routes) == 0:
		return nil, check.Invalid("the file's %s has %s, and no line of two points or more; %s", quote(kind), count(g.lone, "lone point"), expected)
	}
	return g.routes, nil
}

// eachIn reads the array or object that a bracket opens, and calls next to read each of its parts. Null has none.
func eachIn(d *json.Decoder, bracket json.Delim, next func() error) error {
	switch token, err := d.Token(); {
	case err == nil && token == nil:
		return nil
	case token != bracket:
		return errMisshapen
	}
	for d.More() {
		if err := next(); err != nil {
			return err
		}
	}
	_, err := d.Token()
	return err
}

func decode[T any](d *json.Decoder) (value T, err error) {
	if d.Decode(&value) != nil {
		return value, errMisshapen
	}
	return value, nil
}

// object reads an object and all those in it, and returns its type.
func (g *geoReader) object(depth int) (kind string, err error) {
	if depth > maxDepth {
		return "", check.Invalid("objects are nested more than %d deep", maxDepth)
	}
	var o geoObject
	first := len(g.routes)
	if err := eachIn(g.decoder, '{', func() error { return g.member(&o, depth) }); err != nil {
		return "", err
	}
	if err := g.geometry(&o); err != nil {
		return "", err
	}
	for i := first; i < len(g.routes); i++ {
		g.routes[i].name = cmp.Or(g.routes[i].name, o.name)
	}
	return o.kind, nil
}

func (g *geoReader) member(o *geoObject, depth int) error {
	token, err := g.decoder.Token()
	if err != nil {
		return err
	}
	name, _ := token.(string)
	lower := strings.ToLower(name)
	g.sawCapitals = g.sawCapitals || name != lower
	if g.anyCase {
		name = lower
	}
	child := func() error {
		_, err := g.object(depth + 1)
		return err
	}
	switch name {
	case "type":
		o.kind, err = decode[string](g.decoder)
	case "coordinates":
		o.coordinates, err = decode[json.RawMessage](g.decoder)
	case "properties":
		properties, _ := decode[struct{ Name, Title string }](g.decoder) // in any case, and a name that is not text is no name
		o.name = strings.TrimSpace(cmp.Or(properties.Name, properties.Title))
	case "features", "geometries":
		err = eachIn(g.decoder, '[', child)
	case "geometry":
		err = child()
	default:
		_, err = decode[skipped](g.decoder)
	}
	return err
}

// geometry takes the roads of an object's own coordinates.
func (g *geoReader) geometry(o *geoObject) error {
	var nesting int // lists round each list of positions
	switch o.kind {
	case "Point":
		g.lone++
		return nil
	case "LineString", "MultiPoint":
	case "MultiLineString", "Polygon":
		nesting = 1
	case "MultiPolygon":
		nesting = 2
	default:
		return nil
	}
	before := g.points
	pieces, err := g.appendPieces(nil, json.NewDecoder(bytes.NewReader(o.coordinates)), nesting)
	switch {
	case errors.Is(err, errMisshapen):
		return check.Invalid("the coordinates of a %s are not lists of numbers, nested as that type needs", o.kind)
	case err != nil:
		return err
	case o.kind == "MultiPoint":
		g.lone += g.points - before
	case o.kind == "Polygon" || o.kind == "MultiPolygon":
		for i := range pieces {
			for _, ring := range join("", pieces[i:i+1]) {
				ring.ring = true
				g.routes = append(g.routes, ring)
			}
		}
	default:
		g.routes = append(g.routes, join("", pieces)...)
	}
	return nil
}

// appendPieces reads the lists of positions that lie so many lists deep, and leaves out the empty ones.
func (g *geoReader) appendPieces(pieces [][]point, d *json.Decoder, nesting int) ([][]point, error) {
	var piece []point
	err := eachIn(d, '[', func() (err error) {
		if nesting > 0 {
			pieces, err = g.appendPieces(pieces, d, nesting-1)
		} else {
			piece, err = g.appendPoint(piece, d)
		}
		return err
	})
	if len(piece) > 0 {
		pieces = append(pieces, piece)
	}
	return pieces, err
}

func (g *geoReader) appendPoint(piece []point, d *json.Decoder) ([]point, error) {
	g.points++
	if g.points > maxPoints {
		return nil, check.Invalid("there are more than %d points", maxPoints)
	}
	at, err := decode[position](d)
	if err != nil {
		return nil, err
	}
	p := point{Height: math.NaN()}
	var problems [3]string
	p.Pos.X, problems[0] = number("the longitude", string(at[0]))
	p.Pos.Y, problems[1] = number("the latitude", string(at[1]))
	if at[2] != "" {
		p.Height, problems[2] = number("the height", string(at[2]))
	}
	if problem := cmp.Or(cmp.Or(problems[:]...), checkFix(p)); problem != "" {
		return nil, check.Invalid("road %d, point %d: %s", len(g.routes)+1, len(piece)+1, problem)
	}
	return append(piece, p), nil
}
