package roadfile

import (
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/racekit-go/racekit/internal/check"
	"github.com/racekit-go/racekit/sim"
	"github.com/racekit-go/racekit/track/internal/survey"
)

const (
	expected     = "want a road's centre line as a GPX track or route, a GeoJSON LineString, or CSV with x and y"
	listedRoutes = 30  // in a message
	longestBreak = 100 // m between two pieces of one road
)

type point = survey.Point

// route is one of a file's roads, as the file has it. A height that it lacks is NaN.
type route struct {
	name      string
	points    []point
	inDegrees bool // X is longitude, and Y latitude
	hasWidths bool
	ring      bool // the file says that it is closed
	changes   []string
}

// parse returns a file's roads, of which there is at least one.
func parse(text string) ([]route, error) {
	start := strings.TrimSpace(text)
	switch {
	case start == "":
		return nil, check.Invalid("the file is empty; %s", expected)
	case strings.ContainsRune(text, 0):
		return nil, check.Invalid("the file is not text; %s", expected)
	case start[0] == '<':
		return parseGPX(text)
	case start[0] == '{':
		return parseGeoJSON(text)
	case start[0] == '[' && json.Valid([]byte(text)):
		return nil, check.Invalid("the file is a JSON array, not GeoJSON; %s", expected)
	}
	return parseCSV(text)
}

func parseCSV(text string) ([]route, error) {
	file, err := survey.ReadCSV(strings.NewReader(text), survey.Dialect{AnyWidth: true})
	inDegrees := false
	if !file.HasHeader && namesDegrees(text) {
		file, err = survey.ReadCSV(strings.NewReader(text), survey.Dialect{AnyWidth: true, Degrees: true})
		inDegrees = file.HasHeader
	}
	if err != nil {
		if strings.Contains(text, `"coordinates"`) || strings.Contains(text, "<gpx") {
			return nil, check.Invalid("the file has other text before its GeoJSON or GPX, which must start with { or <")
		}
		return nil, fmt.Errorf("read as a centre line in CSV: %w", err)
	}
	if len(file.Points) == 1 {
		return nil, file.Rows[0].Invalid("too few points: the file has one; %s", expected)
	}
	r := route{points: file.Points, hasWidths: file.HasWidths}
	if inDegrees {
		for i, p := range file.Points {
			if problem := checkFix(p); problem != "" {
				return nil, file.Rows[i].Invalid("%s", problem)
			}
		}
		routes := join("", [][]point{file.Points})
		if len(routes) == 0 {
			return nil, check.Invalid("the file has one point with a fix; %s", expected)
		}
		r, r.hasWidths = routes[0], file.HasWidths
	}
	if file.NegativeToRight {
		r.changes = append(r.changes, "Read the negative right widths as distances to the right.")
	}
	return []route{r}, nil
}

// namesDegrees reports whether a line near the top of a CSV file names latitude and longitude, and not x.
func namesDegrees(text string) bool {
	for heading := range strings.Lines(strings.ToLower(text[:min(len(text), 1<<14)])) {
		words := strings.FieldsFunc(heading, func(r rune) bool { return r < 'a' || r > 'z' })
		has := func(names ...string) bool {
			return slices.ContainsFunc(words, func(word string) bool { return slices.Contains(names, word) })
		}
		if has("lat", "latitude") && has("lon", "lng", "long", "longitude") && !has("x", "easting") {
			return true
		}
	}
	return false
}

// checkFix says what is wrong with a point in degrees, if anything.
func checkFix(p point) string {
	switch {
	case !(math.Abs(p.Pos.X) <= 360 && math.Abs(p.Pos.Y) <= 90):
		return fmt.Sprintf("longitude %.10g, latitude %.10g is no place on Earth; want WGS 84 degrees", p.Pos.X, p.Pos.Y)
	case math.Abs(p.Height) > survey.MaxHeight:
		return fmt.Sprintf("the height is %.10g, want %d to %d m", p.Height, -survey.MaxHeight, survey.MaxHeight)
	}
	return ""
}

// join makes roads of the pieces of a line in degrees. A piece that starts far
// from the end of the one before is a road of its own, for what lies between is unknown.
func join(name string, pieces [][]point) (routes []route) {
	var road route
	var breaks, unfixed int
	var widest float64
	finish := func() {
		if breaks > 0 {
			road.changes = append(road.changes, fmt.Sprintf("Joined %d pieces, across breaks of up to %.0f m.", breaks+1, widest))
		}
		if unfixed > 0 {
			road.changes = append(road.changes, fmt.Sprintf("Left out %s at latitude 0, longitude 0.", count(unfixed, "point")))
		}
		if len(road.points) > 1 {
			road.name, road.inDegrees = name, true
			routes = append(routes, road)
		}
		road = route{}
		breaks, unfixed = 0, 0
		widest = 0
	}
	for _, piece := range pieces {
		fixed := withFix(piece)
		if len(fixed) > 0 && len(road.points) > 0 {
			if gap := chord(road.points[len(road.points)-1], fixed[0]); gap > longestBreak {
				finish()
			} else {
				breaks, widest = breaks+1, max(widest, gap)
			}
		}
		unfixed += len(piece) - len(fixed)
		road.points = append(road.points, fixed...)
	}
	finish()
	return routes
}

// withFix drops the zeros that a logger writes while it has no fix, unless the road really is there.
func withFix(points []point) []point {
	if slices.ContainsFunc(points, func(p point) bool { return p.Pos.Len() > 1 }) {
		return slices.DeleteFunc(points, func(p point) bool { return p.Pos == sim.Vec2{} })
	}
	return points
}

func choose(routes []route, number int) (route, error) {
	if number == 0 && len(routes) == 1 {
		number = 1
	}
	if number >= 1 && number <= len(routes) {
		return routes[number-1], nil
	}
	var list []string
	for i, r := range routes[:min(len(routes), listedRoutes)] {
		list = append(list, fmt.Sprintf("%d %s", i+1, r.describe()))
	}
	if len(routes) > listedRoutes {
		list = append(list, "and more")
	}
	found := fmt.Sprintf("the file has %s: %s", count(len(routes), "road"), strings.Join(list, ", "))
	if number != 0 {
		found = fmt.Sprintf("there is no route %d, for %s", number, found)
	}
	return route{}, undecided(ErrRoute, "%s", found)
}

func (r route) describe() string {
	length := 0.0
	for i, p := range r.points[1:] {
		if r.inDegrees {
			length += chord(r.points[i], p)
		} else {
			length += p.Pos.Sub(r.points[i].Pos).Len()
		}
	}
	if r.name == "" {
		return fmt.Sprintf("(%.1f km)", float64(length/1000))
	}
	return fmt.Sprintf("%.60q (%.1f km)", r.name, float64(length/1000))
}

func count(n int, thing string) string {
	if n == 1 {
		return "1 " + thing
	}
	return fmt.Sprintf("%d %ss", n, thing)
}
